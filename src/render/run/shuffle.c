#include "render/run/shuffle.h"

#include <math.h>

#define ROW_HEIGHT 18
#define GAP 20
#define NAME_WIDTH 64
#define WIDEST_CELL 26

typedef struct {
    SpuPainter *painter;
    cairo_t *cr;
    const SpuPalette *palette;
    double row, gap, left, cell;
} ShuffleGrid;

static SpuColor color_of(const ShuffleGrid *grid, int source)
{
    if (source == SPU_NONE)
        return grid->palette->dim;
    return grid->palette->families[source < (int)SPU_QUAD_BYTES ? SPU_FAMILY_FIXED : SPU_FAMILY_MEMORY];
}

/* The rows are the first supplier, the result and the second supplier. */
static SpuRect cell_at(const ShuffleGrid *grid, guint row, guint byte)
{
    return (SpuRect){grid->left + byte * grid->cell, row * (grid->row + grid->gap), grid->cell - 1, grid->row};
}

static void draw_row(const ShuffleGrid *grid, guint row, const char *name, SpuQuad value, const gint8 *sources)
{
    spu_set_color(grid->cr, grid->palette->text, 1);
    spu_painter_text(grid->painter, grid->cr, row == 1 ? SPU_FONT_CODE_BOLD : SPU_FONT_CODE, name,
                     (SpuRect){0, cell_at(grid, row, 0).y, grid->left, grid->row}, 0);
    for (guint byte = 0; byte < SPU_QUAD_BYTES; byte++) {
        char text[sizeof "ff"];
        bool moves = sources[byte] != SPU_NONE;
        g_snprintf(text, sizeof text, "%02x", value.bytes[byte]);
        spu_set_color(grid->cr, color_of(grid, sources[byte]), moves ? 0.3 : 0.1);
        spu_fill_rect(grid->cr, cell_at(grid, row, byte));
        spu_set_color(grid->cr, moves ? grid->palette->text : grid->palette->dim, 1);
        spu_painter_text(grid->painter, grid->cr, SPU_FONT_CODE, text, cell_at(grid, row, byte), 0.5);
    }
}

static void draw_link(const ShuffleGrid *grid, guint source, guint byte)
{
    bool is_above = source < SPU_QUAD_BYTES;
    SpuRect from = cell_at(grid, is_above ? 0 : 2, source % SPU_QUAD_BYTES), to = cell_at(grid, 1, byte);
    spu_set_color(grid->cr, color_of(grid, (int)source), 1);
    cairo_set_line_width(grid->cr, spu_painter_pixels(grid->painter, 1));
    cairo_move_to(grid->cr, from.x + from.width / 2, from.y + (is_above ? from.height : 0));
    cairo_line_to(grid->cr, to.x + to.width / 2, to.y + (is_above ? 0 : to.height));
    cairo_stroke(grid->cr);
}

double spu_shuffle_draw(SpuPainter *painter, cairo_t *cr, double width, gconstpointer shuffle)
{
    const SpuShuffle *self = shuffle;
    double left = spu_painter_pixels(painter, NAME_WIDTH);
    ShuffleGrid grid = {painter,
                        cr,
                        spu_painter_get_palette(painter),
                        spu_painter_pixels(painter, ROW_HEIGHT),
                        spu_painter_pixels(painter, GAP),
                        left,
                        MIN(floor((width - left) / SPU_QUAD_BYTES), spu_painter_pixels(painter, WIDEST_CELL))};
    gint8 used[2 * SPU_QUAD_BYTES];
    memset(used, SPU_NONE, sizeof used);
    for (guint byte = 0; cr && byte < SPU_QUAD_BYTES; byte++) {
        if (self->sources[byte] != SPU_NONE) {
            used[self->sources[byte]] = self->sources[byte];
            draw_link(&grid, (guint8)self->sources[byte], byte);
        }
    }
    for (gsize i = 0; cr && i < self->n_suppliers; i++)
        draw_row(&grid, 2 * i, self->names[i], self->suppliers[i], used + i * SPU_QUAD_BYTES);
    if (cr)
        draw_row(&grid, 1, self->result_name, self->result, self->sources);
    return cell_at(&grid, self->n_suppliers, 0).y + grid.row;
}
