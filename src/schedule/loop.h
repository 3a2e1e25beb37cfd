/* The search for one loop's best plan: through the passes, the unroll factors and the forms. */
#pragma once
#include "schedule/plan.h"

typedef struct SpuLoopSearch SpuLoopSearch;

/* Runs the passes. NULL if the loop cannot be lifted. It borrows @revision, and the job of @deadline, which is the
 * solver's. */
SpuLoopSearch *spu_loop_search_new(SpuRevision *revision, const SpuLoop *loop, const SpuOptimizeOptions *options,
                                   const SpuDeadline *deadline);
void spu_loop_search_free(SpuLoopSearch *self);

/* The best plan that grows the code by @most_growth bytes at most and has not been refused, or NULL if the original is
 * best. It lives until the next call. */
const SpuLoopPlan *spu_loop_search_best(SpuLoopSearch *self, gint32 most_growth);
/* The last best plan could not be written or proved. */
void spu_loop_search_refuse(SpuLoopSearch *self);
/* The best plan that can be proved, as a Change; or NULL. Sets *@kernel to its address there. *@why gets the first
 * failure, unless it has one. */
SpuChange *spu_loop_search_prove(SpuLoopSearch *self, gint32 most_growth, guint32 *kernel, SpuPhrase **why);

/* SpuProspect, for each promise that has not been made and would gain. */
GArray *spu_loop_search_prospects(SpuLoopSearch *self);

/* What the search has met. */
typedef struct {
    SpuBound bound; /* for a trip of the loop's own instructions */
    double forgone; /* the fewest cycles a trip for which registers ran out, or 0 */
    bool timed_out;
} SpuLoopFindings;

SpuLoopFindings spu_loop_search_findings(const SpuLoopSearch *self);

/* The solver's share of @seconds, from now. */
SpuDeadline spu_solver_deadline(double seconds, const SpuJob *job);
/* Writes and proves. NULL otherwise, and then *@why gets the cause, unless it has one. *@address, if @label is one, is
 * where that comes to stand. */
SpuChange *spu_prove_rewrite(const SpuRewrite *rewrite, const SpuOptimizeOptions *options, double seconds,
                             const SpuJob *job, SpuLabelId label, guint32 *address, SpuPhrase **why);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuLoopSearch, spu_loop_search_free)
