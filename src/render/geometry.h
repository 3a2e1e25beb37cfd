/* Where a Layout's columns and bars lie under a Painter. Private to this folder. */
#pragma once
#include "render/diagram.h"
#include "render/layout-private.h"

/* An instruction's text: its line, address, mnemonic, operands and C line, then room for a mark. */
typedef struct {
    double left, address, mnemonic, operands, compiled_line, marks, right;
} SpuTextColumn;

typedef struct {
    SpuPainter *painter;
    const SpuLayout *layout;
    const SpuPalette *palette;
    bool is_v;
    double row;  /* height */
    double cell; /* the width of a character of code */
    double unit; /* a pixel at zoom 1 */

    guint line_cells;     /* 0 where line numbers are not shown */
    guint compiled_cells; /* likewise for the C file and line */
    guint label_cells;
    double labels, brackets, cycles, folds; /* the left edges of the gutter's parts */
    SpuTextColumn texts[2];                 /* by pipe; the timeline view has the same one twice */
    double bars, lane; /* the left edge of the V's lanes or the timeline's cycles, and their step */
    guint n_lanes;
    double width;
} SpuGeometry;

SpuGeometry spu_geometry_new(SpuPainter *painter, const SpuLayout *layout);

static inline double spu_geometry_pixels(const SpuGeometry *self, double size)
{
    return spu_painter_pixels(self->painter, size);
}

static inline double spu_geometry_bars_end(const SpuGeometry *self)
{
    return self->bars + self->n_lanes * self->lane;
}

/* These two take an event that is shown. A folded one has the area of its call. */
SpuRect spu_geometry_text_area(const SpuGeometry *self, guint event);
/* The cell of its issue cycle. */
SpuRect spu_geometry_head(const SpuGeometry *self, guint event);
/* The room for a mark at the end of its text. */
SpuRect spu_geometry_mark_area(const SpuGeometry *self, guint event);
