/* Quicker handlers for shuffles and single precision. Those that need more than the architecture's baseline are
 * compiled for it one by one and chosen at run time, so one binary serves every processor. */
#include "sim/ops/core.h"
#include "sim/ops/single.h"

#include <float.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define DROPPED_BITS (DBL_MANT_DIG - FLT_MANT_DIG)

SPU_VECTOR(F32x4, float);
typedef double F64x4 __attribute__((vector_size(32)));
typedef guint64 U64x4 __attribute__((vector_size(32)));

/* All ones where the host and the SPU agree on what @x means, and it is not zero. */
INLINE S32x4 is_normal(U32x4 x)
{
    return (S32x4)((x & SPU_SINGLE_MAGNITUDE) + SPU_SINGLE_SMALLEST) >= (gint32)(2 * SPU_SINGLE_SMALLEST);
}

INLINE S32x4 is_zero(U32x4 x)
{
    return (x & SPU_SINGLE_MAGNITUDE) == 0;
}

/* A product of two floats is exact in a double, and Knuth's TwoSum tells on which side of the rounded sum the true one
 * lies. Anything that would raise a flag is left to the plain handler. */
INLINE void multiply_add(SpuCore *core, const SpuOperation *op, SpuOp id, U32x4 a, U32x4 b, U32x4 c)
{
    F64x4 product = __builtin_convertvector((F32x4)a, F64x4) * __builtin_convertvector((F32x4)b, F64x4);
    F64x4 addend = __builtin_convertvector((F32x4)c, F64x4);
    F64x4 sum = product + addend, share = sum - product;
    F64x4 error = (product - (sum - share)) + (addend - share);
    U64x4 overshot = (U64x4)(error * sum + 0.0) >> 63; /* adding zero clears the sign of a zero */
    F64x4 truncated = (F64x4)(((U64x4)sum - overshot) >> DROPPED_BITS << DROPPED_BITS);
    U32x4 result = (U32x4) __builtin_convertvector(truncated, F32x4);
    S32x4 vanishes = is_zero((U32x4) __builtin_convertvector(sum * 0x1p200, F32x4));

    /* The conversion may have rounded a denormal up to the smallest number, so that counts as one too. */
    S32x4 ordinary = (is_normal(a) | is_zero(a)) & (is_normal(b) | is_zero(b)) & (is_normal(c) | is_zero(c)) &
                     ((is_normal(result) & is_normal(result - 1)) | vanishes);
    if (G_LIKELY(spu_vector_is_zero((U32x4)~ordinary)))
        core->registers[op->rt] = result & (U32x4)~vanishes;
    else
        spu_single_handlers[id](core, op);
}

/* clang-format off */
#define SINGLE_ROWS(ROW) \
    ROW(FA,   a,                   spu_splat(SPU_SINGLE_ONE), b) \
    ROW(FS,   a,                   spu_splat(SPU_SINGLE_ONE), b ^ SPU_SINGLE_SIGN) \
    ROW(FM,   a,                   b,                         spu_splat(0)) \
    ROW(FMA,  a,                   b,                         c) \
    ROW(FMS,  a,                   b,                         c ^ SPU_SINGLE_SIGN) \
    ROW(FNMS, a ^ SPU_SINGLE_SIGN, b,                         c)
/* clang-format on */

#define DEFINE_SINGLE(name, id, ...)                                                                                   \
    static void name(SpuCore *core, const SpuOperation *op)                                                            \
    {                                                                                                                  \
        G_GNUC_UNUSED const U32x4 a = core->registers[op->ra], b = core->registers[op->rb],                            \
                                  c = core->registers[op->rc];                                                         \
        multiply_add(core, op, SPU_OP_##id, __VA_ARGS__);                                                              \
    }
#define DEFINE_PORTABLE(id, ...) DEFINE_SINGLE(run_##id, id, __VA_ARGS__)

SINGLE_ROWS(DEFINE_PORTABLE)

const SpuHandler spu_portable_handlers[SPU_N_OPS + 1] = {SINGLE_ROWS(SPU_LIST_HANDLER)};

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))
#define SSSE3 __attribute__((target("ssse3")))
#define DEFINE_AVX2(id, ...) AVX2 DEFINE_SINGLE(avx2_##id, id, __VA_ARGS__)
#define LIST_AVX2(id, ...) [SPU_OP_##id] = avx2_##id,

SINGLE_ROWS(DEFINE_AVX2)

/* Each byte of @x that @lanes names, or zero where its top bit is set. */
SSSE3 INLINE S8x16 pick(S8x16 x, S8x16 lanes)
{
    return (S8x16)_mm_shuffle_epi8((__m128i)x, (__m128i)lanes);
}

SSSE3 INLINE S8x16 shuffle(S8x16 a, S8x16 b, S8x16 control)
{
    const S8x16 constants = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, -128, -128};
    S8x16 lanes = control ^ 15, from_b = (control & 16) == 16;
    return (pick(a, lanes) & ~from_b) | (pick(b, lanes) & from_b) | pick(constants, (S8x16)((U16x8)control >> 4) & 15);
}

SSSE3 INLINE S8x16 rotate_bytes(U32x4 x, guint32 count)
{
    const U8x16 lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return pick((S8x16)x, (S8x16)((lanes - (guint8)count) & 15));
}

/* clang-format off */
#define SSSE3_ROWS(ROW) \
    ROW(SHUFB,   S8x16, shuffle(a, b, c)) \
    ROW(ROTQBY,  U32x4, rotate_bytes(a, spu_preferred(b))) \
    ROW(ROTQBYI, U32x4, rotate_bytes(a, i))
/* clang-format on */
#define DEFINE_SSSE3(...) SSSE3 SPU_DEFINE_HANDLER(__VA_ARGS__)

SSSE3_ROWS(DEFINE_SSSE3)

static SpuHandler host_handler(SpuOp op)
{
    static const SpuHandler avx2[SPU_N_OPS + 1] = {SINGLE_ROWS(LIST_AVX2)};
    static const SpuHandler ssse3[SPU_N_OPS + 1] = {SSSE3_ROWS(SPU_LIST_HANDLER)};
    if (avx2[op] && __builtin_cpu_supports("avx2"))
        return avx2[op];
    return __builtin_cpu_supports("ssse3") ? ssse3[op] : NULL;
}
#else
static SpuHandler host_handler(SpuOp op)
{
    return NULL;
}
#endif

SpuHandler spu_accelerated_handler(SpuOp op)
{
    SpuHandler handler = host_handler(op);
    /* TwoSum fails where doubles are computed with more bits than they have, as on the x87. */
    return handler || FLT_EVAL_METHOD != 0 ? handler : spu_portable_handlers[op];
}
