/* A run's warnings. An idiom, which is one kind of warning about one mnemonic, earns one warning however many lines
 * repeat it. The comment "# spuvis: ignore KIND..." silences those kinds on its line, or alone on a line in its file.
 */
#pragma once
#include "base/limits.h"
#include "sim/machine.h"
#include "sim/ops/core.h"

typedef enum {
    SPU_WARNING_MISALIGNED,
    SPU_WARNING_UNFINISHED_DMA,
    SPU_WARNING_SLOW_DMA,
    SPU_WARNING_STACK,
    SPU_WARNING_OUTPUT_LIMIT,
    SPU_WARNING_MAILBOX_LIMIT,
    SPU_WARNING_UNSET_REGISTER,
    SPU_WARNING_CODE_OVERWRITTEN,
    SPU_WARNING_IGNORED_BITS,
    SPU_WARNING_UNSERVED_CALL,
    SPU_WARNING_WRONG_CHANNEL,
} SpuWarningKind;

typedef struct {
    guint16 kinds[SPU_N_WORDS]; /* 1 << SpuWarningKind, for each word that has earned one */
    guint n_sites;
    struct {
        guint32 kind, site;
    } firsts[SPU_MAX_MESSAGES]; /* of the machine's warnings */
} SpuWarned;

typedef struct {
    GHashTable *ignored; /* "kind file line", with line 0 for a whole file; NULL until it is needed */
    SpuMessages *counted;
    guint n_sites; /* when they were counted */
} SpuWarningCache;

void spu_warnings_reset(SpuMachine *machine);
void spu_warning_cache_clear(SpuWarningCache *self);

/* Counts that @site has earned a warning. Returns whether spu_machine_warn() must word it. */
bool spu_machine_wants_warning(SpuMachine *self, SpuWarningKind kind, guint32 site);
/* Takes @text. */
void spu_machine_warn(SpuMachine *self, SpuWarningKind kind, guint32 site, SpuPhrase *text);
