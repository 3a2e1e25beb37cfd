/* Source text that assembles, with all that follows from it. Immutable and reference-counted, so a job on another
 * thread can hold one. */
#pragma once
#include "analysis/selection.h"
#include "asm/assemble.h"
#include "rewrite/edit.h"

typedef struct {
    GBytes *source;
    SpuAsmOptions options; /* its own copy */
    SpuObject *object;
    SpuProgram *program;
    SpuAnalysis *analysis;

    GArray *spacings; /* private: found on first use */
} SpuRevision;

SpuAsmOptions spu_asm_options_copy(const SpuAsmOptions *options);
void spu_asm_options_clear(SpuAsmOptions *options);

SpuRevision *spu_revision_new(GBytes *source, const SpuAsmOptions *options, const SpuModel *model,
                              SpuMessages *messages);
/* The same text under another model, without assembling again. */
SpuRevision *spu_revision_with_model(const SpuRevision *self, const SpuModel *model);
SpuRevision *spu_revision_ref(SpuRevision *self);
void spu_revision_unref(SpuRevision *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuRevision, spu_revision_unref)
