/* From a file's name to the code that a command works on. */
#include "cli/cli.h"

#include <gio/gio.h>

/* The same for every name and link of one file; NULL if there is no such file. */
static char *identity_of(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInfo) info = g_file_query_info(file, G_FILE_ATTRIBUTE_ID_FILE, G_FILE_QUERY_INFO_NONE, NULL, NULL);
    return info ? g_strdup(g_file_info_get_attribute_string(info, G_FILE_ATTRIBUTE_ID_FILE)) : NULL;
}

bool spu_cli_spares(SpuCli *self, const char *output, const char *input)
{
    if (!output || !g_file_test(output, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autofree char *read = identity_of(input), *written = identity_of(output);
    return !read || g_strcmp0(read, written) != 0 ||
           spu_cli_misuse(self, N_("the result would overwrite the input, %s; choose another name"), input);
}

SpuInput *spu_cli_read(SpuCli *self, const char *path)
{
    g_autoptr(SpuInput) input = spu_input_open(path, &self->input_options, self->messages);
    if (!input)
        return NULL;
    /* Only new source may replace its input, and only if that was source. */
    bool may_replace = self->syntax->writes_source && input->kind == SPU_INPUT_SOURCE;
    return may_replace || spu_cli_spares(self, self->output, path) ? g_steal_pointer(&input) : NULL;
}

SpuRevision *spu_cli_assemble(SpuCli *self, const SpuInput *input)
{
    SpuAsmOptions options = self->source_options;
    options.path = input->path;
    return spu_revision_new(input->source, &options, &self->model, self->messages);
}

SpuRevision *spu_cli_open(SpuCli *self, const char *path)
{
    g_autoptr(SpuInput) input = spu_cli_read(self, path);
    return input ? spu_cli_assemble(self, input) : NULL;
}

static bool select_lines(SpuCli *self, const SpuAnalysis *analysis, const char *lines, SpuSelection *selection)
{
    g_auto(GStrv) ends = g_strsplit(lines, ":", 2);
    guint64 first, last;
    if (g_strv_length(ends) != 2 || !g_ascii_string_to_unsigned(ends[0], 10, 1, G_MAXUINT, &first, NULL) ||
        !g_ascii_string_to_unsigned(ends[1], 10, first, G_MAXUINT, &last, NULL))
        return spu_cli_misuse(self, N_("--lines takes the first and last line, such as 20:45, not '%s'"), lines);
    return spu_selection_of_lines(analysis, (guint)first, (guint)last, selection, self->messages);
}

bool spu_cli_select(SpuCli *self, const SpuAnalysis *analysis, const char *label, const char *lines,
                    SpuSelection *selection)
{
    if (label && lines)
        return spu_cli_misuse(self, N_("give --loop or --lines, not both"));
    if (label)
        return spu_selection_find(analysis, label, selection, self->messages);
    if (lines)
        return select_lines(self, analysis, lines, selection);
    *selection = spu_selection_of_hottest(analysis);
    return true;
}
