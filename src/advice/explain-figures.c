/* What a selection's figures mean, and how far to trust them. */
#include "advice/explain.h"

#include "advice/wording-private.h"
#include "analysis/path.h"

/* Within this share of its cycles from the bound, code is limited by what sets the bound. */
#define NEAR_BOUND 0.2
#define MAX_JUMPS_NAMED 3

/* The kinds of stall are bottlenecks too, under their own numbers. */
enum {
    LIMIT_UNPAIRED = SPU_CYCLE_SINGLE,
    LIMIT_EVEN = SPU_N_CYCLE_KINDS,
    LIMIT_ODD,
    LIMIT_BOTH,
    LIMIT_RECURRENCE,
    LIMIT_MEMORY,
    N_LIMITS,
};

static const struct {
    const char *above_bound, *at_bound;
} sentences[N_LIMITS] = {
    [LIMIT_UNPAIRED] = {N_("Single issue is the bottleneck: %g cycles, %g above the bound for these instructions.")},
    [SPU_CYCLE_DEPENDENCY] = {N_(
        "Waiting for results is the bottleneck: %g cycles, %g above the bound for these instructions.")},
    [SPU_CYCLE_DOUBLE_PRECISION] =
        {N_("Double precision is the bottleneck: %g cycles, %g above the bound for these instructions."),
         N_("Double precision is the bottleneck, and no schedule is faster.")},
    [SPU_CYCLE_FP_CONFLICT] = {N_(
        "The floating-point unit is the bottleneck: %g cycles, %g above the bound for these instructions.")},
    [SPU_CYCLE_BRANCH_MISS] = {N_(
        "Branch misses are the bottleneck: %g cycles, %g above the bound for these instructions.")},
    [SPU_CYCLE_HINT] = {N_("A late hint is the bottleneck: %g cycles, %g above the bound for these instructions.")},
    [SPU_CYCLE_FETCH] = {N_(
        "Instruction fetch is the bottleneck: %g cycles, %g above the bound for these instructions.")},
    [SPU_CYCLE_CHANNEL] = {N_("Channels are the bottleneck: %g cycles, %g above the bound for these instructions.")},
    [LIMIT_EVEN] = {N_("The even pipe is the bottleneck: %g cycles, %g above the bound for these instructions."),
                    N_("The even pipe is the bottleneck, and no schedule is faster.")},
    [LIMIT_ODD] = {N_("The odd pipe is the bottleneck: %g cycles, %g above the bound for these instructions."),
                   N_("The odd pipe is the bottleneck, and no schedule is faster.")},
    [LIMIT_BOTH] = {N_("Both pipes are the bottleneck: %g cycles, %g above the bound for these instructions."),
                    N_("Both pipes are full, and no schedule is faster.")},
    [LIMIT_RECURRENCE] = {N_("A chain carried round the loop is the bottleneck: %g cycles, %g above the best "
                             "possible."),
                          N_("A chain carried round the loop is the bottleneck, and no schedule is faster.")},
    [LIMIT_MEMORY] =
        {N_("A chain carried through memory is the bottleneck: %g cycles, %g above the bound for these instructions."),
         N_("A chain carried through memory is the bottleneck, and no schedule is faster.")},
};

static guint limit_of_bounds(const SpuBounds *bounds)
{
    if (bounds->even >= bounds->best)
        return bounds->odd == bounds->even ? LIMIT_BOTH : LIMIT_EVEN;
    if (bounds->odd >= bounds->best)
        return LIMIT_ODD;
    if (bounds->recurrence >= bounds->best)
        return LIMIT_RECURRENCE;
    return bounds->memory >= bounds->best ? LIMIT_MEMORY : SPU_CYCLE_DOUBLE_PRECISION;
}

/* What most of the cycles go to that the busier pipe does not need. */
static guint largest_loss(const SpuFigures *figures)
{
    double losses[SPU_N_CYCLE_KINDS];
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++)
        losses[kind] = figures->is_loop ? figures->steady.breakdown[kind] : (double)figures->breakdown[kind];
    losses[LIMIT_UNPAIRED] += losses[SPU_CYCLE_DUAL] - MAX(figures->bounds.even, figures->bounds.odd);

    guint largest = LIMIT_UNPAIRED;
    for (guint kind = SPU_CYCLE_DEPENDENCY; kind < SPU_N_CYCLE_KINDS; kind++)
        if (losses[kind] >= losses[largest])
            largest = kind;
    return largest;
}

SpuPhrase *spu_explain_bottleneck(const SpuFigures *figures)
{
    if (figures->instructions == 0)
        return NULL;
    double cost = spu_round_cycles(spu_figures_cost(figures));
    double gap = spu_round_cycles(spu_figures_cost(figures) - figures->bounds.best);
    guint limit = gap <= NEAR_BOUND * cost ? limit_of_bounds(&figures->bounds) : largest_loss(figures);
    return spu_phrase_new(gap > 0 ? sentences[limit].above_bound : sentences[limit].at_bound, cost, gap);
}

static bool is_jump(const SpuProgram *program, const SpuChoice *choice)
{
    return !(spu_program_insn(program, choice->address)->flags & SPU_IS_CONDITIONAL);
}

static SpuLineList chosen_lines(const SpuProgram *program, const SpuPath *path, bool taken)
{
    g_autoptr(GArray) addresses = spu_addresses_new();
    for (guint i = 0; i < path->choices->len; i++) {
        const SpuChoice *choice = &g_array_index(path->choices, SpuChoice, i);
        if (choice->taken == taken && !is_jump(program, choice))
            spu_addresses_add(addresses, choice->address);
    }
    spu_addresses_tidy(addresses);
    return spu_line_list(program, addresses);
}

static SpuPhrase *explain_choices(const SpuProgram *program, const SpuPath *path)
{
    SpuLineList taken = chosen_lines(program, path, true), passed = chosen_lines(program, path, false);
    SpuPhrase *phrase = NULL;
    if (passed.count > 0)
        phrase = spu_phrase_new_plural(passed.count, "On this path the branch on line %s falls through.",
                                       "On this path the branches on lines %s fall through.", passed.text);
    if (taken.count > 0)
        phrase = spu_phrase_append(phrase, spu_phrase_new_plural(taken.count, "The branch on line %s is taken.",
                                                                 "The branches on lines %s are taken.", taken.text));
    for (guint i = 0, n_jumps = 0; i < path->choices->len && n_jumps < MAX_JUMPS_NAMED; i++) {
        const SpuChoice *choice = &g_array_index(path->choices, SpuChoice, i);
        if (!is_jump(program, choice))
            continue;
        phrase = spu_phrase_append(phrase, spu_phrase_new(N_("The jump on line %u goes to line %u."),
                                                          spu_program_line(program, choice->address),
                                                          spu_program_line(program, choice->next)));
        n_jumps++;
    }
    return phrase;
}

SpuPhrase *spu_explain_path(const SpuAnalysis *analysis, const SpuSelection *selection)
{
    if (!selection->loop || selection->loop->is_one_block)
        return NULL;
    g_autoptr(SpuPath) path = spu_path_new(analysis, selection->loop);
    SpuPhrase *phrase = explain_choices(analysis->program, path);
    guint calls = path->n_calls_included;
    if (path->has_inner_loop)
        phrase = spu_phrase_append(phrase, spu_phrase_new(N_("Each inner loop counts once.")));
    if (calls > 0)
        phrase = spu_phrase_append(phrase, spu_phrase_new_plural(calls, "The figure includes %u call.",
                                                                 "The figure includes %u calls.", calls));
    if (path->call_left_out != SPU_NO_ADDRESS)
        phrase = spu_phrase_append(phrase, spu_phrase_new(N_("The figure is without the call on line %u."),
                                                          spu_program_line(analysis->program, path->call_left_out)));
    return phrase;
}

SpuPhrase *spu_explain_assumptions(guint assumptions)
{
    static const struct {
        SpuAssumptions flag;
        const char *sentence;
    } rules[] = {
        {SPU_ASSUMES_EDP, N_("Assumed, not measured: all timing of the enhanced double-precision processor.")},
        {SPU_ASSUMES_CHANNEL_READY, N_("Assumed: no channel blocks.")},
        {SPU_ASSUMES_HINT_IS_RIGHT, N_("Assumed: each hbr names the right target.")},
        {SPU_ASSUMES_HINTS_OVERLAP, N_("Assumed: a hint serves until the next one has loaded.")},
        {SPU_ASSUMES_WRITE_ORDER, N_("Assumed: a write need not wait for a slower write to the same register.")},
        {SPU_ASSUMES_SPECIAL_IS_FREE, N_("Assumed: halts, stops and special registers cost only their issue slot.")},
    };
    SpuPhrase *phrase = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(rules); i++)
        if (assumptions & rules[i].flag)
            phrase = spu_phrase_append(phrase, spu_phrase_new(rules[i].sentence, NULL));
    return phrase;
}
