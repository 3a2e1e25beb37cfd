/* The order of a diagram's layers, and those that span it: rows, ghosts, the header and the strip. */
#include "render/scene.h"

#include "analysis/figures.h"
#include "present/text.h"

#include <math.h>

#define MIN_STRIP_MARK 0.25 /* of the strip's width, so that a lone stall in a long file shows */

static SpuRect band_of(const SpuScene *self, guint row)
{
    return (SpuRect){self->visible.x, row * self->geometry.row, self->visible.width, self->geometry.row};
}

static void fill_bands(const SpuScene *self, SpuRowKind kind, SpuColor color)
{
    for (guint i = self->first_row; i < self->end_row; i++) {
        SpuRect band = band_of(self, i);
        if (spu_scene_row(self, i)->kind == kind)
            cairo_rectangle(self->cr, band.x, band.y, band.width, band.height);
    }
    spu_set_color(self->cr, color, 1);
    cairo_fill(self->cr);
}

static void paint_rows(const SpuScene *self)
{
    const SpuPalette *palette = self->palette;
    spu_set_color(self->cr, palette->background, 1);
    cairo_paint(self->cr);
    fill_bands(self, SPU_ROW_STALL, spu_color_mix(palette->background, palette->stall, palette->tint));
    fill_bands(self, SPU_ROW_CALL, spu_color_mix(palette->background, palette->dim, palette->tint));

    for (guint i = self->first_row; i < self->end_row; i++) {
        SpuRect band = band_of(self, i);
        if (spu_scene_row(self, i)->kind != SPU_ROW_DRAIN)
            cairo_rectangle(self->cr, band.x, band.y + band.height - 1, band.width, 1);
    }
    if (!self->geometry.is_v)
        for (guint lane = 0; lane <= self->geometry.n_lanes; lane += SPU_GRID_CYCLES)
            cairo_rectangle(self->cr, self->geometry.bars + lane * self->geometry.lane - 1,
                            band_of(self, self->first_row).y, 1,
                            (self->end_row - self->first_row) * self->geometry.row);
    spu_set_color(self->cr, palette->rule, 1);
    cairo_fill(self->cr);
}

/* Where a tag @width wide hides no text of the row @index, and if possible no issue cell. */
static double place_between_bars(const SpuScene *self, guint index, double width)
{
    const SpuGeometry *geometry = &self->geometry;
    const SpuRow *row = spu_scene_row(self, index);
    double end = spu_geometry_bars_end(geometry), middle = (geometry->bars + end) / 2;
    if (!geometry->is_v)
        return spu_geometry_head(geometry, row->first).x < middle ? end - width : geometry->bars;
    double even = geometry->bars + spu_layout_lane(row->cycle, SPU_PIPE_EVEN) * geometry->lane;
    double free_from = row->slots[SPU_PIPE_EVEN] == SPU_NONE ? geometry->texts[SPU_PIPE_EVEN].left : geometry->bars;
    bool hides_cell = row->kind == SPU_ROW_ISSUE && even + geometry->lane > middle - width / 2;
    return hides_cell && even - width >= free_from ? even - width : middle - width / 2;
}

/* The line above the row @index, with a tag on the ghost's side. */
static void paint_boundary(const SpuScene *self, guint index, gint8 iteration)
{
    const SpuGeometry *geometry = &self->geometry;
    const char *name = iteration < 0 ? _("previous iteration") : _("next iteration");
    guint ghost = index - (iteration < 0);
    double y = index * geometry->row;
    double dash = spu_geometry_pixels(geometry, 4);
    cairo_save(self->cr);
    spu_set_color(self->cr, self->palette->dim, 1);
    cairo_set_dash(self->cr, &dash, 1, 0);
    cairo_set_line_width(self->cr, 1);
    cairo_move_to(self->cr, 0, y - 0.5);
    cairo_line_to(self->cr, self->visible.x + self->visible.width, y - 0.5);
    cairo_stroke(self->cr);
    cairo_restore(self->cr);

    double width = spu_painter_measure(geometry->painter, SPU_FONT_SMALL_BOLD, name) + 2 * geometry->cell;
    SpuRect area = {place_between_bars(self, ghost, width), ghost * geometry->row, width, geometry->row};
    spu_paint_tag(geometry, self->cr, area, name, self->palette->dim, false);
}

static void paint_ghosts(const SpuScene *self)
{
    for (guint i = self->first_row; i < self->end_row; i++) {
        SpuRect band = band_of(self, i);
        if (spu_scene_row(self, i)->iteration != 0)
            cairo_rectangle(self->cr, band.x, band.y, band.width, band.height);
    }
    spu_set_color(self->cr, self->palette->background, self->palette->veil);
    cairo_fill(self->cr);

    for (guint i = MAX(self->first_row, 1); i < self->top_row + self->n_rows; i++) {
        gint8 above = spu_scene_row(self, i - 1)->iteration, below = spu_scene_row(self, i)->iteration;
        if (above != below)
            paint_boundary(self, i, above < 0 ? above : below);
    }
}

static void find_rows(SpuScene *self)
{
    double n_rows = self->layout->n_rows, height = self->geometry.row;
    self->first_row = (guint)CLAMP(floor(self->visible.y / height), 0, n_rows);
    self->end_row = (guint)CLAMP(ceil((self->visible.y + self->visible.height) / height), self->first_row, n_rows);
    self->top_row = self->first_row - MIN(self->first_row, SPU_LONGEST_BAR);
    self->n_rows = MIN(self->end_row + 1, self->layout->n_rows) - self->top_row;
    self->rows = g_new(SpuRow, self->n_rows + 1);
    for (guint i = 0; i < self->n_rows; i++)
        self->rows[i] = spu_layout_row(self->layout, self->top_row + i);
}

void spu_diagram_paint(SpuPainter *painter, const SpuLayout *layout, const SpuHighlights *highlights, cairo_t *cr,
                       SpuRect visible)
{
    SpuScene scene = {.geometry = spu_geometry_new(painter, layout),
                      .layout = layout,
                      .palette = spu_painter_get_palette(painter),
                      .highlights = highlights ? *highlights : SPU_NO_HIGHLIGHTS,
                      .cr = cr,
                      .visible = visible};
    find_rows(&scene);
    cairo_save(cr);
    cairo_rectangle(cr, visible.x, visible.y, visible.width, visible.height);
    cairo_clip(cr);
    paint_rows(&scene);
    spu_scene_paint_cells(&scene);
    spu_scene_paint_bars(&scene);
    spu_scene_paint_gutter(&scene);
    spu_scene_paint_text(&scene);
    paint_ghosts(&scene);
    spu_scene_paint_links(&scene);
    cairo_restore(cr);
    g_free(scene.rows);
}

static void paint_title(const SpuGeometry *geometry, cairo_t *cr, const char *title, double left, double right,
                        double align)
{
    spu_painter_text(geometry->painter, cr, SPU_FONT_SMALL, title, (SpuRect){left, 0, right - left, geometry->row},
                     align);
}

static void paint_ruler(const SpuGeometry *geometry, cairo_t *cr)
{
    const SpuLayout *layout = geometry->layout;
    if (layout->n_rows == 0)
        return;
    if (layout->n_columns > geometry->n_lanes || layout->has_collapsed) {
        g_autofree char *title = g_strdup_printf(_("cycles, wrapped every %u"), geometry->n_lanes);
        paint_title(geometry, cr, title, geometry->bars, geometry->width, 0);
        return;
    }
    gint64 first = spu_layout_event(layout, layout->begin)->issue.cycle - layout->spots[layout->begin].column;
    for (guint lane = 0; lane < geometry->n_lanes; lane += SPU_GRID_CYCLES) {
        double left = geometry->bars + lane * geometry->lane;
        paint_title(geometry, cr, spu_number((double)(first + lane)).text, left,
                    left + SPU_GRID_CYCLES * geometry->lane, 0);
    }
}

void spu_diagram_paint_header(SpuPainter *painter, const SpuLayout *layout, cairo_t *cr, double width)
{
    SpuGeometry geometry = spu_geometry_new(painter, layout);
    const SpuTextColumn *even = &geometry.texts[SPU_PIPE_EVEN], *odd = &geometry.texts[SPU_PIPE_ODD];
    width = MAX(width, geometry.width);
    cairo_save(cr);
    spu_set_color(cr, geometry.palette->background, 1);
    spu_fill_rect(cr, (SpuRect){0, 0, width, geometry.row});
    spu_set_color(cr, spu_color_mix(geometry.palette->rule, geometry.palette->dim, 0.3), 1);
    spu_fill_rect(cr, (SpuRect){0, geometry.row - 1, width, 1});

    spu_set_color(cr, geometry.palette->dim, 1);
    paint_title(&geometry, cr, _("cycle"), 0, geometry.folds - spu_geometry_pixels(&geometry, 4), 1);
    for (guint pipe = 0; geometry.line_cells && pipe < (geometry.is_v ? 2 : 1); pipe++)
        paint_title(&geometry, cr, _("line"), geometry.texts[pipe].left, geometry.texts[pipe].address - geometry.cell,
                    1);
    if (geometry.is_v) {
        paint_title(&geometry, cr, _("even pipe"), even->mnemonic, even->right, 0);
        paint_title(&geometry, cr, _("odd pipe"), odd->mnemonic, odd->right, 0);
    } else {
        paint_title(&geometry, cr, _("instruction"), even->mnemonic, even->marks, 0);
        paint_ruler(&geometry, cr);
    }
    cairo_restore(cr);
}

/* Of the cycles from the row @first up to @end, the share in which nothing issues. */
static double stalled_share(const SpuLayout *layout, guint first, guint end)
{
    guint from = spu_layout_event_from(layout, first), to = MIN(spu_layout_event_from(layout, end), layout->end - 1);
    if (from == layout->end)
        return 0;
    if (from == to)
        return layout->spots[from].row > first;
    const SpuEventSpot *start = &layout->spots[from], *stop = &layout->spots[to];
    return spu_ratio(stop->stalled - start->stalled, stop->column - start->column);
}

void spu_diagram_paint_strip(SpuPainter *painter, const SpuLayout *layout, cairo_t *cr, SpuRect area)
{
    guint n_marks = (guint)MIN(layout->n_rows, MAX(area.height, 0));
    for (guint i = 0; i < n_marks; i++) {
        guint first = (guint)((guint64)i * layout->n_rows / n_marks);
        guint end = (guint)((guint64)(i + 1) * layout->n_rows / n_marks);
        double share = end == first + 1 && layout->options.kind == SPU_DIAGRAM_V
                           ? spu_layout_row(layout, first).kind == SPU_ROW_STALL
                           : stalled_share(layout, first, end);
        double top = floor(i * area.height / n_marks), bottom = floor((i + 1) * area.height / n_marks);
        if (share > 0)
            cairo_rectangle(cr, area.x, area.y + top, ceil(area.width * MAX(share, MIN_STRIP_MARK)), bottom - top);
    }
    spu_set_color(cr, spu_painter_get_palette(painter)->stall, 0.7);
    cairo_fill(cr);
}
