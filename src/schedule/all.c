/* Two rounds, each of which is one proved change: the first straightens the functions, and the second takes their
 * loops and blocks. A round is proved whole, since that assembles the file once. Only if that fails is it taken apart,
 * by halves, to find what the proof refuses. */
#include "schedule/all.h"

#include "analysis/room.h"
#include "schedule/blocks.h"
#include "schedule/loop.h"
#include "schedule/parallel.h"
#include "transform/flow/straighten.h"

#include <math.h>

#define WAVE 16               /* functions that are searched at once, before the budget is counted again */
#define FULL_EFFORT_LOOPS 8.0 /* more than these share the time */
#define MOST_FUNCTION_GROWTH 16384
#define STRAIGHTENING_SHARE 4 /* it may take this part of the budget */
#define SECONDS_PER_PLAN 1    /* of a proof, besides the default */
#define TRIPS_PER_LEVEL 16.0

/* Of the progress bar. */
#define STRAIGHTENED 0.15
#define PLANNED 0.75

typedef struct {
    SpuLoopSearch *search;
    const SpuLoopPlan *plan; /* its best, or NULL once none is left */
} LoopWork;

typedef struct {
    SpuFunctionRow row;
    guint index; /* among the functions */
    double heat;
    SpuStraightening *straightening;
    GArray *loops; /* LoopWork, the hottest first */
    SpuBlockPlan *blocks;
    GString *trace;
} Work;

typedef struct {
    SpuOptimizeOptions options;
    const SpuJob *job;
    SpuJob quiet; /* for the other threads */
    SpuRevision *revision;
    SpuLikelihoods *likelihoods;
    GPtrArray *works;
    gint32 room; /* what is left of the budget */
    SpuChange *change;
} Overhauling;

/* Some of the works, with the change that does just them. */
typedef struct {
    Work **works;
    guint count;
    SpuChange *change;
} Batch;

static void clear_loop(gpointer loop)
{
    spu_loop_search_free(((LoopWork *)loop)->search);
}

static void clear_row(gpointer data)
{
    SpuFunctionRow *row = data;
    g_free(row->name);
    g_ptr_array_unref(row->tricks);
    spu_phrase_free(row->reason);
}

static LoopWork *loop_at(const Work *work, guint index)
{
    return &g_array_index(work->loops, LoopWork, index);
}

static void drop_plans(Work *work)
{
    g_clear_pointer(&work->straightening, spu_straightening_free);
    g_clear_pointer(&work->blocks, spu_block_plan_free);
    g_array_set_size(work->loops, 0);
}

static void work_free(gpointer data)
{
    Work *work = data;
    drop_plans(work);
    g_array_unref(work->loops);
    g_string_free(work->trace, TRUE);
    g_free(work);
}

static void give_reason(Work *work, SpuPhrase *reason)
{
    if (work->row.reason)
        spu_phrase_free(reason);
    else
        work->row.reason = reason;
}

static const SpuFunction *function_of(const Overhauling *self, const Work *work)
{
    return &self->revision->analysis->flow->functions[work->index];
}

static guint count_plans(const Work *work)
{
    guint count = (work->straightening != NULL) + (work->blocks && !spu_block_plan_is_empty(work->blocks));
    for (guint i = 0; i < work->loops->len; i++)
        count += loop_at(work, i)->plan != NULL;
    return count;
}

static SpuChange *prove(const Overhauling *self, Work *const *works, guint count, SpuPhrase **why)
{
    g_autoptr(SpuRewrite) rewrite = spu_rewrite_new(self->revision);
    double seconds = SPU_DEFAULT_PROOF_SECONDS;
    for (guint i = 0; i < count; i++) {
        if (works[i]->straightening)
            spu_straightening_apply(works[i]->straightening, rewrite);
        for (guint k = 0; k < works[i]->loops->len; k++) {
            const SpuLoopPlan *plan = loop_at(works[i], k)->plan;
            if (!plan)
                continue;
            spu_loop_plan_lay_out(plan, rewrite);
            seconds += SECONDS_PER_PLAN;
        }
        if (works[i]->blocks)
            spu_block_plan_lay_out(works[i]->blocks, self->revision, rewrite);
    }
    SpuOptimizeOptions options = self->options;
    options.trace = options.trace && count == 1 ? works[0]->trace : NULL;
    return spu_prove_rewrite(rewrite, &options, seconds + SECONDS_PER_PLAN * count, &self->quiet, SPU_NO_LABEL, NULL,
                             why);
}

/* Each loop falls back on its next best plan, and then the blocks go if they must. */
static SpuChange *mend(const Overhauling *self, Work *work)
{
    bool was_alone = count_plans(work) == 1;
    SpuChange *change = NULL;
    for (guint i = 0; i < work->loops->len; i++) {
        LoopWork *loop = loop_at(work, i);
        if (!loop->plan)
            continue;
        gint32 growth = loop->plan->growth;
        guint32 kernel;
        if (was_alone)
            spu_loop_search_refuse(loop->search);
        spu_change_free(change);
        change = spu_loop_search_prove(loop->search, MAX(growth, 0), &kernel, &work->row.reason);
        loop->plan = change ? spu_loop_search_best(loop->search, MAX(growth, 0)) : NULL;
    }
    if (!was_alone) {
        spu_change_free(change);
        change = count_plans(work) ? prove(self, &work, 1, &work->row.reason) : NULL;
    }
    if (!change && work->blocks && !spu_block_plan_is_empty(work->blocks)) {
        g_clear_pointer(&work->blocks, spu_block_plan_free);
        change = count_plans(work) ? prove(self, &work, 1, &work->row.reason) : NULL;
    }
    if (!change)
        drop_plans(work);
    return change;
}

/* Returns the change of all of them, if it has come by that. */
static SpuChange *vet(const Overhauling *self, Work **works, guint count, bool has_failed)
{
    g_autoptr(SpuPhrase) why = NULL;
    SpuChange *change =
        has_failed || count == 0 ? NULL : prove(self, works, count, count == 1 ? &works[0]->row.reason : &why);
    if (change || count == 0 || spu_job_is_cancelled(&self->quiet))
        return change;
    if (count == 1)
        return mend(self, works[0]);
    spu_change_free(vet(self, works, count / 2, false));
    spu_change_free(vet(self, works + count / 2, count - count / 2, false));
    return NULL;
}

static void vet_cb(gpointer item, gpointer data)
{
    Batch *batch = item;
    batch->change = vet(data, batch->works, batch->count, false);
}

static SpuChange *vet_in_batches(Overhauling *self, GPtrArray *planned, guint n_batches, double from, double to)
{
    g_autofree Batch *batches = g_new0(Batch, n_batches);
    g_autofree gpointer *items = g_new0(gpointer, n_batches);
    for (guint i = 0; i < n_batches; i++) {
        guint first = i * planned->len / n_batches, end = (i + 1) * planned->len / n_batches;
        batches[i] = (Batch){(Work **)planned->pdata + first, end - first, NULL};
        items[i] = &batches[i];
    }
    spu_work_in_parallel(items, n_batches, vet_cb, self, self->job, from, to);
    for (guint i = n_batches > 1 ? 0 : 1; i < n_batches; i++)
        g_clear_pointer(&batches[i].change, spu_change_free);
    return batches[0].change;
}

typedef struct {
    GPtrArray *planned;
    SpuChange *change;
    SpuPhrase *why;
} WholeProof;

static void prove_whole_cb(gpointer item, gpointer data)
{
    WholeProof *whole = item;
    whole->change = prove(data, (Work **)whole->planned->pdata, whole->planned->len, &whole->why);
}

static GPtrArray *list_planned(const Overhauling *self)
{
    GPtrArray *planned = g_ptr_array_new();
    for (guint i = 0; i < self->works->len; i++)
        if (count_plans(self->works->pdata[i]) > 0)
            g_ptr_array_add(planned, self->works->pdata[i]);
    return planned;
}

/* What is sound by itself may still not go with the rest, and then the colder half is given up. */
static SpuChange *prove_round(Overhauling *self, double from, double to)
{
    for (guint attempt = 0; !spu_job_is_cancelled(self->job); attempt++) {
        g_autoptr(GPtrArray) planned = list_planned(self);
        if (planned->len <= 1)
            return planned->len ? vet_in_batches(self, planned, 1, from, to) : NULL;
        WholeProof whole = {.planned = planned};
        spu_work_in_parallel((gpointer[]){&whole}, 1, prove_whole_cb, self, self->job, from, from);
        if (!whole.change && attempt == 0)
            vet_in_batches(self, planned, MIN(planned->len, 2 * g_get_num_processors()), from, to);
        for (guint i = planned->len / 2; !whole.change && attempt > 0 && i < planned->len; i++) {
            give_reason(planned->pdata[i], spu_phrase_copy(whole.why));
            drop_plans(planned->pdata[i]);
        }
        spu_phrase_free(whole.why);
        if (whole.change)
            return whole.change;
    }
    return NULL;
}

static void add_trick(SpuFunctionRow *row, const SpuPhrase *trick)
{
    g_ptr_array_add(row->tricks, spu_phrase_copy(trick));
}

static void measure(SpuFunctionRow *row, SpuRowMeasure measure, double before, double after)
{
    if (measure <= row->measure)
        return;
    row->measure = measure;
    row->before = before;
    row->after = after;
}

static void record(Work *work)
{
    SpuFunctionRow *row = &work->row;
    if (work->straightening) {
        measure(row, SPU_MEASURE_CALL, work->straightening->before, work->straightening->after);
        for (guint i = 0; i < work->straightening->tricks->len; i++)
            add_trick(row, work->straightening->tricks->pdata[i]);
    }
    for (guint i = 0; i < work->loops->len; i++) {
        const SpuLoopPlan *plan = loop_at(work, i)->plan;
        if (plan)
            measure(row, SPU_MEASURE_ITERATION, plan->site->cycles, plan->cycles);
        for (guint k = 0; plan && k < plan->routine->tricks->len; k++)
            add_trick(row, g_array_index(plan->routine->tricks, SpuTrick, k).what);
    }
    if (work->blocks && !spu_block_plan_is_empty(work->blocks))
        measure(row, SPU_MEASURE_BLOCKS, work->blocks->before, work->blocks->after);
    drop_plans(work);
}

static guint32 size_of(const SpuFunction *function)
{
    return function->last + 4 - function->first;
}

/* After @change: the copy of @work's function in an annex, the one that has its name, or else its place among the
 * others. */
static guint follow_function(const Work *work, const SpuChange *change)
{
    const SpuFlow *old = change->before->analysis->flow, *flow = change->after->analysis->flow;
    const SpuSymbol *label = spu_program_label_at(change->before->program, old->functions[work->index].first, 0);
    g_autofree char *copy = label ? g_strconcat(label->name, SPU_ADDED_SECTION_SUFFIX, NULL) : NULL;
    label = copy ? spu_program_find_symbol(change->after->program, copy) : NULL;
    if (label && spu_flow_block_at(flow, label->value))
        return (guint)spu_flow_block_at(flow, label->value)->function;
    for (guint i = 0; flow->n_functions != old->n_functions && i < flow->n_functions; i++)
        if (g_str_equal(flow->functions[i].name, work->row.name))
            return i;
    return MIN(work->index, flow->n_functions - 1);
}

static void finish_round(Overhauling *self, double from, double to)
{
    SpuChange *change = prove_round(self, from, to);
    for (guint i = 0; i < self->works->len; i++) {
        Work *work = self->works->pdata[i];
        (change ? record : drop_plans)(work);
        if (!change)
            continue;
        guint32 size = size_of(function_of(self, work));
        work->index = follow_function(work, change);
        if (work->row.measure != SPU_MEASURE_NONE)
            work->row.growth += (gint32)(size_of(&change->after->analysis->flow->functions[work->index]) - size);
    }
    if (!change)
        return;
    SpuLikelihoods *followed =
        self->options.likelihoods ? spu_likelihoods_follow(self->options.likelihoods, change) : NULL;
    g_clear_pointer(&self->likelihoods, spu_likelihoods_unref);
    self->options.likelihoods = self->likelihoods = followed;
    self->revision = change->after;
    self->change = spu_change_chain(self->change, change);
}

static void straighten_cb(gpointer item, gpointer data)
{
    const Overhauling *self = data;
    Work *work = item;
    work->straightening = spu_straightening_new(
        self->revision, function_of(self, work), &self->options.promises, self->options.likelihoods,
        (guint32)MIN(self->room / STRAIGHTENING_SHARE, MOST_FUNCTION_GROWTH), &self->quiet);
}

static void straighten_all(Overhauling *self)
{
    spu_work_in_parallel(self->works->pdata, self->works->len, straighten_cb, self, self->job, 0, STRAIGHTENED / 2);
    gint32 share = self->room / STRAIGHTENING_SHARE;
    for (guint i = 0; i < self->works->len; i++) {
        Work *work = self->works->pdata[i];
        if (work->straightening && work->straightening->growth > share)
            g_clear_pointer(&work->straightening, spu_straightening_free);
        gint32 growth = work->straightening ? work->straightening->growth : 0;
        share -= growth;
        self->room -= growth;
    }
    finish_round(self, STRAIGHTENED / 2, STRAIGHTENED);
}

static double heat_of(const SpuLoop *loop, const SpuLikelihoods *likelihoods)
{
    return likelihoods ? (double)spu_likelihoods_cycles(likelihoods, loop->first, loop->furthest)
                       : loop->n_instructions * pow(TRIPS_PER_LEVEL, loop->depth);
}

static gint compare_loops(gconstpointer a, gconstpointer b, gpointer likelihoods)
{
    double first = heat_of(((const LoopWork *)a)->plan->site->loop, likelihoods);
    double second = heat_of(((const LoopWork *)b)->plan->site->loop, likelihoods);
    return (first < second) - (first > second);
}

/* Whether a plan rewrites @block, or is timed from it. */
static bool is_spoken_for(const SpuFlow *flow, const Work *work, const SpuBlock *block)
{
    for (guint i = 0; i < work->loops->len; i++) {
        const SpuLoopSite *site = loop_at(work, i)->plan->site;
        bool has_jump = false;
        for (guint k = 0; k < site->jumps->len; k++)
            has_jump |= g_array_index(site->jumps, guint32, k) == block->last;
        if (has_jump || block->last == site->way_in || block->last == site->berth ||
            spu_flow_loop_has_block(flow, site->loop, block))
            return true;
    }
    return false;
}

static void plan_loop(const Overhauling *self, Work *work, const SpuLoop *loop)
{
    SpuOptimizeOptions options = self->options;
    options.trace = options.trace ? work->trace : NULL;
    SpuDeadline deadline = spu_solver_deadline(options.seconds, &self->quiet);
    SpuPhrase *obstacle = spu_loop_obstacle(self->revision, loop);
    LoopWork planned = {obstacle ? NULL : spu_loop_search_new(self->revision, loop, &options, &deadline), NULL};
    planned.plan = planned.search ? spu_loop_search_best(planned.search, MIN(self->room, MOST_FUNCTION_GROWTH)) : NULL;
    if (planned.search && self->revision->program->fixed_addresses && spu_code_budget(self->revision->analysis) == 0)
        give_reason(work, spu_room_describe(self->revision->analysis));
    if (planned.plan) {
        g_array_append_val(work->loops, planned);
        return;
    }
    if (obstacle)
        give_reason(work, obstacle);
    else if (!planned.search && loop->is_innermost)
        give_reason(work, spu_explain_blocks_only(self->revision->analysis, loop, options.level));
    spu_loop_search_free(planned.search);
}

/* An outer loop goes first: it can be lifted only if its inner ones unroll whole, and then that is best. */
static void plan_cb(gpointer item, gpointer data)
{
    const Overhauling *self = data;
    Work *work = item;
    const SpuFlow *flow = self->revision->analysis->flow;
    const SpuFunction *function = function_of(self, work);
    for (guint depth = 1, deepest = 1; depth <= deepest; depth++) {
        for (guint i = 0; i < flow->n_loops && !spu_job_is_cancelled(&self->quiet); i++) {
            const SpuLoop *loop = &flow->loops[i];
            if (loop->first < function->first || loop->first > function->last)
                continue;
            deepest = MAX(deepest, loop->depth);
            const SpuBlock *top = spu_flow_block_at(flow, loop->first);
            bool is_inside = false;
            for (guint k = 0; k < work->loops->len; k++)
                is_inside |= spu_flow_loop_has_block(flow, loop_at(work, k)->plan->site->loop, top);
            if (loop->depth == depth && !is_inside)
                plan_loop(self, work, loop);
        }
    }
    g_array_sort_with_data(work->loops, compare_loops, (gpointer)self->options.likelihoods);

    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(SpuCodeRange));
    const SpuBlock *end = flow->blocks + flow->n_blocks;
    for (const SpuBlock *block = spu_flow_block_at(flow, function->first);
         block && block < end && block->first <= function->last; block++)
        if (!is_spoken_for(flow, work, block))
            g_array_append_vals(ranges, &(SpuCodeRange){block->first, block->last}, 1);
    SpuDeadline deadline = spu_solver_deadline(0, &self->quiet);
    work->blocks = spu_block_plan_new(self->revision, ranges, &self->options, &deadline);
    give_reason(work, g_steal_pointer(&work->blocks->obstacle));
}

static void spend_budget(Overhauling *self, Work *work)
{
    for (guint i = 0; i < work->loops->len; i++) {
        LoopWork *loop = loop_at(work, i);
        if (loop->plan->growth > self->room)
            give_reason(work, spu_phrase_new(N_("Hotter code has used up the room in the local store.")));
        loop->plan = spu_loop_search_best(loop->search, MIN(self->room, MOST_FUNCTION_GROWTH));
        self->room -= loop->plan ? MAX(loop->plan->growth, 0) : 0;
    }
    spu_block_plan_limit(work->blocks, self->revision, self->room);
    self->room -= CLAMP(work->blocks->growth, 0, self->room);
}

static void schedule_all(Overhauling *self)
{
    guint count = self->works->len;
    self->options.seconds *= MIN(FULL_EFFORT_LOOPS / MAX(self->revision->analysis->flow->n_loops, 1), 1);
    for (guint first = 0; first < count && !spu_job_is_cancelled(self->job); first += WAVE) {
        guint end = MIN(first + WAVE, count);
        double span = (PLANNED - STRAIGHTENED) / count;
        spu_work_in_parallel(self->works->pdata + first, end - first, plan_cb, self, self->job,
                             STRAIGHTENED + span * first, STRAIGHTENED + span * end);
        for (guint i = first; i < end; i++)
            spend_budget(self, self->works->pdata[i]);
    }
    finish_round(self, PLANNED, 1);
}

static gint compare_works(gconstpointer a, gconstpointer b)
{
    double first = (*(Work *const *)a)->heat, second = (*(Work *const *)b)->heat;
    return (first < second) - (first > second);
}

static GPtrArray *list_works(const SpuFlow *flow, const SpuLikelihoods *likelihoods, const char *const *names)
{
    GPtrArray *works = g_ptr_array_new_with_free_func(work_free);
    g_autofree double *heats = g_new0(double, flow->n_functions + 1);
    for (guint i = 0; i < flow->n_loops; i++)
        heats[spu_flow_block_at(flow, flow->loops[i].first)->function] += heat_of(&flow->loops[i], NULL);
    for (guint i = 0; i < flow->n_functions; i++) {
        const SpuFunction *function = &flow->functions[i];
        if (names && !g_strv_contains(names, function->name))
            continue;
        Work *work = g_new(Work, 1);
        *work =
            (Work){.row = {g_strdup(function->name),
                           .tricks = g_ptr_array_new_with_free_func((GDestroyNotify)spu_phrase_free)},
                   .index = i,
                   .heat = likelihoods ? (double)spu_likelihoods_cycles(likelihoods, function->first, function->last)
                                       : heats[i],
                   .loops = g_array_new(FALSE, FALSE, sizeof(LoopWork)),
                   .trace = g_string_new(NULL)};
        g_array_set_clear_func(work->loops, clear_loop);
        g_ptr_array_add(works, work);
    }
    g_ptr_array_sort(works, compare_works);
    return works;
}

SpuOverhaul *spu_optimize_all(SpuRevision *revision, const SpuOptimizeOptions *options, const char *const *names,
                              const SpuJob *job, SpuMessages *messages)
{
    g_autoptr(GPtrArray) works = list_works(revision->analysis->flow, options->likelihoods, names);
    gint32 budget = spu_code_budget(revision->analysis);
    Overhauling self = {*options,       job,           {job ? job->cancellable : NULL, NULL, NULL}, revision,
                        .works = works, .room = budget};
    if (options->level == SPU_LEVEL_REWRITE)
        straighten_all(&self);
    schedule_all(&self);
    g_clear_pointer(&self.likelihoods, spu_likelihoods_unref);

    g_autoptr(SpuOverhaul) result = g_new(SpuOverhaul, 1);
    *result = (SpuOverhaul){self.change, spu_revision_ref(revision), spu_revision_ref(self.revision),
                            g_array_new(FALSE, FALSE, sizeof(SpuFunctionRow)), budget};
    g_array_set_clear_func(result->rows, clear_row);
    for (guint i = 0; i < works->len; i++) {
        Work *work = works->pdata[i];
        if (work->row.measure == SPU_MEASURE_NONE)
            give_reason(work, spu_phrase_new(N_("Nothing faster was found.")));
        if (options->trace)
            g_string_append(options->trace, work->trace->str);
        g_array_append_val(result->rows, work->row);
    }
    if (!spu_job_is_cancelled(job))
        return g_steal_pointer(&result);
    spu_error(messages, "cancelled", NULL, N_("cancelled; nothing was changed"));
    return NULL;
}

void spu_overhaul_free(SpuOverhaul *self)
{
    spu_change_free(self->change);
    spu_revision_unref(self->before);
    spu_revision_unref(self->after);
    g_array_unref(self->rows);
    g_free(self);
}
