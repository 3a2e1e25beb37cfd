#include "schedule/search.h"

#include <math.h>

#define MOST_REFUSALS 5 /* after which a longer period is unlikely to please the judge either */
#define FIRST_CONFLICTS 1000
#define CONFLICT_GROWTH 8
#define MAX_ROUNDS 7
#define EPSILON 1e-6

/* With one stage more than the longest chain needs, for resources to push things into. */
static SpuProblem *pose(const SpuGraph *graph, SpuShape shape)
{
    shape.stages = graph->overlaps ? SPU_MAX_STAGES : 1;
    g_autoptr(SpuProblem) roomy = spu_problem_new(graph, shape);
    if (!roomy || shape.stages == 1)
        return g_steal_pointer(&roomy);
    gint32 empty = SPU_MAX_STAGES;
    for (gint32 i = 0; i < roomy->n_tasks; i++)
        empty = MIN(empty, roomy->tasks[i].latest / shape.period);
    shape.stages -= MAX(empty - 1, 0);
    return spu_problem_new(graph, shape);
}

static gint32 longest_period(const SpuSearch *self)
{
    return (gint32)ceil(self->to_beat - EPSILON) - 1;
}

/* The least that the delays and the count of slots allow, or one past the longest that could win. */
static gint32 shortest_period(const SpuSearch *self, SpuBound bound)
{
    gint32 low = MAX((gint32)ceil(bound.cycles - EPSILON), 1), high = longest_period(self) + 1;
    for (gint32 period = low; low < high; period = (low + high) / 2) {
        g_autoptr(SpuProblem) problem = pose(self->graph, (SpuShape){.period = period});
        if (problem)
            high = period;
        else
            low = period + 1;
    }
    return low;
}

static bool judge(SpuSearch *self, const SpuProblem *problem, gint32 *times)
{
    SpuCode *code = spu_code_new(problem, times);
    if (!code && self->graph->body->routine->is_loop) {
        spu_problem_compact(problem, times);
        code = spu_code_new(problem, times);
    }
    if (!code && (self->forgone == 0 || problem->shape.period < self->forgone))
        self->forgone = problem->shape.period;
    double cycles = code ? self->judge(code, self->data) : INFINITY;
    self->to_beat = MIN(self->to_beat, cycles);
    return isfinite(cycles);
}

/* Slots for the two hbrp are left where the kernel may be long enough to need them. Without them it can still win, if
 * it stays short. */
static void list_shapes(const SpuGraph *graph, gint32 period, GArray *shapes)
{
    if (graph->body->routine->is_loop && 2 * MIN(period, spu_body_size(graph->body)) >= SPU_HANG_RUN)
        g_array_append_vals(shapes, &(SpuShape){.period = period, .guarded = true}, 1);
    g_array_append_vals(shapes, &(SpuShape){.period = period}, 1);
}

/* Returns how many schedules would not do. */
static guint guess_period(SpuSearch *self, gint32 period)
{
    g_autoptr(GArray) shapes = g_array_new(FALSE, FALSE, sizeof(SpuShape));
    list_shapes(self->graph, period, shapes);
    for (guint i = 0; i < shapes->len && period <= longest_period(self); i++) {
        g_autoptr(SpuProblem) problem = pose(self->graph, g_array_index(shapes, SpuShape, i));
        g_autofree gint32 *times = problem ? g_new0(gint32, problem->n_tasks) : NULL;
        if (problem && spu_problem_guess(problem, times) && !judge(self, problem, times))
            return 1;
    }
    return 0;
}

/* The steps lengthen, since what a heuristic misses near the bound it seldom finds a cycle later. */
void spu_search_guess(SpuSearch *self)
{
    gint32 low = shortest_period(self, spu_graph_bound(self->graph));
    guint refusals = 0;
    for (gint32 period = low;
         period <= longest_period(self) && refusals < MOST_REFUSALS && !spu_job_is_cancelled(self->deadline->job);
         period += 1 + (period - low) / 4 + (gint32)refusals * low / 8)
        refusals += guess_period(self, period);
}

typedef struct {
    SpuSearch *search;
    GArray *open;   /* SpuShape: those that the solver has not settled, by period */
    gint32 refuted; /* the longest period that has no schedule */
    int conflicts;
    guint refusals;
} Solving;

static SpuAnswer solve_shape(Solving *self, SpuShape shape)
{
    g_autoptr(SpuProblem) problem = pose(self->search->graph, shape);
    g_autofree gint32 *times = problem ? g_new0(gint32, problem->n_tasks) : NULL;
    SpuAnswer answer =
        problem ? spu_problem_solve(problem, self->conflicts, self->search->deadline, times) : SPU_ANSWER_NO;
    if (answer == SPU_ANSWER_YES)
        self->refusals += !judge(self->search, problem, times);
    if (answer == SPU_ANSWER_NO && !shape.guarded)
        self->refuted = MAX(self->refuted, shape.period);
    return answer;
}

/* Returns whether every shape of @period is now settled. */
static bool solve_period(Solving *self, gint32 period)
{
    bool is_settled = true;
    for (guint i = 0; i < self->open->len; i++) {
        SpuShape shape = g_array_index(self->open, SpuShape, i);
        if (shape.period != period)
            continue;
        bool is_wanted = period > (self->search->graph->overlaps ? 0 : self->refuted) &&
                         period <= longest_period(self->search) && self->refusals < MOST_REFUSALS;
        if (is_wanted && spu_deadline_has_passed(self->search->deadline)) {
            self->search->timed_out = true;
            return false;
        }
        if (is_wanted && solve_shape(self, shape) == SPU_ANSWER_UNKNOWN)
            is_settled = false;
        else
            g_array_remove_index(self->open, i--);
    }
    return is_settled;
}

/* Closes in from above for as long as that gains, and then from the bound up to the first hard period. The solver is
 * limited by conflicts, so that the result does not depend on the clock. */
static void solve_round(Solving *self, gint32 low)
{
    for (gint32 period = longest_period(self->search); period > low; period--) {
        double before = self->search->to_beat;
        solve_period(self, period);
        if (self->search->to_beat == before)
            break;
    }
    for (gint32 period = low; period <= longest_period(self->search) && solve_period(self, period);)
        period++;
}

SpuBound spu_search_solve(SpuSearch *self)
{
    SpuBound bound = spu_graph_bound(self->graph);
    gint32 low = shortest_period(self, bound);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(SpuShape));
    for (gint32 period = low; period <= longest_period(self); period++)
        list_shapes(self->graph, period, open);
    Solving solving = {self, open, .conflicts = FIRST_CONFLICTS};
    for (guint round = 0; round < MAX_ROUNDS; round++, solving.conflicts *= CONFLICT_GROWTH)
        solve_round(&solving, low);

    /* Where passes overlap, a refutation holds only for so many stages, and for values that live one period. */
    if (!self->graph->overlaps && solving.refuted >= low)
        return (SpuBound){solving.refuted + 1, SPU_LIMIT_SEARCH};
    if (!self->graph->overlaps && low > ceil(bound.cycles - EPSILON))
        return (SpuBound){low, SPU_LIMIT_CHAIN};
    return bound;
}
