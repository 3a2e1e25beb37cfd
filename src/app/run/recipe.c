#include "app/run/recipe.h"

#include "base/shell.h"

SpuRecipe spu_recipe_copy(const SpuRecipe *self)
{
    return (SpuRecipe){spu_setup_copy(&self->setup), g_strdupv(self->files)};
}

void spu_recipe_clear(SpuRecipe *self)
{
    spu_setup_clear(&self->setup);
    g_clear_pointer(&self->files, g_strfreev);
}

SpuLaunch *spu_recipe_launch(const SpuRecipe *self, const SpuRevision *revision, SpuMessages *messages)
{
    static const char *const no_files[] = {NULL};
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func((GDestroyNotify)spu_object_unref);
    g_auto(SpuSetup) setup = spu_setup_copy(&self->setup);
    g_ptr_array_add(objects, spu_object_ref(revision->object));
    if (!spu_input_load_objects(self->files ? (const char *const *)self->files : no_files,
                                &(SpuInputOptions){.entry = spu_setup_get(&setup, SPU_SETTING_ENTRY)},
                                &revision->options, objects, messages) ||
        !spu_setup_take_notes(&setup, revision->object, messages))
        return NULL;
    return spu_launch_new(objects, &setup, revision->analysis->model.cpu, messages);
}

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

char *spu_recipe_command_line(const SpuRecipe *self, SpuDocument *document)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, spu_document_get_path(document));
    if (self->files)
        g_strv_builder_addv(builder, (const char **)self->files);
    add_common_options(builder, document);
    spu_setup_add_words(&self->setup, builder);

    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(GString) line = g_string_new("spuvis-cli run");
    for (char **word = words; *word; word++) {
        g_autofree char *quoted = spu_shell_quote(*word);
        g_string_append_printf(line, " %s", quoted);
    }
    return g_utf8_make_valid(line->str, -1);
}
