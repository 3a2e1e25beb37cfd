/* The selection, and the dependences that tie instructions together. */
#include "program/spelling.h"
#include "render/scene.h"

#include <math.h>

#define CORNER 4
#define ARROWHEAD 7
#define SELECTED_TINT 2.2 /* times the palette's */

static void paint_cell(const SpuScene *self, guint event, SpuColor color, double strength, double outline)
{
    SpuRect area = spu_geometry_text_area(&self->geometry, event);
    area.height -= 1;
    spu_round_rect(self->cr, spu_rect_inset(area, outline / 2, outline / 2),
                   spu_geometry_pixels(&self->geometry, CORNER));
    spu_set_color(self->cr, color, self->palette->tint * strength);
    cairo_fill_preserve(self->cr);
    spu_set_color(self->cr, color, 1);
    cairo_set_line_width(self->cr, outline);
    cairo_stroke(self->cr);
}

static bool holds_origins(const SpuScene *self, gint32 first, gint32 last, guint32 lowest, guint32 highest)
{
    for (gint32 i = first; i <= last; i++) {
        const SpuEvent *event = spu_layout_event(self->layout, i);
        guint32 origin = event->step.origin;
        if (origin != SPU_NO_ADDRESS && origin >= lowest && origin <= highest)
            return true;
    }
    return false;
}

static void highlight(const SpuScene *self, gint32 first, gint32 last)
{
    const SpuHighlights *highlights = &self->highlights;
    double line = self->geometry.unit;
    if (holds_origins(self, first, last, highlights->blocker, highlights->blocker))
        paint_cell(self, first, self->palette->stall, SELECTED_TINT, 2 * line);
    else if (holds_origins(self, first, last, highlights->selected_first, highlights->selected_last))
        paint_cell(self, first, self->palette->accent, SELECTED_TINT, highlights->lifted ? 2 * line : line);
    else if (highlights->hovered >= first && highlights->hovered <= last)
        paint_cell(self, first, self->palette->dim, 1.5, 0);
}

void spu_scene_paint_cells(const SpuScene *self)
{
    for (guint i = self->first_row; i < self->end_row; i++) {
        const SpuRow *row = spu_scene_row(self, i);
        if (row->kind == SPU_ROW_CALL)
            highlight(self, row->first, row->last);
        else if (row->kind == SPU_ROW_ISSUE)
            for (gint32 event = row->first; event <= row->last; event++)
                highlight(self, event, event);
    }
}

void spu_paint_arrowhead(cairo_t *cr, double x, double y, double angle, double size)
{
    const double spread = 0.5;
    cairo_move_to(cr, x, y);
    cairo_line_to(cr, x - size * cos(angle - spread), y - size * sin(angle - spread));
    cairo_line_to(cr, x - size * cos(angle + spread), y - size * sin(angle + spread));
    cairo_fill(cr);
}

static bool is_visible(const SpuScene *self, guint event)
{
    gint32 row = spu_layout_row_of(self->layout, event);
    return row >= (gint32)self->first_row && row < (gint32)self->end_row;
}

/* The middle of the event's issue cell. One far away is drawn nearer, which keeps within cairo's coordinates. */
static void anchor(const SpuScene *self, guint event, double *x, double *y)
{
    const SpuLayout *layout = self->layout;
    SpuRect head = spu_geometry_head(&self->geometry, event), visible = self->visible;
    *x = head.x + (head.width - self->geometry.unit) / 2;
    *y = event < layout->begin ? -head.height : event >= layout->end ? G_MAXINT : head.y + head.height / 2;
    *y = CLAMP(*y, visible.y - visible.height, visible.y + 2 * visible.height);
}

static void paint_arrow(const SpuScene *self, guint from, guint to, SpuColor color, double width)
{
    double x0, y0, x1, y1, size = spu_geometry_pixels(&self->geometry, ARROWHEAD);
    anchor(self, from, &x0, &y0);
    anchor(self, to, &x1, &y1);
    if (y0 == y1 && (self->layout->spots[from].is_folded || x0 == x1))
        return;
    /* It bows to one side, so that it never lies along a bar. */
    double length = hypot(x1 - x0, y1 - y0), bow = MIN(length / 5, 3 * size) / length;
    double bend_x = (x0 + x1) / 2 - (y1 - y0) * bow, bend_y = (y0 + y1) / 2 + (x1 - x0) * bow;
    double angle = atan2(y1 - bend_y, x1 - bend_x), tip_x = x1 - cos(angle) * size / 2,
           tip_y = y1 - sin(angle) * size / 2;
    cairo_move_to(self->cr, x0, y0);
    cairo_curve_to(self->cr, (x0 + 2 * bend_x) / 3, (y0 + 2 * bend_y) / 3, (x1 + 2 * bend_x) / 3, (y1 + 2 * bend_y) / 3,
                   x1 - cos(angle) * size, y1 - sin(angle) * size);
    spu_set_color(self->cr, color, 1);
    cairo_set_line_width(self->cr, width * spu_painter_get_zoom(self->geometry.painter));
    cairo_stroke(self->cr);
    spu_paint_arrowhead(self->cr, tip_x, tip_y, angle, size);
    cairo_arc(self->cr, x0, y0, size / 3, 0, 2 * G_PI);
    cairo_fill(self->cr);
}

static void mark(const SpuScene *self, guint event, const char *text, SpuColor color, bool solid)
{
    if (!is_visible(self, event))
        return;
    /* A long name grows away from the bars and the window's edge. */
    SpuRect area = spu_geometry_mark_area(&self->geometry, event);
    double width = spu_painter_measure(self->geometry.painter, SPU_FONT_SMALL_BOLD, text) + area.height;
    area.x -= MAX(width - area.width, 0) / 2;
    spu_paint_tag(&self->geometry, self->cr, area, text, color, solid);
}

static void paint_critical_path(const SpuScene *self, const GArray *path)
{
    const guint *events = (const guint *)(void *)path->data;
    guint first_shown = spu_layout_event_from(self->layout, self->first_row), low = 0, high = path->len;
    guint end_shown = spu_layout_event_from(self->layout, self->end_row);
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (events[middle] < first_shown)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint i = low; i < path->len && (i == 0 || events[i - 1] < end_shown); i++) {
        if (i > 0)
            paint_arrow(self, events[i - 1], events[i], self->palette->critical, 2.2);
        if (is_visible(self, events[i]) && !self->layout->spots[events[i]].is_folded)
            paint_cell(self, events[i], self->palette->critical, 1.2, self->geometry.unit);
    }
}

/* Each end of an arrow gets a tag with the register: solid on a producer, outlined on a consumer. */
static void paint_dependence(const SpuScene *self, guint producer, guint consumer, bool is_input)
{
    const SpuStep *step = &spu_layout_event(self->layout, producer)->step;
    g_autofree char *reg = spu_spell_register(self->layout->analysis->program, step->origin, step->insn.write);
    SpuColor color = is_input ? self->palette->text : self->palette->gain;
    paint_arrow(self, producer, consumer, color, 1.4);
    mark(self, is_input ? producer : consumer, reg, color, is_input);
}

static void paint_dependences(const SpuScene *self, guint focus)
{
    const SpuTimeline *timeline = self->layout->timeline;
    for (guint slot = 0; slot < SPU_MAX_READS; slot++) {
        gint32 producer = spu_timeline_producer(timeline, focus, slot);
        if (producer != SPU_NONE)
            paint_dependence(self, producer, focus, true);
    }
    g_autoptr(GArray) consumers = spu_timeline_consumers(timeline, focus);
    guint first_shown = spu_layout_event_from(self->layout, self->first_row);
    guint end_shown = spu_layout_event_from(self->layout, self->end_row);
    for (guint i = 0; i < consumers->len; i++) {
        guint consumer = g_array_index(consumers, guint, i);
        if (consumer >= first_shown)
            paint_dependence(self, focus, consumer, false);
        /* One arrow that leaves the view stands for all that do. */
        if (consumer >= end_shown)
            break;
    }
}

void spu_scene_paint_links(const SpuScene *self)
{
    gint32 focus = self->highlights.focus != SPU_NONE ? self->highlights.focus : self->highlights.hovered;
    if (self->highlights.critical_path)
        paint_critical_path(self, self->highlights.critical_path);
    if (focus != SPU_NONE && spu_layout_row_of(self->layout, focus) != SPU_NONE &&
        !self->layout->spots[focus].is_folded)
        paint_dependences(self, focus);
}
