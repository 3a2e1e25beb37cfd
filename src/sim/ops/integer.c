/* Integer and logical instructions, which treat each element alone. */
#include "sim/ops/core.h"

static U32x4 low_signed(U32x4 x)
{
    return (U32x4)((S32x4)(x << 16) >> 16);
}

static U32x4 high_signed(U32x4 x)
{
    return (U32x4)((S32x4)x >> 16);
}

static U32x4 carry(U32x4 a, U32x4 b, U32x4 carry_in)
{
    return ((a & b) | ((a | b) & ~(a + b + carry_in))) >> 31;
}

static U32x4 count_leading_zeros(U32x4 x)
{
    for (guint lane = 0; lane < 4; lane++)
        x[lane] = x[lane] ? __builtin_clz(x[lane]) : 32;
    return x;
}

static U32x4 count_byte_bits(U32x4 x)
{
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    return (x + (x >> 4)) & 0x0f0f0f0f;
}

static U32x4 sum_bytes(U32x4 x)
{
    x = (x & 0x00ff00ff) + (x >> 8 & 0x00ff00ff);
    return (x + (x >> 16)) & 0xffff;
}

static U8x16 absolute_difference(U8x16 a, U8x16 b)
{
    U8x16 negative = (U8x16)(a < b);
    return ((a - b) ^ negative) - negative;
}

/* C leaves a shift by the element's width or more undefined, so the count's top bit shifts in two halves. The count
 * is a vector or a scalar. */
// NOLINTBEGIN(bugprone-macro-parentheses): the direction is an operator.
#define SHIFT(x, direction, count, width)                                                                              \
    ((x)direction((count) & ((width)-1)) direction(((count) & (width)) >> 1) direction(((count) & (width)) >> 1))
// NOLINTEND(bugprone-macro-parentheses)
#define ROTATE(x, count, width) ((x) << ((count) & ((width)-1)) | (x) >> (-(count) & ((width)-1)))

/* clang-format off */
#define ROWS(ROW) \
    ROW(IL,      U32x4, spu_splat(i)) \
    ROW(ILA,     U32x4, spu_splat(i)) \
    ROW(ILH,     U32x4, spu_splat(i << 16 | (i & 0xffff))) \
    ROW(ILHU,    U32x4, spu_splat(i << 16)) \
    ROW(IOHL,    U32x4, t | (i & 0xffff)) \
    ROW(MFSPR,   U32x4, spu_splat(0)) \
    ROW(A,       U32x4, a + b) \
    ROW(AI,      U32x4, a + i) \
    ROW(AH,      U16x8, a + b) \
    ROW(AHI,     U16x8, a + (guint16)i) \
    ROW(SF,      U32x4, b - a) \
    ROW(SFI,     U32x4, i - a) \
    ROW(SFH,     U16x8, b - a) \
    ROW(SFHI,    U16x8, (guint16)i - a) \
    ROW(ADDX,    U32x4, a + b + (t & 1)) \
    ROW(SFX,     U32x4, b + ~a + (t & 1)) \
    ROW(CG,      U32x4, carry(a, b, spu_splat(0))) \
    ROW(CGX,     U32x4, carry(a, b, t & 1)) \
    ROW(BG,      U32x4, carry(~a, b, spu_splat(1))) \
    ROW(BGX,     U32x4, carry(~a, b, t & 1)) \
    ROW(MPY,     U32x4, low_signed(a) * low_signed(b)) \
    ROW(MPYI,    U32x4, low_signed(a) * i) \
    ROW(MPYU,    U32x4, (a & 0xffff) * (b & 0xffff)) \
    ROW(MPYUI,   U32x4, (a & 0xffff) * (i & 0xffff)) \
    ROW(MPYA,    U32x4, low_signed(a) * low_signed(b) + c) \
    ROW(MPYH,    U32x4, (a & 0xffff0000) * b) \
    ROW(MPYS,    U32x4, high_signed(low_signed(a) * low_signed(b))) \
    ROW(MPYHH,   U32x4, high_signed(a) * high_signed(b)) \
    ROW(MPYHHA,  U32x4, high_signed(a) * high_signed(b) + t) \
    ROW(MPYHHU,  U32x4, (a >> 16) * (b >> 16)) \
    ROW(MPYHHAU, U32x4, (a >> 16) * (b >> 16) + t) \
    ROW(CLZ,     U32x4, count_leading_zeros(a)) \
    ROW(CNTB,    U32x4, count_byte_bits(a)) \
    ROW(AVGB,    U8x16, (a | b) - ((a ^ b) >> 1)) \
    ROW(ABSDB,   U8x16, absolute_difference(a, b)) \
    ROW(SUMB,    U32x4, sum_bytes(b) << 16 | sum_bytes(a)) \
    ROW(XSBH,    U16x8, (S16x8)(a << 8) >> 8) \
    ROW(XSHW,    U32x4, low_signed(a)) \
    ROW(XSWD,    U64x2, (S64x2)(a << 32) >> 32) \
    ROW(AND,     U32x4, a & b) \
    ROW(ANDC,    U32x4, a & ~b) \
    ROW(ANDI,    U32x4, a & i) \
    ROW(ANDHI,   U16x8, a & (guint16)i) \
    ROW(ANDBI,   U8x16, a & (guint8)i) \
    ROW(OR,      U32x4, a | b) \
    ROW(ORC,     U32x4, a | ~b) \
    ROW(ORI,     U32x4, a | i) \
    ROW(ORHI,    U16x8, a | (guint16)i) \
    ROW(ORBI,    U8x16, a | (guint8)i) \
    ROW(XOR,     U32x4, a ^ b) \
    ROW(XORI,    U32x4, a ^ i) \
    ROW(XORHI,   U16x8, a ^ (guint16)i) \
    ROW(XORBI,   U8x16, a ^ (guint8)i) \
    ROW(NAND,    U32x4, ~(a & b)) \
    ROW(NOR,     U32x4, ~(a | b)) \
    ROW(EQV,     U32x4, ~(a ^ b)) \
    ROW(SELB,    U32x4, (a & ~c) | (b & c)) \
    ROW(CEQ,     U32x4, a == b) \
    ROW(CEQI,    U32x4, a == i) \
    ROW(CEQH,    U16x8, a == b) \
    ROW(CEQHI,   U16x8, a == (guint16)i) \
    ROW(CEQB,    U8x16, a == b) \
    ROW(CEQBI,   U8x16, a == (guint8)i) \
    ROW(CGT,     S32x4, a > b) \
    ROW(CGTI,    S32x4, a > (gint32)i) \
    ROW(CGTH,    S16x8, a > b) \
    ROW(CGTHI,   S16x8, a > (gint16)i) \
    ROW(CGTB,    S8x16, a > b) \
    ROW(CGTBI,   S8x16, a > (gint8)i) \
    ROW(CLGT,    U32x4, a > b) \
    ROW(CLGTI,   U32x4, a > i) \
    ROW(CLGTH,   U16x8, a > b) \
    ROW(CLGTHI,  U16x8, a > (guint16)i) \
    ROW(CLGTB,   U8x16, a > b) \
    ROW(CLGTBI,  U8x16, a > (guint8)i) \
    ROW(SHL,     U32x4, SHIFT(a, <<, b, 32)) \
    ROW(SHLI,    U32x4, SHIFT(a, <<, i, 32)) \
    ROW(SHLH,    U16x8, SHIFT(a, <<, b, 16)) \
    ROW(SHLHI,   U16x8, SHIFT(a, <<, i, 16)) \
    ROW(ROTM,    U32x4, SHIFT(a, >>, -b, 32)) \
    ROW(ROTMI,   U32x4, SHIFT(a, >>, -i, 32)) \
    ROW(ROTHM,   U16x8, SHIFT(a, >>, -b, 16)) \
    ROW(ROTHMI,  U16x8, SHIFT(a, >>, -i, 16)) \
    ROW(ROTMA,   U32x4, SHIFT((S32x4)a, >>, (S32x4)-b, 32)) \
    ROW(ROTMAI,  S32x4, SHIFT(a, >>, -i, 32)) \
    ROW(ROTMAH,  U16x8, SHIFT((S16x8)a, >>, (S16x8)-b, 16)) \
    ROW(ROTMAHI, S16x8, SHIFT(a, >>, -i, 16)) \
    ROW(ROT,     U32x4, ROTATE(a, b, 32)) \
    ROW(ROTI,    U32x4, ROTATE(a, i, 32)) \
    ROW(ROTH,    U16x8, ROTATE(a, b, 16)) \
    ROW(ROTHI,   U16x8, ROTATE(a, i, 16))
/* clang-format on */

ROWS(SPU_DEFINE_HANDLER)

const SpuHandler spu_integer_handlers[SPU_N_OPS + 1] = {ROWS(SPU_LIST_HANDLER)};
