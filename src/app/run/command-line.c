#include "app/run/command-line.h"

#include "base/shell.h"

static void add_each(GStrvBuilder *words, const char *option, const char *const *values)
{
    for (; values && *values; values++)
        g_strv_builder_add_many(words, option, *values, NULL);
}

static void add_common_options(GStrvBuilder *words, SpuDocument *document)
{
    const SpuInput *input = spu_document_get_input(document);
    if (spu_document_get_cpu(document) != &spu_cpu_cell)
        g_strv_builder_add_many(words, "--cpu", spu_document_get_cpu(document)->name, NULL);
    add_each(words, "-I", spu_document_get_options(document)->include_dirs);
    add_each(words, "-D", spu_document_get_options(document)->defines);
    if (spu_document_needs_path(document) && input->member)
        g_strv_builder_add_many(words, "--member", input->member, NULL);
    if (spu_document_needs_path(document) && input->kind == SPU_INPUT_DUMP)
        g_strv_builder_add(words, "--raw");
}

char *spu_run_command_line(const SpuSetup *setup, SpuDocument *document)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, spu_document_get_path(document));
    if (setup->files)
        g_strv_builder_addv(builder, (const char **)setup->files);
    add_common_options(builder, document);
    spu_setup_add_words(setup, builder);

    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(GString) line = g_string_new("spuvis-cli run");
    for (char **word = words; *word; word++) {
        g_autofree char *quoted = spu_shell_quote(*word);
        g_string_append_printf(line, " %s", quoted);
    }
    return g_utf8_make_valid(line->str, -1);
}
