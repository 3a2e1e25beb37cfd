/* A picture of which bytes an instruction takes from where. */
#pragma once
#include "render/painter.h"
#include "sim/machine.h"

typedef struct {
    guint n_suppliers; /* these two are as spu_trace_bytes() gives them */
    gint8 sources[SPU_QUAD_BYTES];
    SpuQuad suppliers[2], result;
    const char *names[2], *result_name;
} SpuShuffle;

/* A SpuDrawFunc for a SpuShuffle: the result, between the registers that supply it. */
double spu_shuffle_draw(SpuPainter *painter, cairo_t *cr, double width, gconstpointer shuffle);
