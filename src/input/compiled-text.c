/* Makes the compiler's output fit to read and to keep: with -g, most of it is for a debugger. */
#include "input/compile-private.h"

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

void spu_append_quoted(GString *text, const char *name)
{
    g_autofree char *escaped = g_strescape(name, NULL);
    g_string_append_printf(text, "\"%s\"", escaped);
}

char *spu_compiled_file_path(const char *c_path, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(c_path), *own_name = g_path_get_basename(c_path);
    if (g_str_equal(name, own_name) || *name == '<')
        return g_strdup(c_path);
    return g_path_is_absolute(name) || g_str_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

/* What follows the directive @name in @line; NULL if it has another. */
static const char *operands_of(const char *line, const char *name)
{
    line += strspn(line, " \t");
    if (!g_str_has_prefix(line, name))
        return NULL;
    line += strlen(name);
    return !*line || g_ascii_isspace(*line) ? line + strspn(line, " \t") : NULL;
}

/* The lines (char *) outside the debug sections. It cuts up @text. */
static GPtrArray *list_loaded_lines(char *text)
{
    GPtrArray *lines = g_ptr_array_new();
    bool is_debug = false;
    for (char *line = text, *next; line; line = next) {
        next = strchr(line, '\n');
        if (next)
            *next++ = '\0';
        const char *section = operands_of(g_strchomp(line), ".section");
        if (section || operands_of(line, ".text") || operands_of(line, ".data"))
            is_debug = section && g_str_has_prefix(section, ".debug_");
        if (*line && (!is_debug || operands_of(line, ".ident") || operands_of(line, ".file")))
            g_ptr_array_add(lines, line);
    }
    return lines;
}

/* Such as .LVL3 and .LFB0, unlike the .L3 of a branch. */
static bool is_marker(const char *line)
{
    return g_str_has_prefix(line, ".L") && g_ascii_isalpha(line[2]) &&
           g_str_equal(line + 2 + strspn(line + 2, NAME_CHARACTERS), ":");
}

/* The local labels that @lines refer to, each with a colon. */
static GHashTable *list_references(const GPtrArray *lines)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < lines->len; i++)
        for (const char *at = lines->pdata[i]; !is_marker(lines->pdata[i]) && (at = strstr(at, ".L")); at += 2)
            g_hash_table_add(names, g_strdup_printf("%.*s:", (int)(2 + strspn(at + 2, NAME_CHARACTERS)), at));
    return names;
}

static void add_file(GString *text, const char *operands, const char *c_path)
{
    const char *open = strchr(operands, '"'), *close = strrchr(operands, '"');
    g_autofree char *escaped = g_strndup(open + 1, (gsize)(close - open - 1)), *name = g_strcompress(escaped);
    g_autofree char *path = spu_compiled_file_path(c_path, *name ? name : "<stdin>");
    g_string_append_printf(text, "\t.file\t%.*s", (int)(open - operands), operands);
    spu_append_quoted(text, path);
    g_string_append_c(text, '\n');
}

typedef struct {
    guint64 file, line;
} Location;

static Location read_location(const char *operands)
{
    char *rest;
    guint64 file = g_ascii_strtoull(operands, &rest, 10);
    return (Location){file, g_ascii_strtoull(rest, NULL, 10)};
}

GString *spu_tidy_compiled(const GString *output, const char *c_path)
{
    g_autofree char *copy = g_strdup(output->str);
    g_autoptr(GPtrArray) lines = list_loaded_lines(copy);
    g_autoptr(GHashTable) references = list_references(lines);
    GString *text = g_string_new(NULL);
    Location written = {0}, present = {0};
    for (guint i = 0; i < lines->len; i++) {
        const char *line = lines->pdata[i], *location = operands_of(line, ".loc"), *file = operands_of(line, ".file");
        bool is_instruction = g_ascii_isspace(*line) && g_ascii_isalpha(line[strspn(line, " \t")]);
        if (is_instruction && (present.file != written.file || present.line != written.line)) {
            written = present;
            g_string_append_printf(text, "\t.loc\t%u %u\n", (guint)present.file, (guint)present.line);
        }
        if (operands_of(line, ".type"))
            written = present = (Location){0};
        if (location)
            present = read_location(location);
        else if (file && strchr(file, '"') != strrchr(file, '"'))
            add_file(text, file, c_path);
        else if (!is_marker(line) || g_hash_table_contains(references, line))
            g_string_append_printf(text, "%s\n", line);
    }
    return text;
}
