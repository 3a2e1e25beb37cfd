#include "schedule/loop.h"

#include "analysis/liveness.h"
#include "schedule/passes.h"
#include "schedule/search.h"

#include <math.h>

#define MOST_UNROLLED 200 /* operations in a kernel, unless the user asks for more */
#define MOST_PIPELINE_UNROLL 4
#define MOST_REWRITE_UNROLL 8
#define LEAST_OVERHEAD 60    /* of a fast path: two missed branches, and its tests */
#define LEAST_GAIN 1.005     /* of one plan over another that was found first, and so is simpler */
#define MOST_SOLVED 2        /* graphs, of those that the heuristic has tried */
#define LEAST_SAVING 4       /* cycles on entry that are worth a promise */
#define MOST_FOLDED_TRIPS 32 /* in a pass; the proof of a longer total runs out of time */
#define PATIENCE_SECONDS 20  /* with proofs that fail, once the search is over */
#define SUGGESTED_ARGUMENTS 8

/* One way to schedule a routine. */
typedef struct {
    SpuLoopSearch *owner;
    SpuRoutine *routine;
    SpuGraph *graph;
    SpuCode *legs[SPU_N_LEGS]; /* all but the main one */
    guint unroll;
    bool is_rewritten;
    SpuBound bound; /* for a pass */
    double hope;    /* the least score that it could have */
    double tests_gain;
    double reached; /* cycles a pass */
    SpuLoopPlan **best;
} Attempt;

struct SpuLoopSearch {
    SpuOptimizeOptions options;
    SpuDeadline deadline;
    SpuLoopSite *site;
    SpuRoutine *lifted;
    GPtrArray *versions; /* SpuRoutine; those that have been refused are gone */
    guint n_count_conditions;
    gint32 most_growth;
    bool is_searched;
    bool has_no_fast_path, has_no_nest, has_no_unrolling, has_none_in_place;
    SpuLoopPlan *rewritten; /* the best of the last version */
    SpuLoopPlan *plain;     /* the best in place, of the loop's own instructions */
    SpuLoopFindings findings;
};

static void attempt_free(gpointer data)
{
    Attempt *self = data;
    spu_routine_free(self->routine);
    spu_graph_free(self->graph);
    for (SpuLeg leg = 0; leg < SPU_N_LEGS; leg++)
        spu_code_unref(self->legs[leg]);
    g_free(self);
}

static double score_to_beat(const SpuLoopSearch *self, const SpuLoopPlan *best)
{
    return (best ? best->score
                 : spu_loop_score(self->site, self->site->cycles, self->site->misses ? 0 : LEAST_OVERHEAD / 2, 0)) /
           LEAST_GAIN;
}

static SpuLevel level_of(const Attempt *self, const SpuCode *code)
{
    SpuLevel level = self->graph->body->approach.level;
    if (self->is_rewritten || code->n_tests > 0)
        return SPU_LEVEL_REWRITE;
    return code->stages > 1 ? SPU_LEVEL_PIPELINE : MIN(level, SPU_LEVEL_RENAME);
}

static double judge_cb(SpuCode *code, gpointer data)
{
    Attempt *self = data;
    const SpuLoopSite *site = self->owner->site;
    const SpuRoutine *plain = self->owner->versions->pdata[0];
    g_autoptr(SpuLoopPlan) plan = g_new(SpuLoopPlan, 1);
    *plan = (SpuLoopPlan){.site = site,
                          .rehint = code->form == SPU_FORM_IN_PLACE || site->hint == SPU_NO_ADDRESS ? SPU_REHINT_NOWHERE
                                                                                                    : SPU_REHINT_AT_END,
                          .could_choose = plain->count.distance != SPU_NONE && site->berth != SPU_NO_ADDRESS &&
                                          self->owner->options.level > SPU_LEVEL_REORDER,
                          .tests_gain = self->tests_gain,
                          .level = level_of(self, code),
                          .unroll = self->unroll,
                          .approach = self->graph->body->approach,
                          .bound = {self->bound.cycles / code->trips, self->bound.limit},
                          .routine = spu_routine_copy(self->routine)};
    for (SpuLeg leg = 0; leg < SPU_N_LEGS; leg++)
        plan->legs[leg] = leg == SPU_LEG_MAIN ? code : spu_code_ref(self->legs[leg]);
    bool is_sound = spu_loop_plan_judge(plan, self->owner->most_growth);
    g_log(SPU_SCHEDULE_LOG, G_LOG_LEVEL_DEBUG,
          "form %d at %s, %u trips in %d cycles and %d stages, %u borrowed: %s, %.2f + %.0f from %u trips, %d bytes, "
          "score %.0f",
          code->form, spu_level_name(plan->level), code->trips, code->period, code->stages,
          spu_registers_count(code->borrowed), is_sound ? "sound" : "refused", plan->cycles, plan->overhead,
          plan->threshold, plan->growth, plan->score);
    double cycles = is_sound ? plan->cycles * code->trips : INFINITY;
    if (is_sound && plan->score < score_to_beat(self->owner, *self->best)) {
        spu_loop_plan_free(*self->best);
        *self->best = g_steal_pointer(&plan);
    }
    return cycles;
}

static double keep_cb(SpuCode *code, gpointer data)
{
    SpuCode **kept = data;
    spu_code_unref(*kept);
    *kept = code;
    return code->period;
}

/* A leg that runs a few trips at most needs no overlap. */
static SpuCode *side_leg_new(const SpuLoopSearch *self, const SpuRoutine *routine)
{
    if (!routine || routine->runs_once)
        return routine ? spu_code_of_one_pass(routine, true) : NULL;
    SpuApproach approach = {SPU_LEVEL_RENAME, .form = spu_fast_form(routine)};
    g_autoptr(SpuGraph) graph = spu_graph_new(spu_body_new(routine, approach, routine->last));
    SpuCode *code = NULL;
    SpuSearch search = {graph, &self->deadline, keep_cb, &code, .to_beat = 2 * self->site->cycles * routine->trips};
    spu_search_guess(&search);
    return code;
}

static void search(Attempt *self, bool solves)
{
    SpuLoopSearch *owner = self->owner;
    const SpuLoopSite *site = owner->site;
    guint trips = self->routine->trips;
    double limit = score_to_beat(owner, *self->best);
    if (self->hope >= limit)
        return;
    SpuSearch search = {
        self->graph, &owner->deadline, judge_cb, self,
        .to_beat = MIN(self->reached,
                       trips * MIN(site->cycles, self->bound.cycles / trips + (limit - self->hope) / site->trips))};
    if (solves)
        self->bound = spu_search_solve(&search);
    else
        spu_search_guess(&search);
    self->reached = search.to_beat;
    owner->findings.timed_out |= search.timed_out;
    if (search.forgone > 0 &&
        (owner->findings.forgone == 0 || (double)search.forgone / trips < owner->findings.forgone))
        owner->findings.forgone = (double)search.forgone / trips;
}

static Attempt *attempt_new(SpuLoopSearch *self, const SpuRoutine *routine, SpuApproach approach, SpuLoopPlan **best)
{
    Attempt *attempt = g_new(Attempt, 1);
    *attempt = (Attempt){.owner = self,
                         .routine = spu_routine_copy(routine),
                         .graph = spu_graph_new(spu_body_new(routine, approach, routine->last)),
                         .unroll = 1,
                         .is_rewritten = routine->tricks->len > 0,
                         .reached = INFINITY,
                         .best = best};
    bool is_in_place = approach.form == SPU_FORM_IN_PLACE;
    attempt->bound = spu_graph_bound(attempt->graph);
    attempt->hope =
        spu_loop_score(self->site, ceil(attempt->bound.cycles) / routine->trips, is_in_place ? 0 : LEAST_OVERHEAD,
                       is_in_place ? 0 : 8 * spu_body_size(attempt->graph->body));
    return attempt;
}

static bool can_stay_in_place(const SpuLoopSearch *self, const SpuRoutine *routine)
{
    return self->site->is_replaceable && routine->has_results && routine->closing.value != SPU_NONE &&
           routine->exits->len == 0 && routine->trips == 1 && routine->clearances->len == 0 &&
           routine->conditions->len == self->n_count_conditions && self->options.unroll <= 1;
}

static void try_in_place(SpuLoopSearch *self, const SpuRoutine *routine, SpuLoopPlan **best, GPtrArray *attempts)
{
    bool is_plain = best == &self->plain;
    for (SpuLevel level = is_plain && self->site->is_straight ? SPU_LEVEL_REORDER : SPU_LEVEL_RENAME;
         level <= MIN(self->options.level, SPU_LEVEL_PIPELINE); level++) {
        SpuApproach approach = {level, .form = SPU_FORM_IN_PLACE};
        Attempt *attempt = attempt_new(self, level == SPU_LEVEL_REORDER ? self->lifted : routine, approach, best);
        g_ptr_array_add(attempts, attempt);
        search(attempt, false);
    }
}

static void add_fast_attempt(Attempt *attempt, guint unroll, SpuCode *const *legs, GPtrArray *attempts)
{
    attempt->unroll = unroll;
    for (SpuLeg leg = 0; leg < SPU_N_LEGS; leg++)
        attempt->legs[leg] = leg == SPU_LEG_REST && unroll == 1 ? NULL : spu_code_ref(legs[leg]);
    g_ptr_array_add(attempts, attempt);
    search(attempt, false);
}

/* What does without tests of overlap, and without a shared index, goes first, so those are used only for a gain. */
static void try_fast(SpuLoopSearch *self, const SpuRoutine *routine, guint unroll, SpuCode *const *legs,
                     SpuLoopPlan **best, GPtrArray *attempts)
{
    SpuLevel level = MAX(self->options.level, SPU_LEVEL_RENAME);
    double bound = INFINITY;
    for (guint shares = 0; shares < 2; shares++) {
        SpuApproach approach = {level, spu_fast_form(routine), shares, level == SPU_LEVEL_REWRITE, NULL};
        Attempt *attempt = attempt_new(self, routine, approach, best);
        if (attempt->bound.cycles >= bound) {
            attempt_free(attempt);
            return;
        }
        bound = attempt->bound.cycles;
        approach.tests_overlap = false;
        Attempt *untested = attempt->graph->waivers->len > 0 ? attempt_new(self, routine, approach, best) : NULL;
        if (untested) {
            attempt->tests_gain = (untested->bound.cycles - bound) / routine->trips;
            untested->hope = attempt->tests_gain > 0 ? INFINITY : untested->hope;
            add_fast_attempt(untested, unroll, legs, attempts);
            attempt->tests_gain = MAX(attempt->tests_gain,
                                      isfinite(untested->reached) ? (untested->reached - bound) / routine->trips : 0);
            untested->hope = INFINITY;
        }
        add_fast_attempt(attempt, unroll, legs, attempts);
    }
}

static bool is_worth_unrolling(const SpuLoopSearch *self, const SpuRoutine *routine, guint factor)
{
    SpuEstimate estimate = spu_routine_estimate(routine);
    guint operations = factor * (estimate.even + estimate.odd);
    if (self->has_no_unrolling)
        return factor == 1;
    if (self->options.unroll > 0)
        return factor == self->options.unroll && operations <= SPU_MAX_SCHEDULED;
    guint most = self->options.level == SPU_LEVEL_REWRITE    ? MOST_REWRITE_UNROLL
                 : self->options.level == SPU_LEVEL_PIPELINE ? MOST_PIPELINE_UNROLL
                                                             : 1;
    if (routine->folds)
        most = MIN(most, MOST_FOLDED_TRIPS / routine->trips);
    bool is_round = factor == 3 || (factor & (factor - 1)) == 0;
    return factor == 1 ||
           (factor <= most && is_round && operations <= MOST_UNROLLED && factor * routine->trips <= self->site->trips);
}

static void try_unroll_factors(SpuLoopSearch *self, const SpuRoutine *routine, SpuLoopPlan **best, GPtrArray *attempts)
{
    SpuCode *legs[SPU_N_LEGS] = {[SPU_LEG_LEAD] = side_leg_new(self, routine->lead),
                                 [SPU_LEG_REST] = routine->trips > 1 && spu_fast_form(routine) == SPU_FORM_DRAINED
                                                      ? side_leg_new(self, routine)
                                                      : NULL,
                                 [SPU_LEG_TRAIL] = side_leg_new(self, routine->trail)};
    for (guint factor = 1; factor <= SPU_MAX_UNROLL && !spu_job_is_cancelled(self->deadline.job); factor++) {
        if (!is_worth_unrolling(self, routine, factor))
            continue;
        g_autoptr(SpuRoutine) unrolled = spu_passes_unroll(routine, factor, false, &self->options, self->deadline.job);
        try_fast(self, unrolled, factor, legs, best, attempts);
    }
    guint factor = MAX(*best ? (*best)->unroll : 1, self->options.unroll ? self->options.unroll : 2);
    if (self->options.level == SPU_LEVEL_REWRITE && routine != self->versions->pdata[0] && factor > 1 &&
        best == &self->rewritten && is_worth_unrolling(self, routine, factor) &&
        !spu_deadline_has_passed(&self->deadline)) {
        g_autoptr(SpuRoutine) unrolled = spu_passes_unroll(routine, factor, true, &self->options, self->deadline.job);
        if (unrolled->tricks->len > routine->tricks->len)
            try_fast(self, unrolled, factor, legs, best, attempts);
    }
    for (SpuLeg leg = 0; leg < SPU_N_LEGS; leg++)
        spu_code_unref(legs[leg]);
}

/* The best fast path once more, now staying in its own code for all the rows of a nest. */
static void try_nest(SpuLoopSearch *self, SpuLoopPlan **best, GPtrArray *attempts)
{
    const SpuLoopPlan *plan = *best;
    if (!plan || !self->site->has_nest || self->has_no_nest || !plan->choice || plan->legs[SPU_LEG_MAIN]->reserved ||
        plan->legs[SPU_LEG_MAIN]->form != SPU_FORM_DRAINED)
        return;
    SpuApproach approach = plan->approach;
    approach.nest = &self->site->nest;
    Attempt *attempt = attempt_new(self, plan->routine, approach, best);
    attempt->tests_gain = plan->tests_gain;
    attempt->hope -= LEAST_OVERHEAD;
    add_fast_attempt(attempt, plan->unroll, (SpuCode *[SPU_N_LEGS]){NULL}, attempts);
}

/* Whether @ref tests the place in a quadword of something that steps through it. */
static bool tests_alignment(const SpuRoutine *routine, SpuRef ref)
{
    const SpuNode *node = ref == SPU_NONE ? NULL : spu_routine_at(routine, ref);
    if (!node || node->kind != SPU_NODE_OPERATION)
        return false;
    if (node->op == SPU_OP_CEQI)
        return tests_alignment(routine, node->args[0]);
    if (node->op != SPU_OP_ANDI || (guint32)node->immediate >= SPU_QUAD_BYTES)
        return false;
    SpuSum sum = spu_routine_sum(routine, node->args[0]);
    gint32 step;
    return spu_routine_step(routine, &sum, &step) && (step & node->immediate) != 0;
}

/* A loop that runs up to a boundary is over within 16 trips, whatever its count. */
static bool stops_at_boundary(const SpuRoutine *routine)
{
    bool stops = tests_alignment(routine, routine->closing.value);
    for (guint i = 0; i < routine->exits->len; i++)
        stops |= tests_alignment(routine, g_array_index(routine->exits, SpuCondition, i).value);
    return stops;
}

/* Of the loops that data ends, only a scan through memory is. In a nest even that may be entered again and again for a
 * trip or two, and a table of jumps leaves at every case but one. */
static bool is_likely_to_last(const SpuLoopSearch *self, const SpuRoutine *routine)
{
    const SpuAnalysis *analysis = routine->analysis;
    const SpuLoop *loop = self->site->loop;
    if (stops_at_boundary(self->versions->pdata[0]))
        return false;
    for (guint32 at = loop->first; at <= loop->furthest; at += 4) {
        const SpuBlock *block = spu_flow_block_at(analysis->flow, at);
        if (block && !block->returns && spu_program_insn(analysis->program, at)->flags & SPU_IS_INDIRECT)
            return false;
    }
    for (SpuRef ref = 0; ref < spu_routine_size(routine) && loop->parent == SPU_NONE; ref++) {
        gint32 step;
        if (!(spu_node_flags(spu_routine_at(routine, ref)) & (SPU_IS_LOAD | SPU_IS_STORE)))
            continue;
        SpuSum address = spu_routine_address(routine, ref);
        if (spu_routine_step(routine, &address, &step) && step != 0)
            return true;
    }
    return false;
}

/* Below the level pipeline, a fast path is only for what cannot be had in place. */
static bool may_have_fast_path(const SpuLoopSearch *self, const SpuRoutine *routine)
{
    for (guint i = 0; i < routine->state->len; i++)
        if (g_array_index(routine->state, SpuBinding, i).reg == SPU_REGISTER_STACK)
            return false;
    bool ends = routine->exits->len > 0 || routine->closing.value != SPU_NONE || routine->count.distance != SPU_NONE;
    if (spu_fast_form(routine) == SPU_FORM_AHEAD && !self->site->is_measured && !is_likely_to_last(self, routine))
        return false;
    return ends && !self->has_no_fast_path && self->most_growth > 0 &&
           (self->options.level >= SPU_LEVEL_PIPELINE || self->options.unroll > 1 ||
            (self->options.level == SPU_LEVEL_RENAME && self->site->is_hinted_late &&
             routine->count.distance != SPU_NONE));
}

static void try_version(SpuLoopSearch *self, const SpuRoutine *routine, SpuLoopPlan **best, GPtrArray *attempts)
{
    if (routine != self->versions->pdata[0] && can_stay_in_place(self, routine))
        try_in_place(self, routine, best, attempts);
    if (may_have_fast_path(self, routine))
        try_unroll_factors(self, routine, best, attempts);
    try_nest(self, best, attempts);
}

static SpuLoopPlan *better_plan(const SpuLoopSearch *self)
{
    return self->rewritten && self->rewritten->score < score_to_beat(self, self->plain) ? self->rewritten : self->plain;
}

/* What the solver may gain is the gap between the bound and what the heuristic has reached. */
static void solve_most_hopeful(SpuLoopSearch *self, GPtrArray *attempts)
{
    for (guint round = 0; round < MOST_SOLVED; round++) {
        const SpuLoopPlan *best = better_plan(self);
        Attempt *chosen = NULL;
        double least = score_to_beat(self, best);
        for (guint i = 0; i < attempts->len; i++) {
            Attempt *attempt = attempts->pdata[i];
            double hope = attempt->hope + (best && attempt->graph->body->approach.form != SPU_FORM_IN_PLACE &&
                                                   !spu_loop_plan_is_in_place(best)
                                               ? MAX(best->overhead - LEAST_OVERHEAD, 0) * attempt->unroll /
                                                     MAX(attempt->unroll + best->unroll, 1)
                                               : 0);
            if (hope < least && attempt->reached > ceil(attempt->bound.cycles)) {
                least = hope;
                chosen = attempt;
            }
        }
        if (!chosen)
            return;
        SpuDeadline whole = self->deadline;
        self->deadline.end -= MAX(whole.end - g_get_monotonic_time(), 0) / 2 * (round + 1 < MOST_SOLVED);
        search(chosen, true);
        self->deadline = whole;
        chosen->hope = INFINITY;
    }
}

static void note_bounds(SpuLoopSearch *self, const GPtrArray *attempts)
{
    for (guint i = 0; i < attempts->len; i++) {
        const Attempt *attempt = attempts->pdata[i];
        SpuBound bound = {attempt->bound.cycles / attempt->routine->trips, attempt->bound.limit};
        bool is_highest = attempt->graph->body->approach.level >= MIN(self->options.level, SPU_LEVEL_PIPELINE);
        if (is_highest && !attempt->is_rewritten &&
            (self->findings.bound.cycles == 0 || bound.cycles < self->findings.bound.cycles))
            self->findings.bound = bound;
    }
}

const SpuLoopPlan *spu_loop_search_best(SpuLoopSearch *self, gint32 most_growth)
{
    const SpuLoopPlan *best = better_plan(self);
    if (self->is_searched && (!best || best->growth <= most_growth))
        return best;
    g_autoptr(GPtrArray) attempts = g_ptr_array_new_with_free_func(attempt_free);
    g_clear_pointer(&self->rewritten, spu_loop_plan_free);
    self->most_growth = most_growth;
    if (self->plain && self->plain->growth > most_growth)
        g_clear_pointer(&self->plain, spu_loop_plan_free);
    if (!self->plain && !self->has_none_in_place && can_stay_in_place(self, self->versions->pdata[0]))
        try_in_place(self, self->versions->pdata[0], &self->plain, attempts);
    try_version(self, self->versions->pdata[self->versions->len - 1], &self->rewritten, attempts);
    while (!self->rewritten && self->versions->len > 1) {
        g_ptr_array_set_size(self->versions, (gint)self->versions->len - 1);
        try_version(self, self->versions->pdata[self->versions->len - 1], &self->rewritten, attempts);
    }
    solve_most_hopeful(self, attempts);
    note_bounds(self, attempts);
    self->is_searched = true;
    return better_plan(self);
}

/* A version is tried without its nest and without unrolling before it is given up. Once time is up, no version but the
 * first is tried. */
void spu_loop_search_refuse(SpuLoopSearch *self)
{
    self->is_searched = false;
    if (better_plan(self) == self->plain) {
        g_clear_pointer(&self->plain, spu_loop_plan_free);
        self->has_none_in_place = true;
    } else if (self->rewritten->legs[SPU_LEG_MAIN]->is_nested) {
        self->has_no_nest = true;
    } else if (self->rewritten->unroll > 1) {
        self->has_no_unrolling = true;
    } else if (self->versions->len > 1) {
        self->has_no_unrolling = false;
        gint64 late = self->deadline.end + (gint64)PATIENCE_SECONDS * G_USEC_PER_SEC;
        g_ptr_array_set_size(self->versions, g_get_monotonic_time() > late ? 1 : (gint)self->versions->len - 1);
    } else {
        self->has_no_fast_path = true;
    }
}

/* The search is over, but a job notices Ctrl+C only when it reports. */
static void report_end_cb(G_GNUC_UNUSED double fraction, G_GNUC_UNUSED guint64 done, gpointer job)
{
    spu_job_report(job, 1, 0);
}

SpuChange *spu_prove_rewrite(const SpuRewrite *rewrite, const SpuOptimizeOptions *options, double seconds,
                             const SpuJob *job, SpuLabelId label, guint32 *address, SpuPhrase **why)
{
    g_autoptr(SpuMessages) said = spu_messages_new();
    g_autoptr(SpuProposal) proposal = spu_rewrite_write(rewrite, said);
    SpuJob quiet = {job ? job->cancellable : NULL, report_end_cb, (gpointer)job};
    SpuChange *change = proposal ? spu_change_prove(proposal, &options->promises, seconds, &quiet, said) : NULL;
    if (change && label != SPU_NO_LABEL)
        *address = g_array_index(proposal->labels, guint32, label - 1);
    if (!change && proposal && options->trace) {
        gsize size;
        const char *text = g_bytes_get_data(proposal->after->source, &size);
        g_string_append_len(g_string_append(options->trace, "not proved\n"), text, (gssize)size);
    }
    if (!change && !*why)
        *why = spu_phrase_append(spu_phrase_new(N_("Faster code was found, but was not used:")),
                                 spu_phrase_copy(spu_messages_first_error(said)->text));
    return change;
}

SpuChange *spu_loop_search_prove(SpuLoopSearch *self, gint32 most_growth, guint32 *kernel, SpuPhrase **why)
{
    for (const SpuLoopPlan *plan;
         !spu_job_is_cancelled(self->deadline.job) && (plan = spu_loop_search_best(self, most_growth));) {
        g_autoptr(SpuRewrite) rewrite = spu_rewrite_new(self->site->revision);
        SpuPlanLabels labels = spu_loop_plan_lay_out(plan, rewrite);
        SpuChange *change =
            spu_prove_rewrite(rewrite, &self->options, 0, self->deadline.job, labels.kernel, kernel, why);
        if (change)
            return change;
        spu_loop_search_refuse(self);
    }
    return NULL;
}

static bool keep_live(GArray *bindings, SpuRegisters live)
{
    guint count = bindings->len;
    for (guint i = count; i-- > 0;)
        if (!spu_registers_has(live, g_array_index(bindings, SpuBinding, i).reg))
            g_array_remove_index(bindings, i);
    return bindings->len < count;
}

/* By the heuristic alone, so that two answers can be compared. */
static SpuProspect weigh(SpuLoopSearch *self, const SpuRoutine *version, SpuPromises promise)
{
    g_autoptr(SpuRoutine) routine = spu_routine_copy(version);
    g_autoptr(GPtrArray) attempts = g_ptr_array_new_with_free_func(attempt_free);
    g_autoptr(SpuLoopPlan) plan = NULL;
    routine->promises = spu_promises_merge(routine->promises, &promise);
    keep_live(routine->state, spu_live_before_under(routine->analysis, &routine->promises, routine->head));
    if (routine->has_results)
        keep_live(routine->results, spu_live_before_under(routine->analysis, &routine->promises, routine->done));
    spu_routine_tidy(routine);
    try_version(self, routine, &plan, attempts);
    return (SpuProspect){promise, plan ? plan->cycles : self->site->cycles, plan ? plan->overhead : 0};
}

static bool could_matter(const SpuRoutine *routine, const SpuPromises *promise)
{
    SpuPromises merged = spu_promises_merge(routine->promises, promise);
    guint32 flags = 0;
    for (SpuRef ref = 0; ref < spu_routine_size(routine); ref++)
        flags |= spu_node_flags(spu_routine_at(routine, ref));
    if (promise->no_alias)
        return !routine->promises.no_alias && flags & SPU_IS_LOAD && flags & SPU_IS_STORE;
    if (promise->ignore_fp_flags)
        return !routine->promises.ignore_fp_flags && flags & SPU_IS_FLOAT && !(flags & SPU_IS_FPSCR);
    return !(promise->has_returns ? routine->promises.has_returns : routine->promises.has_arguments) &&
           !spu_registers_equal(spu_live_before_under(routine->analysis, &routine->promises, routine->head),
                                spu_live_before_under(routine->analysis, &merged, routine->head));
}

GArray *spu_loop_search_prospects(SpuLoopSearch *self)
{
    static const SpuPromises promises[] = {{.no_alias = true},
                                           {.has_returns = true, .returns = 1},
                                           {.has_arguments = true, .arguments = SUGGESTED_ARGUMENTS},
                                           {.ignore_fp_flags = true}};
    GArray *prospects = g_array_new(FALSE, FALSE, sizeof(SpuProspect));
    const SpuRoutine *routine = self->versions->pdata[self->versions->len - 1];
    const SpuLoopPlan *best = better_plan(self);
    SpuLoopFindings findings = self->findings;
    SpuProspect now = {.cycles = -1};
    guint asked = self->options.unroll;
    self->options.unroll = best && !spu_loop_plan_is_in_place(best) ? best->unroll : asked;
    for (guint i = 0; i < G_N_ELEMENTS(promises) && self->options.level > SPU_LEVEL_REORDER; i++) {
        if (!could_matter(routine, &promises[i]))
            continue;
        now = now.cycles < 0 ? weigh(self, routine, (SpuPromises){0}) : now;
        SpuProspect then = weigh(self, routine, promises[i]);
        then.cycles = MIN(now.cycles, best ? best->cycles : self->site->cycles) - then.cycles;
        then.overhead = now.overhead - then.overhead;
        if (then.cycles * self->site->trips + then.overhead >= LEAST_SAVING && then.cycles >= 0)
            g_array_append_val(prospects, then);
    }
    self->findings = findings;
    self->options.unroll = asked;
    return prospects;
}

SpuLoopFindings spu_loop_search_findings(const SpuLoopSearch *self)
{
    return self->findings;
}

SpuLoopSearch *spu_loop_search_new(SpuRevision *revision, const SpuLoop *loop, const SpuOptimizeOptions *options,
                                   const SpuDeadline *deadline)
{
    SpuRoutine *lifted = spu_passes_lift(revision->analysis, loop, options);
    if (!lifted)
        return NULL;
    SpuLoopSearch *self = g_new(SpuLoopSearch, 1);
    *self = (SpuLoopSearch){.options = *options,
                            .deadline = *deadline,
                            .lifted = lifted,
                            .versions = spu_passes_run(lifted, options, deadline->job)};
    const SpuRoutine *plain = self->versions->pdata[0];
    self->n_count_conditions = plain->conditions->len - lifted->conditions->len;
    self->site = spu_loop_site_new(revision, loop, plain, options->likelihoods);
    self->has_no_fast_path = self->site->has_fast_path;
    return self;
}

void spu_loop_search_free(SpuLoopSearch *self)
{
    if (!self)
        return;
    spu_loop_plan_free(self->rewritten);
    spu_loop_plan_free(self->plain);
    spu_loop_site_free(self->site);
    spu_routine_free(self->lifted);
    g_ptr_array_unref(self->versions);
    g_free(self);
}
