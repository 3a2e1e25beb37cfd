/* A text on its way to a Revision. It shares nothing that can change, so any thread may carry it out. */
#pragma once
#include "base/job.h"
#include "rewrite/revision.h"

typedef struct {
    GBytes *text;
    bool is_c;
    SpuAsmOptions options;
    const SpuCpu *cpu;
    SpuRevision *to_fit; /* whose fixed addresses the text must keep, or NULL */

    SpuRevision *revision; /* NULL if the text has errors */
    SpuMessages *messages;
    GPtrArray *dependencies; /* char *: the other files that were read */
} SpuBuild;

SpuBuild *spu_build_new(GBytes *text, bool is_c, const SpuAsmOptions *options, const SpuCpu *cpu);
void spu_build_free(SpuBuild *self);
/* What a cancelled job leaves means nothing. */
void spu_build_carry_out(SpuBuild *self, const SpuJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuBuild, spu_build_free)
