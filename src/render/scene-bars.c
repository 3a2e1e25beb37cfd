/* Each instruction's bar: a solid cell for its issue cycle, and a pale tail for the rest of its latency. */
#include "render/scene.h"

#define LEADER_OPACITY 0.16
#define CORNER 3

/* Opaque, so that no line shows through a tail. */
static SpuColor pale(const SpuScene *self, SpuColor color)
{
    return spu_color_mix(self->palette->background, color, self->palette->tail);
}

static void fill_round(const SpuScene *self, SpuRect rect, SpuColor color)
{
    spu_round_rect(self->cr, rect, spu_geometry_pixels(&self->geometry, CORNER));
    spu_set_color(self->cr, color, 1);
    cairo_fill(self->cr);
}

/* A folded call ends a bar, since its row has no room for cycles. */
static guint count_bar_rows(const SpuScene *self, guint row, guint event)
{
    const SpuEvent *issued = spu_layout_event(self->layout, event);
    guint end = row + 1;
    while (end < self->top_row + self->n_rows && spu_scene_row(self, end)->kind != SPU_ROW_CALL &&
           spu_scene_row(self, end)->cycle < issued->issue.cycle + issued->latency)
        end++;
    return end - row;
}

static SpuRect v_head(const SpuScene *self, guint event)
{
    SpuRect head = spu_rect_inset(spu_geometry_head(&self->geometry, event), 0, self->geometry.unit);
    head.width = MAX(head.width - self->geometry.unit, 1);
    head.height -= 1;
    return head;
}

/* Its lane comes round again after SPU_LANES cycles, so from there on a tail is a thread that the next bar covers. */
static void paint_v_tail(const SpuScene *self, guint row, guint event)
{
    const SpuGeometry *geometry = &self->geometry;
    guint n_rows = count_bar_rows(self, row, event);
    SpuRect bar = v_head(self, event);
    SpuColor color = spu_scene_color_of(self, event);
    if (n_rows < 2 || row + n_rows <= self->first_row)
        return;
    bar.height += (MIN(n_rows, SPU_LANES) - 1) * geometry->row;
    fill_round(self, bar, pale(self, color));
    if (n_rows > SPU_LANES) {
        double thread = MAX(bar.width - 2 * spu_geometry_pixels(geometry, 3), geometry->unit);
        spu_fill_rect(self->cr, (SpuRect){bar.x + (bar.width - thread) / 2, bar.y + bar.height, thread,
                                          (n_rows - SPU_LANES) * geometry->row});
    }
}

static void paint_v_leader(const SpuScene *self, guint row, guint event)
{
    const SpuGeometry *geometry = &self->geometry;
    SpuRect head = v_head(self, event);
    SpuColor color = spu_scene_color_of(self, event);
    if (row < self->first_row)
        return;
    bool is_even = spu_scene_row(self, row)->slots[SPU_PIPE_EVEN] == (gint32)event;
    double from = is_even ? geometry->bars - geometry->cell : head.x + head.width;
    double to = is_even ? head.x : geometry->texts[SPU_PIPE_ODD].left;
    spu_set_color(self->cr, color, LEADER_OPACITY);
    spu_fill_rect(self->cr,
                  (SpuRect){from, row * geometry->row + (int)(geometry->row / 2) - 1, to - from, geometry->unit});
}

static void paint_v_head(const SpuScene *self, guint row, guint event)
{
    if (row >= self->first_row)
        fill_round(self, v_head(self, event), spu_scene_color_of(self, event));
}

static void for_each_slot(const SpuScene *self, void (*paint)(const SpuScene *self, guint row, guint event))
{
    for (guint row = self->top_row; row < self->end_row; row++)
        for (guint pipe = 0; pipe < 2; pipe++)
            if (spu_scene_row(self, row)->slots[pipe] != SPU_NONE)
                paint(self, row, spu_scene_row(self, row)->slots[pipe]);
}

/* @count cycles from the column @first, wrapping round. */
static void paint_span(const SpuScene *self, guint row, guint first, guint count, double inset, SpuColor color)
{
    const SpuGeometry *geometry = &self->geometry;
    count = MIN(count, geometry->n_lanes);
    for (guint lane = first % geometry->n_lanes; count > 0; lane = 0) {
        guint part = MIN(count, geometry->n_lanes - lane);
        SpuRect span = {geometry->bars + lane * geometry->lane, row * geometry->row,
                        MAX(part * geometry->lane - geometry->unit, 1), geometry->row - 1};
        fill_round(self, spu_rect_inset(span, 0, inset), color);
        count -= part;
    }
}

/* The reason goes after the bar, or before its dashes where there is more room. */
static void paint_timeline_reason(const SpuScene *self, guint row, guint event, guint first_dash)
{
    const SpuGeometry *geometry = &self->geometry;
    guint start = first_dash % geometry->n_lanes;
    guint end = start + self->layout->spots[event].column - first_dash + spu_layout_event(self->layout, event)->latency;
    guint wrapped = end > geometry->n_lanes ? end - geometry->n_lanes : 0;
    SpuRect after = {geometry->bars + end * geometry->lane, row * geometry->row, 0, geometry->row}, before = after;
    after.width = geometry->width - after.x;
    before.x = geometry->bars + wrapped * geometry->lane;
    before.width = ((double)start - wrapped) * geometry->lane;
    g_autofree char *reason = spu_scene_stall_label(self, event, MAX(after.width, before.width) - geometry->cell);
    double needed = spu_painter_measure(geometry->painter, SPU_FONT_SMALL, reason) + 2 * geometry->cell;
    bool goes_after = after.width >= MIN(needed, before.width);
    spu_set_color(self->cr, self->palette->stall, 1);
    spu_painter_text(geometry->painter, self->cr, SPU_FONT_SMALL, reason,
                     spu_rect_inset(goes_after ? after : before, geometry->cell / 2, 0), goes_after ? 0 : 1);
}

static void paint_timeline_stall(const SpuScene *self, guint row, guint event)
{
    const SpuEventSpot *spot = &self->layout->spots[event];
    gint64 stall = spu_issue_stall(&spu_layout_event(self->layout, event)->issue);
    if (stall <= 0 || event == self->layout->begin)
        return;
    guint dashes = (guint)MIN(stall, spot->column - spot[-1].column);
    double inset = (self->geometry.row - 1 - spu_geometry_pixels(&self->geometry, 3)) / 2;
    for (guint column = spot->column - dashes; column < spot->column; column++)
        paint_span(self, row, column, 1, inset, self->palette->stall);
    if (!spot->is_folded)
        paint_timeline_reason(self, row, event, spot->column - dashes);
}

static void paint_timeline_row(const SpuScene *self, guint index)
{
    const SpuRow *row = spu_scene_row(self, index);
    const SpuEventSpot *spots = self->layout->spots;
    guint column = spots[row->first].column;
    double inset = spu_geometry_pixels(&self->geometry, 3);
    SpuColor color = spu_scene_color_of(self, row->first);
    paint_timeline_stall(self, index, row->first);
    if (row->kind == SPU_ROW_CALL) {
        paint_span(self, index, column, spots[row->last].column - column + 1, inset, self->palette->dim);
        return;
    }
    paint_span(self, index, column, spu_layout_event(self->layout, row->first)->latency, inset, pale(self, color));
    paint_span(self, index, column, 1, inset, color);
}

void spu_scene_paint_bars(const SpuScene *self)
{
    if (self->geometry.is_v) {
        for_each_slot(self, paint_v_leader);
        for_each_slot(self, paint_v_tail);
        for_each_slot(self, paint_v_head);
        return;
    }
    for (guint row = self->first_row; row < self->end_row; row++)
        paint_timeline_row(self, row);
}
