/* What a run is given, as the text of its options. The command line, the window's dialog and a note in the source all
 * fill one in. */
#pragma once
#include "program/program.h"

typedef enum {
    SPU_SETTING_ENTRY,
    SPU_SETTING_REGISTER,
    SPU_SETTING_LOAD,
    SPU_SETTING_MEMORY,
    SPU_SETTING_MAILBOX,
    SPU_SETTING_SIGNAL1,
    SPU_SETTING_SIGNAL2,
    SPU_SETTING_DUMP, /* those before this are the program's inputs */
    SPU_SETTING_DUMP_MEMORY,
    SPU_SETTING_MAX_CYCLES,
    SPU_SETTING_CLOCK,
    SPU_N_SETTINGS,
} SpuSetting;

/* All zeros is empty. */
typedef struct {
    char **values[SPU_N_SETTINGS]; /* each is NULL or NULL-terminated */
} SpuSetup;

SpuSetup spu_setup_copy(const SpuSetup *self);
void spu_setup_clear(SpuSetup *self);
void spu_setup_add(SpuSetup *self, SpuSetting setting, const char *value);
/* The last value, which is the one that counts of a setting that takes one; or NULL. */
const char *spu_setup_get(const SpuSetup *self, SpuSetting setting);

/* As in "--entry". */
const char *spu_setting_option(SpuSetting setting);
/* Fills @entries with the options that parse into @self, and the terminator. */
void spu_setup_describe(SpuSetup *self, GOptionEntry entries[SPU_N_SETTINGS + 1]);
/* Appends those options to a command line. */
void spu_setup_add_words(const SpuSetup *self, GStrvBuilder *words);

/* Unless @self gives the program an input, it takes the options of the notes "# spuvis: run ..." in @object, ahead of
 * its own. Those may name no file, so that running someone's source reads and writes nothing else. */
bool spu_setup_take_notes(SpuSetup *self, const SpuObject *object, SpuMessages *messages);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuSetup, spu_setup_clear)
