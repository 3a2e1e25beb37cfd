/* Single precision: results are truncated, the largest exponent is an ordinary one, and denormals are zero. The rules
 * are those that Andrew Church's self-checking program demands of a real Cell. */
#include "sim/ops/single.h"

#include "sim/ops/core.h"
#include "sim/ops/exact.h"

/* In the FPSCR's word for the lane. */
enum { DIFFERS_FROM_IEEE = 1, UNDERFLOW = 2, OVERFLOW = 4 };
#define DIVIDED_BY_ZERO 0x800u /* in the last word, moved right by the lane's number */

#define ESTIMATE_INDEX_SHIFT 18

/* The hardware's tables, as the RPCS3 project recovered them. */
static const guint32 reciprocals[32] = {
    0x7ffbe0, 0x7f87a6, 0x70ef72, 0x708b40, 0x638b12, 0x633aea, 0x5792c4, 0x574aa0, 0x4cca7e, 0x4c9262, 0x430a44,
    0x42d62a, 0x3a2e12, 0x39fdfa, 0x3215e4, 0x31f1d2, 0x2aa9be, 0x2a85ac, 0x23d59a, 0x23bd8e, 0x1d8576, 0x1d8576,
    0x17ad5a, 0x17ad5a, 0x124543, 0x124543, 0x0d392d, 0x0d392d, 0x08851a, 0x08851a, 0x041d07, 0x041d07,
};
static const guint32 reciprocal_roots[64] = {
    0x350160, 0x34e954, 0x2f993d, 0x2f993d, 0x2aa523, 0x2aa523, 0x26190d, 0x26190d, 0x21e4f9, 0x21e4f9, 0x1e00e9,
    0x1e00e9, 0x1a5cd9, 0x1a5cd9, 0x16f8cb, 0x16f8cb, 0x13ccc0, 0x13ccc0, 0x10ccb3, 0x10ccb3, 0x0e00aa, 0x0e00aa,
    0x0b58a1, 0x0b58a1, 0x08d498, 0x08d498, 0x067491, 0x067491, 0x043089, 0x043089, 0x020c83, 0x020c83, 0x7ffdf4,
    0x7fd1de, 0x7859c8, 0x783dba, 0x71559c, 0x71559c, 0x6ae57c, 0x6ae57c, 0x64f561, 0x64f561, 0x5f7149, 0x5f7149,
    0x5a4d33, 0x5a4d33, 0x55811f, 0x55811f, 0x51050f, 0x51050f, 0x4cc8fe, 0x4cc8fe, 0x48d0f0, 0x48d0f0, 0x4510e4,
    0x4510e4, 0x4180d7, 0x4180d7, 0x3e24cc, 0x3e24cc, 0x3af4c3, 0x3af4c3, 0x37e8ba, 0x37e8ba,
};

static int exponent_of(guint32 x)
{
    return (int)((x & SPU_SINGLE_MAGNITUDE) >> SPU_SINGLE_FRACTION_BITS);
}

static SpuExact unpack(guint32 x)
{
    guint32 digits = exponent_of(x) ? SPU_SINGLE_SMALLEST | x % SPU_SINGLE_SMALLEST : 0;
    return (SpuExact){{0, digits}, exponent_of(x) - SPU_SINGLE_BIAS - SPU_SINGLE_FRACTION_BITS, x & SPU_SINGLE_SIGN};
}

static guint32 pack(SpuExact x, guint32 *flags)
{
    if (spu_wide_is_zero(x.digits))
        return 0;
    int top = spu_wide_top_bit(x.digits), exponent = x.exponent + top + SPU_SINGLE_BIAS;
    guint32 sign = x.negative ? SPU_SINGLE_SIGN : 0;
    if (exponent <= 0) {
        *flags |= UNDERFLOW | DIFFERS_FROM_IEEE;
        return 0;
    }
    if (exponent >= SPU_SINGLE_MAX_EXPONENT)
        *flags |= DIFFERS_FROM_IEEE;
    if (exponent > SPU_SINGLE_MAX_EXPONENT) {
        *flags |= OVERFLOW;
        return sign | SPU_SINGLE_MAGNITUDE;
    }
    guint64 digits = spu_wide_left(x.digits, 127 - top).high >> (63 - SPU_SINGLE_FRACTION_BITS);
    return sign | (guint32)exponent << SPU_SINGLE_FRACTION_BITS | digits % SPU_SINGLE_SMALLEST;
}

static bool differs_from_ieee(guint32 x)
{
    guint32 magnitude = x & SPU_SINGLE_MAGNITUDE;
    return magnitude >= SPU_SINGLE_EXTENDED || (magnitude && magnitude < SPU_SINGLE_SMALLEST);
}

static U32x4 multiply_add(SpuCore *core, U32x4 a, U32x4 b, U32x4 c)
{
    for (guint lane = 0; lane < 4; lane++) {
        bool differs = differs_from_ieee(a[lane]) || differs_from_ieee(b[lane]) || differs_from_ieee(c[lane]);
        guint32 flags = differs ? DIFFERS_FROM_IEEE : 0;
        a[lane] = pack(spu_exact_add(spu_exact_multiply(unpack(a[lane]), unpack(b[lane])), unpack(c[lane])), &flags);
        core->fpscr[lane] |= flags;
    }
    return a;
}

static U32x4 from_integers(SpuCore *core, U32x4 x, gint32 scale, bool is_signed)
{
    for (guint lane = 0; lane < 4; lane++) {
        bool negative = is_signed && x[lane] & SPU_SINGLE_SIGN;
        guint32 flags = 0;
        x[lane] = pack((SpuExact){{0, negative ? 0 - x[lane] : x[lane]}, -scale, negative}, &flags);
        core->fpscr[lane] |= flags;
    }
    return x;
}

static U32x4 to_integers(U32x4 x, gint32 scale, gint64 min, gint64 max)
{
    for (guint lane = 0; lane < 4; lane++) {
        SpuExact value = unpack(x[lane]);
        int shift = CLAMP(value.exponent + scale, -32, 32);
        gint64 magnitude = (gint64)(shift < 0 ? value.digits.low >> -shift : value.digits.low << shift);
        x[lane] = (guint32)(value.negative ? MAX(-magnitude, min) : MIN(magnitude, max));
    }
    return x;
}

static guint32 estimate_reciprocal(guint32 x)
{
    guint32 exponent = exponent_of(x) ? MAX(2 * SPU_SINGLE_BIAS - 1 - exponent_of(x), 0) : SPU_SINGLE_MAX_EXPONENT;
    return (x & SPU_SINGLE_SIGN) | exponent << SPU_SINGLE_FRACTION_BITS |
           reciprocals[(x >> ESTIMATE_INDEX_SHIFT) % G_N_ELEMENTS(reciprocals)];
}

static guint32 estimate_reciprocal_root(guint32 x)
{
    guint32 exponent = exponent_of(x) ? (3 * SPU_SINGLE_BIAS - 1 - exponent_of(x)) / 2 : SPU_SINGLE_MAX_EXPONENT;
    return exponent << SPU_SINGLE_FRACTION_BITS |
           reciprocal_roots[(x >> ESTIMATE_INDEX_SHIFT) % G_N_ELEMENTS(reciprocal_roots)];
}

static U32x4 estimate(SpuCore *core, U32x4 x, guint32 (*estimate_one)(guint32))
{
    for (guint lane = 0; lane < 4; lane++) {
        if (!exponent_of(x[lane]))
            core->fpscr[spu_lane(3, 4)] |= DIVIDED_BY_ZERO >> spu_lane(lane, 4);
        x[lane] = estimate_one(x[lane]);
    }
    return x;
}

static U32x4 interpolate(SpuCore *core, U32x4 x, U32x4 estimates)
{
    for (guint lane = 0; lane < 4; lane++) {
        SpuExact value = unpack(estimates[lane]);
        guint64 base = value.digits.low >> SPU_ESTIMATE_STEP_BITS,
                step = value.digits.low % (1u << SPU_ESTIMATE_STEP_BITS);
        guint32 flags = 0;
        value.digits.low = (base << SPU_INTERPOLATION_BITS) - step * (x[lane] % (1u << SPU_INTERPOLATION_BITS));
        value.exponent += SPU_SINGLE_FRACTION_BITS - SPU_ESTIMATE_BASE_BITS - SPU_INTERPOLATION_BITS;
        x[lane] = pack(value, &flags);
        core->fpscr[lane] |= flags;
    }
    return x;
}

/* These two give integers that compare as the numbers do. */
static S32x4 magnitude(S32x4 x)
{
    x &= (gint32)SPU_SINGLE_MAGNITUDE;
    return x & (x >= (gint32)SPU_SINGLE_SMALLEST);
}

static S32x4 rank(S32x4 x)
{
    return (magnitude(x) ^ x >> 31) - (x >> 31);
}

/* clang-format off */
#define ROWS(ROW) \
    ROW(FA,      U32x4, multiply_add(core, a, spu_splat(SPU_SINGLE_ONE), b)) \
    ROW(FS,      U32x4, multiply_add(core, a, spu_splat(SPU_SINGLE_ONE), b ^ SPU_SINGLE_SIGN)) \
    ROW(FM,      U32x4, multiply_add(core, a, b, spu_splat(0))) \
    ROW(FMA,     U32x4, multiply_add(core, a, b, c)) \
    ROW(FMS,     U32x4, multiply_add(core, a, b, c ^ SPU_SINGLE_SIGN)) \
    ROW(FNMS,    U32x4, multiply_add(core, a ^ SPU_SINGLE_SIGN, b, c)) \
    ROW(CSFLT,   U32x4, from_integers(core, a, op->immediate, true)) \
    ROW(CUFLT,   U32x4, from_integers(core, a, op->immediate, false)) \
    ROW(CFLTS,   U32x4, to_integers(a, op->immediate, G_MININT32, G_MAXINT32)) \
    ROW(CFLTU,   U32x4, to_integers(a, op->immediate, 0, G_MAXUINT32)) \
    ROW(FREST,   U32x4, estimate(core, a, estimate_reciprocal)) \
    ROW(FRSQEST, U32x4, estimate(core, a, estimate_reciprocal_root)) \
    ROW(FI,      U32x4, interpolate(core, a, b)) \
    ROW(FCEQ,    S32x4, rank(a) == rank(b)) \
    ROW(FCGT,    S32x4, rank(a) > rank(b)) \
    ROW(FCMEQ,   S32x4, magnitude(a) == magnitude(b)) \
    ROW(FCMGT,   S32x4, magnitude(a) > magnitude(b))
/* clang-format on */

ROWS(SPU_DEFINE_HANDLER)

const SpuHandler spu_single_handlers[SPU_N_OPS + 1] = {ROWS(SPU_LIST_HANDLER)};
