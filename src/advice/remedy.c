#include "advice/remedy-private.h"

#include "analysis/figures.h"
#include "rewrite/span.h"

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
static bool slows_inner_loop(const SpuTrials *self, const SpuProposal *proposal)
{
    const SpuAnalysis *before = proposal->before->analysis, *after = proposal->after->analysis;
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

double spu_trials_offer(SpuTrials *self, const char *label, SpuProposal *proposal)
{
    if (!proposal)
        return -INFINITY;
    double gain = spu_proposal_gain(proposal, &self->selection);
    if (spu_round_cycles(gain) <= spu_round_cycles(self->gain) || slows_inner_loop(self, proposal)) {
        spu_proposal_free(proposal);
        return gain;
    }
    spu_proposal_free(self->best);
    self->best = proposal;
    self->label = label;
    return self->gain = gain;
}

SpuRewrite *spu_trials_begin(const SpuTrials *self)
{
    SpuRewrite *rewrite = spu_rewrite_new(self->revision);
    spu_rewrite_set_flags(rewrite, SPU_WRITING_ANY_SETTING | SPU_WRITING_IN_PLACE);
    return rewrite;
}

bool spu_trials_can_insert(const SpuTrials *self, guint32 address)
{
    return spu_program_word(self->program, address)->kind == SPU_WORD_CODE &&
           spu_anchor_before(self->program, address, SPU_NONE);
}

void spu_add_odd_pair(SpuStretch *stretch, guint32 address, guint32 word, SpuLabelId hinted, SpuLabelId target)
{
    if (address % 8 == 0)
        spu_stretch_add(stretch, spu_insn_decode(SPU_WORD_NOP), SPU_NO_ADDRESS);
    SpuPiece *piece = spu_stretch_add(stretch, spu_insn_decode(word), SPU_NO_ADDRESS);
    piece->hinted = hinted;
    piece->target = target;
    if (address % 8 != 0)
        spu_stretch_add(stretch, spu_insn_decode(SPU_WORD_NOP), SPU_NO_ADDRESS);
}

SpuRemedy *spu_advice_find_remedy(SpuRevision *revision, const SpuAdvice *advice, const SpuJob *job)
{
    static void (*const searches[SPU_N_ADVICE_KINDS])(SpuTrials *) = {
        [SPU_ADVICE_UNHINTED_BRANCH] = spu_try_hints,
        [SPU_ADVICE_LATE_HINT] = spu_try_hints,
        [SPU_ADVICE_LOST_DUAL_ISSUE] = spu_try_layouts,
        [SPU_ADVICE_FETCH_STARVATION] = spu_try_prefetches,
    };
    if (!searches[advice->kind] && advice->kind != SPU_ADVICE_PIPE_IMBALANCE)
        return NULL;
    g_autoptr(SpuPath) path = spu_path_new(revision->analysis, advice->loop);
    SpuTrials trials = {.revision = revision,
                        .program = revision->program,
                        .advice = advice,
                        .loop = advice->loop,
                        .closing_branch = g_array_index(path->steps, SpuStep, path->steps->len - 1).address,
                        .selection = spu_selection_of_loop(revision->analysis, advice->loop)};
    if (!searches[advice->kind])
        return spu_remedy_by_equivalents(&trials, 0, job);
    searches[advice->kind](&trials);
    g_autoptr(SpuProposal) best = trials.best;
    SpuChange *change = best ? spu_change_prove(best, NULL, 0, job, NULL) : NULL;
    return change ? g_memdup2(&(SpuRemedy){spu_phrase_new(trials.label, NULL), change, trials.gain}, sizeof(SpuRemedy))
                  : NULL;
}
