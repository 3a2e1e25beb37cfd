/* What a drag lays over the diagram: the places where it may end, and the one under the pointer. */
#include "render/scene.h"

#include "present/text.h"

#include <math.h>

#define TAG_HEIGHT 14
#define TAG_PADDING 4
#define LEAST_CHANGE 0.005 /* in cycles: what shows as more than 0 */

void spu_paint_tag(const SpuGeometry *geometry, cairo_t *cr, SpuRect area, const char *text, SpuColor color, bool solid)
{
    double height = spu_geometry_pixels(geometry, TAG_HEIGHT);
    double width = spu_painter_measure(geometry->painter, SPU_FONT_SMALL_BOLD, text) +
                   2 * spu_geometry_pixels(geometry, TAG_PADDING);
    width = MAX(width, height + 2 * geometry->unit);
    SpuRect tag = {round(area.x + (area.width - width) / 2), floor(area.y + (area.height - height) / 2), width, height};
    spu_round_rect(cr, spu_rect_inset(tag, 0.5, 0.5), height / 2);
    spu_set_color(cr, solid ? color : geometry->palette->background, 1);
    cairo_fill_preserve(cr);
    spu_set_color(cr, color, solid ? 1 : 0.6);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
    spu_set_color(cr, solid ? geometry->palette->background : color, 1);
    spu_painter_text(geometry->painter, cr, SPU_FONT_SMALL_BOLD, text, tag, 0.5);
}

/* A row high, about the line where the drop would be. A no-op's tag keeps clear of those above and below it. */
static SpuRect tag_area(const SpuGeometry *geometry, SpuDrop drop)
{
    SpuRect area = spu_geometry_mark_area(geometry, drop.event);
    if (drop.side == SPU_DROP_ON)
        area.x -= area.width;
    else
        area.y += (drop.side == SPU_DROP_AFTER ? area.height : -area.height) / 2;
    /* Above the first row there is no room, and beside it the next place has its tag. */
    if (area.y < 0)
        area = (SpuRect){area.x - area.width, -geometry->unit, area.width, area.height};
    return area;
}

static SpuColor color_of(const SpuPalette *palette, double gain)
{
    return gain >= LEAST_CHANGE ? palette->gain : gain <= -LEAST_CHANGE ? palette->stall : palette->dim;
}

/* The change in cycles, so a gain is negative. Only a gain is solid. */
static void paint_gain(const SpuGeometry *geometry, cairo_t *cr, SpuDrop drop)
{
    const char *sign = drop.gain >= LEAST_CHANGE ? "−" : drop.gain <= -LEAST_CHANGE ? "+" : "";
    g_autofree char *text =
        isnan(drop.gain) ? g_strdup("…") : g_strconcat(sign, spu_number(fabs(drop.gain)).text, NULL);
    spu_paint_tag(geometry, cr, tag_area(geometry, drop), text, color_of(geometry->palette, drop.gain),
                  drop.gain >= LEAST_CHANGE);
}

static void trace_place(const SpuGeometry *geometry, cairo_t *cr, SpuDrop drop, double thickness)
{
    SpuRect area = spu_geometry_text_area(geometry, drop.event);
    cairo_set_line_width(cr, thickness);
    if (drop.side == SPU_DROP_ON) {
        area.height -= 1;
        spu_round_rect(cr, spu_rect_inset(area, thickness / 2, thickness / 2), spu_geometry_pixels(geometry, 4));
        return;
    }
    double y = area.y + (drop.side == SPU_DROP_AFTER ? area.height : 0) - fmod(thickness, 2) / 2;
    cairo_move_to(cr, area.x, MAX(y, thickness / 2));
    cairo_rel_line_to(cr, area.width, 0);
}

static bool is_near(const SpuGeometry *geometry, SpuDrop drop, SpuRect visible)
{
    gint32 row = spu_layout_row_of(geometry->layout, drop.event);
    return row != SPU_NONE && (row + 2) * geometry->row >= visible.y &&
           (row - 1) * geometry->row <= visible.y + visible.height;
}

/* A place inside a folded call cannot be pointed at. */
static bool is_hidden(const SpuLayout *layout, SpuDrop drop)
{
    const SpuEventSpot *spot = &layout->spots[drop.event];
    if (!spot->is_folded)
        return false;
    return drop.side == SPU_DROP_BEFORE ? !spot->opens_call : drop.side == SPU_DROP_ON || spot[1].row == spot->row;
}

void spu_diagram_paint_drops(SpuPainter *painter, const SpuLayout *layout, const SpuDrop *drops, guint n_drops,
                             cairo_t *cr, SpuRect visible)
{
    SpuGeometry geometry = spu_geometry_new(painter, layout);
    cairo_save(cr);
    for (const SpuDrop *drop = drops; drop < drops + n_drops; drop++) {
        if (!is_near(&geometry, *drop, visible) || is_hidden(layout, *drop))
            continue;
        bool gains = drop->gain >= LEAST_CHANGE;
        trace_place(&geometry, cr, *drop, geometry.unit);
        spu_set_color(cr, gains ? geometry.palette->gain : geometry.palette->accent, gains ? 1 : 0.4);
        cairo_stroke(cr);
        paint_gain(&geometry, cr, *drop);
    }
    cairo_restore(cr);
}

void spu_diagram_paint_drop_line(SpuPainter *painter, const SpuLayout *layout, SpuDrop drop, bool refused, cairo_t *cr)
{
    if (spu_layout_row_of(layout, drop.event) == SPU_NONE)
        return;
    SpuGeometry geometry = spu_geometry_new(painter, layout);
    double dash = spu_geometry_pixels(&geometry, 5);
    cairo_save(cr);
    trace_place(&geometry, cr, drop, spu_geometry_pixels(&geometry, refused ? 2 : 3));
    cairo_set_dash(cr, &dash, refused, 0);
    spu_set_color(cr, refused ? geometry.palette->stall : geometry.palette->accent, 1);
    cairo_stroke(cr);
    cairo_set_dash(cr, NULL, 0, 0);
    if (refused)
        spu_paint_tag(&geometry, cr, tag_area(&geometry, drop), "×", geometry.palette->stall, true);
    else
        paint_gain(&geometry, cr, drop);
    cairo_restore(cr);
}
