/* Makes the compiler's output fit to read and to keep: most of it is debug information and comments, from which
 * only the lines and the promises are taken. */
#include "analysis/promises.h"
#include "input/compile-private.h"

#include <stdio.h>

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

typedef struct {
    char *name;
    bool calls, has_own_assembly;
    guint arguments; /* the most registers that one of its calls passes */
    bool keeps_apart;
} CompiledFunction;

typedef struct {
    GPtrArray *loaded, *debug; /* char *: the lines of the sections that are loaded, and of .debug_info */
    GHashTable *functions;     /* CompiledFunction, by the line that declares it */
    GHashTable *prototypes;
} CompiledText;

static void function_free(gpointer data)
{
    g_free(((CompiledFunction *)data)->name);
    g_free(data);
}

/* With -dP, GCC writes each instruction's RTL in a comment, and that of a call lists what it passes, as in
 * "(use (reg:SI 4 $4))". Unlike a prototype, that covers printf(), a call through a pointer and one to libgcc. */
static void read_rtl(CompiledFunction *function, const char *comment)
{
    function->calls |= strstr(comment, "(call_insn") != NULL;
    for (const char *use = comment; (use = strstr(use, "(use (reg")); use++) {
        const char *mode = strchr(use, ':'), *blank = mode ? strchr(mode, ' ') : NULL;
        guint64 last = blank ? g_ascii_strtoull(blank, NULL, 10) + g_str_has_prefix(mode, ":CTI") : 0;
        if (last >= SPU_FIRST_PASSED_REGISTER)
            function->arguments = MAX(function->arguments, (guint)last - SPU_FIRST_PASSED_REGISTER + 1);
    }
}

static CompiledFunction *declare_function(CompiledText *self, char *line, const char *operands)
{
    CompiledFunction *function = g_new0(CompiledFunction, 1);
    function->name = g_strndup(operands, strcspn(operands, ", \t"));
    g_hash_table_insert(self->functions, line, function);
    return function;
}

/* GCC 9 marks an asm statement with its line. An older one does not, but says nothing after a call in one. */
static bool is_users(const char *line, const char *comment)
{
    return (g_str_has_prefix(line, "# ") && g_ascii_isdigit(line[2])) ||
           (!comment && (operands_of(line, "brsl") || operands_of(line, "brasl") || operands_of(line, "bisl")));
}

/* Comments go: a line of them, or the name of the pattern after an instruction. */
static void add_line(CompiledText *self, char *line, CompiledFunction **function)
{
    const char *type = operands_of(line, ".type");
    char *comment = strpbrk(line, "\"'") ? NULL : strchr(line, '#');
    if (type && strstr(type, "@function"))
        *function = declare_function(self, line, type);
    if (*line == '#' && *function)
        read_rtl(*function, line);
    if (*function && is_users(line, comment))
        (*function)->has_own_assembly = true;
    if (comment)
        *comment = '\0';
    if (*g_strchomp(line) && line[strspn(line, " \t")] != '#')
        g_ptr_array_add(self->loaded, line);
}

/* It cuts up @text. */
static void sort_lines(CompiledText *self, char *text)
{
    CompiledFunction *function = NULL;
    bool is_debug = false, is_info = false;
    for (char *line = text, *next; line; line = next) {
        next = strchr(line, '\n');
        if (next)
            *next++ = '\0';
        const char *section = operands_of(g_strchomp(line), ".section");
        if (section || operands_of(line, ".text") || operands_of(line, ".data")) {
            is_debug = section && g_str_has_prefix(section, ".debug_");
            is_info = is_debug && g_str_has_prefix(section, ".debug_info,");
        }
        if (is_info)
            g_ptr_array_add(self->debug, line);
        if (!is_debug || operands_of(line, ".ident") || operands_of(line, ".file"))
            add_line(self, line, &function);
        if (operands_of(line, ".size"))
            function = NULL;
    }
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
} CompiledPlace;

static CompiledPlace read_location(const char *operands)
{
    char *rest;
    guint64 file = g_ascii_strtoull(operands, &rest, 10);
    return (CompiledPlace){file, g_ascii_strtoull(rest, NULL, 10)};
}

static const SpuPrototype *find_prototype(const CompiledText *self, const char *symbol)
{
    g_autofree char *name = g_strndup(symbol, strcspn(symbol, "."));
    return g_hash_table_lookup(self->prototypes, spu_is_clone_of(symbol, name) ? name : symbol);
}

static void add_promises(GString *text, const CompiledText *self, const CompiledFunction *function)
{
    const SpuPrototype *prototype = find_prototype(self, function->name);
    bool knows_calls = function->calls && !function->has_own_assembly;
    const SpuPromises promises = {.has_returns = prototype && prototype->returns != SPU_UNKNOWN_COUNT,
                                  .returns = prototype ? prototype->returns : 0,
                                  .has_arguments = knows_calls && function->arguments <= SPU_MAX_PASSED_REGISTERS,
                                  .arguments = function->arguments,
                                  .no_alias = function->keeps_apart};
    g_autofree char *words = spu_promises_spell(&promises);
    if (*words)
        g_string_append_printf(text, "# spuvis: function %s %s\n", function->name, words);
}

static GString *write_text(const CompiledText *self, const char *c_path)
{
    g_autoptr(GHashTable) references = list_references(self->loaded);
    GString *text = g_string_new(NULL);
    CompiledPlace written = {0}, present = {0};
    for (guint i = 0; i < self->loaded->len; i++) {
        const char *line = self->loaded->pdata[i];
        const char *location = operands_of(line, ".loc"), *file = operands_of(line, ".file");
        const CompiledFunction *function = g_hash_table_lookup(self->functions, line);
        bool is_instruction = g_ascii_isspace(*line) && g_ascii_isalpha(line[strspn(line, " \t")]);
        if (is_instruction && (present.file != written.file || present.line != written.line)) {
            written = present;
            g_string_append_printf(text, "\t.loc\t%u %u\n", (guint)present.file, (guint)present.line);
        }
        if (function) {
            written = present = (CompiledPlace){0};
            add_promises(text, self, function);
        }
        if (location)
            present = read_location(location);
        else if (file && strchr(file, '"') != strrchr(file, '"'))
            add_file(text, file, c_path);
        else if (!is_marker(line) || g_hash_table_contains(references, line))
            g_string_append_printf(text, "%s\n", line);
    }
    return text;
}

static SpuAnalysis *analyse(const CompiledText *self, const SpuAsmOptions *options)
{
    g_autoptr(GBytes) text = g_string_free_to_bytes(write_text(self, options->path));
    g_autoptr(SpuObject) object = spu_assemble(text, options, NULL);
    g_autoptr(SpuProgram) program = object ? spu_link(&object, 1, SPU_LINK_FRAGMENT, NULL) : NULL;
    return program ? spu_analysis_new(program, &(SpuModel){.cpu = &spu_cpu_cell}, NULL) : NULL;
}

static void heed_restrict(const CompiledText *self, const SpuAsmOptions *options)
{
    g_autoptr(SpuAnalysis) analysis = NULL;
    g_autoptr(GList) functions = g_hash_table_get_values(self->functions);
    for (GList *each = functions; each; each = each->next) {
        CompiledFunction *function = each->data;
        const SpuPrototype *prototype = g_hash_table_lookup(self->prototypes, function->name);
        if (!prototype || !prototype->restricted || function->has_own_assembly)
            continue;
        analysis = analysis ? analysis : analyse(self, options);
        if (!analysis)
            return;
        function->keeps_apart = spu_restrict_keeps_apart(analysis, prototype);
    }
}

GString *spu_tidy_compiled(const GString *output, const SpuAsmOptions *options)
{
    g_autofree char *copy = g_strdup(output->str);
    g_autoptr(GStringChunk) names = g_string_chunk_new(BUFSIZ);
    g_autoptr(GPtrArray) loaded = g_ptr_array_new();
    g_autoptr(GPtrArray) debug = g_ptr_array_new();
    g_autoptr(GHashTable) functions = g_hash_table_new_full(NULL, NULL, NULL, function_free);
    CompiledText self = {loaded, debug, functions, NULL};
    sort_lines(&self, copy);
    g_autoptr(GHashTable) prototypes = spu_compiled_prototypes(debug, names);
    self.prototypes = prototypes;
    heed_restrict(&self, options);
    return write_text(&self, options->path);
}
