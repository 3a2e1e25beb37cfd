/* Schedules blocks one by one, each in its own place. A long one is cut into pieces, so time grows with its length. */
#pragma once
#include "rewrite/rewrite.h"
#include "schedule/code.h"
#include "schedule/options.h"

typedef struct {
    guint32 first, last;
} SpuCodeRange;

typedef struct {
    GArray *pieces;       /* private */
    guint32 hinted;       /* a branch that is to get a hint, or SPU_NO_ADDRESS; the caller may set it */
    SpuLevel level;       /* the highest that has gained */
    double before, after; /* the cycles of the blocks that change, each on its own */
    SpuBound bound;       /* of all the blocks, each of which may share a cycle with the next */
    gint32 growth;        /* bytes */
    guint n_searched;
    bool timed_out;
    SpuPhrase *obstacle; /* the first that was met, or NULL */
} SpuBlockPlan;

/* Each of @ranges (SpuCodeRange) lies within a block. What it keeps is no slower on any way into it and out of it. */
SpuBlockPlan *spu_block_plan_new(SpuRevision *revision, const GArray *ranges, const SpuOptimizeOptions *options,
                                 const SpuDeadline *deadline);
void spu_block_plan_free(SpuBlockPlan *self);

/* If it grows by more than @most_growth bytes, gives up each block that grows. */
void spu_block_plan_limit(SpuBlockPlan *self, SpuRevision *revision, gint32 most_growth);
void spu_block_plan_lay_out(const SpuBlockPlan *self, SpuRevision *revision, SpuRewrite *rewrite);

static inline bool spu_block_plan_is_empty(const SpuBlockPlan *self)
{
    return self->pieces->len == 0 && self->hinted == SPU_NO_ADDRESS;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuBlockPlan, spu_block_plan_free)
