/* What is known of a Program without running it. Immutable and reference-counted. */
#pragma once
#include "analysis/flow.h"
#include "timing/timeline.h"

/* What the figures assume. All zeros is the Cell, with every branch falling through. */
typedef struct {
    const SpuCpu *cpu;
    const guint *taken_lines; /* of conditional branches that are taken, and of the cases that tables jump to */
    guint n_taken_lines;
} SpuModel;

typedef struct {
    SpuProgram *program;
    SpuModel model; /* its own copy; the processor is never NULL */
    SpuFlow *flow;
    SpuTimeline *straight; /* every instruction and padding word, by address */

    struct SpuAnalysisCache *cache; /* private */
} SpuAnalysis;

/* Warns of instructions that the processor lacks. */
SpuAnalysis *spu_analysis_new(SpuProgram *program, const SpuModel *model, SpuMessages *messages);
SpuAnalysis *spu_analysis_ref(SpuAnalysis *self);
void spu_analysis_unref(SpuAnalysis *self);

/* The index in the straight timeline of the first event at or after @address. */
guint spu_analysis_event_at(const SpuAnalysis *self, guint32 address);
SpuStep spu_analysis_step(const SpuAnalysis *self, guint32 address);
bool spu_analysis_is_taken(const SpuAnalysis *self, guint32 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuAnalysis, spu_analysis_unref)
