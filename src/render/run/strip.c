#include "render/run/strip.h"

#include "present/text.h"
#include "render/chart.h"

#include <float.h>
#include <math.h>

#define ROW_HEIGHT 20
#define BAR_HEIGHT 14
#define GAP 8
#define TICK_HEIGHT 4
#define LEAST_TICK_SPACING 110
#define LEAST_SPAN 64 /* cycles */

typedef struct {
    const char *title;
    SpuLaneKind lane;
    bool is_inverse;
} Row;

static const Row rows[] = {
    {N_("Computing"), SPU_LANE_WAIT, true},
    {N_("Waiting"), SPU_LANE_WAIT, false},
    {N_("DMA get"), SPU_LANE_GET, false},
    {N_("DMA put"), SPU_LANE_PUT, false},
};

SpuStrip spu_strip_of_run(const SpuRun *run)
{
    SpuStrip self = {run, 0, (double)MAX(spu_machine_cycles(run->machine), 1), -1};
    for (SpuLaneKind kind = 0; kind < SPU_N_LANES; kind++) {
        const SpuLane *lane = &spu_machine_activity(run->machine)->lanes[kind];
        if (lane->n_intervals)
            self.end = MAX(self.end, (double)lane->intervals[lane->n_intervals - 1].end);
    }
    return self;
}

static void show(SpuStrip *self, double first, double span)
{
    self->first = CLAMP(first, 0, spu_strip_of_run(self->run).end - span);
    self->end = self->first + span;
}

void spu_strip_zoom(SpuStrip *self, double cycle, double factor)
{
    double old = self->end - self->first, span = MIN(MAX(old / factor, LEAST_SPAN), spu_strip_of_run(self->run).end);
    show(self, cycle - (cycle - self->first) * span / old, span);
}

void spu_strip_scroll(SpuStrip *self, double share)
{
    show(self, self->first + share * (self->end - self->first), self->end - self->first);
}

static bool is_used(const SpuStrip *self, const Row *row)
{
    return row->is_inverse || spu_machine_activity(self->run->machine)->lanes[row->lane].n_intervals;
}

static SpuRect plot_area(const SpuStrip *self, SpuPainter *painter, double width)
{
    double titles = 0, height = 0, gap = spu_painter_pixels(painter, GAP);
    for (const Row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        titles = MAX(titles, ceil(spu_painter_measure(painter, SPU_FONT_SMALL, _(row->title))));
        height += is_used(self, row) * spu_painter_pixels(painter, ROW_HEIGHT);
    }
    double shares = ceil(spu_painter_measure(painter, SPU_FONT_SMALL, "100%"));
    return (SpuRect){titles + gap, 0, MAX(floor(width - titles - shares - 2 * gap), 1), height};
}

double spu_strip_cycle_at(const SpuStrip *self, SpuPainter *painter, double width, double x)
{
    SpuRect area = plot_area(self, painter, width);
    return self->first + CLAMP((x - area.x) / area.width, 0, 1) * (self->end - self->first);
}

static double x_of(const SpuStrip *self, SpuRect area, double cycle)
{
    return area.x + MIN(floor((cycle - self->first) / (self->end - self->first) * area.width), area.width - 1);
}

/* The share of the cycles from @first to @end that the row fills. @next is the first interval that may reach them. */
static double share_of(const SpuStrip *self, const Row *row, double first, double end, guint *next)
{
    const SpuLane *lane = &spu_machine_activity(self->run->machine)->lanes[row->lane];
    double busy = 0, ran = CLAMP((double)spu_machine_cycles(self->run->machine), first, end) - first;
    while (*next < lane->n_intervals && (double)lane->intervals[*next].end <= first)
        ++*next;
    for (guint i = *next; i < lane->n_intervals && (double)lane->intervals[i].begin < end; i++) {
        const SpuBusyInterval *interval = &lane->intervals[i];
        busy += (MIN((double)interval->end, end) - MAX((double)interval->begin, first)) * (double)interval->busy /
                (double)(interval->end - interval->begin);
    }
    return MAX(row->is_inverse ? ran - busy : busy, 0) / (end - first);
}

static SpuColor color_of(const SpuPalette *palette, const Row *row)
{
    if (row->lane == SPU_LANE_WAIT)
        return row->is_inverse ? palette->cycles[SPU_CYCLE_DUAL] : palette->stall;
    return palette->families[row->lane == SPU_LANE_GET ? SPU_FAMILY_MEMORY : SPU_FAMILY_SHUFFLE];
}

/* Where a pixel holds many intervals, the bar is as high as their share of it. */
static void paint_row(const SpuStrip *self, SpuPainter *painter, cairo_t *cr, const Row *row, SpuRect track)
{
    const SpuPalette *palette = spu_painter_get_palette(painter);
    double step = (self->end - self->first) / track.width, gap = spu_painter_pixels(painter, GAP);
    spu_set_color(cr, palette->dim, 0.12);
    spu_fill_rect(cr, track);
    for (guint x = 0, next = 0; x < track.width; x++) {
        double share = share_of(self, row, self->first + x * step, self->first + (x + 1) * step, &next);
        double height = share > FLT_EPSILON ? MAX(round(track.height * share), 1) : 0;
        cairo_rectangle(cr, track.x + x, track.y + track.height - height, 1, height);
    }
    spu_set_color(cr, color_of(palette, row), 1);
    cairo_fill(cr);

    g_autofree char *percent = g_strconcat(
        spu_number_fixed(100 * share_of(self, row, self->first, self->end, &(guint){0}), 0).text, "%", NULL);
    SpuRect title = {0, track.y - gap / 2, track.x, track.height + gap}, figure = title;
    figure.x = track.x + track.width;
    figure.width = gap + ceil(spu_painter_measure(painter, SPU_FONT_SMALL, "100%"));
    spu_set_color(cr, palette->text, 1);
    spu_painter_text(painter, cr, SPU_FONT_SMALL, _(row->title), title, 0);
    spu_painter_text(painter, cr, SPU_FONT_SMALL, percent, figure, 1);
}

static void paint_axis(const SpuStrip *self, SpuPainter *painter, cairo_t *cr, SpuRect area)
{
    double least = (self->end - self->first) * spu_painter_pixels(painter, LEAST_TICK_SPACING) / area.width;
    double step = spu_chart_round_step(MAX(least, 1)), line = spu_painter_pixels(painter, ROW_HEIGHT);
    spu_set_color(cr, spu_painter_get_palette(painter)->dim, 1);
    spu_painter_text(painter, cr, SPU_FONT_SMALL, _("Cycle"), (SpuRect){0, area.height, area.x, line}, 0);
    for (gint64 tick = (gint64)ceil(self->first / step); (double)tick * step < self->end; tick++) {
        SpuNumber label = spu_number((double)tick * step);
        double x = x_of(self, area, (double)tick * step), indent = spu_painter_pixels(painter, TICK_HEIGHT);
        SpuRect box = {x + indent, area.height, area.x + area.width - x - indent, line};
        spu_fill_rect(cr, (SpuRect){x, area.height, 1, line - indent});
        if (spu_painter_measure(painter, SPU_FONT_SMALL, label.text) < box.width)
            spu_painter_text(painter, cr, SPU_FONT_SMALL, label.text, box, 0);
    }
}

double spu_strip_paint(const SpuStrip *self, SpuPainter *painter, cairo_t *cr, double width)
{
    SpuRect area = plot_area(self, painter, width);
    double line = spu_painter_pixels(painter, ROW_HEIGHT), bar = spu_painter_pixels(painter, BAR_HEIGHT);
    if (!cr)
        return area.height + line;
    SpuRect track = {area.x, floor((line - bar) / 2), area.width, bar};
    for (const Row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if (is_used(self, row)) {
            paint_row(self, painter, cr, row, track);
            track.y += line;
        }
    }
    paint_axis(self, painter, cr, area);
    if ((double)self->cursor >= self->first && (double)self->cursor <= self->end) {
        spu_set_color(cr, spu_painter_get_palette(painter)->text, 1);
        spu_fill_rect(cr, (SpuRect){x_of(self, area, (double)self->cursor), 0, 2, area.height});
    }
    return area.height + line;
}
