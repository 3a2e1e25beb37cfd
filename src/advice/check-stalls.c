/* Advice about cycles in which nothing issues. */
#include "advice/review-private.h"

#include "program/spelling.h"

#define LATENCY_SHARE 3 /* a loop is latency-bound from a third of its cycles */
#define LOOSE_SHARE 5   /* a loop is loose from a fifth above its bound */
#define LEAST_LOOSE_CYCLES 3

typedef struct {
    double cycles;
    const SpuEvent *longest; /* NULL if there is none */
} Stalls;

/* An inner loop answers for its own stalls. Adds the instructions to blame to @culprits, unless that is NULL. */
static Stalls find_stalls(const SpuReview *review, SpuCycleKind kind, GArray *culprits)
{
    Stalls stalls = {review->figures.steady.breakdown[kind], NULL};
    for (const SpuEvent *event = review->events; stalls.cycles > 0 && event < review->events + review->n_events;
         event++) {
        if (event->issue.empty == 0 || event->issue.cause != kind)
            continue;
        if (!review->loop->is_innermost && !spu_review_owns(review, event->step.origin)) {
            stalls.cycles -= (double)event->issue.empty;
            continue;
        }
        if (culprits && event->blame_origin != SPU_NO_ADDRESS)
            spu_addresses_add(culprits, event->blame_origin);
        if (!stalls.longest || event->issue.empty > stalls.longest->issue.empty)
            stalls.longest = event;
    }
    return stalls;
}

static SpuPhrase *name_longest_wait(const SpuReview *review, const SpuEvent *waiter, SpuAdvice *advice)
{
    g_autofree char *reg = spu_spell_register(review->program, waiter->step.origin, waiter->issue.reg);
    spu_addresses_add(advice->addresses, waiter->step.origin);
    spu_addresses_add(advice->addresses, waiter->blame_origin);
    spu_addresses_tidy(advice->addresses);
    return spu_phrase_new(N_("Line %u waits longest, for %s from line %u."),
                          spu_program_line(review->program, waiter->step.origin), reg,
                          spu_program_line(review->program, waiter->blame_origin));
}

/* The stores that a load follows. Several mean that the loop is unrolled already, but its copies run one by one. */
static guint count_stores_before_loads(const SpuReview *review)
{
    guint count = 0;
    bool has_stored = false;
    for (const SpuEvent *event = review->events; event < review->events + review->n_events; event++) {
        guint32 access = event->step.insn.flags & (SPU_IS_LOAD | SPU_IS_STORE);
        count += has_stored && access == SPU_IS_LOAD;
        has_stored = access ? access == SPU_IS_STORE : has_stored;
    }
    return count;
}

static bool can_overlap_iterations(const SpuReview *review)
{
    for (const SpuEvent *event = review->events; event < review->events + review->n_events; event++)
        if (event->step.insn.flags & (SPU_IS_CHANNEL | SPU_IS_SYNC))
            return false;
    return review->loop->is_one_block && !review->uses_stack;
}

static SpuPhrase *cure_latency(const SpuReview *review)
{
    double recurrence = review->figures.bounds.recurrence;
    double memory = review->figures.bounds.memory;
    if (memory > recurrence && memory >= SPU_CHAIN_SHARE * review->figures.steady.cycles)
        return spu_phrase_new(N_("Each iteration loads what an earlier one stored, in a chain that takes %g cycles: "
                                 "keep that value in a register."),
                              spu_round_cycles(memory));
    if (recurrence >= SPU_CHAIN_SHARE * review->figures.steady.cycles)
        return spu_phrase_new(N_("A chain of results that takes %g cycles is carried into each next iteration: "
                                 "shorten it, or run several independent chains, such as partial sums."),
                              spu_round_cycles(recurrence));
    if (!can_overlap_iterations(review))
        return spu_phrase_new(N_("Start the slow instructions earlier, and put independent work in the gaps."));
    if (count_stores_before_loads(review) > 1)
        return spu_phrase_new(N_("Loads wait their turn behind stores. If the two never overlap, say so, with "
                                 "restrict in C or the no-alias promise here, and move the loads up."));
    return spu_phrase_new(N_("Unroll the loop and interleave the copies, so that independent work fills the gaps, or "
                             "let Optimize overlap the iterations."));
}

static void check_latency(SpuReview *review)
{
    const SpuFigures *figures = &review->figures;
    if (spu_round_cycles(LATENCY_SHARE * figures->steady.breakdown[SPU_CYCLE_DEPENDENCY] - figures->steady.cycles) < 0)
        return;
    Stalls stalls = find_stalls(review, SPU_CYCLE_DEPENDENCY, NULL);
    if (!stalls.longest || spu_round_cycles(LATENCY_SHARE * stalls.cycles - figures->steady.cycles) < 0)
        return;

    SpuAdvice *advice = spu_review_add(review, SPU_ADVICE_LATENCY_BOUND, stalls.longest->step.origin, stalls.cycles);
    advice->reason = spu_phrase_append(spu_phrase_new(N_("Waiting for results takes %g of the loop's %g cycles."),
                                                      advice->cycles, spu_round_cycles(figures->steady.cycles)),
                                       name_longest_wait(review, stalls.longest, advice));
    advice->remedy = cure_latency(review);
    review->waits_for_results = true;
}

static void check_fetch(SpuReview *review)
{
    Stalls stalls = find_stalls(review, SPU_CYCLE_FETCH, NULL);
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

/* Whether nothing in the @cycles before @event is in its way: no result that it needs, no use of its register, and
 * no store. */
static bool could_issue_earlier(const SpuReview *review, const SpuEvent *event, gint64 cycles)
{
    const SpuInsn *insn = &event->step.insn;
    gint64 wanted = event->issue.cycle - cycles;
    for (const SpuEvent *earlier = event - 1; earlier >= review->events; earlier--) {
        const SpuInsn *other = &earlier->step.insn;
        bool is_crossed = earlier->issue.cycle >= wanted;
        if (spu_insn_reads(insn, other->write) && earlier->issue.cycle + earlier->latency > wanted)
            return false;
        if (is_crossed && (spu_insn_reads(other, insn->write) || other->write == insn->write ||
                           (other->flags & SPU_IS_STORE && insn->flags & SPU_IS_LOAD)))
            return false;
    }
    return wanted >= review->events->issue.cycle;
}

/* The longest wait for a result, if it is a long one and that result could have been there. */
static const SpuEvent *find_needless_wait(const SpuReview *review)
{
    const SpuEvent *waiter = find_stalls(review, SPU_CYCLE_DEPENDENCY, NULL).longest;
    if (!waiter || waiter->issue.empty < LEAST_LOOSE_CYCLES)
        return NULL;
    return could_issue_earlier(review, &review->timeline->events[waiter->blame], waiter->issue.empty) ? waiter : NULL;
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

    const SpuEvent *waiter = find_needless_wait(review);
    SpuAdvice *advice =
        spu_review_add(review, SPU_ADVICE_LITTLE_OVERLAP, waiter ? waiter->blame_origin : review->loop->first, loose);
    advice->reason = spu_phrase_new(N_("Lines %u to %u take %g cycles where %g could do."),
                                    review->selection.first_line, review->selection.last_line,
                                    spu_round_cycles(figures->steady.cycles), spu_round_cycles(figures->bounds.best));
    if (waiter) {
        advice->reason = spu_phrase_append(advice->reason, name_longest_wait(review, waiter, advice));
        advice->remedy = spu_phrase_new(N_("Move line %u up, or let Optimize reorder the loop."), advice->line);
    } else {
        spu_addresses_add(advice->addresses, review->loop->last);
        advice->remedy = spu_phrase_new(N_("The pipes fill and drain in every iteration. Unroll the loop further, to "
                                           "pay for that less often, or let Optimize overlap the iterations."));
    }
}
