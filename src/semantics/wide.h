/* Unsigned 128-bit arithmetic, which not every host has. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    guint64 high, low;
} SpuWide;

/* Both shifts take any count. */
static inline SpuWide spu_wide_left(SpuWide x, guint count)
{
    if (count >= 64)
        return (SpuWide){count < 128 ? x.low << (count - 64) : 0, 0};
    return (SpuWide){x.high << count | x.low >> 1 >> (63 - count), x.low << count};
}

static inline SpuWide spu_wide_right(SpuWide x, guint count)
{
    if (count >= 64)
        return (SpuWide){0, count < 128 ? x.high >> (count - 64) : 0};
    return (SpuWide){x.high >> count, x.low >> count | x.high << 1 << (63 - count)};
}

static inline bool spu_wide_is_zero(SpuWide x)
{
    return !(x.high | x.low);
}

static inline bool spu_wide_less(SpuWide a, SpuWide b)
{
    return a.high != b.high ? a.high < b.high : a.low < b.low;
}

/* Shifts right, and sets the lowest bit if a set bit fell off, so that rounding still sees it. */
static inline SpuWide spu_wide_right_sticky(SpuWide x, guint count)
{
    SpuWide shifted = spu_wide_right(x, count);
    shifted.low |= spu_wide_less(spu_wide_left(shifted, count), x);
    return shifted;
}

static inline SpuWide spu_wide_add(SpuWide a, SpuWide b)
{
    guint64 low = a.low + b.low;
    return (SpuWide){a.high + b.high + (low < a.low), low};
}

static inline SpuWide spu_wide_subtract(SpuWide a, SpuWide b)
{
    return (SpuWide){a.high - b.high - (a.low < b.low), a.low - b.low};
}

static inline SpuWide spu_wide_multiply(guint64 a, guint64 b)
{
    guint64 a_low = (guint32)a, a_high = a >> 32, b_low = (guint32)b, b_high = b >> 32;
    SpuWide product = {a_high * b_high, a_low * b_low};
    product = spu_wide_add(product, spu_wide_left((SpuWide){0, a_low * b_high}, 32));
    return spu_wide_add(product, spu_wide_left((SpuWide){0, a_high * b_low}, 32));
}

/* The position of the highest set bit of @x, which is not zero. */
static inline int spu_wide_top_bit(SpuWide x)
{
    return x.high ? 127 - __builtin_clzll(x.high) : 63 - __builtin_clzll(x.low);
}
