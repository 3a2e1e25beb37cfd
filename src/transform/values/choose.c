/* Chooses a way for each value, so that the bound of a pass is lowest: the busier pipe, or the longest recurrence.
 * Values share their operands, so no choice is best alone; it starts from several greedy ones, and improves each. */
#include "transform/values/egraph.h"

#include <math.h>

#define TIMED_PASSES 8
#define WANDERING_STEPS 3000
#define MAX_CHOICES 3
/* In cycles, to tell choices with the same bound apart. */
#define INSTRUCTION_COST 0.05
#define PROVISO_COST 0.06
#define REGISTER_COST 0.01
#define LATENCY_COST 0.001
#define CHANGE_COST 0.004

typedef struct {
    const SpuEGraph *graph;
    guint8 *choice;
    GPtrArray *order;   /* the chosen work, each after its operands */
    GPtrArray *waiting; /* values that follow one of the last pass */
    guint *visited, stamp;
    guint *readers;
    gint *times, *starts;
    guint on_pipe[2];
    double extra;
} Chooser;

typedef struct {
    double cost;
    GBytes *choice;
} RatedChoice;

static Chooser chooser_make(const SpuEGraph *graph)
{
    guint count = graph->classes->len;
    return (Chooser){.graph = graph,
                     .choice = g_new0(guint8, count),
                     .order = g_ptr_array_new(),
                     .waiting = g_ptr_array_new(),
                     .visited = g_new0(guint, count),
                     .readers = g_new0(guint, count),
                     .times = g_new0(gint, count),
                     .starts = g_new0(gint, count)};
}

static void chooser_clear(Chooser *self)
{
    g_free(self->choice);
    g_ptr_array_unref(self->order);
    g_ptr_array_unref(self->waiting);
    g_free(self->visited);
    g_free(self->readers);
    g_free(self->times);
    g_free(self->starts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chooser, chooser_clear)

static const SpuValueWay *chosen_way(const Chooser *self, const SpuEClass *value)
{
    return &value->ways[self->choice[value->index]];
}

static bool takes_immediate(const SpuValueWay *way)
{
    gint32 immediate;
    return spu_value_way_shortest(way, &immediate) != way->op;
}

/* False if the choice goes round in a circle. */
static bool visit(Chooser *self, SpuEClass *value)
{
    guint *visited = &self->visited[value->index];
    if (*visited >= self->stamp) {
        self->readers[value->index]++;
        return *visited > self->stamp;
    }
    *visited = self->stamp;
    self->readers[value->index] = 1;
    if (value->follows && value->follows_last_pass && value->kind != SPU_ECLASS_COUNTER)
        g_ptr_array_add(self->waiting, value);
    if (spu_eclass_is_work(value)) {
        const SpuValueWay *way = chosen_way(self, value);
        for (guint i = 0; i < SPU_MAX_READS && way->operands[i]; i++) {
            SpuEClass *operand = spu_eclass_find(way->operands[i]);
            bool is_free = i == 1 && operand->kind == SPU_ECLASS_CONSTANT && takes_immediate(way);
            if (!is_free && !visit(self, operand))
                return false;
        }
        /* Double precision stops both pipes, whatever else is chosen. */
        if (way->op != SPU_OP_INVALID && spu_ops[way->op].unit != SPU_UNIT_DP)
            self->on_pipe[spu_unit_pipe(spu_ops[way->op].unit)]++;
        self->extra += (way->original == SPU_NONE ? CHANGE_COST : 0) +
                       (way->provisos ? PROVISO_COST * way->provisos->len : 0) + LATENCY_COST * spu_op_latency(way->op);
        g_ptr_array_add(self->order, value);
    } else if (spu_eclass_is_invariant(value)) {
        self->extra += value->ref == SPU_NONE ? 2 * REGISTER_COST : REGISTER_COST;
    }
    *visited = self->stamp + 1;
    return true;
}

/* An instruction that overwrites an operand needs a copy of it, if that is needed again. */
static void count_copies(Chooser *self)
{
    for (guint i = 0; i < self->order->len; i++) {
        const SpuValueWay *way = chosen_way(self, g_ptr_array_index(self->order, i));
        if (spu_ops[way->op].flags & SPU_IS_WRITES && spu_ops[way->op].fields_read & 1 << SPU_OPERAND_RT) {
            const SpuEClass *operand = spu_eclass_find(way->operands[spu_op_count_reads(way->op) - 1]);
            if (spu_eclass_is_invariant(operand) || self->readers[operand->index] > 1)
                self->on_pipe[self->on_pipe[SPU_PIPE_ODD] < self->on_pipe[SPU_PIPE_EVEN]]++;
        }
    }
}

static gint time_of(const Chooser *self, SpuEClass *value)
{
    value = spu_eclass_find(value);
    return spu_eclass_is_work(value) || value->kind == SPU_ECLASS_CARRIED ? self->times[value->index] : 0;
}

static void time_pass(Chooser *self)
{
    for (guint i = 0; i < self->waiting->len; i++) {
        const SpuEClass *value = g_ptr_array_index(self->waiting, i);
        self->times[value->index] = self->starts[value->index];
    }
    for (guint i = 0; i < self->order->len; i++) {
        const SpuEClass *value = g_ptr_array_index(self->order, i);
        const SpuValueWay *way = chosen_way(self, value);
        gint start = !value->follows            ? 0
                     : value->follows_last_pass ? self->starts[value->index]
                                                : time_of(self, value->follows);
        for (guint operand = 0; operand < SPU_MAX_READS && way->operands[operand]; operand++)
            start = MAX(start, time_of(self, way->operands[operand]));
        self->times[value->index] = start + (spu_ops[way->op].flags & SPU_IS_STORE ? 1 : (gint)spu_op_latency(way->op));
    }
    for (guint i = 0; i < self->waiting->len; i++) {
        const SpuEClass *value = g_ptr_array_index(self->waiting, i);
        self->starts[value->index] = time_of(self, value->follows);
    }
}

/* Runs some passes with unlimited pipes, and sees how far the later ones move on. */
static double measure_recurrence(Chooser *self, double *total)
{
    guint count = self->waiting->len;
    SpuEClass **waiting = (SpuEClass **)self->waiting->pdata;
    g_autofree gint *halfway = g_new0(gint, count);
    for (guint pass = 0; count > 0 && pass < TIMED_PASSES; pass++) {
        for (guint i = 0; i < count; i++) {
            if (pass == 0)
                self->starts[waiting[i]->index] = 0;
            if (pass == TIMED_PASSES / 2)
                halfway[i] = self->starts[waiting[i]->index];
        }
        time_pass(self);
    }
    double longest = 0;
    for (guint i = 0; i < count; i++) {
        double cycles = 2.0 * (self->starts[waiting[i]->index] - halfway[i]) / TIMED_PASSES;
        longest = MAX(longest, cycles);
        *total += cycles;
    }
    return longest;
}

static double measure(Chooser *self)
{
    self->stamp += 2;
    self->on_pipe[SPU_PIPE_EVEN] = self->on_pipe[SPU_PIPE_ODD] = 1; /* the counter and the branch */
    self->extra = 0;
    g_ptr_array_set_size(self->order, 0);
    g_ptr_array_set_size(self->waiting, 0);
    for (guint i = 0; i < self->graph->roots->len; i++)
        if (!visit(self, spu_eclass_find(g_ptr_array_index(self->graph->roots, i))))
            return INFINITY;
    count_copies(self);
    double chains = 0, recurrence = measure_recurrence(self, &chains);
    guint even = self->on_pipe[SPU_PIPE_EVEN], odd = self->on_pipe[SPU_PIPE_ODD];
    /* Of several chains that set the bound, shortening one gains nothing yet, but is on the way. */
    double towards = recurrence > MAX(even, odd) ? INSTRUCTION_COST * chains : 0;
    return MAX(recurrence, MAX(even, odd)) + INSTRUCTION_COST * (even + odd) + towards + self->extra;
}

/* As if nothing were shared. With no weights, by arrival. */
static void choose_greedily(Chooser *self, const double weights[2])
{
    const GPtrArray *classes = self->graph->classes;
    g_autofree double *costs = g_new(double, classes->len);
    for (guint i = 0; i < classes->len; i++) {
        const SpuEClass *value = g_ptr_array_index(classes, i);
        costs[i] = value->kind == SPU_ECLASS_PURE ? INFINITY : weights ? 0 : value->arrival;
    }
    for (bool changes = true; changes;) {
        changes = false;
        for (guint i = 0; i < classes->len; i++) {
            const SpuEClass *value = g_ptr_array_index(classes, i);
            for (guint8 index = 0; value->kind == SPU_ECLASS_PURE && !value->merged && index < value->n_ways; index++) {
                const SpuValueWay *way = &value->ways[index];
                double cost = 0;
                for (guint operand = 0; operand < SPU_MAX_READS && way->operands[operand]; operand++) {
                    double part = costs[spu_eclass_find(way->operands[operand])->index];
                    cost = weights ? cost + part : MAX(cost, part);
                }
                cost +=
                    weights ? weights[spu_unit_pipe(spu_ops[way->op].unit)] : spu_op_latency(way->op) + LATENCY_COST;
                if (cost < costs[i]) {
                    costs[i] = cost;
                    self->choice[i] = index;
                    changes = true;
                }
            }
        }
    }
}

/* Takes @way for @value if the cost is then under @limit. */
static bool try_way(Chooser *self, const SpuEClass *value, guint way, double limit, double *cost)
{
    guint8 before = self->choice[value->index];
    if (way == before)
        return false;
    self->choice[value->index] = (guint8)way;
    double after = measure(self);
    if (after < limit)
        *cost = after;
    else
        self->choice[value->index] = before;
    return after < limit;
}

static GPtrArray *list_open_values(Chooser *self)
{
    GPtrArray *open = g_ptr_array_new();
    measure(self);
    for (guint i = 0; i < self->order->len; i++)
        if (((const SpuEClass *)g_ptr_array_index(self->order, i))->n_ways > 1)
            g_ptr_array_add(open, g_ptr_array_index(self->order, i));
    return open;
}

static double descend(Chooser *self)
{
    double cost = measure(self);
    for (bool improves = isfinite(cost); improves;) {
        improves = false;
        g_autoptr(GPtrArray) open = list_open_values(self);
        for (guint i = open->len; i-- > 0;) {
            const SpuEClass *value = g_ptr_array_index(open, i);
            for (guint way = 0; way < value->n_ways; way++)
                improves |= try_way(self, value, way, cost - LATENCY_COST / 2, &cost);
        }
    }
    return cost;
}

/* Accepts worse choices by less and less, to get past those that pay only together. */
static void wander(Chooser *self, guint steps)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double cost = measure(self);
    g_autoptr(GPtrArray) open = list_open_values(self);
    for (guint step = 0; step < steps && open->len > 0; step++) {
        const SpuEClass *value = g_ptr_array_index(open, g_rand_int(random) % open->len);
        double allowance = 1.5 * (steps - step) / steps * pow(g_rand_double(random), 3);
        if (try_way(self, value, g_rand_int(random) % value->n_ways, cost + allowance, &cost)) {
            g_ptr_array_unref(open);
            open = list_open_values(self);
        }
    }
}

static int compare_candidates(gconstpointer a, gconstpointer b)
{
    double first = ((const RatedChoice *)a)->cost, second = ((const RatedChoice *)b)->cost;
    return (first > second) - (first < second);
}

static void keep_candidate(Chooser *self, GArray *candidates)
{
    RatedChoice candidate = {descend(self), g_bytes_new(self->choice, self->graph->classes->len)};
    g_array_append_val(candidates, candidate);
    g_array_sort(candidates, compare_candidates);
}

/* Whether the graph has found work of the routine to be needless, so that even its first ways gain. */
static bool has_dropped_work(const SpuEGraph *graph)
{
    for (SpuRef ref = 0; ref < spu_routine_size(graph->routine); ref++) {
        const SpuEClass *value = spu_eclass_find(graph->of_ref[ref]);
        if (value && (spu_eclass_is_work(value) ? value->ways[0].original : value->ref) != ref &&
            spu_routine_at(graph->routine, ref)->phase == SPU_PHASE_LOOP)
            return true;
    }
    return false;
}

GPtrArray *spu_egraph_choose(const SpuEGraph *self, double effort)
{
    static const double weights[][2] = {{1, 1}, {1, 0.3}, {0.3, 1}};
    guint count = self->classes->len;
    g_auto(Chooser) chooser = chooser_make(self);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(RatedChoice));
    double to_beat = measure(&chooser) + (has_dropped_work(self) ? LATENCY_COST : -INSTRUCTION_COST / 2);
    keep_candidate(&chooser, candidates);
    for (guint i = 0; i <= G_N_ELEMENTS(weights); i++) {
        choose_greedily(&chooser, i < G_N_ELEMENTS(weights) ? weights[i] : NULL);
        keep_candidate(&chooser, candidates);
    }
    memcpy(chooser.choice, g_bytes_get_data(g_array_index(candidates, RatedChoice, 0).choice, NULL), count);
    wander(&chooser, (guint)(WANDERING_STEPS * MIN(effort, 10)));
    keep_candidate(&chooser, candidates);

    GPtrArray *choices = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0; i < candidates->len; i++) {
        const RatedChoice *candidate = &g_array_index(candidates, RatedChoice, i);
        bool is_new = i == 0 || candidate->cost > candidate[-1].cost + INSTRUCTION_COST / 2;
        if (is_new && candidate->cost < to_beat && choices->len < MAX_CHOICES)
            g_ptr_array_add(choices, candidate->choice);
        else
            g_bytes_unref(candidate->choice);
    }
    return choices;
}

void spu_egraph_rate_kinds(const SpuEGraph *self, const guint8 *choice, double gains[SPU_N_REWRITES])
{
    g_auto(Chooser) chooser = chooser_make(self);
    double cost = measure(&chooser);
    for (SpuRewriteKind kind = 0; kind < SPU_N_REWRITES; kind++) {
        for (guint i = 0; i < self->classes->len; i++) {
            const SpuEClass *value = g_ptr_array_index(self->classes, i);
            if (value->ref == SPU_NONE || value->ways[choice[i]].kind == kind)
                chooser.choice[i] = choice[i];
        }
        double after = MIN(cost, measure(&chooser));
        gains[kind] = isfinite(cost) ? cost - after : 0;
        cost = after;
    }
}
