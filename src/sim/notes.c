#include "sim/notes.h"

#include "input/input.h"

#include <gio/gio.h>

#define NOTE_COLUMNS 88

typedef struct {
    GFile *folder;
    int version;
    const SpuPosition *position;
    SpuMessages *messages;
} NoteContext;

static GFile *folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_file_new_for_path(folder);
}

static char *find_file(const char *name, bool is_written, gpointer data)
{
    const NoteContext *context = data;
    g_autoptr(GFile) file = g_file_resolve_relative_path(context->folder, name);
    if (is_written)
        spu_error(context->messages, "run-note", context->position,
                  N_("a note cannot have a run write to %s; leave the file out, and the report shows the bytes"), name);
    else if (context->version < 2)
        spu_error(context->messages, "run-note", context->position,
                  N_("a note names a file such as %s only after %s; add that, or type the values, as in u32:1,2,3"),
                  name, "--version 2");
    else if (g_path_is_absolute(name) || !g_file_has_prefix(file, context->folder))
        spu_error(context->messages, "run-note", context->position,
                  N_("a note cannot name %s; give a path that stays within the source’s folder"), name);
    else
        return g_file_get_path(file);
    return NULL;
}

static void append_setup(SpuSetup *self, const SpuSetup *more)
{
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++) {
        for (char **value = more->values[setting]; value && *value; value++) {
            bool is_dump = setting == SPU_SETTING_DUMP || setting == SPU_SETTING_DUMP_MEMORY;
            if (!is_dump || !self->values[setting] || !g_strv_contains((const char **)self->values[setting], *value))
                spu_setup_add(self, setting, *value);
        }
    }
    for (char **file = more->files; file && *file; file++)
        spu_setup_add_file(self, *file);
}

static bool parse_note(SpuSetup *self, const char *text, NoteContext *context)
{
    g_auto(SpuSetup) noted = {0};
    g_autoptr(GOptionContext) parser = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = NULL;
    GOptionEntry entries[SPU_N_SETTINGS + 2] = {{"version", 0, 0, G_OPTION_ARG_INT, &context->version, NULL, NULL}};
    spu_setup_describe(&noted, entries + 1);
    g_option_context_set_help_enabled(parser, FALSE);
    g_option_context_add_main_entries(parser, entries, GETTEXT_PACKAGE);
    if (!g_shell_parse_argv(text, NULL, &words, &error) || !g_option_context_parse_strv(parser, &words, &error))
        return spu_error(context->messages, "run-note", context->position,
                         N_("this note is not options of the run command: %s"), error->message);
    if (context->version > SPU_RUN_NOTES_VERSION)
        return spu_error(context->messages, "run-note", context->position,
                         N_("these notes are of version %d; update spuvis to read them"), context->version);
    for (char **file = words + 1; *file; file++)
        spu_setup_add_file(&noted, *file);
    if (!spu_setup_rename_files(&noted, find_file, context))
        return false;
    append_setup(self, &noted);
    return true;
}

static bool read_notes(SpuSetup *self, const SpuObject *object, SpuMessages *messages)
{
    g_autoptr(GFile) folder = folder_of(object->files->pdata[0]);
    SpuPosition position = {0};
    NoteContext context = {folder, 1, &position, messages};
    for (guint i = 0; i < object->n_statements; i++) {
        const SpuStatement *statement = &object->statements[i];
        position = (SpuPosition){.file = object->files->pdata[statement->file], .line = statement->line};
        if (statement->kind == SPU_STATEMENT_NOTE && g_str_has_prefix(statement->text, "run ") &&
            !parse_note(self, statement->text, &context))
            return false;
    }
    return true;
}

static bool gives_input(const SpuSetup *self)
{
    for (SpuSetting setting = 0; setting < SPU_SETTING_DUMP; setting++)
        if (self->values[setting])
            return true;
    return false;
}

bool spu_setup_take_notes(SpuSetup *self, const SpuObject *object, SpuMessages *messages)
{
    g_auto(SpuSetup) noted = {0};
    bool overrides = gives_input(self);
    if (!read_notes(&noted, object, overrides ? NULL : messages))
        return overrides;
    char **files = g_strdupv(self->files ? self->files : noted.files);
    if (!overrides) {
        append_setup(&noted, self);
        spu_setup_clear(self);
        *self = spu_setup_copy(&noted);
    }
    g_strfreev(self->files);
    self->files = files;
    return true;
}

static char *shorten_file(const char *name, bool is_written, gpointer data)
{
    NoteContext *context = data;
    if (is_written)
        return g_strdup("");
    g_autoptr(GFile) file = g_file_new_for_path(name);
    g_autofree char *relative = g_file_get_relative_path(context->folder, file);
    context->version = 2;
    if (!relative) {
        spu_error(context->messages, "run-note", NULL,
                  N_("%s would not travel with the source; put it in the source’s folder, or type the values"), name);
        return NULL;
    }
    g_strdelimit(relative, G_DIR_SEPARATOR_S, '/');
    return g_strconcat(*relative == '-' || strchr(relative, ':') ? "./" : "", relative, NULL);
}

/* A note reads the same on every system, so its quoting is POSIX's. */
static char *quote(const char *word)
{
    return word[strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+,-./:=_")] ? g_shell_quote(word)
                                                                                  : g_strdup(word);
}

/* Takes @words. */
static void add_to_notes(GPtrArray *notes, char *words)
{
    char **last = notes->len ? (char **)&notes->pdata[notes->len - 1] : NULL;
    bool fits = last && strlen(*last) + strlen(words) < NOTE_COLUMNS;
    char *note = g_strjoin(" ", fits ? *last : "run", words, NULL);
    g_ptr_array_set_size(notes, (int)notes->len - fits);
    g_ptr_array_add(notes, note);
    g_free(words);
}

/* The version is the least that will do, so that an older spuvis reads what it can. */
char **spu_setup_to_notes(const SpuSetup *self, const char *path, SpuMessages *messages)
{
    g_auto(SpuSetup) setup = spu_setup_copy(self);
    g_autoptr(GFile) folder = folder_of(path);
    NoteContext context = {folder, 1, NULL, messages};
    if (!spu_setup_rename_files(&setup, shorten_file, &context))
        return NULL;
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    if (context.version > 1)
        add_to_notes(notes, g_strdup_printf("--version %d", context.version));
    for (char **file = setup.files; file && *file; file++)
        add_to_notes(notes, quote(*file));
    for (SpuSetting setting = 0; setting < SPU_N_SETTINGS; setting++) {
        for (char **value = setup.values[setting]; value && *value; value++) {
            g_autofree char *quoted = quote(*value);
            add_to_notes(notes, g_strjoin(" ", spu_setting_option(setting), quoted, NULL));
        }
    }
    g_ptr_array_add(notes, NULL);
    return (char **)g_ptr_array_free(notes, FALSE);
}

SpuLaunch *spu_launch_prepare(SpuObject *const *objects, guint n_objects, const SpuSetup *setup,
                              const SpuAsmOptions *options, const SpuCpu *cpu, SpuMessages *messages)
{
    static const char *const no_files[] = {NULL};
    g_auto(SpuSetup) whole = spu_setup_copy(setup);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)spu_object_unref);
    for (guint i = 0; i < n_objects; i++)
        g_ptr_array_add(all, spu_object_ref(objects[i]));
    if (!spu_setup_take_notes(&whole, objects[0], messages) ||
        !spu_input_load_objects(whole.files ? (const char *const *)whole.files : no_files,
                                &(SpuInputOptions){.entry = spu_setup_get(&whole, SPU_SETTING_ENTRY)}, options, all,
                                messages))
        return NULL;
    return spu_launch_new(all, &whole, cpu, messages);
}
