/* Named points on two axes. */
#include "render/chart.h"

#include "present/text.h"

#include <math.h>

#define LINE_HEIGHT 20
#define AXIS_WIDTH 46
#define RIGHT_MARGIN 24
#define DOT_RADIUS 4
#define WANTED_TICKS 4

typedef struct {
    double low, step;
    guint n_steps;
} Axis;

typedef struct {
    SpuPainter *painter;
    const SpuPalette *palette;
    cairo_t *cr;
    SpuRect area;
    Axis x, y;
    double line;
} Plot;

double spu_chart_round_step(double least)
{
    double power = pow(10, floor(log10(least))), digits = least / power;
    return power * (digits > 5 ? 10 : digits > 2 ? 5 : digits > 1 ? 2 : 1);
}

/* From a multiple of the step. */
static Axis axis_over(double low, double high)
{
    double span = high > low ? high - low : MAX(fabs(high), 1);
    double step = MAX(spu_chart_round_step(span / WANTED_TICKS), 0.01);
    low = floor(low / step) * step;
    return (Axis){low, step, (guint)MAX(ceil((high - low) / step), 1)};
}

static double share_of(Axis axis, double value)
{
    return (value - axis.low) / (axis.step * axis.n_steps);
}

static double x_of(const Plot *self, double value)
{
    return round(self->area.x + self->area.width * share_of(self->x, value));
}

static double y_of(const Plot *self, double value)
{
    return round(self->area.y + self->area.height * (1 - share_of(self->y, value)));
}

static void write_at(const Plot *self, SpuFont font, SpuColor color, const char *text, SpuRect box, double align)
{
    spu_set_color(self->cr, color, 1);
    spu_painter_text(self->painter, self->cr, font, text, box, align);
}

static void paint_axes(const Plot *self)
{
    SpuRect area = self->area;
    for (guint i = 0; i <= self->y.n_steps; i++) {
        double value = self->y.low + i * self->y.step, y = y_of(self, value);
        spu_set_color(self->cr, self->palette->dim, i == 0 ? 1 : 0.2);
        spu_fill_rect(self->cr, (SpuRect){area.x, y, area.width, 1});
        write_at(self, SPU_FONT_SMALL, self->palette->dim, spu_number(value).text,
                 (SpuRect){0, y - self->line / 2, area.x - self->line / 2, self->line}, 1);
    }
    for (guint i = 0; i <= self->x.n_steps; i++) {
        double value = self->x.low + i * self->x.step, x = x_of(self, value), y = area.y + area.height;
        write_at(self, SPU_FONT_SMALL, self->palette->dim, spu_number(value).text,
                 (SpuRect){x - area.x, y + 2, 2 * area.x, self->line}, 0.5);
        spu_fill_rect(self->cr, (SpuRect){x, y, 1, self->line / 5});
    }
}

static void paint_points(const Plot *self, const SpuPoint *points, guint n_points)
{
    double radius = spu_painter_pixels(self->painter, DOT_RADIUS);
    for (guint i = 0; i < n_points; i++)
        cairo_line_to(self->cr, x_of(self, points[i].x), y_of(self, points[i].y));
    spu_set_color(self->cr, self->palette->accent, 0.5);
    cairo_set_line_width(self->cr, radius / 2);
    cairo_stroke(self->cr);
    for (const SpuPoint *point = points; point < points + n_points; point++) {
        double x = x_of(self, point->x), y = y_of(self, point->y);
        cairo_arc(self->cr, x, y, point->stands_out ? radius * 1.3 : radius, 0, 2 * G_PI);
        spu_set_color(self->cr, point->stands_out ? self->palette->accent : self->palette->background, 1);
        cairo_fill_preserve(self->cr);
        spu_set_color(self->cr, self->palette->accent, 1);
        cairo_stroke(self->cr);
    }
}

static bool overlaps_any(SpuRect box, const SpuRect *others, guint n_others)
{
    for (const SpuRect *other = others; other < others + n_others; other++)
        if (box.x < other->x + other->width && other->x < box.x + box.width && box.y < other->y + other->height &&
            other->y < box.y + box.height)
            return true;
    return false;
}

/* Each name takes the first corner of its point that is free: above or below it, on the right and then on the left. */
static void paint_names(const Plot *self, const SpuPoint *points, guint n_points)
{
    double gap = spu_painter_pixels(self->painter, DOT_RADIUS), height = self->line - gap;
    g_autofree SpuRect *boxes = g_new0(SpuRect, n_points);
    for (guint i = 0; i < n_points; i++) {
        if (!points[i].name)
            continue;
        SpuFont font = points[i].stands_out ? SPU_FONT_SMALL_BOLD : SPU_FONT_SMALL;
        double x = x_of(self, points[i].x), y = y_of(self, points[i].y);
        double width = spu_painter_measure(self->painter, font, points[i].name) + gap / 2;
        for (guint corner = 0; corner < 4 && (corner == 0 || overlaps_any(boxes[i], boxes, i)); corner++)
            boxes[i] = (SpuRect){corner < 2 ? x + gap : x - gap - width, corner % 2 ? y + gap : y - gap - height, width,
                                 height};
        write_at(self, font, self->palette->text, points[i].name, boxes[i], 0);
    }
}

double spu_chart_plot(SpuPainter *painter, cairo_t *cr, double width, const SpuPlot *plot)
{
    double line = spu_painter_pixels(painter, LINE_HEIGHT), left = spu_painter_pixels(painter, AXIS_WIDTH);
    double least_x = plot->n_points ? plot->points[0].x : 0, most_x = least_x, most_y = 0;
    if (!cr)
        return plot->height;
    for (guint i = 0; i < plot->n_points; i++) {
        least_x = MIN(least_x, plot->points[i].x);
        most_x = MAX(most_x, plot->points[i].x);
        most_y = MAX(most_y, plot->points[i].y);
    }
    Plot self = {
        .painter = painter,
        .palette = spu_painter_get_palette(painter),
        .cr = cr,
        .area = {left, 2 * line, width - left - spu_painter_pixels(painter, RIGHT_MARGIN), plot->height - 4 * line},
        .x = axis_over(least_x, most_x),
        .y = axis_over(0, most_y),
        .line = line};
    write_at(&self, SPU_FONT_SMALL_BOLD, self.palette->text, plot->y_title, (SpuRect){0, 0, width, line}, 0);
    write_at(&self, SPU_FONT_SMALL_BOLD, self.palette->text, plot->x_title,
             (SpuRect){left, plot->height - line, self.area.width, line}, 0.5);
    paint_axes(&self);
    paint_points(&self, plot->points, plot->n_points);
    paint_names(&self, plot->points, plot->n_points);
    return plot->height;
}
