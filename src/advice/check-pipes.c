/* Advice about the use of the two pipes. */
#include "advice/review-private.h"

#include "transform/move/commands.h"

/* With this many lost pairs, that some can be won back needs no trial. */
#define MANY_LOST_PAIRS 8

/* A few instructions more on one pipe are no imbalance, whatever the ratio. */
static bool is_far_more(guint busy, guint idle)
{
    guint excess = busy - idle;
    return (excess >= 4 && busy >= 2 * idle) || (excess >= 8 && 2 * busy >= 3 * idle);
}

static SpuPhrase *name_obstacle(const SpuBounds *bounds)
{
    if (spu_bounds_chain(bounds) >= bounds->best)
        return spu_phrase_new(N_("That gains nothing until the chain carried round the loop is shorter."));
    return spu_phrase_new(N_("That gains little while double precision blocks both pipes."));
}

void spu_check_balance(SpuReview *review)
{
    const SpuBounds *bounds = &review->figures.bounds;
    guint busy = MAX(bounds->even, bounds->odd), idle = MIN(bounds->even, bounds->odd);
    if (!review->loop->is_innermost || !is_far_more(busy, idle))
        return;

    SpuPipe pipe = bounds->even > bounds->odd ? SPU_PIPE_EVEN : SPU_PIPE_ODD;
    guint movable = (busy - idle) / 2;
    /* Balance gains nothing while something else sets the bound. */
    double cycles = bounds->best > busy ? 0 : MIN(movable, busy - spu_bounds_chain(bounds));
    SpuAdvice *advice = spu_review_add(review, SPU_ADVICE_PIPE_IMBALANCE, review->loop->first, cycles);
    if (pipe == SPU_PIPE_EVEN) {
        advice->reason = spu_phrase_new(N_("The loop on line %u has %u instructions for the even pipe and only %u for "
                                           "the odd."),
                                        advice->line, busy, idle);
        advice->remedy =
            spu_phrase_new(N_("Move up to %u of them to the odd pipe, as shuffles or table loads."), movable);
    } else {
        advice->reason = spu_phrase_new(N_("The loop on line %u has %u instructions for the odd pipe and only %u for "
                                           "the even."),
                                        advice->line, busy, idle);
        advice->remedy = spu_phrase_new(N_("Move up to %u of them to the even pipe, as logic or shifts."), movable);
    }
    advice->remedy = spu_phrase_append(advice->remedy, spu_name_equivalents(review, pipe, advice->addresses));
    if (cycles == 0)
        advice->remedy = spu_phrase_append(advice->remedy, name_obstacle(bounds));
    spu_addresses_tidy(advice->addresses);
}

static bool can_share_a_cycle(const SpuReview *review, const SpuInsn *insn)
{
    return insn->unit != SPU_UNIT_DP || review->timeline->cpu->double_block == 0;
}

/* Whether the operands of @event are there in @cycle. */
static bool is_ready(const SpuEvent *event, gint64 cycle, const SpuEvent *earliest)
{
    const gint64 longest_latency = 15;
    for (const SpuEvent *earlier = event - 1; earlier >= earliest && cycle - earlier->issue.cycle < longest_latency;
         earlier--)
        if (earlier->issue.cycle + earlier->latency > cycle &&
            spu_insn_reads(&event->step.insn, earlier->step.insn.write))
            return false;
    return true;
}

/* Whether @first and the instruction after it issue apart only for where they lie, or for their order. */
static bool is_lost_pair(const SpuReview *review, const SpuEvent *first)
{
    const SpuEvent *second = first + 1;
    const SpuInsn *a = &first->step.insn, *b = &second->step.insn;
    /* One branch on all these costs less than one on each. */
    guint obstacles = first->dual + second->dual + second->issue.can_pair + (spu_issue_stall(&second->issue) > 0) +
                      (spu_insn_pipe(a) == spu_insn_pipe(b));
    if (obstacles || second->step.address != first->step.address + 4)
        return false;
    if (!can_share_a_cycle(review, a) || !can_share_a_cycle(review, b) || !spu_review_owns(review, first->step.origin))
        return false;
    if (spu_insn_pipe(a) == SPU_PIPE_ODD) {
        bool starts_block =
            spu_flow_block_at(review->revision->analysis->flow, second->step.origin)->first == second->step.origin;
        if (starts_block || b->flags & SPU_IS_HALT || spu_insn_reads(a, b->write) ||
            (a->write != SPU_NO_REGISTER && a->write == b->write))
            return false;
    }
    return is_ready(second, first->issue.cycle, review->timeline->events);
}

static double cycles_of(const SpuReview *review, const GArray *steps, guint32 shift)
{
    SpuPass pass = spu_path_pass(review->path);
    pass.steps = (const SpuStep *)(void *)steps->data;
    if (pass.hint_branch != SPU_NO_ADDRESS)
        pass.hint_branch += shift;
    if (pass.hint_target != SPU_NO_ADDRESS)
        pass.hint_target += shift;
    return spu_steady_measure(review->timeline->cpu, &pass).cycles;
}

static double gain_of_shift(const SpuReview *review)
{
    g_autoptr(GArray) steps = g_array_copy(review->path->steps);
    for (guint i = 0; i < steps->len; i++) {
        SpuStep *step = &g_array_index(steps, SpuStep, i);
        step->address += 4;
        step->hint_branch += step->hint_branch == SPU_NO_ADDRESS ? 0 : 4;
        step->hint_target += step->hint_target == SPU_NO_ADDRESS ? 0 : 4;
    }
    return review->figures.steady.cycles - cycles_of(review, steps, 4);
}

/* Of exchanging the instruction at @index with the next, where that makes an aligned pair. */
static double gain_of_exchange(const SpuReview *review, guint index)
{
    const SpuStep *first = &review->events[index].step, *second = &review->events[index + 1].step;
    if (spu_insn_pipe(&first->insn) == SPU_PIPE_EVEN || first->address % 8 != 0)
        return 0;
    g_autoptr(GArray) steps = g_array_copy(review->path->steps);
    SpuStep *pair = &g_array_index(steps, SpuStep, index);
    pair[0] = *second;
    pair[1] = *first;
    pair[0].address = first->address;
    pair[1].address = second->address;
    return review->figures.steady.cycles - cycles_of(review, steps, 0);
}

/* A lost pair often costs nothing, because a later instruction would wait anyway. So the model tries the cures. */
static double try_cures(const SpuReview *review, const guint *lost, guint n_lost)
{
    double exchanges = 0;
    for (guint i = 0; i < n_lost; i++)
        exchanges = MAX(exchanges, gain_of_exchange(review, lost[i]));
    double padding = spu_repad_gain(review->revision, &review->selection);
    double shift = review->loop->is_one_block ? gain_of_shift(review) : 0;
    return MAX(exchanges, MAX(padding, shift));
}

void spu_check_pairs(SpuReview *review)
{
    double gap = review->figures.steady.cycles - review->figures.bounds.best;
    g_autofree guint *lost = g_new(guint, review->n_events);
    guint n_lost = 0;
    for (guint i = 0; gap > 0 && i + 1 < review->n_events; i++)
        if (is_lost_pair(review, &review->events[i]))
            lost[n_lost++] = i++;
    if (n_lost == 0)
        return;
    double cycles = n_lost >= MANY_LOST_PAIRS ? MIN(n_lost, gap) : try_cures(review, lost, n_lost);
    if (spu_round_cycles(cycles) <= 0)
        return;

    g_autoptr(GArray) addresses = g_array_set_size(spu_addresses_new(), n_lost);
    for (guint i = 0; i < n_lost; i++)
        g_array_index(addresses, guint32, i) = review->events[lost[i]].step.origin;
    SpuAdvice *advice = spu_review_add_all(review, SPU_ADVICE_LOST_DUAL_ISSUE, addresses, cycles);
    SpuLineList lines = spu_line_list(review->program, advice->addresses);
    advice->reason = spu_phrase_new_plural(
        lines.count, "Line %s could share its cycle with the next instruction, but for their alignment or order.",
        "Lines %s could each share a cycle with the next instruction, but for their alignment or order.", lines.text);
    advice->remedy = spu_phrase_new(N_("Put the even-pipe instruction first and at a multiple of 8 bytes, padding with "
                                       "nop and lnop."));
    review->explained += cycles;
}
