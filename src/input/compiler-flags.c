/* The compiler's command line: what the user asks for, and what the project's compile_commands.json knows. */
#include "base/file.h"
#include "base/shell.h"
#include "input/compile-private.h"

#include <json-glib/json-glib.h>

typedef enum { VALUE_FOLDER, VALUE_FILE, VALUE_MACRO } ValueKind;

typedef struct {
    const char *name;
    ValueKind kind;
} Flag;

static const Flag flags[] = {
    {"-I", VALUE_FOLDER},     {"-isystem", VALUE_FOLDER}, {"-iquote", VALUE_FOLDER}, {"-idirafter", VALUE_FOLDER},
    {"-include", VALUE_FILE}, {"-imacros", VALUE_FILE},   {"-D", VALUE_MACRO},       {"-U", VALUE_MACRO},
};

typedef struct {
    GStrvBuilder *arguments;
    const char *folder; /* that relative paths start from; NULL for the current one */
    SpuPosition position;
    SpuMessages *messages;
} CommandLine;

/* GCC reads a value that begins with @ as a file of further options, which neither a name nor an absolute path does. */
static bool add_flag(const CommandLine *self, const Flag *flag, const char *value)
{
    if (flag->kind == VALUE_MACRO && !g_ascii_isalpha(*value) && *value != '_')
        return spu_error(self->messages, "compiler", &self->position,
                         N_("'%s' does not define a macro; write NAME or NAME=VALUE"), value);
    g_autofree char *path = g_canonicalize_filename(value, self->folder);
    /* A file that is not here is sought in the include folders. */
    bool is_path = flag->kind == VALUE_FOLDER || (flag->kind == VALUE_FILE && g_file_test(path, G_FILE_TEST_EXISTS));
    g_strv_builder_add_many(self->arguments, flag->name, is_path ? path : value, NULL);
    return true;
}

static const Flag *find_flag(const char *word)
{
    for (const Flag *flag = flags; flag < flags + G_N_ELEMENTS(flags); flag++)
        if (g_str_has_prefix(word, flag->name))
            return flag;
    return NULL;
}

/* A file that came with a project is not trusted: other flags could load a plugin or run a program. */
static bool add_words(const CommandLine *self, const char *const *words, bool are_trusted)
{
    for (; words && *words; words++) {
        const Flag *flag = find_flag(*words);
        const char *value = flag ? *words + strlen(flag->name) : NULL;
        if (value && !*value)
            value = words[1] ? *++words : NULL;
        if (value && (are_trusted || flag->kind != VALUE_FILE) && !add_flag(self, flag, value))
            return false;
        if (!value && are_trusted)
            g_strv_builder_add(self->arguments, *words);
    }
    return true;
}

static bool add_each(const CommandLine *self, const char *name, const char *const *values)
{
    for (; values && *values; values++)
        if (!add_flag(self, find_flag(name), *values))
            return false;
    return true;
}

static char *find_database(const char *path)
{
    char *folder = g_canonicalize_filename(path, NULL);
    while (*g_path_skip_root(folder)) {
        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
        g_autofree char *database = g_build_filename(folder, "compile_commands.json", NULL);
        if (g_file_test(database, G_FILE_TEST_IS_REGULAR)) {
            g_free(folder);
            return g_steal_pointer(&database);
        }
    }
    g_free(folder);
    return NULL;
}

static const char *string_of(JsonNode *node)
{
    return node && json_node_get_value_type(node) == G_TYPE_STRING ? json_node_get_string(node) : NULL;
}

static char **list_words(JsonObject *entry)
{
    JsonNode *list = json_object_get_member(entry, "arguments");
    const char *command = string_of(json_object_get_member(entry, "command"));
    if (!list || !JSON_NODE_HOLDS_ARRAY(list))
        return command ? spu_shell_split(command) : NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < json_array_get_length(json_node_get_array(list)); i++) {
        const char *word = string_of(json_array_get_element(json_node_get_array(list), i));
        g_strv_builder_add(builder, word ? word : "");
    }
    return g_strv_builder_end(builder);
}

static bool add_entry_of(CommandLine self, JsonArray *entries, const char *path)
{
    g_autofree char *home = g_path_get_dirname(self.position.file), *name = g_path_get_basename(path);
    g_autofree char *wanted = g_canonicalize_filename(path, NULL);
    for (guint i = 0; i < json_array_get_length(entries); i++) {
        JsonNode *node = json_array_get_element(entries, i);
        JsonObject *entry = JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
        const char *file = entry ? string_of(json_object_get_member(entry, "file")) : NULL;
        if (!file || !g_str_has_suffix(file, name))
            continue;
        const char *directory = string_of(json_object_get_member(entry, "directory"));
        g_autofree char *folder = g_canonicalize_filename(directory ? directory : ".", home);
        g_autofree char *listed = g_canonicalize_filename(file, folder);
        if (g_str_equal(listed, wanted) || spu_file_is_same(listed, wanted)) {
            g_auto(GStrv) words = list_words(entry);
            self.folder = folder;
            return add_words(&self, (const char *const *)words, false);
        }
    }
    return true;
}

static bool add_from_database(GStrvBuilder *arguments, const char *path, GPtrArray *dependencies, SpuMessages *messages)
{
    g_autofree char *database = find_database(path);
    if (!database)
        return true;
    g_ptr_array_add(dependencies, g_strdup(database));
    g_autoptr(GBytes) bytes = spu_file_read(database, NULL, messages);
    if (!bytes)
        return false;
    g_autoptr(GBytes) text = spu_bytes_without_mark(bytes);
    g_autofree char *json =
        g_utf8_make_valid(g_bytes_get_size(text) ? g_bytes_get_data(text, NULL) : "", (gssize)g_bytes_get_size(text));
    g_autoptr(JsonNode) root = json_from_string(json, NULL);
    CommandLine command = {arguments, NULL, {.file = database}, messages};
    if (!root || !JSON_NODE_HOLDS_ARRAY(root))
        return spu_error(messages, "compiler", &command.position,
                         N_("this is not a JSON list of commands; have the build system write it again, or delete it"));
    return add_entry_of(command, json_node_get_array(root), path);
}

/* Of two folders the first wins, and of two definitions the last. */
bool spu_compiler_add_flags(GStrvBuilder *arguments, const SpuAsmOptions *options, GPtrArray *dependencies,
                            SpuMessages *messages)
{
    const CommandLine command = {arguments, NULL, {.file = options->path}, messages};
    const char *text = options->compiler_flags ? options->compiler_flags : SPU_DEFAULT_COMPILER_FLAGS;
    g_auto(GStrv) words = spu_shell_split(text);
    if (!words)
        return spu_error(messages, "usage", &command.position,
                         N_("the compiler's flags cannot be split into words; check the quotation marks in %s"), text);
    return add_each(&command, "-I", options->include_dirs) &&
           add_from_database(arguments, options->path, dependencies, messages) &&
           add_words(&command, (const char *const *)words, true) && add_each(&command, "-D", options->defines);
}
