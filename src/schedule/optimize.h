/* Makes a loop, or other code, faster, and proves the result:
 *
 *     lift -> passes -> Body -> Graph -> schedule -> Code -> plan -> judge -> Rewrite -> proof
 */
#pragma once
#include "schedule/options.h"
#include "transform/function.h"

/* One version of the code. Cycles are steady ones per iteration of the original loop, else straight ones. */
typedef struct {
    SpuRevision *revision;
    SpuSelection selection;
    double cycles;
    guint32 code_bytes; /* with all that leads into a kernel and out of it */
    guint registers;
} SpuOutcome;

typedef struct {
    SpuChange *change; /* proved; NULL if nothing faster was found, and then @after is as @before */
    SpuOutcome before, after;
    SpuBound bound;    /* for the instructions of @after, at the level that was asked for */
    bool is_rewritten; /* those are not the original's */
    SpuLevel level;    /* that gave the result */
    guint unroll;
    guint stages;     /* passes that are in flight at once */
    guint iterations; /* of the original loop, in one pass of the kernel */
    guint threshold;  /* the fewest iterations for which a fast path is taken; 0 if no count decides that */
    bool optimal;
    bool timed_out;
    GArray *tricks;    /* SpuTrick */
    GArray *prospects; /* SpuProspect */
    GPtrArray *notes;  /* SpuPhrase: why a level did not apply, and what the user could change */
} SpuOptimization;

/* Errors have the kinds "cannot-optimize" and "cancelled". Progress is the fraction of the solver's time that has
 * passed. @job may be NULL. */
SpuOptimization *spu_optimize(SpuRevision *revision, const SpuSelection *selection, const SpuOptimizeOptions *options,
                              const SpuJob *job, SpuMessages *messages);
void spu_optimization_free(SpuOptimization *self);

/* The results (SpuOptimization *) for each unroll factor from 1 to @options->unroll that is a power of two, three
 * times one, or the last. Factors that cannot be used are left out. Each has an equal share of the time. */
GPtrArray *spu_optimize_sweep(SpuRevision *revision, const SpuSelection *selection, const SpuOptimizeOptions *options,
                              const SpuJob *job, SpuMessages *messages);

/* The innermost loop on which a run has spent most; the likeliest hot one if it has entered none. */
SpuSelection spu_selection_of_costliest(const SpuAnalysis *analysis, const SpuLikelihoods *likelihoods);
/* The bytes by which the code may grow, and still leave its stack and heap room. */
gint32 spu_code_budget(const SpuAnalysis *analysis);
/* Why @loop, which cannot be lifted, gets only its blocks scheduled. The caller frees it. */
SpuPhrase *spu_explain_blocks_only(const SpuAnalysis *analysis, const SpuLoop *loop, SpuLevel level);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuOptimization, spu_optimization_free)
