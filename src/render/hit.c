/* What lies under a point of the diagram. */
#include "render/geometry.h"

#include <math.h>

#define NOP_EDGE 0.25 /* of a row: near its top and bottom, a drop goes beside a no-op and not on it */

static SpuDrop before(gint32 event)
{
    return (SpuDrop){event, SPU_DROP_BEFORE, 0};
}

/* The same place as before the next event, and named so unless the two are in different runs of code. */
static SpuDrop after(const SpuLayout *layout, gint32 event)
{
    const SpuEvent *this = spu_layout_event(layout, event);
    bool continues = (guint)event + 1 < layout->end && this[1].iteration == this->iteration &&
                     this[1].step.address == this->step.address + 4;
    const SpuBlock *next = continues ? spu_flow_block_at(layout->analysis->flow, this[1].step.origin) : NULL;
    if (!continues || (next && next->first == this[1].step.origin))
        return (SpuDrop){event, SPU_DROP_AFTER, 0};
    return before(event + 1);
}

static bool holds(SpuRect rect, double x)
{
    return x >= rect.x && x < rect.x + rect.width;
}

static void hit_events(const SpuGeometry *geometry, SpuHit *hit, gint32 first, gint32 last, double depth)
{
    hit->zone = SPU_ZONE_INSTRUCTION;
    hit->event = first;
    hit->last_event = last;
    bool is_nop = first == last && spu_insn_is_nop(&spu_layout_event(geometry->layout, first)->step.insn);
    if (is_nop && depth >= NOP_EDGE && depth <= 1 - NOP_EDGE)
        hit->drop = (SpuDrop){first, SPU_DROP_ON, 0};
    else
        hit->drop = depth < 0.5 ? before(first) : after(geometry->layout, last);
}

static void hit_issue(const SpuGeometry *geometry, SpuHit *hit, const SpuRow *row, double x, double depth)
{
    if (!geometry->is_v)
        hit->pipe = spu_insn_pipe(&spu_layout_event(geometry->layout, row->first)->step.insn);
    gint32 event = row->slots[hit->pipe];
    if (event == SPU_NONE) {
        hit->zone = SPU_ZONE_EMPTY_SLOT;
        hit->drop = hit->pipe == SPU_PIPE_EVEN ? before(row->first) : after(geometry->layout, row->last);
        return;
    }
    hit_events(geometry, hit, event, event, depth);
    if (spu_layout_is_choice(geometry->layout, event) && holds(spu_geometry_mark_area(geometry, event), x))
        hit->zone = SPU_ZONE_BRANCH;
}

static void hit_gutter(const SpuGeometry *geometry, SpuHit *hit, const SpuRow *row, double x)
{
    const SpuEventSpot *spots = geometry->layout->spots;
    hit->zone = SPU_ZONE_GUTTER;
    if (x < geometry->folds || row->kind == SPU_ROW_STALL || row->kind == SPU_ROW_DRAIN)
        return;
    gint32 opener = spots[row->first].opens_call ? row->first : row->last;
    if (spots[opener].opens_call) {
        hit->zone = SPU_ZONE_FOLD;
        hit->event = opener;
        hit->last_event = row->last;
    }
}

SpuHit spu_diagram_hit(SpuPainter *painter, const SpuLayout *layout, double x, double y)
{
    SpuHit hit = {.row = SPU_NONE, .event = SPU_NONE, .last_event = SPU_NONE, .drop = before(SPU_NONE)};
    if (layout->n_rows == 0)
        return hit;
    SpuGeometry geometry = spu_geometry_new(painter, layout);
    double rows = y / geometry.row, depth = rows - floor(rows);
    hit.pipe = x < geometry.bars + SPU_LANES * geometry.lane ? SPU_PIPE_EVEN : SPU_PIPE_ODD;
    if (rows < 0 || rows >= layout->n_rows) {
        hit.drop = rows < 0 ? before((gint32)layout->begin) : after(layout, (gint32)layout->end - 1);
        return hit;
    }

    hit.row = (gint32)rows;
    SpuRow row = spu_layout_row(layout, hit.row);
    switch (row.kind) {
    case SPU_ROW_ISSUE:
        hit_issue(&geometry, &hit, &row, x, depth);
        break;
    case SPU_ROW_CALL:
        hit_events(&geometry, &hit, row.first, row.last, depth);
        break;
    case SPU_ROW_STALL:
        hit.zone = SPU_ZONE_EMPTY_SLOT;
        hit.event = hit.last_event = row.first;
        hit.drop = before(row.first);
        break;
    case SPU_ROW_DRAIN:
        hit.drop = after(layout, row.last);
        return hit;
    }
    if (x < geometry.texts[SPU_PIPE_EVEN].left)
        hit_gutter(&geometry, &hit, &row, x);
    return hit;
}
