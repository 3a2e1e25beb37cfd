/* The search for a mechanical remedy: candidates are written as patches, assembled and timed. */
#pragma once
#include "advice/advice.h"
#include "advice/wording-private.h"
#include "analysis/path.h"

typedef struct {
    SpuRevision *revision;
    const SpuProgram *program;
    const SpuAdvice *advice;
    const SpuLoop *loop;
    guint32 closing_branch; /* of the path that is timed */
    SpuSelection selection;
    SpuRemedy *best; /* so far */
} SpuTrials;

/* Takes @change, which may be NULL, and keeps it if it gains more than any before. @label is marked with N_().
 * Returns its gain, or -INFINITY for NULL. */
double spu_trials_offer(SpuTrials *self, const char *label, SpuChange *change);

void spu_try_hints(SpuTrials *trials);
void spu_try_layouts(SpuTrials *trials);
void spu_try_prefetches(SpuTrials *trials);
void spu_try_copies(SpuTrials *trials);

/* An Edit in the making, in terms of addresses. A step that cannot be written, such as one inside a macro's
 * expansion, spoils it. */
typedef struct {
    SpuRevision *revision;
    SpuEdit *edit;
    bool is_spoilt;
} SpuPatch;

SpuPatch spu_patch_begin(SpuRevision *revision);
/* Frees the patch. NULL if it is spoilt, has errors, or would change what an address refers to. */
SpuChange *spu_patch_finish(SpuPatch *self);

/* Whether an instruction can be written in just before @address, or the one there rewritten. */
bool spu_patch_can_insert(const SpuProgram *program, guint32 address);
bool spu_patch_can_replace(const SpuProgram *program, guint32 address);

/* @text is an odd-pipe mnemonic, and perhaps a space and operands. It executes whenever the instruction at @address
 * does, and comes with a nop that keeps the parity of what follows. */
void spu_patch_insert_pair(SpuPatch *self, guint32 address, const char *text);
/* Outside the loop: it executes when control falls into the loop, or out of it. */
void spu_patch_insert_ahead(SpuPatch *self, const SpuLoop *loop, const char *text);
void spu_patch_insert_behind(SpuPatch *self, const SpuLoop *loop, const char *text);
/* A NULL @text removes the instruction. */
void spu_patch_replace(SpuPatch *self, guint32 address, const char *text);
/* A label for @address, made from @stem if it has none. Call it before inserting there. The caller frees it. */
char *spu_patch_label(SpuPatch *self, guint32 address, const char *stem);
