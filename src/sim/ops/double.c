/* Double precision: IEEE 754, except that denormal operands read as zero and every NaN result is the same one. It is
 * computed with integers, since hosts differ in how they detect underflow. */
#include "sim/ops/core.h"
#include "sim/ops/exact.h"

#define SIGN (G_GUINT64_CONSTANT(1) << 63)
#define ONE G_GUINT64_CONSTANT(0x3ff0000000000000)
#define LEFT_ROUNDING_SHIFT 10 /* in the FPSCR's first word; the right half's mode follows */

/* In the FPSCR's second word for the left half, and its third for the right. */
enum {
    DENORMAL_OPERAND = 0x100,
    NAN_OPERAND = 0x200,
    INVALID = 0x400,
    INEXACT = 0x800,
    UNDERFLOW = 0x1000,
    OVERFLOW = 0x2000,
};

typedef enum { TO_NEAREST, TOWARD_ZERO, UPWARD, DOWNWARD } Rounding;

typedef struct {
    int fraction_bits, exponent_bits;
} Format;

static const Format binary64 = {52, 11}, binary32 = {23, 8};

/* The share of the FPSCR that one half of a register uses. */
typedef struct {
    Rounding rounding;
    guint32 flags;
} Status;

typedef struct {
    SpuExact value;
    bool is_infinite, is_nan, was_denormal;
} Number;

static int max_exponent(Format format)
{
    return (1 << format.exponent_bits) - 1;
}

static guint64 infinity(Format format)
{
    return (guint64)max_exponent(format) << format.fraction_bits;
}

static guint64 quiet_bit(Format format)
{
    return (guint64)1 << (format.fraction_bits - 1);
}

static guint64 not_a_number(Format format)
{
    return infinity(format) | quiet_bit(format);
}

static guint64 sign_bit(Format format, bool negative)
{
    return (guint64)negative << (format.fraction_bits + format.exponent_bits);
}

static bool is_zero(const Number *x)
{
    return spu_wide_is_zero(x->value.digits);
}

static inline Number unpack(guint64 bits, Format format, Status *status)
{
    guint64 hidden = (guint64)1 << format.fraction_bits, fraction = bits % hidden;
    int exponent = (int)(bits >> format.fraction_bits) & max_exponent(format);
    Number x = {
        .value = {{0, exponent ? hidden | fraction : 0},
                  exponent - max_exponent(format) / 2 - format.fraction_bits,
                  bits & sign_bit(format, true)},
        .is_infinite = exponent == max_exponent(format) && !fraction,
        .is_nan = exponent == max_exponent(format) && fraction,
        .was_denormal = !exponent && fraction,
    };
    if (x.is_nan)
        status->flags |= fraction & quiet_bit(format) ? NAN_OPERAND : NAN_OPERAND | INVALID;
    if (x.was_denormal)
        status->flags |= DENORMAL_OPERAND;
    return x;
}

static inline guint64 pack(SpuExact x, Format format, Status *status)
{
    enum { EXTRA_BITS = 2, HALF = 2 };
    guint64 sign = sign_bit(format, x.negative);
    if (spu_wide_is_zero(x.digits))
        return sign;
    int top = format.fraction_bits + EXTRA_BITS;
    x = spu_exact_normalize(x, top);
    int exponent = x.exponent + top + max_exponent(format) / 2;
    guint64 digits = spu_wide_right_sticky(x.digits, MAX(1 - exponent, 0)).low, rest = digits % (1 << EXTRA_BITS);
    digits >>= EXTRA_BITS;
    if (rest)
        status->flags |= exponent < 1 ? INEXACT | UNDERFLOW : INEXACT;

    bool nearest = status->rounding == TO_NEAREST, outward = status->rounding == (x.negative ? DOWNWARD : UPWARD);
    digits += nearest ? rest + digits % 2 > HALF : outward && rest;
    /* The leading digit, and any carry out of it, add to the exponent. */
    guint64 bits = ((guint64)(CLAMP(exponent, 1, max_exponent(format)) - 1) << format.fraction_bits) + digits;
    if (bits < infinity(format))
        return sign | bits;
    status->flags |= OVERFLOW | INEXACT;
    return sign | (nearest || outward ? infinity(format) : infinity(format) - 1);
}

static guint64 multiply_add(guint64 a_bits, guint64 b_bits, guint64 c_bits, Status *status)
{
    Number a = unpack(a_bits, binary64, status), b = unpack(b_bits, binary64, status);
    Number c = unpack(c_bits, binary64, status);
    SpuExact product = spu_exact_multiply(a.value, b.value);
    bool infinite_product = (a.is_infinite || b.is_infinite) && !a.is_nan && !b.is_nan;
    bool opposed = product.negative != c.value.negative;
    bool invalid = infinite_product && (is_zero(&a) || is_zero(&b) || (c.is_infinite && opposed));
    if (invalid)
        status->flags |= INVALID;
    if (invalid || a.is_nan || b.is_nan || c.is_nan)
        return not_a_number(binary64);
    if (infinite_product || c.is_infinite)
        return sign_bit(binary64, infinite_product ? product.negative : c.value.negative) | infinity(binary64);

    SpuExact sum = spu_exact_add(product, c.value);
    if (opposed && spu_wide_is_zero(sum.digits))
        sum.negative = status->rounding == DOWNWARD;
    return pack(sum, binary64, status);
}

/* Adding a zero of the product's own sign changes nothing in any rounding mode. */
static guint64 multiply(guint64 a, guint64 b, Status *status)
{
    return multiply_add(a, b, (a ^ b) & SIGN, status);
}

static guint64 negate(guint64 x)
{
    return x == not_a_number(binary64) ? x : x ^ SIGN;
}

static guint64 convert(guint64 bits, Format from, Format to, Status *status)
{
    Number x = unpack(bits, from, status);
    if (x.is_nan)
        return not_a_number(to);
    return x.is_infinite ? sign_bit(to, x.value.negative) | infinity(to) : pack(x.value, to, status);
}

/* An integer that compares as the number does. */
static gint64 rank(guint64 bits, const Number *x)
{
    gint64 magnitude = is_zero(x) ? 0 : (gint64)(bits & ~SIGN);
    return x->value.negative ? -magnitude : magnitude;
}

static guint64 compare(guint64 a_bits, guint64 b_bits, bool greater, Status *status)
{
    Number a = unpack(a_bits, binary64, status), b = unpack(b_bits, binary64, status);
    bool holds = greater ? rank(a_bits, &a) > rank(b_bits, &b) : rank(a_bits, &a) == rank(b_bits, &b);
    return holds && !a.is_nan && !b.is_nan ? G_MAXUINT64 : 0;
}

static guint64 test_special(guint64 bits, guint32 classes)
{
    /* Each negative class is the bit to the right of its positive one. */
    enum { IS_NAN = 0x40, IS_INFINITE = 0x20, IS_ZERO = 0x08, IS_DENORMAL = 0x02 };
    Number x = unpack(bits, binary64, &(Status){0});
    guint32 class = x.is_infinite ? IS_INFINITE : x.was_denormal ? IS_DENORMAL : is_zero(&x) ? IS_ZERO : 0;
    return classes & (x.is_nan ? IS_NAN : class >> x.value.negative) ? G_MAXUINT64 : 0;
}

/* In @result, a, b and t are one half of ra, rb and rt, and s is that half's status. */
#define DEFINE_HANDLER(id, result)                                                                                     \
    static void run_##id(SpuCore *core, const SpuOperation *op)                                                        \
    {                                                                                                                  \
        guint64 halves[2];                                                                                             \
        for (guint half = 0; half < 2; half++) {                                                                       \
            G_GNUC_UNUSED const guint64 a = spu_vector_half(core->registers[op->ra], half),                            \
                                        b = spu_vector_half(core->registers[op->rb], half),                            \
                                        t = spu_vector_half(core->registers[op->rt], half);                            \
            Status s = {spu_preferred(core->fpscr) >> (LEFT_ROUNDING_SHIFT - 2 * half) & 3, 0};                        \
            halves[half] = (result);                                                                                   \
            core->fpscr[spu_lane(1 + half, 4)] |= s.flags;                                                             \
        }                                                                                                              \
        core->registers[op->rt] = spu_vector_of_halves(halves[0], halves[1]);                                          \
        spu_core_go_on(core, op);                                                                                      \
    }

/* clang-format off */
#define ROWS(ROW) \
    ROW(DFA,    multiply_add(a, ONE, b, &s)) \
    ROW(DFS,    multiply_add(a, ONE, b ^ SIGN, &s)) \
    ROW(DFM,    multiply(a, b, &s)) \
    ROW(DFMA,   multiply_add(a, b, t, &s)) \
    ROW(DFMS,   multiply_add(a, b, t ^ SIGN, &s)) \
    ROW(DFNMA,  negate(multiply_add(a, b, t, &s))) \
    ROW(DFNMS,  negate(multiply_add(a, b, t ^ SIGN, &s))) \
    ROW(FESD,   convert(a >> 32, binary32, binary64, &s)) \
    ROW(FRDS,   convert(a, binary64, binary32, &s) << 32) \
    ROW(DFCEQ,  compare(a, b, false, &s)) \
    ROW(DFCGT,  compare(a, b, true, &s)) \
    ROW(DFCMEQ, compare(a & ~SIGN, b & ~SIGN, false, &s)) \
    ROW(DFCMGT, compare(a & ~SIGN, b & ~SIGN, true, &s)) \
    ROW(DFTSV,  test_special(a, op->immediate))
/* clang-format on */

ROWS(DEFINE_HANDLER)

const SpuHandler spu_double_handlers[SPU_N_OPS + 1] = {ROWS(SPU_LIST_HANDLER)};
