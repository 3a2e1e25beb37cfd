/* Why an instruction issues when it does. */
#include "advice/explain.h"

#include "advice/wording-private.h"
#include "program/spelling.h"

typedef struct {
    const SpuProgram *program;
    const SpuEvent *event;
    unsigned long long cycles;
    const SpuInsn *culprit; /* NULL if the timeline does not reach back to it */
    guint line;             /* the culprit's */
    bool is_carried;        /* the culprit is in the previous iteration */
} Stall;

static SpuPhrase *explain_dependency(const Stall *stall)
{
    g_autofree char *reg = spu_spell_register(stall->program, stall->event->step.origin, stall->event->issue.reg);
    unsigned long long n = stall->cycles;
    if (!stall->culprit)
        return spu_phrase_new_plural(n, "waits %llu cycle for %s", "waits %llu cycles for %s", n, reg);
    if (stall->is_carried)
        return spu_phrase_new_plural(n, "waits %llu cycle for %s, from line %u of the previous iteration",
                                     "waits %llu cycles for %s, from line %u of the previous iteration", n, reg,
                                     stall->line);
    if (stall->culprit->flags & SPU_IS_LOAD)
        return spu_phrase_new_plural(n, "waits %llu cycle for %s, loaded on line %u",
                                     "waits %llu cycles for %s, loaded on line %u", n, reg, stall->line);
    return spu_phrase_new_plural(n, "waits %llu cycle for %s, from the %s on line %u",
                                 "waits %llu cycles for %s, from the %s on line %u", n, reg,
                                 spu_mnemonic(stall->culprit), stall->line);
}

static SpuPhrase *explain_blamed(const Stall *stall)
{
    unsigned long long n = stall->cycles;
    const char *mnemonic = spu_mnemonic(stall->culprit);
    switch (stall->event->issue.cause) {
    case SPU_CYCLE_DOUBLE_PRECISION:
        return spu_phrase_new_plural(n, "waits %llu cycle while the %s on line %u blocks both pipes",
                                     "waits %llu cycles while the %s on line %u blocks both pipes", n, mnemonic,
                                     stall->line);
    case SPU_CYCLE_FP_CONFLICT:
        return spu_phrase_new_plural(n, "waits %llu cycle for the %s on line %u to leave the floating-point unit",
                                     "waits %llu cycles for the %s on line %u to leave the floating-point unit", n,
                                     mnemonic, stall->line);
    case SPU_CYCLE_BRANCH_MISS:
        if (stall->culprit->flags & SPU_IS_SYNC)
            return spu_phrase_new_plural(n, "waits %llu cycle after the %s on line %u flushed the pipes",
                                         "waits %llu cycles after the %s on line %u flushed the pipes", n, mnemonic,
                                         stall->line);
        return spu_phrase_new_plural(n, "waits %llu cycle after the mispredicted branch on line %u",
                                     "waits %llu cycles after the mispredicted branch on line %u", n, stall->line);
    case SPU_CYCLE_HINT:
        return spu_phrase_new_plural(n, "waits %llu cycle for the hint on line %u, which comes too late",
                                     "waits %llu cycles for the hint on line %u, which comes too late", n, stall->line);
    case SPU_CYCLE_FETCH:
        return spu_phrase_new_plural(n, "waits %llu cycle to be fetched, behind the loads and stores up to line %u",
                                     "waits %llu cycles to be fetched, behind the loads and stores up to line %u", n,
                                     stall->line);
    default:
        return spu_phrase_new_plural(n, "waits %llu cycle for its channel, last used on line %u",
                                     "waits %llu cycles for its channel, last used on line %u", n, stall->line);
    }
}

static SpuPhrase *explain_unblamed(const Stall *stall)
{
    unsigned long long n = stall->cycles;
    switch (stall->event->issue.cause) {
    case SPU_CYCLE_DOUBLE_PRECISION:
    case SPU_CYCLE_FP_CONFLICT:
        return spu_phrase_new_plural(n, "waits %llu cycle for the floating-point unit",
                                     "waits %llu cycles for the floating-point unit", n);
    case SPU_CYCLE_CHANNEL:
        return spu_phrase_new_plural(n, "waits %llu cycle for its channel", "waits %llu cycles for its channel", n);
    default:
        return spu_phrase_new_plural(n, "waits %llu cycle to be fetched", "waits %llu cycles to be fetched", n);
    }
}

SpuPhrase *spu_explain_stall(const SpuProgram *program, const SpuTimeline *timeline, guint index)
{
    const SpuEvent *event = &timeline->events[index];
    Stall stall = {.program = program, .event = event, .cycles = (unsigned long long)spu_issue_stall(&event->issue)};
    if (stall.cycles == 0)
        return NULL;
    if (event->blame_origin != SPU_NO_ADDRESS) {
        stall.culprit = spu_program_insn(program, event->blame_origin);
        stall.line = spu_program_line(program, event->blame_origin);
        stall.is_carried =
            event->blame < 0 ? event->iteration < 0 : timeline->events[event->blame].iteration < event->iteration;
    }
    if (event->issue.cause == SPU_CYCLE_DEPENDENCY)
        return explain_dependency(&stall);
    return stall.culprit ? explain_blamed(&stall) : explain_unblamed(&stall);
}

/* The event just before or after, if it is also the neighbour in memory and has a line to name. */
static const SpuEvent *neighbour(const SpuTimeline *timeline, guint index, bool after)
{
    if (after ? index + 1 >= timeline->n_events : index == 0)
        return NULL;
    const SpuEvent *other = &timeline->events[after ? index + 1 : index - 1];
    guint32 address = timeline->events[index].step.address;
    bool adjoins = other->step.address == (after ? address + 4 : address - 4);
    return adjoins && other->step.origin != SPU_NO_ADDRESS ? other : NULL;
}

static bool never_pairs(const SpuTimeline *timeline, const SpuEvent *event)
{
    return event->step.insn.unit == SPU_UNIT_DP && timeline->cpu->double_block > 0;
}

static SpuPhrase *explain_partner(const SpuProgram *program, const SpuTimeline *timeline, const SpuEvent *event,
                                  const SpuEvent *partner)
{
    guint line = spu_program_line(program, partner->step.origin);
    SpuPipe pipe = spu_insn_pipe(&event->step.insn);
    if (partner->issue.can_pair && partner > event)
        return spu_phrase_new(N_("does not pair with line %u, which is not ready"), line);
    if (event->issue.can_pair)
        return spu_phrase_new(N_("is not ready in time to pair with line %u"), line);
    if (pipe == spu_insn_pipe(&partner->step.insn))
        return pipe == SPU_PIPE_EVEN ? spu_phrase_new(N_("cannot pair with line %u: both use the even pipe"), line)
                                     : spu_phrase_new(N_("cannot pair with line %u: both use the odd pipe"), line);
    if (never_pairs(timeline, partner))
        return spu_phrase_new(N_("cannot pair with line %u: double precision always issues alone"), line);
    return spu_phrase_new(N_("cannot pair with line %u: the even-pipe instruction must come first"), line);
}

SpuPhrase *spu_explain_pairing(const SpuProgram *program, const SpuTimeline *timeline, guint index)
{
    const SpuEvent *event = &timeline->events[index];
    if (event->dual)
        return NULL;
    if (never_pairs(timeline, event))
        return spu_phrase_new(N_("issues alone, as double precision always does"));

    bool is_first = event->step.address % 8 == 0, is_even = spu_insn_pipe(&event->step.insn) == SPU_PIPE_EVEN;
    const SpuEvent *across = neighbour(timeline, index, !is_first), *partner = neighbour(timeline, index, is_first);
    if (across && is_first != is_even && spu_insn_pipe(&across->step.insn) != spu_insn_pipe(&event->step.insn) &&
        !never_pairs(timeline, across))
        return spu_phrase_new(N_("cannot pair with line %u: a pair must start at a multiple of 8 bytes"),
                              spu_program_line(program, across->step.origin));
    if (!partner)
        return spu_phrase_new(N_("has no instruction to pair with"));
    return explain_partner(program, timeline, event, partner);
}
