/* From a file's name to the code that a command works on. */
#include "cli/cli.h"

#include "base/file.h"

static bool spares_buffers(SpuCli *self, char **buffers)
{
    for (; buffers && *buffers; buffers++) {
        const char *equals = strchr(*buffers, '=');
        if (equals && !spu_file_spares(self->output, equals + 1, self->messages))
            return false;
    }
    return true;
}

bool spu_cli_spares_setup(SpuCli *self, const SpuSetup *setup)
{
    return spares_buffers(self, setup->values[SPU_SETTING_LOAD]) &&
           spares_buffers(self, setup->values[SPU_SETTING_MEMORY]);
}

SpuInput *spu_cli_read(SpuCli *self, const char *path)
{
    g_autoptr(SpuInput) input = spu_input_open(path, &self->input_options, self->messages);
    if (!input)
        return NULL;
    /* Only new source may replace its input, and only if that was source. */
    bool may_replace = self->syntax->writes_source && input->kind == SPU_INPUT_SOURCE;
    return may_replace || spu_file_spares(self->output, path, self->messages) ? g_steal_pointer(&input) : NULL;
}

static bool spares_files(SpuCli *self, const GPtrArray *paths, guint first)
{
    for (guint i = first; i < paths->len; i++)
        if (!spu_file_spares(self->output, paths->pdata[i], self->messages))
            return false;
    return true;
}

SpuRevision *spu_cli_assemble(SpuCli *self, const SpuInput *input)
{
    SpuAsmOptions options = self->source_options;
    options.path = input->path;
    g_autoptr(GPtrArray) dependencies = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) source = spu_input_to_assembly(input, &options, dependencies, self->messages);
    g_autoptr(SpuRevision) revision = source ? spu_revision_new(source, &options, &self->model, self->messages) : NULL;
    bool is_safe = revision && spares_files(self, dependencies, 0) && spares_files(self, revision->program->files, 1);
    return is_safe ? g_steal_pointer(&revision) : NULL;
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
