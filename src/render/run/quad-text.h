/* Registers and memory as people read them. */
#pragma once
#include "sim/machine.h"

typedef enum {
    SPU_AS_BYTES,
    SPU_AS_HALFWORDS,
    SPU_AS_WORDS,
    SPU_AS_FLOATS,
    SPU_AS_DOUBLES,
    SPU_N_QUAD_STYLES
} SpuQuadStyle;

/* Integers are hexadecimal, and floats have the value that the SPU gives them. Every quadword takes the same width in
 * one style. */
void spu_quad_print(SpuQuad quad, SpuQuadStyle style, GString *out);
/* A line for each quadword of @bytes: its address, its bytes, and those that are characters. */
void spu_bytes_print(GBytes *bytes, guint64 address, GString *out);
