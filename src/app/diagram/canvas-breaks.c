/* Breakpoints in the diagram: each stands in the margin just ahead of its instruction. */
#include "app/diagram/canvas-private.h"
#include "app/support/break-mark.h"

/* In heights of a row. */
#define RADIUS 0.23
#define SETBACK 0.1
#define REACH 0.45

static double row_height(SpuCanvas *self)
{
    return spu_diagram_row_height(self->painter);
}

static double mark_x(SpuCanvas *self, gint32 event)
{
    return spu_canvas_event_area(self, event).x - SETBACK * row_height(self);
}

static const SpuBreak *break_of(SpuCanvas *self, gint32 event)
{
    if (!self->breaks)
        self->breaks = spu_break_list_locate(spu_page_get_breaks(self->page), self->analysis->program);
    return g_hash_table_lookup(self->breaks, GUINT_TO_POINTER(spu_canvas_event(self, event)->step.origin));
}

void spu_canvas_forget_breaks(SpuCanvas *self)
{
    g_clear_pointer(&self->breaks, g_hash_table_unref);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* Of a folded call, only the first has a margin. */
static guint list_events(SpuCanvas *self, guint index, gint32 events[2])
{
    SpuRow row = spu_layout_row(self->layout, index);
    events[0] = row.first;
    events[1] = row.last;
    if (row.iteration != 0 || row.kind == SPU_ROW_STALL || row.kind == SPU_ROW_DRAIN)
        return 0;
    return row.kind == SPU_ROW_ISSUE && row.first != row.last ? 2 : 1;
}

gint32 spu_canvas_hit_margin(SpuCanvas *self, SpuHit hit, double x)
{
    gint32 events[2];
    guint count = hit.row == SPU_NONE || hit.zone == SPU_ZONE_FOLD ? 0 : list_events(self, hit.row, events);
    for (guint i = 0; i < count; i++)
        if (ABS(x - mark_x(self, events[i])) <= REACH * row_height(self))
            return events[i];
    return SPU_NONE;
}

void spu_canvas_toggle_break(SpuCanvas *self, gint32 event)
{
    const SpuProgram *program = self->analysis->program;
    const SpuBreak *present = break_of(self, event);
    guint32 address = spu_canvas_event(self, event)->step.origin;
    SpuBreakList *breaks = spu_page_get_breaks(self->page);
    guint index;
    if (present && g_ptr_array_find((GPtrArray *)spu_break_list_get_all(breaks), present, &index))
        spu_break_list_remove(breaks, index);
    else
        spu_break_list_add_instruction(breaks, program, address);
}

void spu_canvas_paint_breaks(SpuCanvas *self, cairo_t *cr)
{
    SpuRect visible = spu_canvas_visible(self);
    double height = row_height(self);
    guint end = MIN((guint)((visible.y + visible.height) / height) + 1, spu_layout_count_rows(self->layout));
    for (guint row = (guint)(visible.y / height); row < end; row++) {
        gint32 events[2];
        for (guint i = 0, count = list_events(self, row, events); i < count; i++)
            if (break_of(self, events[i]) || events[i] == self->hovered_margin)
                spu_paint_break_mark(cr, mark_x(self, events[i]), (row + 1.5) * height - visible.y, RADIUS * height,
                                     break_of(self, events[i]));
    }
}
