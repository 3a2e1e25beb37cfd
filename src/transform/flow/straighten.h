/* Takes the missed branches out of a function, outside the loops that can be lifted: it turns short arms into selects,
 * inlines small leaves, moves rare blocks out of the way, and hints branches, calls and returns.
 *
 * Each step is timed along sampled paths from the function's entry to its return, and kept only if it gains. Without
 * a run's counts, it must not lose on any of those paths either. */
#pragma once
#include "rewrite/rewrite.h"
#include "transform/flow/likelihoods.h"

typedef struct {
    double before, after; /* the mean cycles of the paths */
    gint32 growth;        /* bytes */
    GPtrArray *tricks;    /* SpuPhrase */

    struct SpuSurvey *survey; /* private from here */
    GArray *shortcuts;
} SpuStraightening;

/* NULL if nothing gains within @most_growth bytes, or @job is cancelled. It borrows @revision. Safe on any thread. */
SpuStraightening *spu_straightening_new(SpuRevision *revision, const SpuFunction *function, const SpuPromises *given,
                                        const SpuLikelihoods *likelihoods, guint32 most_growth, const SpuJob *job);
void spu_straightening_free(SpuStraightening *self);

/* @rewrite is of the same revision. Its stretches lie within the function, and outside the loops that can be lifted. */
void spu_straightening_apply(const SpuStraightening *self, SpuRewrite *rewrite);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuStraightening, spu_straightening_free)
