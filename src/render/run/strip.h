/* A run from left to right: when the SPU computed and waited, and when DMA was under way. */
#pragma once
#include "render/painter.h"
#include "sim/run.h"

typedef struct {
    const SpuRun *run;
    double first, end; /* the cycles that are shown */
    gint64 cursor;     /* a cycle to mark, or -1 */
} SpuStrip;

/* All of @run, with the transfers that outlast it. */
SpuStrip spu_strip_of_run(const SpuRun *run);
/* Magnifies by @factor around @cycle, which keeps its place, as far as the run allows. */
void spu_strip_zoom(SpuStrip *self, double cycle, double factor);
/* Moves by that share of what is shown. */
void spu_strip_scroll(SpuStrip *self, double share);

/* As the functions of chart.h. */
double spu_strip_paint(const SpuStrip *self, SpuPainter *painter, cairo_t *cr, double width);
/* The cycle under @x, or the nearest that is shown. */
double spu_strip_cycle_at(const SpuStrip *self, SpuPainter *painter, double width, double x);
