#include "schedule/graph.h"

#include "analysis/dependence.h"

#define HINT_LEAD (SPU_HINT_LOAD_CYCLES + 1)

gint32 spu_graph_order_latency(const SpuGraph *self, gint32 from, gint32 to)
{
    const SpuOperation *first = spu_body_at(self->body, from), *second = spu_body_at(self->body, to);
    bool can_pair = spu_insn_pipe(&first->insn) == SPU_PIPE_EVEN && spu_insn_pipe(&second->insn) == SPU_PIPE_ODD;
    return from == to || can_pair || spu_operation_is_virtual(second) ? 0 : 1;
}

static void add_edge(SpuGraph *self, SpuEdge edge)
{
    if (self->body->is_loop || edge.distance == 0)
        g_array_append_val(self->edges, edge);
}

static void add_order(SpuGraph *self, gint32 from, gint32 to, gint32 distance, SpuEdgeKind kind)
{
    if (from != to)
        add_edge(self, (SpuEdge){from, to, spu_graph_order_latency(self, from, to), distance, kind});
}

static void add_values(SpuGraph *self, gint32 user)
{
    const SpuOperation *operation = spu_body_at(self->body, user);
    for (guint n = 0; n < operation->uses->len; n++) {
        const SpuUse *use = spu_use_at(operation, n);
        if (use->producer == SPU_NONE || use->is_folded)
            continue;
        gint32 latency = self->cpu->latency[spu_body_at(self->body, use->producer)->insn.unit];
        if (use->field == SPU_OPERAND_NONE)
            add_order(self, use->producer, user, use->distance, SPU_EDGE_LAYOUT);
        else
            add_edge(self, (SpuEdge){use->producer, user, latency, use->distance, SPU_EDGE_VALUE});
    }
}

/* Where @writer cannot have another register, all that read the value in it go first. */
static void add_overwrite(SpuGraph *self, gint32 writer)
{
    const SpuOperation *operation = spu_body_at(self->body, writer);
    const SpuUse *old = self->level == SPU_LEVEL_REORDER ? &operation->replaced : spu_operation_tied(operation);
    if (!old || old->producer == SPU_NONE)
        return;
    add_order(self, old->producer, writer, old->distance, SPU_EDGE_LAYOUT);
    for (gint32 reader = 0; reader < spu_body_size(self->body); reader++) {
        const SpuOperation *other = spu_body_at(self->body, reader);
        for (guint n = 0; n < other->uses->len; n++)
            if (spu_use_at(other, n)->producer == old->producer)
                add_order(self, reader, writer, old->distance - spu_use_at(other, n)->distance, SPU_EDGE_LAYOUT);
    }
}

/* Of all the later instances of @to that must wait for @from, the first implies the rest. */
static void add_conflict(SpuGraph *self, const SpuDependences *dependences, gint32 from, gint32 to)
{
    const SpuBody *body = self->body;
    const SpuOperation *first = spu_body_at(body, from), *second = spu_body_at(body, to);
    gint32 furthest = self->level == SPU_LEVEL_PIPELINE ? SPU_MAX_STAGES : 0;
    if (!(first->has_effect || second->has_effect) || first->is_exit || second->is_exit ||
        first->address == SPU_NO_ADDRESS || second->address == SPU_NO_ADDRESS)
        return;
    for (gint32 distance = to <= from; distance <= furthest; distance++) {
        guint passes = distance * body->unroll + second->copy - first->copy;
        SpuConflictKind kind = spu_dependences_order(dependences, first->address, second->address, passes);
        if (kind != SPU_CONFLICT_NONE) {
            add_order(self, from, to, distance, kind == SPU_CONFLICT_ALIAS ? SPU_EDGE_ALIAS : SPU_EDGE_ORDER);
            return;
        }
    }
}

/* Using a channel again too soon costs far more than waiting would. */
static void add_channel_gap(SpuGraph *self, gint32 from, gint32 to)
{
    const SpuInsn *first = &spu_body_at(self->body, from)->insn, *second = &spu_body_at(self->body, to)->insn;
    if (self->body->is_loop && first->flags & second->flags & SPU_IS_CHANNEL &&
        spu_channel_group(first) == spu_channel_group(second))
        add_edge(self, (SpuEdge){from, to, self->cpu->latency[SPU_UNIT_CH], to <= from, SPU_EDGE_ORDER});
}

/* An effect stays between the exits that it lies between, so none happens that the original would not have. */
static void add_exits(SpuGraph *self)
{
    gint32 last = spu_body_size(self->body) - 1, previous = last;
    for (gint32 i = 0; i <= last; i++) {
        const SpuOperation *operation = spu_body_at(self->body, i);
        if (operation->has_effect || operation->is_exit)
            add_order(self, previous, i, previous == last, SPU_EDGE_LAYOUT);
        if (!operation->is_exit)
            continue;
        for (gint32 effect = previous == last ? 0 : previous; effect < i; effect++)
            if (spu_body_at(self->body, effect)->has_effect)
                add_order(self, effect, i, 0, SPU_EDGE_LAYOUT);
        previous = i;
    }
}

/* In a block, hints keep their order, and as much of their lead on the block's end as is of use. */
static void add_hints(SpuGraph *self)
{
    gint32 last = spu_body_size(self->body) - 1, previous = SPU_NONE;
    for (gint32 i = 0; i < last; i++) {
        const SpuOperation *operation = spu_body_at(self->body, i);
        if (!(operation->insn.flags & SPU_IS_HINT))
            continue;
        gint32 lead = (gint32)(self->body->last - operation->address) / 8;
        add_edge(self, (SpuEdge){i, last, MIN(lead, HINT_LEAD), 0, SPU_EDGE_LAYOUT});
        if (previous != SPU_NONE)
            add_order(self, previous, i, 0, SPU_EDGE_LAYOUT);
        previous = i;
    }
}

static SpuWeb find_web(const SpuBody *body, gint32 member)
{
    SpuWeb web = {.head = member};
    gint32 lowest = member;
    for (const SpuUse *tied; (tied = spu_operation_tied(spu_body_at(body, web.head)));) {
        web.head = tied->producer;
        web.shift += tied->distance;
        lowest = MIN(lowest, web.head);
        if (web.head == member)
            return (SpuWeb){.head = lowest, .is_ring = true};
    }
    return web;
}

static gint compare_sources(gconstpointer a, gconstpointer b)
{
    return ((const SpuEdge *)a)->from - ((const SpuEdge *)b)->from;
}

SpuGraph *spu_graph_new(SpuBody *body, const SpuCounter *counter, SpuLevel level, bool no_alias)
{
    g_autoptr(SpuDependences) dependences = spu_dependences_new(body->analysis, body->first, body->last, no_alias);
    gint32 size = spu_body_size(body);
    SpuGraph *self = g_new(SpuGraph, 1);
    *self = (SpuGraph){body,
                       counter,
                       body->analysis->model.cpu,
                       level,
                       g_array_new(FALSE, FALSE, sizeof(SpuEdge)),
                       g_new(SpuWeb, size)};
    for (gint32 i = 0; i < size; i++) {
        self->webs[i] = find_web(body, i);
        add_values(self, i);
        add_overwrite(self, i);
        for (gint32 other = 0; other < size; other++) {
            add_channel_gap(self, i, other);
            if (other != i)
                add_conflict(self, dependences, i, other);
        }
    }
    add_exits(self);
    add_hints(self);
    g_array_sort(self->edges, compare_sources);
    return self;
}

bool spu_graph_has_edge(const SpuGraph *self, SpuEdgeKind kind)
{
    for (guint i = 0; i < self->edges->len; i++)
        if (g_array_index(self->edges, SpuEdge, i).kind == kind)
            return true;
    return false;
}

void spu_graph_free(SpuGraph *self)
{
    spu_body_free(self->body);
    g_array_unref(self->edges);
    g_free(self->webs);
    g_free(self);
}
