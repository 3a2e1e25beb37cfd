/* Advice about branches and their hints. */
#include "advice/review-private.h"

#define MISS_CYCLES 18
#define MAX_SELECTED 6 /* instructions on both sides of a branch; more would cost about what the misses do */

static double miss_after(const SpuEvent *branch)
{
    return branch[1].issue.cause == SPU_CYCLE_BRANCH_MISS ? (double)branch[1].issue.empty : 0;
}

static bool drops_hints(const SpuInsn *insn)
{
    return insn->op == SPU_OP_SYNC || insn->op == SPU_OP_SYNCC;
}

static bool names(const SpuEvent *event, const SpuEvent *branch)
{
    return event->step.hint_branch == branch->step.address;
}

/* The last sync, or hint for another branch, in the iteration that @branch ends; or NULL. */
static const SpuEvent *last_rival(const SpuReview *review, const SpuEvent *branch)
{
    for (const SpuEvent *event = branch - 1; event >= review->events; event--)
        if (drops_hints(&event->step.insn) || (event->step.insn.flags & SPU_IS_HINT && !names(event, branch)))
            return event;
    return NULL;
}

static bool has_loaded(const SpuEvent *hint, const SpuEvent *branch)
{
    return branch - hint >= SPU_HINT_DISTANCE && branch->issue.cycle - hint->issue.cycle >= SPU_HINT_LOAD_CYCLES;
}

/* The hint that comes too near @branch to save it from its miss, or NULL. */
static const SpuEvent *missed_hint(const SpuReview *review, const SpuEvent *branch)
{
    if (miss_after(branch) == 0)
        return NULL;
    for (const SpuEvent *hint = branch - 1; hint > branch - review->n_events && !has_loaded(hint, branch); hint--)
        if (names(hint, branch) &&
            (hint->step.hint_target == SPU_NO_ADDRESS || hint->step.hint_target == branch[1].step.address))
            return hint;
    return NULL;
}

static bool can_be_hinted_from_before(const SpuReview *review, const SpuEvent *branch)
{
    return branch->step.address - review->loop->first + 4 < SPU_HINT_REACH_BYTES && !last_rival(review, branch);
}

static void add_late_hint(SpuReview *review, const SpuEvent *hint, double cycles)
{
    SpuAdvice *advice = spu_review_add(review, SPU_ADVICE_LATE_HINT, hint->step.origin, cycles);
    spu_addresses_add(advice->addresses, hint->step.hint_branch);
    spu_addresses_tidy(advice->addresses);
    advice->reason = spu_phrase_new(N_("The hint on line %u is too near its branch on line %u, which costs %g of the "
                                       "loop's %g cycles."),
                                    advice->line, spu_program_line(review->program, hint->step.hint_branch), cycles,
                                    spu_round_cycles(review->figures.steady.cycles));
    const SpuEvent *closing = &review->events[review->n_events - 1];
    if (names(hint, closing) && can_be_hinted_from_before(review, closing))
        advice->remedy = spu_phrase_new(N_("Move it ahead of the loop, where one hint serves every iteration, or at "
                                           "least 15 cycles ahead of the branch."));
    else
        advice->remedy = spu_phrase_new(N_("Move it at least 15 cycles and 8 instructions ahead of the branch."));
    review->explained += cycles;
}

/* The cycles that @event waits at a hint's gate, less those that it would wait for its operands anyway. */
static double lost_at_gate(SpuReview *review, const SpuEvent *event)
{
    gint64 lost = event->issue.cause == SPU_CYCLE_HINT ? event->issue.empty : 0;
    for (guint slot = 0; slot < SPU_MAX_READS && lost > 0 && event->step.insn.reads[slot] != SPU_NO_REGISTER; slot++) {
        const SpuEvent *producer = spu_review_producer(review, event, event->step.insn.reads[slot]);
        if (producer)
            lost = MIN(lost, event->issue.cycle - producer->issue.cycle - producer->latency);
    }
    return (double)lost;
}

static void check_late_hints(SpuReview *review)
{
    const double *breakdown = review->figures.steady.breakdown;
    if (breakdown[SPU_CYCLE_HINT] == 0 && breakdown[SPU_CYCLE_BRANCH_MISS] == 0)
        return;
    for (const SpuEvent *event = review->events; event < review->events + review->n_events; event++) {
        double lost = lost_at_gate(review, event);
        if (lost > 0 && event->blame >= 0 && spu_review_owns(review, event->blame_origin))
            add_late_hint(review, &review->timeline->events[event->blame], lost);
        const SpuEvent *hint = event->step.insn.flags & SPU_IS_BRANCH ? missed_hint(review, event) : NULL;
        if (hint && spu_review_owns(review, hint->step.origin))
            add_late_hint(review, hint, miss_after(event));
    }
}

/* The last instruction of the loop's own that needs @rival: the branch that it names, or the call that it is in. */
static const SpuEvent *end_of_claim(const SpuReview *review, const SpuEvent *rival, const SpuEvent *branch)
{
    const SpuFlow *flow = review->revision->analysis->flow;
    const SpuEvent *end = rival;
    for (const SpuEvent *event = rival; event < branch; event++)
        if (names(rival, event))
            end = event;
    while (!spu_flow_loop_has_block(flow, review->loop, spu_flow_block_at(flow, end->step.origin)))
        end--;
    return end;
}

static SpuPhrase *cure_unhinted(const SpuReview *review, const SpuEvent *branch)
{
    const SpuEvent *rival = last_rival(review, branch);
    if (rival) {
        const SpuEvent *end = end_of_claim(review, rival, branch);
        guint line = spu_program_line(review->program, end->step.origin);
        if (branch->step.address - end->step.address <= 4 * SPU_HINT_DISTANCE)
            return spu_phrase_new(N_("No hint outlasts the %s on line %u, and a new one needs 8 instructions before "
                                     "its branch: move work there, or go round this loop less often."),
                                  spu_mnemonic(&end->step.insn), line);
        return spu_phrase_new(N_("Put an hbrr just after the %s on line %u, which no earlier hint outlasts."),
                              spu_mnemonic(&end->step.insn), line);
    }
    if (!can_be_hinted_from_before(review, branch))
        return spu_phrase_new(N_("Put an hbrr in the loop, at least 15 cycles and at most 255 instructions ahead of "
                                 "the branch."));
    if (review->path->call_left_out != SPU_NO_ADDRESS)
        return spu_phrase_new(N_("Put an hbrr ahead of the loop, or after the call on line %u if its callee has "
                                 "hints of its own."),
                              spu_program_line(review->program, review->path->call_left_out));
    return spu_phrase_new(N_("Put an hbrr ahead of the loop; one serves every iteration."));
}

static void check_closing_branch(SpuReview *review)
{
    const SpuEvent *branch = &review->events[review->n_events - 1];
    double cycles = miss_after(branch);
    if (cycles == 0 || missed_hint(review, branch))
        return;

    SpuAdvice *advice = spu_review_add(review, SPU_ADVICE_UNHINTED_BRANCH, branch->step.origin, cycles);
    advice->reason = spu_phrase_new(N_("No hint is in force for the loop's closing branch on line %u, which costs %g "
                                       "of its %g cycles."),
                                    advice->line, cycles, spu_round_cycles(review->figures.steady.cycles));
    advice->remedy = cure_unhinted(review, branch);
    review->explained += cycles;
}

void spu_check_hints(SpuReview *review)
{
    check_closing_branch(review);
    check_late_hints(review);
}

static bool is_plain_jump(const SpuInsn *insn)
{
    return insn->op == SPU_OP_BR || insn->op == SPU_OP_BRA;
}

/* How many instructions there are from @first up to @end, or -1 unless they only compute and have one way in. */
static int count_selectable(const SpuReview *review, guint32 first, guint32 end)
{
    const guint32 effects = SPU_IS_BRANCH | SPU_IS_STORE | SPU_IS_CHANNEL | SPU_IS_FPSCR;
    const SpuBlock *block = spu_flow_block_at(review->revision->analysis->flow, first);
    if (!block || block->n_predecessors != 1 || end <= first || end > block->last + 4)
        return -1;
    int count = 0;
    for (guint32 address = first; address < end; address += 4) {
        const SpuInsn *insn = spu_program_insn(review->program, address);
        if (spu_insn_is_nop(insn) || insn->unit == SPU_UNIT_HB)
            continue;
        if (insn->flags & effects || insn->write == SPU_NO_REGISTER)
            return -1;
        count++;
    }
    return count;
}

/* The instructions that the branch at @address chooses between: those that it skips, and an "else" part's. */
static int count_chosen(const SpuReview *review, guint32 address)
{
    guint32 target = spu_program_target(review->program, address);
    if (target <= address + 4 || target > review->loop->last)
        return -1;
    if (!is_plain_jump(spu_program_insn(review->program, target - 4)))
        return count_selectable(review, address + 4, target);

    guint32 join = spu_program_target(review->program, target - 4);
    int skipped = count_selectable(review, address + 4, target - 4);
    int other = join <= review->loop->last ? count_selectable(review, target, join) : -1;
    return skipped < 0 || other < 0 ? -1 : skipped + other;
}

void spu_check_selects(SpuReview *review)
{
    const guint32 kind = SPU_IS_BRANCH | SPU_IS_CONDITIONAL | SPU_IS_INDIRECT;
    if (review->loop->is_one_block)
        return;
    for (guint32 address = review->loop->first; address < review->loop->last; address += 4) {
        if ((spu_program_insn(review->program, address)->flags & kind) != (SPU_IS_BRANCH | SPU_IS_CONDITIONAL) ||
            !spu_review_owns(review, address))
            continue;
        int count = count_chosen(review, address);
        if (count < 1 || count > MAX_SELECTED)
            continue;
        /* Data that cannot be predicted goes each way half the time. */
        SpuAdvice *advice = spu_review_add(review, SPU_ADVICE_BRANCH_TO_SELECT, address, MISS_CYCLES / 2.0);
        advice->reason = spu_phrase_new_plural(
            count, "The branch on line %u decides on %d instruction, and costs 18 cycles each time it is mispredicted.",
            "The branch on line %u decides on %d instructions, and costs 18 cycles each time it is mispredicted.",
            advice->line, count);
        advice->remedy = spu_phrase_new(N_("Compute both results, and let selb choose by the compare's mask."));
        review->could_select = true;
    }
}

/* A conditional branch in a callee may close a loop there, and then the path says little about it. */
static bool is_inner_miss(const SpuReview *review, const SpuEvent *event)
{
    guint32 flags = event->step.insn.flags;
    return flags & SPU_IS_BRANCH && miss_after(event) > 0 && !missed_hint(review, event) &&
           (!(flags & SPU_IS_CONDITIONAL) || spu_review_owns(review, event->step.origin));
}

void spu_check_inner_misses(SpuReview *review)
{
    if (!review->loop->is_innermost || review->could_select)
        return;
    g_autoptr(GArray) branches = spu_addresses_new();
    double cycles = 0;
    bool has_call = false;
    for (const SpuEvent *event = review->events; event < review->events + review->n_events - 1; event++) {
        if (!is_inner_miss(review, event))
            continue;
        spu_addresses_add(branches, event->step.origin);
        cycles += miss_after(event);
        has_call |= event->step.insn.flags & SPU_IS_CALL || !spu_review_owns(review, event->step.origin);
    }
    if (cycles == 0)
        return;

    SpuAdvice *advice = spu_review_add_all(review, SPU_ADVICE_INNER_MISS, branches, cycles);
    SpuLineList lines = spu_line_list(review->program, advice->addresses);
    advice->reason = spu_phrase_new_plural(
        lines.count, "On this path the branch on line %s is mispredicted, which costs %g of the loop's %g cycles.",
        "On this path the branches on lines %s are mispredicted, which costs %g of the loop's %g cycles.", lines.text,
        advice->cycles, spu_round_cycles(review->figures.steady.cycles));
    advice->remedy = spu_phrase_new(has_call ? N_("Write the callee's code into the loop: a call and its return each "
                                                  "need a hint, and only one is in force at a time.")
                                             : N_("Lay the loop out so that its usual path falls through, or hint each "
                                                  "taken branch in turn, 15 cycles ahead."));
    review->explained += cycles;
}
