/* Quicker handlers for shuffles and floating point. Those that need more than the architecture's baseline are compiled
 * for it one by one and chosen at run time, so one binary serves every processor. Whatever would raise a flag is left
 * to the plain handlers. */
#include "sim/ops/core.h"
#include "sim/ops/single.h"

#include <float.h>

/* GCC for Windows does not align the stack for AVX. */
#if defined(__x86_64__) && !defined(_WIN32)
#define HAS_X86_HANDLERS
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define DROPPED_BITS (DBL_MANT_DIG - FLT_MANT_DIG)
#define DOUBLE_FRACTION_BITS (DBL_MANT_DIG - 1)
#define DOUBLE_BIAS (DBL_MAX_EXP - 1)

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

/* Truncates @value into rt, unless an operand was not @ordinary or the result is not. Returns whether it did. A
 * pointer, since vectors of this size have no settled way to be passed. */
INLINE bool store_truncated(SpuCore *core, const SpuOperation *op, const F64x4 *value, S32x4 ordinary, S32x4 vanishes)
{
    U32x4 result = (U32x4) __builtin_convertvector((F64x4)((U64x4)*value >> DROPPED_BITS << DROPPED_BITS), F32x4);
    /* The conversion may have rounded a denormal up to the smallest number, so that counts as one too. */
    ordinary &= (is_normal(result) & is_normal(result - 1)) | vanishes;
    if (G_UNLIKELY(!spu_vector_is_zero((U32x4)~ordinary)))
        return false;
    core->registers[op->rt] = result & (U32x4)~vanishes;
    return true;
}

/* A product of two floats is exact in a double, and Knuth's TwoSum tells on which side of the rounded sum the true one
 * lies. */
INLINE bool multiply_add(SpuCore *core, const SpuOperation *op, U32x4 a, U32x4 b, U32x4 c)
{
    F64x4 product = __builtin_convertvector((F32x4)a, F64x4) * __builtin_convertvector((F32x4)b, F64x4);
    F64x4 addend = __builtin_convertvector((F32x4)c, F64x4);
    F64x4 sum = product + addend, share = sum - product;
    F64x4 error = (product - (sum - share)) + (addend - share);
    U64x4 overshot = (U64x4)(error * sum + 0.0) >> 63; /* adding zero clears the sign of a zero */
    F64x4 value = (F64x4)((U64x4)sum - overshot);
    return store_truncated(core, op, &value,
                           (is_normal(a) | is_zero(a)) & (is_normal(b) | is_zero(b)) & (is_normal(c) | is_zero(c)),
                           is_zero((U32x4) __builtin_convertvector(sum * 0x1p200, F32x4)));
}

/* @bias is what must be added to @x, read as signed. */
INLINE bool from_integers(SpuCore *core, const SpuOperation *op, U32x4 x, guint32 bias)
{
    guint64 scale = (guint64)(DOUBLE_BIAS - op->immediate) << DOUBLE_FRACTION_BITS;
    F64x4 value =
        (__builtin_convertvector((S32x4)(x - bias), F64x4) + (double)bias) * (F64x4)(U64x4){scale, scale, scale, scale};
    return store_truncated(core, op, &value, (S32x4)spu_splat(G_MAXUINT32), x == 0);
}

INLINE bool interpolate(SpuCore *core, const SpuOperation *op, U32x4 x, U32x4 estimates)
{
    U32x4 step = estimates % (1u << SPU_ESTIMATE_STEP_BITS), along = x % (1u << SPU_INTERPOLATION_BITS);
    F64x4 base = __builtin_convertvector((F32x4)(estimates - step), F64x4);
    F64x4 unit = __builtin_convertvector((F32x4)(estimates & ~(SPU_SINGLE_SMALLEST - 1)), F64x4) /
                 (double)((guint64)1 << (SPU_ESTIMATE_BASE_BITS + SPU_INTERPOLATION_BITS));
    F64x4 value = base - unit * __builtin_convertvector((S32x4)(step * along), F64x4);
    return store_truncated(core, op, &value, is_normal(estimates), (S32x4)spu_splat(0));
}

/* clang-format off */
#define SINGLE_ROWS(ROW) \
    ROW(FA,    multiply_add,  a,                   spu_splat(SPU_SINGLE_ONE), b) \
    ROW(FS,    multiply_add,  a,                   spu_splat(SPU_SINGLE_ONE), b ^ SPU_SINGLE_SIGN) \
    ROW(FM,    multiply_add,  a,                   b,                         spu_splat(0)) \
    ROW(FMA,   multiply_add,  a,                   b,                         c) \
    ROW(FMS,   multiply_add,  a,                   b,                         c ^ SPU_SINGLE_SIGN) \
    ROW(FNMS,  multiply_add,  a ^ SPU_SINGLE_SIGN, b,                         c) \
    ROW(CSFLT, from_integers, a,                   0) \
    ROW(CUFLT, from_integers, a,                   SPU_SINGLE_SIGN) \
    ROW(FI,    interpolate,   a,                   b)
/* clang-format on */

#define DEFINE_ATTEMPT(name, plain_handlers, id, attempt, ...)                                                         \
    static void name(SpuCore *core, const SpuOperation *op)                                                            \
    {                                                                                                                  \
        G_GNUC_UNUSED const U32x4 a = core->registers[op->ra], b = core->registers[op->rb],                            \
                                  c = core->registers[op->rc], t = core->registers[op->rt];                            \
        if (G_LIKELY(attempt(core, op, __VA_ARGS__)))                                                                  \
            spu_core_go_on(core, op);                                                                                  \
        else                                                                                                           \
            (plain_handlers)[SPU_OP_##id](core, op);                                                                   \
    }
#define DEFINE_PORTABLE(id, ...) DEFINE_ATTEMPT(run_##id, spu_single_handlers, id, __VA_ARGS__)

SINGLE_ROWS(DEFINE_PORTABLE)

const SpuHandler spu_portable_handlers[SPU_N_OPS + 1] = {SINGLE_ROWS(SPU_LIST_HANDLER)};

#ifdef HAS_X86_HANDLERS
#define AVX2 __attribute__((target("avx2,fma")))
#define SSSE3 __attribute__((target("ssse3")))

SPU_VECTOR(F64x2, double);

AVX2 INLINE S64x2 is_normal_double(U32x4 x)
{
    F64x2 magnitude = (F64x2)((U64x2)x << 1 >> 1);
    return (magnitude > DBL_MIN) & (magnitude <= DBL_MAX);
}

AVX2 INLINE S64x2 is_ordinary_double(U32x4 x)
{
    return is_normal_double(x) | ((U64x2)x << 1 == 0);
}

/* The inexact flags stay set, so once both are there is no need to learn whether another result is exact. */
AVX2 INLINE bool multiply_add_double(SpuCore *core, const SpuOperation *op, U32x4 a, U32x4 b, U32x4 c, U32x4 negation)
{
    const U32x4 inexact = spu_vector_of_halves(0x0000000000000800, 0x0000080000000000);
    const U32x4 rounding = spu_scalar(0xf00);
    U32x4 result = (U32x4)_mm_fmadd_pd((__m128d)a, (__m128d)b, (__m128d)c);
    S64x2 ordinary = is_ordinary_double(a) & is_ordinary_double(b) & is_ordinary_double(c) & is_normal_double(result);
    if (!spu_vector_is_zero((U32x4)~ordinary | ((core->fpscr & (inexact | rounding)) ^ inexact)))
        return false;
    core->registers[op->rt] = result ^ negation;
    return true;
}

#define ONES spu_vector_of_halves(0x3ff0000000000000, 0x3ff0000000000000)
#define SIGNS spu_vector_of_halves(0x8000000000000000, 0x8000000000000000)
#define ZEROS spu_splat(0)

/* clang-format off */
#define DOUBLE_ROWS(ROW) \
    ROW(DFA,   a, ONES, b,         ZEROS) \
    ROW(DFS,   a, ONES, b ^ SIGNS, ZEROS) \
    ROW(DFM,   a, b,    ZEROS,     ZEROS) \
    ROW(DFMA,  a, b,    t,         ZEROS) \
    ROW(DFMS,  a, b,    t ^ SIGNS, ZEROS) \
    ROW(DFNMA, a, b,    t,         SIGNS) \
    ROW(DFNMS, a, b,    t ^ SIGNS, SIGNS)
/* clang-format on */
#define DEFINE_AVX2_SINGLE(id, ...) AVX2 DEFINE_ATTEMPT(avx2_##id, spu_single_handlers, id, __VA_ARGS__)
#define DEFINE_AVX2_DOUBLE(id, ...)                                                                                    \
    AVX2 DEFINE_ATTEMPT(avx2_##id, spu_double_handlers, id, multiply_add_double, __VA_ARGS__)
#define LIST_AVX2(id, ...) [SPU_OP_##id] = avx2_##id,

SINGLE_ROWS(DEFINE_AVX2_SINGLE)
DOUBLE_ROWS(DEFINE_AVX2_DOUBLE)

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
    static const SpuHandler avx2[SPU_N_OPS + 1] = {SINGLE_ROWS(LIST_AVX2) DOUBLE_ROWS(LIST_AVX2)};
    static const SpuHandler ssse3[SPU_N_OPS + 1] = {SSSE3_ROWS(SPU_LIST_HANDLER)};
    if (avx2[op] && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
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
