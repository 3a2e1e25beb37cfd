/* Instructions that move bits across the whole quadword: shifts, shuffles, masks and gathers. */
#include "sim/ops/core.h"
#include "sim/ops/wide.h"

static SpuWide widen(U32x4 x)
{
    return (SpuWide){spu_vector_half(x, 0), spu_vector_half(x, 1)};
}

static U32x4 shift_left(U32x4 x, guint bits)
{
    SpuWide shifted = spu_wide_left(widen(x), bits);
    return spu_vector_of_halves(shifted.high, shifted.low);
}

static U32x4 shift_right(U32x4 x, guint bits)
{
    SpuWide shifted = spu_wide_right(widen(x), bits);
    return spu_vector_of_halves(shifted.high, shifted.low);
}

static U32x4 rotate(U32x4 x, guint bits)
{
    return shift_left(x, bits % 128) | shift_right(x, 128 - bits % 128);
}

static guint bits_of_bytes(guint32 count)
{
    return count % 32 * 8;
}

static U8x16 shuffle(U8x16 a, U8x16 b, U8x16 control)
{
    static const guint8 constants[] = {0x00, 0x00, 0xff, 0x80};
    U8x16 result = {0};
    for (guint lane = 0; lane < 16; lane++) {
        guint choice = control[lane], from = spu_lane(choice % 16, 16);
        result[lane] = choice & 0x80 ? constants[choice >> 5 & 3] : choice & 0x10 ? b[from] : a[from];
    }
    return result;
}

/* The shuffle that puts a scalar of @size bytes at @address into a quadword. */
static U32x4 insertion_control(guint32 address, guint size)
{
    const U32x4 keep = spu_vector_of_halves(0x1011121314151617, 0x18191a1b1c1d1e1f);
    guint64 mask = G_MAXUINT64 << (64 - 8 * size);
    guint64 preferred = (guint64)0x0001020304050607 << 8 * (4 - MIN(size, 4));
    guint bits = 8 * (address & (16 - size));
    return (keep & ~shift_right(spu_vector_of_halves(mask, 0), bits)) |
           shift_right(spu_vector_of_halves(preferred & mask, 0), bits);
}

/* These three give an element of ones for each set bit among the last of @bits. */
static S32x4 spread_words(guint32 bits)
{
    return (spu_vector_of_halves(0x0000000800000004, 0x0000000200000001) & bits) != 0;
}

static S16x8 spread_halfwords(guint32 bits)
{
    return ((U16x8)spu_vector_of_halves(0x0080004000200010, 0x0008000400020001) & (guint16)bits) != 0;
}

static S8x16 spread_bytes(guint32 bits)
{
    const guint64 every_byte = 0x0101010101010101, weights = 0x8040201008040201;
    return (U8x16)spu_vector_of_halves((bits >> 8 & 0xff) * every_byte & weights,
                                       (bits & 0xff) * every_byte & weights) != 0;
}

/* The last bit of each element of @width bits. One multiplication lines those of a half up at its top. */
static inline U32x4 gather(U32x4 x, guint width)
{
    const guint count = 64 / width;
    const guint64 last_bits = G_MAXUINT64 / (G_MAXUINT64 >> (64 - width));
    const guint64 lining_up = width == 8 ? 0x0102040810204080 : width == 16 ? 0x1000200040008000 : 0x4000000080000000;
    return spu_scalar((spu_vector_half(x, 0) & last_bits) * lining_up >> (64 - count) << count |
                      (spu_vector_half(x, 1) & last_bits) * lining_up >> (64 - count));
}

/* clang-format off */
#define ROWS(ROW) \
    ROW(SHLQBI,    U32x4, shift_left(a, spu_preferred(b) % 8)) \
    ROW(SHLQBII,   U32x4, shift_left(a, i % 8)) \
    ROW(SHLQBY,    U32x4, shift_left(a, bits_of_bytes(spu_preferred(b)))) \
    ROW(SHLQBYI,   U32x4, shift_left(a, bits_of_bytes(i))) \
    ROW(SHLQBYBI,  U32x4, shift_left(a, bits_of_bytes(spu_preferred(b) / 8))) \
    ROW(ROTQMBI,   U32x4, shift_right(a, -spu_preferred(b) % 8)) \
    ROW(ROTQMBII,  U32x4, shift_right(a, -i % 8)) \
    ROW(ROTQMBY,   U32x4, shift_right(a, bits_of_bytes(-spu_preferred(b)))) \
    ROW(ROTQMBYI,  U32x4, shift_right(a, bits_of_bytes(-i))) \
    ROW(ROTQMBYBI, U32x4, shift_right(a, bits_of_bytes(-(spu_preferred(b) / 8)))) \
    ROW(ROTQBI,    U32x4, rotate(a, spu_preferred(b) % 8)) \
    ROW(ROTQBII,   U32x4, rotate(a, i % 8)) \
    ROW(ROTQBY,    U32x4, rotate(a, bits_of_bytes(spu_preferred(b)))) \
    ROW(ROTQBYI,   U32x4, rotate(a, bits_of_bytes(i))) \
    ROW(ROTQBYBI,  U32x4, rotate(a, bits_of_bytes(spu_preferred(b) / 8))) \
    ROW(SHUFB,     U8x16, shuffle(a, b, c)) \
    ROW(CBD,       U32x4, insertion_control(spu_preferred(a) + i, 1)) \
    ROW(CHD,       U32x4, insertion_control(spu_preferred(a) + i, 2)) \
    ROW(CWD,       U32x4, insertion_control(spu_preferred(a) + i, 4)) \
    ROW(CDD,       U32x4, insertion_control(spu_preferred(a) + i, 8)) \
    ROW(CBX,       U32x4, insertion_control(spu_preferred(a + b), 1)) \
    ROW(CHX,       U32x4, insertion_control(spu_preferred(a + b), 2)) \
    ROW(CWX,       U32x4, insertion_control(spu_preferred(a + b), 4)) \
    ROW(CDX,       U32x4, insertion_control(spu_preferred(a + b), 8)) \
    ROW(FSM,       U32x4, spread_words(spu_preferred(a))) \
    ROW(FSMH,      U32x4, spread_halfwords(spu_preferred(a))) \
    ROW(FSMB,      U32x4, spread_bytes(spu_preferred(a))) \
    ROW(FSMBI,     U32x4, spread_bytes(i)) \
    ROW(GB,        U32x4, gather(a, 32)) \
    ROW(GBH,       U32x4, gather(a, 16)) \
    ROW(GBB,       U32x4, gather(a, 8)) \
    ROW(ORX,       U32x4, spu_scalar(a[0] | a[1] | a[2] | a[3]))
/* clang-format on */

ROWS(SPU_DEFINE_HANDLER)

const SpuHandler spu_quadword_handlers[SPU_N_OPS + 1] = {ROWS(SPU_LIST_HANDLER)};
