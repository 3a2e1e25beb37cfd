/* One painting of a diagram, shared by the files that paint its layers. Private to this folder. */
#pragma once
#include "render/geometry.h"

typedef struct {
    SpuGeometry geometry;
    const SpuLayout *layout;
    const SpuPalette *palette;
    SpuHighlights highlights;
    cairo_t *cr;
    SpuRect visible;
    guint first_row, end_row; /* those that are visible */
    guint top_row;            /* the first from which a bar can reach them */
    SpuRow *rows;             /* from @top_row to one past @end_row, where there are as many */
    guint n_rows;
} SpuScene;

static inline const SpuRow *spu_scene_row(const SpuScene *self, guint row)
{
    return &self->rows[row - self->top_row];
}

static inline SpuColor spu_scene_color_of(const SpuScene *self, guint event)
{
    return self->palette->families[spu_unit_family(spu_layout_event(self->layout, event)->step.insn.unit)];
}

static inline SpuRect spu_rect_inset(SpuRect rect, double x, double y)
{
    return (SpuRect){rect.x + x, rect.y + y, rect.width - 2 * x, rect.height - 2 * y};
}

/* The layers, from the bottom. */
void spu_scene_paint_cells(const SpuScene *self);
void spu_scene_paint_bars(const SpuScene *self);
void spu_scene_paint_gutter(const SpuScene *self);
void spu_scene_paint_text(const SpuScene *self);
void spu_scene_paint_links(const SpuScene *self);

/* The fullest reason that fits in @room. It cites a line only where lines are shown. The caller frees it. */
char *spu_scene_stall_label(const SpuScene *self, guint event, double room);

/* A rounded tag in the middle of @area, solid or outlined. */
void spu_paint_tag(const SpuGeometry *geometry, cairo_t *cr, SpuRect area, const char *text, SpuColor color,
                   bool solid);
/* An arrowhead whose tip is at (@x, @y) and that points along @angle. */
void spu_paint_arrowhead(cairo_t *cr, double x, double y, double angle, double size);
