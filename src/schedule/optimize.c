#include "schedule/optimize.h"

#include "analysis/figures.h"
#include "analysis/room.h"
#include "schedule/blocks.h"
#include "schedule/loop.h"

#define SOLVER_SHARE 0.4 /* of the time; the passes and the proof need the rest */
#define LEAST_STACK_BYTES 8192
#define MOST_LOOP_GROWTH 16384
#define EPSILON 1e-6

typedef struct {
    SpuRevision *revision;
    const SpuSelection *selection;
    const SpuOptimizeOptions *options;
    SpuDeadline deadline;
    SpuMessages *messages;
    SpuOptimization *result; /* starts as the answer "nothing is faster" */
} Request;

const char *spu_level_name(SpuLevel level)
{
    static const char *const names[SPU_N_LEVELS] = {"reorder", "rename", "pipeline", "rewrite"};
    return names[level];
}

SpuSelection spu_selection_of_costliest(const SpuAnalysis *analysis, const SpuLikelihoods *likelihoods)
{
    const SpuLoop *costliest = NULL;
    guint64 most = 0;
    for (const SpuLoop *loop = analysis->flow->loops; loop < analysis->flow->loops + analysis->flow->n_loops; loop++) {
        guint64 cycles = loop->is_innermost ? spu_likelihoods_cycles(likelihoods, loop->first, loop->furthest) : 0;
        costliest = cycles > most ? loop : costliest;
        most = MAX(most, cycles);
    }
    return costliest ? spu_selection_of_loop(analysis, costliest) : spu_selection_of_hottest(analysis);
}

gint32 spu_code_budget(const SpuAnalysis *analysis)
{
    const SpuProgram *program = analysis->program;
    if (program->fixed_addresses)
        return (gint32)(spu_room(analysis)->end - spu_room(analysis)->first);
    return MAX((gint32)(SPU_LOCAL_STORE_SIZE - program->end) - LEAST_STACK_BYTES, 0) / 2;
}

SpuDeadline spu_solver_deadline(double seconds, const SpuJob *job)
{
    gint64 now = g_get_monotonic_time();
    return (SpuDeadline){now, now + (gint64)(SOLVER_SHARE * seconds * G_USEC_PER_SEC), job};
}

static void clear_trick(gpointer trick)
{
    spu_phrase_free(((SpuTrick *)trick)->what);
}

static SpuOptimization *optimization_new(SpuRevision *revision, const SpuSelection *selection)
{
    SpuFigures figures = spu_figures_measure(revision->analysis, selection);
    SpuOptimization *self = g_new(SpuOptimization, 1);
    SpuOutcome outcome = {revision, *selection, spu_figures_cost(&figures), 4 * figures.instructions,
                          figures.registers};
    *self = (SpuOptimization){.before = outcome,
                              .after = outcome,
                              .unroll = 1,
                              .stages = 1,
                              .iterations = 1,
                              .tricks = g_array_new(FALSE, FALSE, sizeof(SpuTrick)),
                              .prospects = g_array_new(FALSE, FALSE, sizeof(SpuProspect)),
                              .notes = g_ptr_array_new_with_free_func((GDestroyNotify)spu_phrase_free)};
    g_array_set_clear_func(self->tricks, clear_trick);
    spu_revision_ref(self->before.revision);
    spu_revision_ref(self->after.revision);
    return self;
}

void spu_optimization_free(SpuOptimization *self)
{
    spu_change_free(self->change);
    spu_revision_unref(self->before.revision);
    spu_revision_unref(self->after.revision);
    g_array_unref(self->tricks);
    g_array_unref(self->prospects);
    g_ptr_array_unref(self->notes);
    g_free(self);
}

/* Takes @why. Returns false. */
static bool refuse(Request *self, SpuPhrase *why)
{
    SpuPosition position = spu_program_position(self->revision->program, self->selection->first);
    spu_messages_add(self->messages, SPU_SEVERITY_ERROR, "cannot-optimize", &position,
                     spu_phrase_append(spu_phrase_new(N_("this code cannot be scheduled.")), why));
    return false;
}

static void note(Request *self, SpuPhrase *text)
{
    if (text)
        g_ptr_array_add(self->result->notes, text);
}

/* Takes @change. @selection is of its second revision. */
static void adopt(Request *self, SpuChange *change, const SpuSelection *selection)
{
    SpuOptimization *result = self->result;
    SpuFigures figures = spu_figures_measure(change->after->analysis, selection);
    guint32 growth = spu_program_code_bytes(change->after->program) - spu_program_code_bytes(self->revision->program);
    spu_revision_unref(result->after.revision);
    result->after =
        (SpuOutcome){spu_revision_ref(change->after), *selection, spu_figures_cost(&figures) / result->iterations,
                     result->before.code_bytes + growth, figures.registers};
    result->after.selection.pixels = self->selection->pixels * result->iterations;
    result->change = change;
}

/* What holds for any order of the instructions that the result has now. */
static SpuBound plain_bound(const SpuOptimization *result)
{
    SpuBounds bounds = spu_figures_measure(result->after.revision->analysis, &result->after.selection).bounds;
    SpuLimit limit = bounds.best == bounds.even         ? SPU_LIMIT_EVEN_PIPE
                     : bounds.best == bounds.odd        ? SPU_LIMIT_ODD_PIPE
                     : bounds.best == bounds.recurrence ? SPU_LIMIT_RECURRENCE
                     : bounds.best == bounds.memory     ? SPU_LIMIT_ORDER
                                                        : SPU_LIMIT_DOUBLE_PRECISION;
    return (SpuBound){bounds.best / result->iterations, limit};
}

static void describe_plan(Request *self, const SpuLoopPlan *plan)
{
    SpuOptimization *result = self->result;
    const SpuCode *code = plan->legs[SPU_LEG_MAIN];
    bool is_of_one_stage = self->options->level < SPU_LEVEL_PIPELINE && spu_loop_plan_is_in_place(plan);
    result->bound = is_of_one_stage ? result->bound : plan->bound;
    result->is_rewritten = plan->routine->tricks->len > 0;
    result->level = plan->level;
    result->unroll = plan->unroll;
    result->stages = (guint)code->stages;
    result->iterations = code->trips;
    result->threshold = plan->choice ? plan->threshold : 0;
    for (guint i = 0; i < plan->routine->tricks->len; i++) {
        SpuTrick trick = g_array_index(plan->routine->tricks, SpuTrick, i);
        trick.what = spu_phrase_copy(trick.what);
        g_array_append_val(result->tricks, trick);
    }
    if (code->n_tests > 0) {
        SpuTrick trick = {spu_phrase_new(N_("Tested ahead of the loop that its buffers are apart.")), plan->tests_gain};
        g_array_append_val(result->tricks, trick);
    }
    if (code->is_nested) {
        SpuTrick trick = {spu_phrase_new(N_("Set the fast path up once for all the rows of the enclosing loop.")), 0};
        g_array_append_val(result->tricks, trick);
    }
    if (code->form == SPU_FORM_AHEAD)
        note(self, spu_phrase_new(N_("Data ends this loop, so the new code cannot tell few trips from many. It "
                                     "gains from %u iterations on."),
                                  plan->threshold));
}

static void note_what_would_help(Request *self, SpuLoopSearch *search)
{
    SpuOptimization *result = self->result;
    SpuLoopFindings findings = spu_loop_search_findings(search);
    if (findings.forgone > 0 && findings.forgone < 0.98 * result->after.cycles)
        note(self, spu_phrase_new(N_("Too few registers are free for a schedule of %.4g cycles. Unroll less, or keep "
                                     "fewer values alive across the loop."),
                                  findings.forgone));
    if (self->revision->program->fixed_addresses && spu_code_budget(self->revision->analysis) == 0)
        note(self, spu_room_describe(self->revision->analysis));
    if (self->options->unroll > 1 && result->unroll == 1)
        note(self, spu_phrase_new(N_("The loop was not unrolled, since no faster schedule was found that way.")));
    if (self->options->level < SPU_LEVEL_PIPELINE && result->bound.limit >= SPU_LIMIT_CHAIN)
        note(self, spu_phrase_new(N_("The pipeline level can go further, by overlapping iterations.")));
    g_array_unref(result->prospects);
    result->prospects = spu_loop_search_prospects(search);
}

static void improve_loop(Request *self, SpuLoopSearch *search)
{
    gint32 most_growth = MIN(spu_code_budget(self->revision->analysis), MOST_LOOP_GROWTH);
    SpuPhrase *why = NULL;
    guint32 kernel = SPU_NO_ADDRESS;
    SpuChange *change = spu_loop_search_prove(search, most_growth, &kernel, &why);
    self->result->bound = spu_loop_search_findings(search).bound;
    self->result->timed_out = spu_loop_search_findings(search).timed_out;
    if (change) {
        const SpuAnalysis *analysis = change->after->analysis;
        const SpuLoop *loop = spu_flow_loop_at(analysis->flow, kernel);
        SpuSelection selection = loop ? spu_selection_of_loop(analysis, loop) : spu_selection_of_file(analysis);
        describe_plan(self, spu_loop_search_best(search, most_growth));
        adopt(self, change, &selection);
    }
    note(self, why);
    if (!spu_job_is_cancelled(self->deadline.job))
        note_what_would_help(self, search);
}

static GArray *list_blocks(const SpuAnalysis *analysis, const SpuSelection *selection)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(SpuCodeRange));
    for (guint i = 0; i < analysis->flow->n_blocks; i++) {
        const SpuBlock *block = &analysis->flow->blocks[i];
        SpuCodeRange range = {MAX(block->first, selection->first), MIN(block->last, selection->last)};
        if (selection->loop && spu_flow_loop_has_block(analysis->flow, selection->loop, block))
            g_array_append_vals(ranges, &(SpuCodeRange){block->first, block->last}, 1);
        else if (!selection->loop && range.first < range.last)
            g_array_append_val(ranges, range);
    }
    return ranges;
}

/* What @plan gains in the selection, as it is written. */
static double gain_of(const Request *self, const SpuBlockPlan *plan)
{
    g_autoptr(SpuRewrite) rewrite = spu_rewrite_new(self->revision);
    spu_block_plan_lay_out(plan, self->revision, rewrite);
    g_autoptr(SpuProposal) proposal = spu_block_plan_is_empty(plan) ? NULL : spu_rewrite_write(rewrite, NULL);
    if (!proposal)
        return 0;
    SpuSelection after = spu_selection_follow(self->selection, proposal->before, proposal->edit, proposal->after);
    SpuFigures figures = spu_figures_measure(proposal->after->analysis, &after);
    return self->result->before.cycles - spu_figures_cost(&figures);
}

static double try_hint(const Request *self, SpuBlockPlan *plan, double gain)
{
    SpuFigures figures = spu_figures_measure(self->revision->analysis, self->selection);
    if (!self->selection->loop || figures.steady.breakdown[SPU_CYCLE_BRANCH_MISS] == 0)
        return gain;
    plan->hinted = self->selection->loop->last;
    double hinted_gain = gain_of(self, plan);
    plan->hinted = hinted_gain > gain ? plan->hinted : SPU_NO_ADDRESS;
    return MAX(gain, hinted_gain);
}

static bool improve_blocks(Request *self)
{
    SpuOptimization *result = self->result;
    g_autoptr(GArray) ranges = list_blocks(self->revision->analysis, self->selection);
    g_autoptr(SpuBlockPlan) plan = spu_block_plan_new(self->revision, ranges, self->options, &self->deadline);
    if (plan->n_searched == 0 && plan->obstacle)
        return refuse(self, g_steal_pointer(&plan->obstacle));
    SpuPhrase *why = g_steal_pointer(&plan->obstacle);
    spu_block_plan_limit(plan, self->revision, spu_code_budget(self->revision->analysis));
    if (try_hint(self, plan, gain_of(self, plan)) > 0) {
        g_autoptr(SpuRewrite) rewrite = spu_rewrite_new(self->revision);
        spu_block_plan_lay_out(plan, self->revision, rewrite);
        SpuChange *change = spu_prove_rewrite(rewrite, self->options, 0, self->deadline.job, SPU_NO_LABEL, NULL, &why);
        if (change) {
            SpuSelection selection = spu_selection_follow(self->selection, change->before, change->edit, change->after);
            result->level = plan->level;
            adopt(self, change, &selection);
        }
    }
    note(self, why);
    result->timed_out |= plan->timed_out;
    result->bound = plain_bound(result);
    if (!self->selection->loop && plan->bound.cycles > result->bound.cycles)
        result->bound = plan->bound;
    return true;
}

SpuPhrase *spu_explain_blocks_only(const SpuAnalysis *analysis, const SpuLoop *loop, SpuLevel level)
{
    const SpuProgram *program = analysis->program;
    if (loop->n_instructions > SPU_MAX_SCHEDULED)
        return spu_phrase_new(N_("The loop has more than %u instructions, so it was scheduled piece by piece."),
                              SPU_MAX_SCHEDULED);
    for (guint pass = 0; pass < 2; pass++) {
        for (const SpuBlock *block = NULL; (block = spu_flow_loop_next_block(analysis->flow, loop, block));) {
            guint line = spu_program_line(program, block->last);
            if (pass == 0 && spu_is_call(program, block->last))
                return level == SPU_LEVEL_REWRITE
                           ? spu_phrase_new(N_("The call on line %u keeps iterations from overlapping, so each block "
                                               "was scheduled on its own. Only a small function that the file defines "
                                               "for certain is inlined."),
                                            line)
                           : spu_phrase_new(
                                 N_("The call on line %u keeps iterations from overlapping, so each block was "
                                    "scheduled on its own. The level rewrite inlines a small function that the "
                                    "file defines."),
                                 line);
            if (pass == 1 && block->last != loop->last &&
                spu_program_insn(program, block->last)->flags & (SPU_IS_BRANCH | SPU_IS_STOP))
                return level == SPU_LEVEL_REWRITE
                           ? spu_phrase_new(N_("The branch on line %u keeps iterations from overlapping, so each block "
                                               "was scheduled on its own. Choose an inner loop, or shorten its arms."),
                                            line)
                           : spu_phrase_new(
                                 N_("The branch on line %u keeps iterations from overlapping, so each block "
                                    "was scheduled on its own. The level rewrite turns short arms into selb."),
                                 line);
        }
    }
    return spu_phrase_new(N_("The loop is not entered at its top and closed by one branch, so each block was scheduled "
                             "on its own."));
}

static bool answer(Request *self)
{
    const SpuLoop *loop = self->selection->loop;
    if (self->selection->first > self->selection->last)
        return refuse(self, spu_phrase_new(N_("It has no instructions.")));
    if (!loop && self->options->level >= SPU_LEVEL_PIPELINE)
        note(self, spu_phrase_new(N_("The selection is no loop, so each of its blocks was scheduled on its own.")));
    if (!loop)
        return improve_blocks(self);
    SpuPhrase *obstacle = spu_loop_obstacle(self->revision, loop);
    if (obstacle && loop->is_one_block)
        return refuse(self, obstacle);
    g_autoptr(SpuLoopSearch) search =
        obstacle ? NULL : spu_loop_search_new(self->revision, loop, self->options, &self->deadline);
    spu_phrase_free(obstacle);
    if (search)
        improve_loop(self, search);
    else if (self->options->level >= SPU_LEVEL_PIPELINE || self->options->unroll > 1)
        note(self, spu_explain_blocks_only(self->revision->analysis, loop, self->options->level));
    return self->result->change || (search && loop->is_one_block) || improve_blocks(self);
}

SpuOptimization *spu_optimize(SpuRevision *revision, const SpuSelection *selection, const SpuOptimizeOptions *options,
                              const SpuJob *job, SpuMessages *messages)
{
    g_autoptr(SpuOptimization) result = optimization_new(revision, selection);
    Request request = {revision, selection, options, spu_solver_deadline(options->seconds, job), messages, result};
    if (!answer(&request))
        return NULL;
    if (spu_job_is_cancelled(job)) {
        spu_error(messages, "cancelled", NULL, N_("cancelled; nothing was changed"));
        return NULL;
    }
    /* A bound on schedules of one form says nothing of code in another, such as an original that beats them all. */
    if (result->bound.cycles == 0 || result->bound.cycles > result->after.cycles + EPSILON)
        result->bound = plain_bound(result);
    result->optimal = result->after.cycles < result->bound.cycles + EPSILON;
    if (result->optimal)
        result->bound.cycles = result->after.cycles;
    return g_steal_pointer(&result);
}
