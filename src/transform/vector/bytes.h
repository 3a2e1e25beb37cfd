/* Puts a quadword together from the bytes of others. */
#pragma once
#include "transform/flow/builder.h"

typedef struct {
    SpuRef value; /* SPU_NONE if any byte will do */
    guint index;
} SpuByte;

typedef struct {
    SpuByte of[SPU_QUAD_BYTES];
} SpuBytes;

/* Any byte will do, in each place. */
SpuBytes spu_bytes_any(void);
SpuBytes spu_bytes_of(SpuRef value);
/* One shuffle for each source but the first. At least one byte has a source. */
SpuRef spu_bytes_assemble(SpuBuilder *builder, const SpuBytes *bytes);
/* The last @bits of word @word of @value, in every lane of that width. */
SpuRef spu_bytes_splat(SpuBuilder *builder, SpuRef value, guint word, guint bits);
