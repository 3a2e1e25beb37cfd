/* The cycles that no schedule of a Graph can beat. */
#include "schedule/graph.h"

#include <math.h>

/* Periods are counted in these parts of a cycle, which holds a recurrence over up to 16 iterations exactly. */
#define PARTS 720720

static SpuBound pipe_bound(const SpuGraph *self, guint passes)
{
    double on_pipe[2] = {0, 0};
    guint blocked = 0;
    for (gint32 i = 0; i < spu_body_size(self->body); i++) {
        const SpuBodyOperation *operation = spu_body_at(self->body, i);
        if (operation->insn.unit == SPU_UNIT_DP && self->cpu->double_block)
            blocked += 1 + self->cpu->double_block;
        else if (!spu_operation_is_virtual(operation))
            on_pipe[spu_insn_pipe(&operation->insn)] += operation->is_overhead ? 1.0 / passes : 1;
    }
    double even = on_pipe[SPU_PIPE_EVEN], odd = on_pipe[SPU_PIPE_ODD], busier = MAX(even, odd);
    /* A block's cycles end at its last issue, however long that holds the pipes. */
    if (blocked && spu_operation_is_virtual(spu_body_at(self->body, spu_body_size(self->body) - 1)))
        blocked -= self->cpu->double_block;
    if (blocked > busier)
        return (SpuBound){blocked + busier, SPU_LIMIT_DOUBLE_PRECISION};
    return (SpuBound){blocked + busier, even >= odd ? SPU_LIMIT_EVEN_PIPE : SPU_LIMIT_ODD_PIPE};
}

/* Edges within an iteration lead forward, so each sweep settles the paths that cross the back edge once more. */
static bool allows_period(const SpuGraph *self, SpuEdgeKind weakest, gint64 period, guint sweeps)
{
    g_autofree gint64 *start = g_new0(gint64, spu_body_size(self->body));
    for (guint sweep = 0; sweep < sweeps; sweep++) {
        bool changed = false;
        for (guint i = 0; i < self->edges->len; i++) {
            const SpuEdge *edge = &g_array_index(self->edges, SpuEdge, i);
            gint64 earliest = start[edge->from] + (gint64)edge->latency * PARTS - edge->distance * period;
            if (edge->kind <= weakest && !spu_body_is_counter(self->body, edge->to) && earliest > start[edge->to]) {
                start[edge->to] = earliest;
                changed = true;
            }
        }
        if (!changed)
            return true;
    }
    return false;
}

static double recurrence_above(const SpuGraph *self, SpuEdgeKind weakest, double floor)
{
    g_autofree bool *is_carried = g_new0(bool, spu_body_size(self->body));
    gint64 low = llround(floor * PARTS), high = low;
    guint sweeps = 2;
    for (guint i = 0; i < self->edges->len; i++) {
        const SpuEdge *edge = &g_array_index(self->edges, SpuEdge, i);
        if (edge->kind <= weakest && edge->distance > 0 && !is_carried[edge->to]) {
            is_carried[edge->to] = true;
            sweeps++;
        }
    }
    while (!allows_period(self, weakest, high, sweeps)) {
        low = high + 1;
        high = 2 * high + PARTS;
    }
    while (low < high) {
        gint64 middle = (low + high) / 2;
        if (allows_period(self, weakest, middle, sweeps))
            high = middle;
        else
            low = middle + 1;
    }
    return (double)high / PARTS;
}

SpuBound spu_graph_bound(const SpuGraph *self)
{
    static const SpuLimit limits[] = {[SPU_EDGE_VALUE] = SPU_LIMIT_RECURRENCE,
                                      [SPU_EDGE_ORDER] = SPU_LIMIT_ORDER,
                                      [SPU_EDGE_ALIAS] = SPU_LIMIT_ALIAS};
    SpuBound bound = pipe_bound(self, 1);
    for (SpuEdgeKind kind = SPU_EDGE_VALUE; kind <= SPU_EDGE_ALIAS; kind++) {
        double cycles = recurrence_above(self, kind, bound.cycles);
        if (cycles > bound.cycles)
            bound = (SpuBound){cycles, limits[kind]};
    }
    return bound;
}

double spu_graph_shared_bound(const SpuGraph *self, guint passes)
{
    return recurrence_above(self, SPU_EDGE_ALIAS, pipe_bound(self, passes).cycles);
}
