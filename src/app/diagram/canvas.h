/* The diagram of a page's selection, or of its executed stretch. It scrolls, zooms, picks and drags. */
#pragma once
#include "app/page.h"
#include "render/diagram.h"

#include <gtk/gtk.h>

/* Signal "changed" (): the layout or the event under the cursor is another. */
#define SPU_TYPE_CANVAS (spu_canvas_get_type())
G_DECLARE_FINAL_TYPE(SpuCanvas, spu_canvas, SPU, CANVAS, GtkWidget)

/* Call once. */
void spu_canvas_set_page(SpuCanvas *self, SpuPage *page);

/* NULL while no text has assembled. */
const SpuLayout *spu_canvas_get_layout(SpuCanvas *self);
/* The one whose addresses the layout's origins are. */
const SpuProgram *spu_canvas_get_program(SpuCanvas *self);
/* The event that the keys start from, or SPU_NONE. */
gint32 spu_canvas_get_cursor(SpuCanvas *self);
/* What the diagram is laid out with; it borrows from the page. */
SpuLayoutOptions spu_canvas_get_options(SpuCanvas *self);
void spu_canvas_paint_strip(SpuCanvas *self, cairo_t *cr, SpuRect area);

/* Zooms every diagram in or out by @steps; 0 restores the normal size. */
void spu_canvas_zoom(double steps);
