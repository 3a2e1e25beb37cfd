#include "app/support/break-mark.h"

#include "app/support/theme.h"

#define FAINT 0.3
#define OUTLINE 1.5

void spu_paint_break_mark(cairo_t *cr, double x, double y, double radius, const SpuBreak *mark)
{
    bool is_hollow = mark && !mark->is_enabled;
    radius -= is_hollow ? OUTLINE / 2 : 0;
    cairo_new_path(cr);
    if (mark && (mark->count > 1 || *mark->condition)) {
        cairo_move_to(cr, x - radius - 1, y);
        cairo_line_to(cr, x, y - radius - 1);
        cairo_line_to(cr, x + radius + 1, y);
        cairo_line_to(cr, x, y + radius + 1);
        cairo_close_path(cr);
    } else {
        cairo_arc(cr, x, y, radius, 0, 2 * G_PI);
    }
    spu_set_color(cr, spu_palette(spu_theme_current())->stall, mark ? 1 : FAINT);
    cairo_set_line_width(cr, OUTLINE);
    (is_hollow ? cairo_stroke : cairo_fill)(cr);
}
