#include "transform/flow/routes.h"

#include "semantics/facts.h"
#include "transform/flow/callee.h"

#define N_EXTREMES 4
#define MIN_LIKELY 4
#define MAX_TRIPS 12      /* of one loop in a row */
#define LOOP_WEIGHT 8     /* for the trips that are left out */
#define PATIENT_STEPS 600 /* after these a route leaves each loop as soon as it can */
#define MAX_STEPS 3000    /* and after these it ends at a loop's closing branch */
#define ALL_STEPS 8000    /* of the likely routes together */
#define ELSEWHERE (SPU_LOCAL_STORE_SIZE - 128)

typedef struct {
    guint32 branch;
    guint32 goal; /* of a jump through a table */
    bool is_taken, ends_route;
} BranchOutcome;

/* Chooses the outcomes as a route is first walked. */
typedef struct {
    const SpuLikelihoods *likelihoods;
    GRand *random;
    GHashTable *credits; /* double, by branch */
    guint *trips;        /* by word of the function */
    bool is_extreme;     /* then: */
    bool takes_all;      /* of the branches that leave no loop */
    guint most_trips;
    bool has_cut_short; /* a loop that would have gone on */
} RouteChooser;

typedef struct {
    const SpuRoutes *routes;
    const SpuArrangement *arrangement;
    GArray *outcomes;
    guint next_outcome, steps;
    RouteChooser *chooser; /* or NULL */
    double *misses;

    SpuEngine engine;
    guint32 address;
    guint32 caller; /* where the leaf that is running returns to, or SPU_NO_ADDRESS */
    guint32 blamed; /* the last of the function's old words that ran */
    guint weight;
    gint64 cycles, score;
} RouteWalk;

typedef enum { WALK_GOES_ON, WALK_ENDED, WALK_LOST } WalkState;

static bool is_own(const SpuRoutes *routes, guint32 old)
{
    return old >= routes->function->first && old <= routes->function->last;
}

/* Each branch keeps to its share as closely as it can, so that few routes give a fair mean. */
static bool is_due(RouteChooser *chooser, guint32 branch, double share)
{
    double *credit = g_hash_table_lookup(chooser->credits, GUINT_TO_POINTER(branch));
    if (!credit) {
        credit = g_new(double, 1);
        *credit = g_rand_double(chooser->random);
        g_hash_table_insert(chooser->credits, GUINT_TO_POINTER(branch), credit);
    }
    *credit += share;
    bool is_taken = *credit >= 1;
    *credit -= is_taken;
    return is_taken;
}

static bool choose_way(const RouteWalk *self, guint32 branch)
{
    const SpuAnalysis *analysis = self->routes->analysis;
    RouteChooser *chooser = self->chooser;
    bool is_taken = is_due(chooser, branch, spu_likelihoods_taken(chooser->likelihoods, analysis, branch));
    bool stays_if_taken;
    if (!is_own(self->routes, branch) || !spu_branch_can_leave_loop(analysis, branch, &stays_if_taken))
        return chooser->is_extreme ? chooser->takes_all : is_taken;
    guint *trips = &chooser->trips[(branch - self->routes->function->first) / 4];
    bool would_stay = chooser->is_extreme || is_taken == stays_if_taken;
    bool stays = would_stay && ++*trips < (self->steps > PATIENT_STEPS ? 2 : chooser->most_trips);
    chooser->has_cut_short |= would_stay && !stays;
    *trips = stays ? *trips : 0;
    return stays == stays_if_taken;
}

static bool closes_loop(const SpuAnalysis *analysis, guint32 branch)
{
    const SpuLoop *loop = spu_flow_loop_at(analysis->flow, branch);
    return loop && loop->last == branch;
}

static void choose_outcome(RouteWalk *self, guint32 branch)
{
    const SpuAnalysis *analysis = self->routes->analysis;
    const SpuBlock *block = spu_flow_block_at(analysis->flow, branch);
    guint32 flags = spu_program_insn(analysis->program, branch)->flags;
    BranchOutcome outcome = {branch, SPU_NO_ADDRESS, !(flags & SPU_IS_CONDITIONAL) || choose_way(self, branch),
                             self->steps > MAX_STEPS && closes_loop(analysis, branch)};
    if (flags & SPU_IS_INDIRECT && !(flags & SPU_IS_CONDITIONAL) && block->n_successors)
        outcome.goal =
            spu_flow_successor(analysis->flow, block, g_rand_int(self->chooser->random) % block->n_successors)->first;
    g_array_append_val(self->outcomes, outcome);
}

/* Those of branches that the arrangement lacks are passed over. */
static const BranchOutcome *next_outcome(RouteWalk *self, guint32 branch)
{
    if (self->chooser)
        choose_outcome(self, branch);
    while (self->next_outcome < self->outcomes->len) {
        const BranchOutcome *outcome = &g_array_index(self->outcomes, BranchOutcome, self->next_outcome++);
        if (outcome->branch == branch)
            return outcome;
    }
    return NULL;
}

static void issue(RouteWalk *self, const SpuStep *step, guint32 next)
{
    gint64 before = self->engine.cycle;
    SpuIssue issued = spu_engine_step(&self->engine, step, next, 0);
    bool is_old = is_own(self->routes, step->origin);
    if (self->misses && issued.cause == SPU_CYCLE_BRANCH_MISS)
        self->misses[(self->blamed - self->routes->function->first) / 4] +=
            (double)(issued.empty * self->weight) / self->routes->n_likely;
    self->cycles += issued.cycle - before;
    self->score += (issued.cycle - before) * self->weight;
    if (is_old) {
        self->blamed = step->origin;
        self->weight = spu_flow_loop_at(self->routes->analysis->flow, step->origin) ? self->routes->loop_weight : 1;
    }
    self->address = next;
}

/* Up to the first instruction of the code that is not followed, so that a miss on the way there counts. */
static void leave(RouteWalk *self, const SpuStep *branch, guint32 target)
{
    SpuInsn lnop = spu_insn_decode(SPU_WORD_LNOP);
    SpuStep first = spu_step_make(&lnop, target == SPU_NO_ADDRESS ? ELSEWHERE : target);
    first.origin = SPU_NO_ADDRESS;
    issue(self, branch, first.address);
    issue(self, &first, first.address + 4);
}

static void walk_call(RouteWalk *self, const SpuStep *call, guint32 target)
{
    const SpuAnalysis *analysis = self->routes->analysis;
    if (spu_small_leaf(analysis, call->origin)) {
        self->caller = call->address + 4;
        issue(self, call, target);
        return;
    }
    leave(self, call, target);
    self->address = call->address + 4;
    spu_engine_init_run(&self->engine, analysis->model.cpu, self->address);
}

static bool is_inverted(const SpuProgram *program, const SpuStep *step)
{
    SpuBranchTest old, now;
    return spu_branch_test(spu_program_insn(program, step->origin), &old) && spu_branch_test(&step->insn, &now) &&
           old.when_zero != now.when_zero;
}

static WalkState walk_branch(RouteWalk *self, const SpuStep *step)
{
    const SpuRoutes *routes = self->routes;
    guint32 target = spu_arrangement_target(self->arrangement, step->address);
    if (step->insn.flags & SPU_IS_CALL) {
        walk_call(self, step, target);
        return WALK_GOES_ON;
    }
    const SpuBlock *block = spu_flow_block_at(routes->analysis->flow, step->origin);
    bool has_outcome = block && (step->insn.flags & SPU_IS_CONDITIONAL || closes_loop(routes->analysis, step->origin) ||
                                 (step->insn.flags & SPU_IS_INDIRECT && block->n_successors));
    const BranchOutcome *outcome = has_outcome ? next_outcome(self, step->origin) : NULL;
    if (has_outcome && (!outcome || outcome->ends_route))
        return outcome ? WALK_ENDED : WALK_LOST;
    if (outcome && outcome->is_taken == is_inverted(routes->analysis->program, step)) {
        issue(self, step, step->address + 4);
        return WALK_GOES_ON;
    }
    if (outcome && outcome->goal != SPU_NO_ADDRESS)
        target = spu_arrangement_place(self->arrangement, outcome->goal);
    if (self->caller != SPU_NO_ADDRESS) {
        issue(self, step, target == SPU_NO_ADDRESS ? self->caller : target);
        self->caller = target == SPU_NO_ADDRESS ? SPU_NO_ADDRESS : self->caller;
        return WALK_GOES_ON;
    }
    if (target < spu_arrangement_place(self->arrangement, routes->function->first) ||
        target >= spu_arrangement_past(self->arrangement, routes->function->last)) {
        leave(self, step, target);
        return WALK_ENDED;
    }
    issue(self, step, target);
    return WALK_GOES_ON;
}

static bool walk_route(RouteWalk *self)
{
    const SpuFunction *function = self->routes->function;
    guint most_steps = 2 * MAX_STEPS + function->last - function->first;
    self->address = spu_arrangement_place(self->arrangement, function->first);
    self->caller = SPU_NO_ADDRESS;
    self->blamed = function->first;
    self->weight = 1;
    spu_engine_init_run(&self->engine, self->routes->analysis->model.cpu, self->address);
    WalkState state = WALK_GOES_ON;
    while (state == WALK_GOES_ON && self->steps++ < most_steps) {
        SpuStep step;
        if (!spu_arrangement_step(self->arrangement, self->address, &step) || step.insn.flags & SPU_IS_STOP)
            return true;
        if (step.insn.flags & SPU_IS_BRANCH)
            state = walk_branch(self, &step);
        else
            issue(self, &step, step.address + 4);
    }
    return state == WALK_ENDED;
}

/* Returns its steps. */
static guint add_route(SpuRoutes *self, RouteChooser *chooser, const SpuArrangement *unchanged)
{
    g_autofree guint *trips = g_new0(guint, (self->function->last - self->function->first) / 4 + 1);
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(BranchOutcome));
    RouteWalk walk = {.routes = self, .arrangement = unchanged, .outcomes = outcomes, .chooser = chooser};
    chooser->trips = trips;
    if (walk_route(&walk))
        self->outcomes[self->count++] = g_steal_pointer(&outcomes);
    chooser->trips = NULL;
    return walk.steps;
}

void spu_routes_init(SpuRoutes *self, const SpuAnalysis *analysis, const SpuFunction *function,
                     const SpuLikelihoods *likelihoods, const SpuArrangement *unchanged)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GHashTable) credits = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    RouteChooser chooser = {.likelihoods = likelihoods, .random = random, .credits = credits, .most_trips = MAX_TRIPS};
    *self = (SpuRoutes){.analysis = analysis, .function = function};
    for (guint tries = 0, steps = 0; tries < SPU_MAX_ROUTES - N_EXTREMES && (tries < MIN_LIKELY || steps < ALL_STEPS);
         tries++)
        steps += add_route(self, &chooser, unchanged);
    self->n_likely = self->count;
    self->loop_weight = chooser.has_cut_short || !likelihoods ? LOOP_WEIGHT : 1;
    chooser.is_extreme = true;
    for (guint i = 0; i < N_EXTREMES; i++) {
        chooser.takes_all = i % 2;
        chooser.most_trips = i / 2 ? MAX_TRIPS : 1;
        add_route(self, &chooser, unchanged);
    }
}

void spu_routes_clear(SpuRoutes *self)
{
    while (self->count)
        g_array_unref(self->outcomes[--self->count]);
}

bool spu_routes_time(const SpuRoutes *self, const SpuArrangement *arrangement, SpuRouteTimes *times, double *misses)
{
    *times = (SpuRouteTimes){0};
    if (misses)
        memset(misses, 0, (self->function->last - self->function->first + 4) / 4 * sizeof *misses);
    for (guint i = 0; i < self->count; i++) {
        bool is_likely = i < self->n_likely;
        RouteWalk walk = {.routes = self,
                          .arrangement = arrangement,
                          .outcomes = self->outcomes[i],
                          .misses = is_likely ? misses : NULL};
        if (!walk_route(&walk))
            return false;
        times->cycles[i] = walk.cycles;
        times->mean += is_likely ? (double)walk.cycles / self->n_likely : 0;
        times->score += is_likely ? (double)walk.score / self->n_likely : 0;
    }
    return self->n_likely > 0;
}
