#include "advice/remedy-private.h"

#include "analysis/figures.h"

#include <math.h>

void spu_remedy_free(SpuRemedy *self)
{
    if (!self)
        return;
    spu_phrase_free(self->label);
    spu_change_free(self->change);
    g_free(self);
}

/* A loop's figure counts each inner loop once, which would hide the cost of taking that loop's hint away. */
static bool slows_inner_loop(const SpuTrials *self, const SpuChange *change)
{
    const SpuAnalysis *before = change->before->analysis, *after = change->after->analysis;
    if (before->flow->n_loops != after->flow->n_loops)
        return true;
    for (guint i = 0; i < before->flow->n_loops && !self->loop->is_innermost; i++) {
        const SpuLoop *loop = &before->flow->loops[i];
        if (loop != self->loop &&
            spu_flow_loop_has_block(before->flow, self->loop, spu_flow_block_at(before->flow, loop->first)) &&
            spu_loop_cost(after, &after->flow->loops[i]) > spu_loop_cost(before, loop))
            return true;
    }
    return false;
}

double spu_trials_offer(SpuTrials *self, const char *label, SpuChange *change)
{
    if (!change)
        return -INFINITY;
    double gain = spu_change_gain(change, &self->selection);
    if (spu_round_cycles(gain) <= spu_round_cycles(self->best ? self->best->gain : 0) ||
        slows_inner_loop(self, change)) {
        spu_change_free(change);
        return gain;
    }
    spu_remedy_free(self->best);
    self->best = g_new(SpuRemedy, 1);
    *self->best = (SpuRemedy){spu_phrase_new(label, NULL), change, gain};
    return gain;
}

SpuRemedy *spu_advice_find_remedy(SpuRevision *revision, const SpuAdvice *advice)
{
    static void (*const searches[SPU_N_ADVICE_KINDS])(SpuTrials *) = {
        [SPU_ADVICE_UNHINTED_BRANCH] = spu_try_hints,       [SPU_ADVICE_LATE_HINT] = spu_try_hints,
        [SPU_ADVICE_PIPE_IMBALANCE] = spu_try_copies,       [SPU_ADVICE_LOST_DUAL_ISSUE] = spu_try_layouts,
        [SPU_ADVICE_FETCH_STARVATION] = spu_try_prefetches,
    };
    if (!searches[advice->kind])
        return NULL;
    g_autoptr(SpuPath) path = spu_path_new(revision->analysis, advice->loop);
    SpuTrials trials = {.revision = revision,
                        .program = revision->program,
                        .advice = advice,
                        .loop = advice->loop,
                        .closing_branch = g_array_index(path->steps, SpuStep, path->steps->len - 1).address,
                        .selection = spu_selection_of_loop(revision->analysis, advice->loop)};
    searches[advice->kind](&trials);
    return trials.best;
}
