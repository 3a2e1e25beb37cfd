#include "render/chart.h"

#include <math.h>

#define ROW_HEIGHT 24
#define COLUMN_GAP 18
#define WIDEST_COLUMN 320

static SpuFont font_of(guint row)
{
    return row == 0 ? SPU_FONT_SMALL_BOLD : SPU_FONT_BODY;
}

static double column_width(SpuPainter *painter, const SpuTable *table, guint column)
{
    double width = 0;
    for (guint row = 0; row < spu_table_count_rows(table); row++)
        width = fmax(width, spu_painter_measure(painter, font_of(row), spu_table_cell(table, row, column)));
    return MIN(width, spu_painter_pixels(painter, WIDEST_COLUMN));
}

double spu_chart_table_width(SpuPainter *painter, const SpuTable *table)
{
    double width = (table->is_number->len - 1) * spu_painter_pixels(painter, COLUMN_GAP);
    for (guint column = 0; column < table->is_number->len; column++)
        width += column_width(painter, table, column);
    return width;
}

double spu_chart_table(SpuPainter *painter, cairo_t *cr, double width, const SpuTable *table)
{
    const SpuPalette *palette = spu_painter_get_palette(painter);
    guint n_rows = spu_table_count_rows(table), n_columns = table->is_number->len;
    double height = spu_painter_pixels(painter, ROW_HEIGHT), x = 0;
    if (!cr)
        return n_rows * height;

    double slack = fmax(width - spu_chart_table_width(painter, table), 0) / MAX(n_columns - 1, 1);
    for (guint row = 0; row < n_rows; row++) {
        spu_set_color(cr, row == 0 ? palette->dim : palette->rule, 1);
        spu_fill_rect(cr, (SpuRect){0, (row + 1) * height - 1, width, 1});
    }
    for (guint column = 0; column < n_columns; column++) {
        double room = column_width(painter, table, column);
        for (guint row = 0; row < n_rows; row++) {
            spu_set_color(cr, row == 0 ? palette->dim : palette->text, 1);
            spu_painter_text(painter, cr, font_of(row), spu_table_cell(table, row, column),
                             (SpuRect){x, row * height, room, height}, g_array_index(table->is_number, bool, column));
        }
        x += room + spu_painter_pixels(painter, COLUMN_GAP) + slack;
    }
    return n_rows * height;
}
