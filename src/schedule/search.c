#include "schedule/search.h"

#include <math.h>

#define MAX_COPIES 4
#define COPY_COST 0.02 /* another copy of the kernel must gain this share of the cycles */
#define LEVEL_COST 1e-5
#define GUESS_MICROSECONDS G_USEC_PER_SEC /* that the heuristic gets for a graph even when time is up */
#define FIRST_CONFLICTS 1000
#define CONFLICT_GROWTH 8
#define MAX_ROUNDS 7
#define EPSILON 1e-6

/* Of two that are as fast, the one that changes less wins, and then the shorter. */
static double score(double cycles, gint32 copies, SpuLevel level)
{
    return cycles * (1 + COPY_COST * (copies - 1) + LEVEL_COST * level);
}

/* Having to change a line outside the loop counts as much as a copy. */
static double score_of(const SpuListing *listing)
{
    return score(listing->cycles, listing->shape.copies + listing->outgrows_hint, listing->level);
}

static bool would_win(const SpuSearch *self, double cycles, double its_score, bool wins_tie)
{
    return cycles < self->to_beat - EPSILON &&
           (!self->best || its_score < score_of(self->best) + (wins_tie ? EPSILON : -EPSILON));
}

static gint32 most_copies(const SpuGraph *graph)
{
    return graph->level == SPU_LEVEL_PIPELINE
               ? CLAMP((gint32)SPU_MAX_SCHEDULED / spu_body_size(graph->body), 1, MAX_COPIES)
               : 1;
}

/* With one stage more than the longest chain needs, for resources to push things into. */
static SpuProblem *pose(const SpuGraph *graph, SpuShape shape)
{
    shape.stages = graph->level == SPU_LEVEL_PIPELINE ? SPU_MAX_STAGES : 1;
    g_autoptr(SpuProblem) roomy = spu_problem_new(graph, shape);
    if (!roomy || shape.stages == 1)
        return g_steal_pointer(&roomy);
    gint32 empty = SPU_MAX_STAGES;
    for (gint32 i = 0; i < roomy->n_tasks; i++)
        empty = MIN(empty, roomy->tasks[i].latest / shape.period);
    shape.stages -= MAX(empty - 1, 0);
    return spu_problem_new(graph, shape);
}

static gint32 longest_period(const SpuSearch *self, const SpuGraph *graph)
{
    return (gint32)ceil(spu_search_cycles(self) * graph->body->unroll - EPSILON);
}

/* The least that the delays and the count of slots allow, or one past the longest that could win. */
static gint32 shortest_period(const SpuSearch *self, const SpuGraph *graph, SpuBound bound)
{
    gint32 low = MAX((gint32)ceil(bound.cycles - EPSILON), 1), high = longest_period(self, graph) + 1;
    for (gint32 period = low; low < high; period = (low + high) / 2) {
        g_autoptr(SpuProblem) problem = pose(graph, (SpuShape){.period = period, .copies = most_copies(graph)});
        if (problem)
            high = period;
        else
            low = period + 1;
    }
    return low;
}

static void judge(SpuSearch *self, const SpuProblem *problem, gint32 *times)
{
    g_autoptr(SpuCode) code = spu_code_new(problem, times);
    if (!code) {
        spu_problem_compact(problem, times);
        code = spu_code_new(problem, times);
    }
    g_autoptr(SpuListing) listing = code ? spu_listing_new(code, self->passage) : NULL;
    double planned = (double)problem->shape.period / problem->graph->body->unroll;
    if (!code && (self->forgone == 0 || planned < self->forgone))
        self->forgone = planned;
    if (listing && would_win(self, listing->cycles, score_of(listing), self->best && listing->end < self->best->end)) {
        g_clear_pointer(&self->best, spu_listing_free);
        self->best = g_steal_pointer(&listing);
    }
}

/* Slots for the two hbrp are left where the kernel may be long enough to need them. Without them it can still win: it
 * may stay short, or its copies may share the cost. */
static void list_shapes(const SpuGraph *graph, gint32 period, GArray *shapes)
{
    for (gint32 copies = 1; copies <= most_copies(graph); copies++) {
        gint32 most_words = copies * MIN(2 * period, 2 * spu_body_size(graph->body));
        if (graph->body->is_loop && most_words >= SPU_HANG_RUN)
            g_array_append_vals(shapes, &(SpuShape){.period = period, .copies = copies, .guarded = true}, 1);
        g_array_append_vals(shapes, &(SpuShape){.period = period, .copies = copies}, 1);
    }
}

static bool is_promising(const SpuSearch *self, const SpuGraph *graph, SpuShape shape, bool wins_tie)
{
    double cycles = (double)shape.period / graph->body->unroll;
    return would_win(self, cycles, score(cycles, shape.copies, graph->level), wins_tie);
}

static void guess_period(SpuSearch *self, const SpuGraph *graph, gint32 period)
{
    g_autoptr(GArray) shapes = g_array_new(FALSE, FALSE, sizeof(SpuShape));
    list_shapes(graph, period, shapes);
    for (guint i = 0; i < shapes->len && !spu_job_is_cancelled(self->deadline->job); i++) {
        SpuShape shape = g_array_index(shapes, SpuShape, i);
        g_autoptr(SpuProblem) problem = is_promising(self, graph, shape, true) ? pose(graph, shape) : NULL;
        g_autofree gint32 *times = problem ? g_new0(gint32, problem->n_tasks) : NULL;
        if (problem && spu_problem_guess(problem, times))
            judge(self, problem, times);
    }
}

/* The steps lengthen, since what a heuristic misses near the bound it seldom finds a cycle later. */
void spu_search_guess(SpuSearch *self, const SpuGraph *graph)
{
    gint32 low = shortest_period(self, graph, spu_graph_bound(graph));
    self->may_alias |= spu_graph_has_edge(graph, SPU_EDGE_ALIAS);
    gint64 grace = g_get_monotonic_time() + GUESS_MICROSECONDS;
    for (gint32 period = low; period <= longest_period(self, graph); period += 1 + (period - low) / 4) {
        if (spu_deadline_has_passed(self->deadline) && g_get_monotonic_time() > grace) {
            self->timed_out = true;
            return;
        }
        guess_period(self, graph, period);
    }
}

typedef struct {
    SpuSearch *search;
    const SpuGraph *graph;
    GArray *open;   /* SpuShape: those that the solver has not settled, by period */
    gint32 refuted; /* the longest period that has no schedule */
    int round, conflicts;
} Solving;

static SpuAnswer solve_shape(Solving *self, SpuShape shape)
{
    g_autoptr(SpuProblem) problem = pose(self->graph, shape);
    g_autofree gint32 *times = problem ? g_new0(gint32, problem->n_tasks) : NULL;
    SpuAnswer answer =
        problem ? spu_problem_solve(problem, self->conflicts, self->search->deadline, times) : SPU_ANSWER_NO;
    if (answer == SPU_ANSWER_YES)
        judge(self->search, problem, times);
    if (answer == SPU_ANSWER_NO && !shape.guarded)
        self->refuted = MAX(self->refuted, shape.period);
    return answer;
}

/* A shape that would only shorten the code gets the first two rounds. */
static bool is_worth_solving(const Solving *self, SpuShape shape)
{
    return shape.period > (self->graph->level == SPU_LEVEL_PIPELINE ? 0 : self->refuted) &&
           is_promising(self->search, self->graph, shape, false) &&
           (self->round < 2 || shape.period < longest_period(self->search, self->graph));
}

/* Returns whether every shape of @period is now settled. */
static bool solve_period(Solving *self, gint32 period)
{
    bool is_settled = true;
    for (guint i = 0; i < self->open->len; i++) {
        SpuShape shape = g_array_index(self->open, SpuShape, i);
        if (shape.period != period)
            continue;
        bool is_wanted = is_worth_solving(self, shape);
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
    for (gint32 period = longest_period(self->search, self->graph) - 1; period > low; period--) {
        double before = spu_search_cycles(self->search);
        solve_period(self, period);
        if (spu_search_cycles(self->search) == before)
            break;
    }
    for (gint32 period = low; period <= longest_period(self->search, self->graph) && solve_period(self, period);)
        period++;
}

SpuBound spu_search_solve(SpuSearch *self, const SpuGraph *graph)
{
    SpuBound bound = spu_graph_bound(graph);
    gint32 low = shortest_period(self, graph, bound);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(SpuShape));
    for (gint32 period = low; period <= longest_period(self, graph); period++)
        list_shapes(graph, period, open);
    Solving solving = {self, graph, open, .conflicts = FIRST_CONFLICTS};
    for (; solving.round < MAX_ROUNDS; solving.round++, solving.conflicts *= CONFLICT_GROWTH)
        solve_round(&solving, low);

    /* Where iterations overlap, a refutation holds only for so many stages and copies. */
    if (graph->level != SPU_LEVEL_PIPELINE && solving.refuted >= low)
        bound = (SpuBound){solving.refuted + 1, SPU_LIMIT_SEARCH};
    else if (graph->level != SPU_LEVEL_PIPELINE && low > ceil(bound.cycles - EPSILON))
        bound = (SpuBound){low, SPU_LIMIT_CHAIN};
    bound.cycles /= graph->body->unroll;
    return bound;
}
