/* One run of the compiler, and what it has to say. */
#include "base/encoding.h"
#include "base/file.h"
#include "base/limits.h"
#include "input/compile-private.h"
#include "input/notes.h"

typedef struct {
    GBytes *text; /* without a byte order mark */
    const char *path;
    SpuMessages *messages;
} Unit;

static void find_line(const Unit *self, SpuPosition *position)
{
    gsize length;
    const char *at = g_bytes_get_data(self->text, &length), *end = at + length;
    char newline = spu_text_newline(at, length);
    for (guint line = 1; at && line < position->line; line++) {
        at = memchr(at, newline, (gsize)(end - at));
        at = at ? at + 1 : NULL;
    }
    const char *stop = at ? memchr(at, newline, (gsize)(end - at)) : NULL;
    position->line_text = at;
    position->line_length = at ? (gsize)((stop ? stop : end) - at) : 0;
    if (position->line_length && at[position->line_length - 1] == '\r')
        position->line_length--;
}

static guint fetch_number(const GMatchInfo *match, const char *name)
{
    g_autofree char *digits = g_match_info_fetch_named(match, name);
    return (guint)g_ascii_strtoull(digits, NULL, 10);
}

static void pass_on(const Unit *self, const GMatchInfo *match)
{
    g_autofree char *name = g_match_info_fetch_named(match, "file"), *text = g_match_info_fetch_named(match, "text");
    g_autofree char *word = g_match_info_fetch_named(match, "severity");
    SpuPosition position = {.line = fetch_number(match, "line"), .column = fetch_number(match, "column")};
    /* Without a line, the name is the compiler's own. */
    g_autofree char *file = position.line ? spu_compiled_file_path(self->path, name) : g_strdup(self->path);
    position.file = file;
    if (position.line && g_bytes_get_size(self->text) && g_str_equal(file, self->path))
        find_line(self, &position);
    SpuSeverity severity = g_str_equal(word, "note")      ? SPU_SEVERITY_NOTE
                           : g_str_equal(word, "warning") ? SPU_SEVERITY_WARNING
                                                          : SPU_SEVERITY_ERROR;
    spu_messages_add(self->messages, severity, "compiler", &position, spu_phrase_new("%s", g_strchomp(text)));
}

static void read_remarks(const Unit *self, const GString *errors, GPtrArray *dependencies)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^(\\.+ (?<header>.*)|(?<file>\\S.*?)(:(?<line>\\d+)(:(?<column>\\d+))?)?: "
                    "(?<severity>(fatal |internal compiler )?error|sorry, unimplemented|warning|note): (?<text>.*))",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(pattern, errors->str, (gssize)errors->len, 0, 0, &match, NULL); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *header = g_match_info_fetch_named(match, "header");
        if (!*header)
            pass_on(self, match);
        else
            g_ptr_array_add(dependencies, spu_compiled_file_path(self->path, header));
    }
}

/* The text comes on standard input, since the window's is not the file's. */
static GBytes *make_input(const Unit *self)
{
    g_autofree char *name = g_path_get_basename(self->path);
    g_autoptr(GString) mark = g_string_new("#line 1 ");
    spu_append_quoted(mark, name);
    GString *input = g_string_new(NULL);
    g_string_printf(input,
                    "#ifndef __SPU__\n%s\n#error this compiler is not for the SPU; name spu-elf-gcc\n#endif\n%s\n",
                    mark->str, mark->str);
    g_string_append_len(input, g_bytes_get_data(self->text, NULL), (gssize)g_bytes_get_size(self->text));
    return g_string_free_to_bytes(input);
}

static char **make_arguments(const char *compiler, const SpuAsmOptions *options, GPtrArray *dependencies,
                             SpuMessages *messages)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_add(arguments, compiler);
    if (!spu_compiler_add_flags(arguments, options, dependencies, messages))
        return NULL;
    /* -H lists the headers, and -dAP spells out the prototypes and the calls. Nothing here needs to know where
     * variables are, which takes long to work out. */
    g_strv_builder_add_many(arguments, "-g2", "-fno-var-tracking", "-dAP", "-H", "-S", "-o", "-", "-x", "c", "-", NULL);
    return g_strv_builder_end(arguments);
}

/* Code moves too far from its C for a note to be about what follows it, so one below the top must name its subject. */
static GString *carry_notes(const Unit *self)
{
    g_autoptr(GArray) notes = spu_find_notes(self->text, true);
    GString *carried = g_string_new(NULL);
    for (guint i = 0; i < notes->len; i++) {
        const SpuWrittenNote *note = &g_array_index(notes, SpuWrittenNote, i);
        g_autofree char *text = spu_written_note_text(self->text, note);
        bool has_subject = spu_note_starts_with(text, "run") || spu_note_starts_with(text, "file") ||
                           spu_note_starts_with(text, "function");
        if (has_subject || note->is_top)
            g_string_append_printf(carried, "# spuvis: %s%s\n", has_subject ? "" : "file ", text);
        else
            spu_warning(self->messages, "note", &(SpuPosition){.file = self->path, .line = note->line},
                        N_("this note is not used; in C, begin it with run, file, or function and a name"));
    }
    return carried;
}

GBytes *spu_compile(GBytes *text, const SpuAsmOptions *options, const SpuJob *job, GPtrArray *dependencies,
                    SpuMessages *messages)
{
    const SpuPosition position = {.file = options->path};
    g_autofree char *compiler = spu_compiler_find(options->compiler, options->path, messages);
    g_auto(GStrv) arguments = compiler ? make_arguments(compiler, options, dependencies, messages) : NULL;
    if (!arguments)
        return NULL;
    g_autoptr(SpuMessages) said = spu_messages_new();
    g_autoptr(GBytes) bare = spu_bytes_without_mark(text);
    const Unit unit = {bare, options->path, said};
    g_autoptr(GBytes) input = make_input(&unit);
    g_autofree char *folder = g_path_get_dirname(options->path);
    g_auto(SpuProcessResult) result = {0};
    g_autoptr(GError) error = NULL;
    if (!spu_compiler_run((const char *const *)arguments, folder, input, job, &result, &error)) {
        spu_error(messages, "compiler", &position, N_("cannot run %s: %s"), compiler, error->message);
        return NULL;
    }
    read_remarks(&unit, result.errors, dependencies);
    if (!result.succeeded && !said->n_errors)
        spu_error(said, "limit", &position,
                  N_("%s failed without an error, or passed its limits of %u s of work, %u MB of memory and %u MB of "
                     "output; check that it is an SPU compiler, and the macros and includes"),
                  compiler, SPU_MAX_COMPILER_PROCESSOR_SECONDS, SPU_MAX_COMPILER_MEMORY_BYTES >> 20,
                  SPU_MAX_SOURCE_BYTES >> 20);
    g_autoptr(GString) notes = carry_notes(&unit);
    spu_messages_extend(messages, said);
    if (said->n_errors || spu_job_is_cancelled(job))
        return NULL;
    return g_string_free_to_bytes(g_string_prepend(spu_tidy_compiled(result.output, options), notes->str));
}
