#include "document/build.h"

#include "document/fit.h"
#include "input/compile.h"

SpuBuild *spu_build_new(GBytes *text, bool is_c, const SpuAsmOptions *options, const SpuCpu *cpu)
{
    SpuBuild *self = g_new(SpuBuild, 1);
    *self = (SpuBuild){.text = g_bytes_ref(text),
                       .is_c = is_c,
                       .options = spu_asm_options_copy(options),
                       .cpu = cpu,
                       .messages = spu_messages_new(),
                       .dependencies = g_ptr_array_new_with_free_func(g_free)};
    return self;
}

void spu_build_free(SpuBuild *self)
{
    g_bytes_unref(self->text);
    spu_asm_options_clear(&self->options);
    g_clear_pointer(&self->to_fit, spu_revision_unref);
    g_clear_pointer(&self->revision, spu_revision_unref);
    g_clear_pointer(&self->messages, spu_messages_free);
    g_clear_pointer(&self->dependencies, g_ptr_array_unref);
    g_free(self);
}

static void compile(SpuBuild *self, const SpuJob *job)
{
    g_autoptr(GBytes) assembly = spu_compile(self->text, &self->options, job, self->dependencies, self->messages);
    if (!assembly || spu_job_is_cancelled(job))
        return;
    self->revision = spu_revision_new(assembly, &self->options, &(SpuModel){.cpu = self->cpu}, self->messages);
}

/* Code that has outgrown its section fails to link, with a message that knows nothing of the edit. */
static void check_fit(SpuBuild *self)
{
    const SpuMessage *error = spu_messages_first_error(self->messages);
    if (error && !g_str_equal(error->kind, "layout") && !g_str_equal(error->kind, "limit"))
        return;
    g_autoptr(SpuObject) object =
        self->revision ? spu_object_ref(self->revision->object) : spu_assemble(self->text, &self->options, NULL);
    g_autoptr(SpuMessages) misfit = spu_messages_new();
    if (!object || spu_check_fit(self->to_fit, self->text, object, misfit))
        return;
    g_clear_pointer(&self->revision, spu_revision_unref);
    spu_messages_free(self->messages);
    self->messages = g_steal_pointer(&misfit);
}

void spu_build_carry_out(SpuBuild *self, const SpuJob *job)
{
    if (spu_job_is_cancelled(job))
        return;
    if (self->is_c)
        compile(self, job);
    else
        self->revision = spu_revision_new(self->text, &self->options, &(SpuModel){.cpu = self->cpu}, self->messages);
    if (self->to_fit)
        check_fit(self);
    for (guint i = 1; self->revision && i < self->revision->program->files->len; i++)
        g_ptr_array_add(self->dependencies, g_strdup(self->revision->program->files->pdata[i]));
}
