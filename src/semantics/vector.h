/* A quadword in a host vector register. Its 128 bits lie in the host's byte order, so elements of every width need no
 * swapping, and on a little-endian host they are numbered from the other end. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define SPU_VECTOR(name, element) typedef element name __attribute__((vector_size(16)))
SPU_VECTOR(U8x16, guint8);
SPU_VECTOR(S8x16, gint8);
SPU_VECTOR(U16x8, guint16);
SPU_VECTOR(S16x8, gint16);
SPU_VECTOR(U32x4, guint32);
SPU_VECTOR(S32x4, gint32);
SPU_VECTOR(U64x2, guint64);
SPU_VECTOR(S64x2, gint64);

/* The host's index for the SPU's element @index of @count, and back. */
static inline guint spu_lane(guint index, guint count)
{
    return G_BYTE_ORDER == G_LITTLE_ENDIAN ? count - 1 - index : index;
}

static inline guint32 spu_preferred(U32x4 vector)
{
    return vector[spu_lane(0, 4)];
}

static inline U32x4 spu_splat(guint32 word)
{
    return (U32x4){word, word, word, word};
}

static inline U32x4 spu_vector_of_halves(guint64 left, guint64 right)
{
    return (U32x4)(G_BYTE_ORDER == G_LITTLE_ENDIAN ? (U64x2){right, left} : (U64x2){left, right});
}

static inline guint64 spu_vector_half(U32x4 vector, guint index)
{
    return ((U64x2)vector)[spu_lane(index, 2)];
}

/* @word in the preferred slot, and zeros. */
static inline U32x4 spu_scalar(guint32 word)
{
    return spu_vector_of_halves((guint64)word << 32, 0);
}

static inline bool spu_vector_is_zero(U32x4 vector)
{
    return !(spu_vector_half(vector, 0) | spu_vector_half(vector, 1));
}
