/* Advice about cycles in which nothing issues. */
#include "advice/review-private.h"

#include "program/spelling.h"

#define LATENCY_SHARE 3 /* a loop is latency-bound from a third of its cycles */
#define CHAIN_SHARE 0.5 /* from this share, a carried chain would defeat unrolling */
#define LOOSE_SHARE 5   /* a loop is loose from a fifth above its bound */
#define LEAST_LOOSE_CYCLES 3

typedef struct {
    double cycles;
    const SpuEvent *longest; /* NULL if there is none */
} Stalls;

/* An inner loop answers for its own stalls. Adds the instructions to blame to @culprits. */
static Stalls find_stalls(const SpuReview *review, SpuCycleKind kind, GArray *culprits)
{
    Stalls stalls = {review->figures.steady.breakdown[kind], NULL};
    for (const SpuEvent *event = review->events; stalls.cycles > 0 && event < review->events + review->n_events;
         event++) {
        if (event->issue.cause != kind || event->issue.empty == 0)
            continue;
        if (!review->loop->is_innermost && !spu_review_owns(review, event->step.origin)) {
            stalls.cycles -= (double)event->issue.empty;
            continue;
        }
        if (event->blame_origin != SPU_NO_ADDRESS)
            spu_addresses_add(culprits, event->blame_origin);
        if (!stalls.longest || event->issue.empty > stalls.longest->issue.empty)
            stalls.longest = event;
    }
    return stalls;
}

static void check_latency(SpuReview *review)
{
    const SpuFigures *figures = &review->figures;
    if (spu_round_cycles(LATENCY_SHARE * figures->steady.breakdown[SPU_CYCLE_DEPENDENCY] - figures->steady.cycles) < 0)
        return;
    g_autoptr(GArray) culprits = spu_addresses_new();
    Stalls stalls = find_stalls(review, SPU_CYCLE_DEPENDENCY, culprits);
    if (!stalls.longest || spu_round_cycles(LATENCY_SHARE * stalls.cycles - figures->steady.cycles) < 0)
        return;

    const SpuEvent *waiter = stalls.longest;
    SpuAdvice *advice = spu_review_add(review, SPU_ADVICE_LATENCY_BOUND, waiter->step.origin, stalls.cycles);
    g_autofree char *reg = spu_spell_register(review->program, waiter->step.origin, waiter->issue.reg);
    spu_addresses_add(advice->addresses, waiter->blame_origin);
    spu_addresses_tidy(advice->addresses);
    advice->reason = spu_phrase_new(N_("Waiting for results takes %g of the loop's %g cycles; line %u waits longest, "
                                       "for %s from line %u."),
                                    advice->cycles, spu_round_cycles(figures->steady.cycles), advice->line, reg,
                                    spu_program_line(review->program, waiter->blame_origin));
    if (figures->bounds.recurrence >= CHAIN_SHARE * figures->steady.cycles)
        advice->remedy = spu_phrase_new(N_("A chain of results that takes %g of them is carried into each next "
                                           "iteration: shorten it, or run several independent chains, such as partial "
                                           "sums."),
                                        spu_round_cycles(figures->bounds.recurrence));
    else
        advice->remedy = spu_phrase_new(N_("Unroll the loop and interleave the copies, so that independent work fills "
                                           "the gaps, or let Optimize overlap the iterations."));
    review->waits_for_results = true;
}

static void check_fetch(SpuReview *review)
{
    g_autoptr(GArray) culprits = spu_addresses_new();
    Stalls stalls = find_stalls(review, SPU_CYCLE_FETCH, culprits);
    if (!stalls.longest)
        return;
    SpuAdvice *advice = spu_review_add(review, SPU_ADVICE_FETCH_STARVATION, stalls.longest->step.origin, stalls.cycles);
    advice->reason = spu_phrase_new(N_("Waiting for instructions takes %g of the loop's %g cycles, most of all on line "
                                       "%u: fetch needs the local store too, and loads and stores go first."),
                                    advice->cycles, spu_round_cycles(review->figures.steady.cycles), advice->line);
    advice->remedy = spu_phrase_new(N_("Leave the local store free for a cycle in every 32 instructions, with an hbrp "
                                       "or any odd-pipe instruction but a load, a store or a hint."));
    review->explained += stalls.cycles;
}

static void check_double_precision(SpuReview *review)
{
    g_autoptr(GArray) culprits = spu_addresses_new();
    Stalls stalls = find_stalls(review, SPU_CYCLE_DOUBLE_PRECISION, culprits);
    if (culprits->len == 0)
        return;
    spu_addresses_tidy(culprits);
    SpuAdvice *advice = spu_review_add_all(review, SPU_ADVICE_DOUBLE_PRECISION, culprits, stalls.cycles);
    SpuLineList lines = spu_line_list(review->program, culprits);
    advice->reason = spu_phrase_new_plural(
        lines.count, "Double precision on line %s blocks both pipes for %g of the loop's %g cycles.",
        "Double precision on lines %s blocks both pipes for %g of the loop's %g cycles.", lines.text, advice->cycles,
        spu_round_cycles(review->figures.steady.cycles));
    advice->remedy = spu_phrase_new(N_("Use single precision where it is enough, or the enhanced double-precision "
                                       "processor, which does not block."));
}

void spu_check_stalls(SpuReview *review)
{
    check_latency(review);
    check_fetch(review);
    check_double_precision(review);
}

void spu_check_overlap(SpuReview *review)
{
    const SpuFigures *figures = &review->figures;
    const double *breakdown = figures->steady.breakdown;
    double loose = figures->steady.cycles - figures->bounds.best - review->explained;
    /* Overlap can fill the waits for results and the idle pipe, but not a flush. */
    double fillable = figures->steady.cycles - breakdown[SPU_CYCLE_CHANNEL] - breakdown[SPU_CYCLE_BRANCH_MISS];
    loose = MIN(loose, fillable - figures->bounds.best);
    if (!review->loop->is_one_block || review->waits_for_results || loose < LEAST_LOOSE_CYCLES ||
        LOOSE_SHARE * loose < figures->bounds.best)
        return;

    SpuAdvice *advice = spu_review_add(review, SPU_ADVICE_LITTLE_OVERLAP, review->loop->first, loose);
    spu_addresses_add(advice->addresses, review->loop->last);
    advice->reason =
        spu_phrase_new(N_("Lines %u to %u take %g cycles where %g could do, as the pipes fill and drain in "
                          "every iteration."),
                       advice->line, spu_program_line(review->program, review->loop->last),
                       spu_round_cycles(figures->steady.cycles), spu_round_cycles(figures->bounds.best));
    advice->remedy = spu_phrase_new(N_("Unroll the loop further, to pay for that less often, or let Optimize overlap "
                                       "the iterations."));
}
