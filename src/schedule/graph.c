#include "schedule/graph.h"

#include "timing/engine.h"

#define HINT_LEAD (SPU_HINT_LOAD_CYCLES + 1)
#define ACCESSES (SPU_IS_LOAD | SPU_IS_STORE)

gint32 spu_graph_order_latency(const SpuGraph *self, gint32 from, gint32 to)
{
    const SpuBodyOperation *first = spu_body_at(self->body, from), *second = spu_body_at(self->body, to);
    bool can_pair = spu_insn_pipe(&first->insn) == SPU_PIPE_EVEN && spu_insn_pipe(&second->insn) == SPU_PIPE_ODD;
    return from == to || can_pair || spu_operation_is_virtual(second) ? 0 : 1;
}

static void add_edge(SpuGraph *self, SpuEdge edge)
{
    if (self->body->routine->is_loop || edge.distance == 0)
        g_array_append_val(self->edges, edge);
}

static void add_order(SpuGraph *self, gint32 from, gint32 to, gint32 distance, SpuEdgeKind kind)
{
    if (from != to)
        add_edge(self, (SpuEdge){from, to, spu_graph_order_latency(self, from, to), distance, kind});
}

static void add_values(SpuGraph *self, gint32 user)
{
    const SpuBodyOperation *operation = spu_body_at(self->body, user);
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
    const SpuBodyOperation *operation = spu_body_at(self->body, writer);
    const SpuUse *old = operation->is_pinned ? &operation->replaced : spu_operation_tied(operation);
    if (!old || (old->producer == SPU_NONE && old->invariant == SPU_NONE))
        return;
    if (old->producer != SPU_NONE)
        add_order(self, old->producer, writer, old->distance, SPU_EDGE_LAYOUT);
    for (gint32 reader = 0; reader < spu_body_size(self->body); reader++) {
        const SpuBodyOperation *other = spu_body_at(self->body, reader);
        for (guint n = 0; n < other->uses->len; n++)
            if (spu_use_at(other, n)->producer == old->producer && spu_use_at(other, n)->invariant == old->invariant)
                add_order(self, reader, writer, old->distance - spu_use_at(other, n)->distance, SPU_EDGE_LAYOUT);
    }
}

/* Of all the later instances of @to that must wait for @from, the first implies the rest. A store is in the last
 * stage, so no access of an earlier pass can fall behind it. */
static void add_overlap(SpuGraph *self, gint32 from, gint32 to)
{
    const SpuBody *body = self->body;
    const SpuBodyOperation *first = spu_body_at(body, from), *second = spu_body_at(body, to);
    bool can_rise = second->insn.flags & SPU_IS_LOAD;
    gint32 furthest = self->overlaps && can_rise ? SPU_MAX_STAGES - 1 : 0;
    for (gint32 distance = to < from; distance <= furthest; distance++) {
        SpuOverlap overlap = spu_routine_overlap(body->routine, first->node, second->node, (guint)distance);
        if (overlap == SPU_OVERLAP_NEVER)
            continue;
        if (overlap == SPU_OVERLAP_TESTABLE && can_rise && body->approach.tests_overlap)
            g_array_append_vals(self->waivers, &(SpuEdge){from, to, 1, distance, SPU_EDGE_ALIAS}, 1);
        else
            add_order(self, from, to, distance, overlap == SPU_OVERLAP_MAYBE ? SPU_EDGE_ORDER : SPU_EDGE_ALIAS);
        return;
    }
}

/* What stays on its side of @operation, which is no access, besides others of its kind. */
static guint32 held_back_by(const SpuGraph *self, const SpuBodyOperation *operation)
{
    guint32 flags = operation->insn.flags, raising = self->body->routine->promises.ignore_fp_flags ? 0 : SPU_IS_FLOAT;
    if (flags & SPU_IS_FPSCR)
        return SPU_IS_FLOAT;
    if (flags & SPU_IS_HALT)
        return SPU_IS_STORE | raising;
    return flags & SPU_IS_SYNC || operation->insn.unit == SPU_UNIT_CH ? ACCESSES | raising : 0;
}

static void add_conflict(SpuGraph *self, gint32 from, gint32 to)
{
    const SpuBodyOperation *first = spu_body_at(self->body, from), *second = spu_body_at(self->body, to);
    if (first->node == SPU_NONE || second->node == SPU_NONE)
        return;
    guint32 first_holds = held_back_by(self, first), second_holds = held_back_by(self, second);
    guint32 either = first->insn.flags | second->insn.flags;
    if ((first_holds && second_holds) || first_holds & second->insn.flags || second_holds & first->insn.flags)
        add_order(self, from, to, to < from, SPU_EDGE_ORDER);
    else if (from != to && first->insn.flags & ACCESSES && second->insn.flags & ACCESSES && either & SPU_IS_STORE)
        add_overlap(self, from, to);
    /* Using a channel again too soon costs far more than waiting would. */
    if (first->insn.flags & second->insn.flags & SPU_IS_CHANNEL &&
        spu_channel_group(&first->insn) == spu_channel_group(&second->insn))
        add_edge(self, (SpuEdge){from, to, self->cpu->latency[SPU_UNIT_CH], to <= from, SPU_EDGE_ORDER});
}

/* An effect comes after the branches that decide on its pass, so none happens that the original would not have. */
static void add_exits(SpuGraph *self)
{
    gint32 closing = spu_body_size(self->body) - 1, exit = self->body->exit;
    if (exit != SPU_NONE) {
        add_order(self, closing, exit, 1, SPU_EDGE_LAYOUT);
        add_order(self, exit, closing, 0, SPU_EDGE_LAYOUT);
    }
    for (gint32 i = 0; i < closing; i++) {
        if (!spu_body_at(self->body, i)->has_effect)
            continue;
        add_order(self, exit == SPU_NONE ? closing : exit, i, exit == SPU_NONE, SPU_EDGE_LAYOUT);
        add_order(self, i, closing, 0, SPU_EDGE_LAYOUT);
    }
}

/* In a block, hints keep their order, and as much of their lead on the block's end as is of use. */
static void add_hints(SpuGraph *self)
{
    gint32 last = spu_body_size(self->body) - 1, previous = SPU_NONE;
    for (gint32 i = 0; i < last; i++) {
        const SpuBodyOperation *operation = spu_body_at(self->body, i);
        if (!(operation->insn.flags & SPU_IS_HINT))
            continue;
        gint32 lead = (gint32)(self->body->routine->last + 4 - operation->origin) / 8;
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
    for (const SpuUse *tied; (tied = spu_operation_tied(spu_body_at(body, web.head))) && tied->producer != SPU_NONE;) {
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

SpuGraph *spu_graph_new(SpuBody *body)
{
    gint32 size = spu_body_size(body);
    SpuGraph *self = g_new(SpuGraph, 1);
    *self = (SpuGraph){.body = body,
                       .cpu = body->routine->analysis->model.cpu,
                       .overlaps = body->routine->is_loop && body->approach.level >= SPU_LEVEL_PIPELINE,
                       .edges = g_array_new(FALSE, FALSE, sizeof(SpuEdge)),
                       .waivers = g_array_new(FALSE, FALSE, sizeof(SpuEdge)),
                       .webs = g_new(SpuWeb, size)};
    for (gint32 i = 0; i < size; i++) {
        self->webs[i] = find_web(body, i);
        add_values(self, i);
        add_overwrite(self, i);
        for (gint32 other = 0; other < size; other++)
            add_conflict(self, i, other);
    }
    add_exits(self);
    add_hints(self);
    g_array_sort(self->edges, compare_sources);
    return self;
}

void spu_graph_free(SpuGraph *self)
{
    if (!self)
        return;
    spu_body_free(self->body);
    g_array_unref(self->edges);
    g_array_unref(self->waivers);
    g_free(self->webs);
    g_free(self);
}
