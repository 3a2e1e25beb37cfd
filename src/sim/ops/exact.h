/* Finite numbers before they are rounded, for both precisions. */
#pragma once
#include "semantics/wide.h"

/* @digits times two to the @exponent. */
typedef struct {
    SpuWide digits;
    int exponent;
    bool negative;
} SpuExact;

/* Of two numbers of at most 64 bits each. */
static inline SpuExact spu_exact_multiply(SpuExact a, SpuExact b)
{
    return (SpuExact){spu_wide_multiply(a.digits.low, b.digits.low), a.exponent + b.exponent, a.negative != b.negative};
}

/* The same number, which is not zero, with its leading digit at bit @top. */
static inline SpuExact spu_exact_normalize(SpuExact x, int top)
{
    int shift = top - spu_wide_top_bit(x.digits);
    x.digits = shift >= 0 ? spu_wide_left(x.digits, shift) : spu_wide_right_sticky(x.digits, -shift);
    x.exponent -= shift;
    return x;
}

/* Of two numbers of at most 106 bits each. Rounding the sum to 53 bits or fewer gives what the true sum would. */
static inline SpuExact spu_exact_add(SpuExact a, SpuExact b)
{
    enum { ROOM_FOR_CARRY = 126 };
    if (spu_wide_is_zero(a.digits) || spu_wide_is_zero(b.digits))
        return spu_wide_is_zero(a.digits) ? b : a;
    a = spu_exact_normalize(a, ROOM_FOR_CARRY);
    b = spu_exact_normalize(b, ROOM_FOR_CARRY);
    bool b_is_larger = a.exponent != b.exponent ? a.exponent < b.exponent : spu_wide_less(a.digits, b.digits);
    SpuExact large = b_is_larger ? b : a, small = b_is_larger ? a : b;
    SpuWide aligned = spu_wide_right_sticky(small.digits, large.exponent - small.exponent);
    large.digits =
        a.negative == b.negative ? spu_wide_add(large.digits, aligned) : spu_wide_subtract(large.digits, aligned);
    return large;
}
