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
    char **files;                  /* to link with; likewise, and NULL leaves it to the notes */
} SpuSetup;

SpuSetup spu_setup_copy(const SpuSetup *self);
void spu_setup_clear(SpuSetup *self);
void spu_setup_add(SpuSetup *self, SpuSetting setting, const char *value);
void spu_setup_add_file(SpuSetup *self, const char *path);
/* The last value, which is the one that counts of a setting that takes one; or NULL. */
const char *spu_setup_get(const SpuSetup *self, SpuSetting setting);

/* As in "--entry". */
const char *spu_setting_option(SpuSetting setting);
/* Fills @entries with the options that parse into @self, and the terminator. */
void spu_setup_describe(SpuSetup *self, GOptionEntry entries[SPU_N_SETTINGS + 1]);
/* Appends those options to a command line. */
void spu_setup_add_words(const SpuSetup *self, GStrvBuilder *words);

/* Returns the name to take @name's place, which is empty to leave a dump without a file; or NULL to fail. */
typedef char *(*SpuFileRenamer)(const char *name, bool is_written, gpointer data);
/* For every file that is linked, loaded or dumped to. */
bool spu_setup_rename_files(SpuSetup *self, SpuFileRenamer renamer, gpointer data);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuSetup, spu_setup_clear)
