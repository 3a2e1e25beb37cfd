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
    SpuSetup copy;
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        copy.values[setting] = g_strdupv(self->values[setting]);
    return copy;
}

void spu_setup_clear(SpuSetup *self)
{
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        g_clear_pointer(&self->values[setting], g_strfreev);
}

void spu_setup_add(SpuSetup *self, SpuSetting setting, const char *value)
{
    guint count = self->values[setting] ? g_strv_length(self->values[setting]) : 0;
    char **values = self->values[setting] = g_renew(char *, self->values[setting], count + 2);
    values[count] = g_strdup(value);
    values[count + 1] = NULL;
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

static void append_setup(SpuSetup *self, const SpuSetup *more)
{
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        for (char **value = more->values[setting]; value && *value; value++)
            spu_setup_add(self, setting, *value);
}

static bool names_file(SpuSetting setting, const char *value)
{
    const char *equals = strchr(value, '=');
    if (setting == SPU_SETTING_LOAD || setting == SPU_SETTING_MEMORY)
        return equals && !spu_values_have_type(equals + 1);
    return equals && (setting == SPU_SETTING_DUMP || setting == SPU_SETTING_DUMP_MEMORY);
}

static bool parse_note(SpuSetup *self, const char *text, const SpuPosition *position, SpuMessages *messages)
{
    g_auto(SpuSetup) noted = {0};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = NULL;
    GOptionEntry entries[SPU_N_SETTINGS + 1];
    spu_setup_describe(&noted, entries);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    if (!g_shell_parse_argv(text, NULL, &words, &error) || !g_option_context_parse_strv(context, &words, &error))
        return spu_error(messages, "run-note", position, N_("this note is not options of the run command: %s"),
                         error->message);
    const char *file = words[1];
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++)
        for (char **value = noted.values[setting]; value && *value; value++)
            file = names_file(setting, *value) ? *value : file;
    if (file)
        return spu_error(messages, "run-note", position,
                         N_("a note cannot name a file, as %s does; type the values, as in u32:1,2,3"), file);
    append_setup(self, &noted);
    return true;
}

bool spu_setup_take_notes(SpuSetup *self, const SpuObject *object, SpuMessages *messages)
{
    for (SpuSetting setting = 0; setting < SPU_SETTING_DUMP; setting++)
        if (self->values[setting])
            return true;
    g_auto(SpuSetup) noted = {0};
    for (guint i = 0; i < object->statements->len; i++) {
        const SpuStatement *statement = &g_array_index(object->statements, SpuStatement, i);
        SpuPosition position = {.file = object->files->pdata[statement->file], .line = statement->line};
        if (statement->kind == SPU_STATEMENT_NOTE && g_str_has_prefix(statement->text, "run ") &&
            !parse_note(&noted, statement->text, &position, messages))
            return false;
    }
    append_setup(&noted, self);
    spu_setup_clear(self);
    *self = spu_setup_copy(&noted);
    return true;
}
