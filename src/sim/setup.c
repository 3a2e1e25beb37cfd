#include "sim/setup.h"

#include "sim/values.h"

static const struct {
    const char *option, *placeholder, *help;
} settings[SPU_N_SETTINGS] = {
    [SPU_SETTING_ENTRY] = {"--entry", "SYMBOL", N_("Start here")},
    [SPU_SETTING_REGISTER] = {"--reg", "N=VALUE", N_("Set a register to a number, a symbol or typed values")},
    [SPU_SETTING_LOAD] =
        {"--load", "ADDR=FILE",
         N_("Put a file, or typed values such as u32:1,2 f32:0.5 str:text random:1024, in local store")},
    [SPU_SETTING_MEMORY] = {"--memory", "EA=FILE", N_("Map a copy of a file, or typed values, into main memory")},
    [SPU_SETTING_MAILBOX] = {"--mailbox", "V,V...", N_("Send these words to the inbound mailbox")},
    [SPU_SETTING_SIGNAL1] = {"--signal1", "V", N_("Send this word to signal 1")},
    [SPU_SETTING_SIGNAL2] = {"--signal2", "V", N_("Send this word to signal 2")},
    [SPU_SETTING_DUMP] = {"--dump", "ADDR:LENGTH[:TYPE][=FILE]",
                          N_("Afterwards save or show this part of local store, as bytes or as a type such as f32")},
    [SPU_SETTING_DUMP_MEMORY] = {"--dump-memory", "EA:LENGTH[:TYPE][=FILE]",
                                 N_("Afterwards save or show this part of main memory")},
    [SPU_SETTING_MAX_CYCLES] = {"--max-cycles", "N", N_("Give up after this many cycles, instead of 1000000000")},
    [SPU_SETTING_CLOCK] = {"--clock", "MHZ",
                           N_("The clock that microseconds are counted by, instead of 3200; ps3 is 3192")},
};

SpuSetup spu_setup_copy(const SpuSetup *self)
{
    SpuSetup copy = {.files = g_strdupv(self->files)};
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        copy.values[setting] = g_strdupv(self->values[setting]);
    return copy;
}

void spu_setup_clear(SpuSetup *self)
{
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        g_clear_pointer(&self->values[setting], g_strfreev);
    g_clear_pointer(&self->files, g_strfreev);
}

static void append(char ***list, const char *value)
{
    guint count = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, count + 2);
    (*list)[count] = g_strdup(value);
    (*list)[count + 1] = NULL;
}

void spu_setup_add(SpuSetup *self, SpuSetting setting, const char *value)
{
    append(&self->values[setting], value);
}

void spu_setup_add_file(SpuSetup *self, const char *path)
{
    append(&self->files, path);
}

const char *spu_setup_get(const SpuSetup *self, SpuSetting setting)
{
    return self->values[setting] ? self->values[setting][g_strv_length(self->values[setting]) - 1] : NULL;
}

const char *spu_setting_option(SpuSetting setting)
{
    return settings[setting].option;
}

void spu_setup_describe(SpuSetup *self, GOptionEntry entries[SPU_N_SETTINGS + 1])
{
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        entries[setting] = (GOptionEntry){
            .long_name = settings[setting].option + strlen("--"),
            .arg = G_OPTION_ARG_FILENAME_ARRAY,
            .arg_data = &self->values[setting],
            .description = settings[setting].help,
            .arg_description = settings[setting].placeholder,
        };
    entries[SPU_N_SETTINGS] = (GOptionEntry)G_OPTION_ENTRY_NULL;
}

void spu_setup_add_words(const SpuSetup *self, GStrvBuilder *words)
{
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        for (char **value = self->values[setting]; value && *value; value++)
            g_strv_builder_add_many(words, settings[setting].option, *value, NULL);
}

/* Where in @value the name of a file starts, or NULL. */
static char *find_file(SpuSetting setting, char *value)
{
    char *equals = strchr(value, '=');
    if (setting == SPU_SETTING_LOAD || setting == SPU_SETTING_MEMORY)
        return equals && !spu_values_have_type(equals + 1) ? equals + 1 : NULL;
    return equals && (setting == SPU_SETTING_DUMP || setting == SPU_SETTING_DUMP_MEMORY) ? equals + 1 : NULL;
}

static bool rename_file(char **value, const char *file, bool is_written, SpuFileRenamer renamer, gpointer data)
{
    g_autofree char *name = renamer(file, is_written, data);
    if (!name)
        return false;
    g_autofree char *old = *value;
    *value = g_strdup_printf("%.*s%s", (int)(file - old) - !*name, old, name);
    return true;
}

bool spu_setup_rename_files(SpuSetup *self, SpuFileRenamer renamer, gpointer data)
{
    for (char **file = self->files; file && *file; file++)
        if (!rename_file(file, *file, false, renamer, data))
            return false;
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++) {
        for (char **value = self->values[setting]; value && *value; value++) {
            const char *file = find_file(setting, *value);
            if (file && !rename_file(value, file, setting >= SPU_SETTING_DUMP, renamer, data))
                return false;
        }
    }
    return true;
}
