#include "rewrite/revision.h"

static SpuRevision *revision_new(GBytes *source, const SpuAsmOptions *options, SpuObject *object, SpuAnalysis *analysis)
{
    SpuRevision *self = g_atomic_rc_box_new0(SpuRevision);
    self->source = g_bytes_ref(source);
    self->options = spu_asm_options_copy(options);
    self->object = spu_object_ref(object);
    self->program = analysis->program;
    self->analysis = analysis;
    return self;
}

SpuAsmOptions spu_asm_options_copy(const SpuAsmOptions *options)
{
    return (SpuAsmOptions){.path = g_strdup(options->path),
                           .include_dirs = (const char *const *)g_strdupv((char **)options->include_dirs),
                           .defines = (const char *const *)g_strdupv((char **)options->defines),
                           .compiler = g_strdup(options->compiler),
                           .compiler_flags = g_strdup(options->compiler_flags),
                           .base = options->base};
}

void spu_asm_options_clear(SpuAsmOptions *options)
{
    g_free((char *)options->path);
    g_strfreev((char **)options->include_dirs);
    g_strfreev((char **)options->defines);
    g_free((char *)options->compiler);
    g_free((char *)options->compiler_flags);
}

SpuRevision *spu_revision_new(GBytes *source, const SpuAsmOptions *options, const SpuModel *model,
                              SpuMessages *messages)
{
    g_autoptr(SpuObject) object = spu_assemble(source, options, messages);
    g_autoptr(SpuProgram) program = object ? spu_link(&object, 1, SPU_LINK_FRAGMENT, messages) : NULL;
    SpuAnalysis *analysis = program ? spu_analysis_new(program, model, messages) : NULL;
    return analysis ? revision_new(source, options, object, analysis) : NULL;
}

SpuRevision *spu_revision_with_model(const SpuRevision *self, const SpuModel *model)
{
    return revision_new(self->source, &self->options, self->object, spu_analysis_new(self->program, model, NULL));
}

SpuRevision *spu_revision_ref(SpuRevision *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void revision_clear(gpointer data)
{
    SpuRevision *self = data;
    spu_analysis_unref(self->analysis);
    spu_object_unref(self->object);
    g_clear_pointer(&self->spacings, g_array_unref);
    spu_asm_options_clear(&self->options);
    g_bytes_unref(self->source);
}

void spu_revision_unref(SpuRevision *self)
{
    g_atomic_rc_box_release_full(self, revision_clear);
}
