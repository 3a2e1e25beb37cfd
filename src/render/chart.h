/* Small pictures of figures. Each is drawn from the origin, @width wide and on no background, and returns its height;
 * with a NULL @cr it only measures. Texts are plain UTF-8, translated by the caller. */
#pragma once
#include "analysis/figures.h"
#include "present/table.h"
#include "render/painter.h"

/* One bar that adds up to the cycle count, and a key with each part's cycles. */
double spu_chart_breakdown(SpuPainter *painter, cairo_t *cr, double width, const double cycles[SPU_N_CYCLE_KINDS]);
/* A bar for each pipe, and for a loop's recurrence, against the cycles that the code takes. */
double spu_chart_loads(SpuPainter *painter, cairo_t *cr, double width, const SpuFigures *figures);

/* The colours of the execution units that @timeline uses. */
double spu_chart_legend(SpuPainter *painter, cairo_t *cr, double width, const SpuTimeline *timeline);

typedef struct {
    const char *name;
    double value;
    const char *caption; /* the value in words */
    bool stands_out;
} SpuBar;

double spu_chart_bars(SpuPainter *painter, cairo_t *cr, double width, const char *title, const SpuBar *bars,
                      guint n_bars);

typedef struct {
    double x, y;
    const char *name; /* written beside the point */
    bool stands_out;
} SpuPoint;

typedef struct {
    const char *x_title, *y_title;
    const SpuPoint *points; /* joined by a line, in this order */
    guint n_points;
    double height;
} SpuPlot;

double spu_chart_plot(SpuPainter *painter, cairo_t *cr, double width, const SpuPlot *plot);
/* For an axis: 1, 2 or 5 times a power of ten, and no less than @least. */
double spu_chart_round_step(double least);

/* Columns share any width beyond spu_chart_table_width(). */
double spu_chart_table(SpuPainter *painter, cairo_t *cr, double width, const SpuTable *table);
double spu_chart_table_width(SpuPainter *painter, const SpuTable *table);
