/* What the canvas's own files share. */
#pragma once
#include "app/diagram/canvas.h"
#include "app/diagram/lift.h"

#define SPU_CANVAS_ITEMS 160 /* two for each row of a tall screen */

/* An empty child that stands for an instruction to screen readers, since GTK 4.8 gives bounds only to widgets. */
typedef struct {
    GtkWidget *widget;
    gint32 event; /* that it is named for, or SPU_NONE */
} SpuCanvasItem;

struct _SpuCanvas {
    GtkWidget parent_instance;
    SpuPage *page;
    SpuPainter *painter;
    GtkAdjustment *adjustments[2]; /* by orientation */
    GtkWidget *menu;

    SpuAnalysis *analysis; /* of the document, or of the stretch */
    guint32 first, last;   /* the selection that is laid out */
    SpuView view;
    SpuLayout *layout;
    GArray *critical_path;
    guint64 hottest_line; /* its cycles */
    GHashTable *breaks;   /* by address; NULL until it is needed */
    gint32 cursor, hovered, hovered_margin;
    bool reveals_cursor; /* at the next allocation */

    SpuCanvasItem items[SPU_CANVAS_ITEMS];
    SpuCanvasItem cursor_item; /* has the focus, and stays when it scrolls out of view */

    SpuHit pressed;
    bool has_moved;
    double hover_x, hover_y;
    double pointer_x, pointer_y; /* while a button is down */
    SpuLift *lift;
    bool is_off_top;
    guint tick;
    gint64 last_frame;
};

/* canvas.c */
/* The part of the diagram that is in view, in the diagram's coordinates. */
SpuRect spu_canvas_visible(SpuCanvas *self);
/* @x and @y are the widget's. */
SpuHit spu_canvas_hit(SpuCanvas *self, double x, double y);
/* Where an event's text is in the widget. */
GdkRectangle spu_canvas_event_area(SpuCanvas *self, gint32 event);
/* Picks from @first to @last, two events. With @extends, the pick's anchor stays. */
void spu_canvas_pick(SpuCanvas *self, gint32 first, gint32 last, bool extends);

static inline const SpuEvent *spu_canvas_event(SpuCanvas *self, gint32 event)
{
    return &spu_layout_get_timeline(self->layout)->events[event];
}

/* canvas-pointer.c */
void spu_canvas_init_pointer(SpuCanvas *self);
void spu_canvas_show_menu(SpuCanvas *self, GdkRectangle area);

/* canvas-breaks.c */
void spu_canvas_forget_breaks(SpuCanvas *self);
/* The event in whose margin the pointer is, or SPU_NONE. */
gint32 spu_canvas_hit_margin(SpuCanvas *self, SpuHit hit, double x);
void spu_canvas_toggle_break(SpuCanvas *self, gint32 event);
/* In the widget's coordinates. */
void spu_canvas_paint_breaks(SpuCanvas *self, cairo_t *cr);

/* canvas-drag.c */
void spu_canvas_begin_drag(SpuCanvas *self, bool literal);
void spu_canvas_continue_drag(SpuCanvas *self, bool literal);
/* Does nothing if there is no drag. */
void spu_canvas_end_drag(SpuCanvas *self, bool drops);
/* The header's stand-in while a drop may go into the previous iteration. False if it may not. */
bool spu_canvas_paint_wrap_band(SpuCanvas *self, cairo_t *cr);

/* canvas-keys.c */
void spu_canvas_init_keys(SpuCanvas *self);
void spu_canvas_add_bindings(GtkWidgetClass *class);

/* canvas-items.c */
void spu_canvas_init_items(SpuCanvas *self);
/* The events' numbers have changed. */
void spu_canvas_forget_items(SpuCanvas *self);
void spu_canvas_place_items(SpuCanvas *self);
