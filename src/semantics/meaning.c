/* The instructions that treat each element alone. */
#include "semantics/facts.h"
#include "semantics/meaning-private.h"

/* One element of each operand. An immediate follows the registers, at their width. */
typedef struct {
    SpuTerms *terms;
    SpuTerm a, b, c;
    guint width;
} Lane;

static SpuTerm number(const Lane *lane, guint32 value)
{
    return spu_term_constant(lane->terms, lane->width, value);
}

static SpuTerm bits(const Lane *lane, SpuTerm term, guint low, guint width, bool is_signed)
{
    return spu_term_extend(lane->terms, spu_term_extract(lane->terms, term, low, width), lane->width, is_signed);
}

static SpuTerm mask(const Lane *lane, SpuTerm condition)
{
    return spu_term_spread(lane->terms, condition, lane->width);
}

static SpuTerm product(const Lane *lane, guint low, bool is_signed)
{
    return spu_term_multiply(lane->terms, bits(lane, lane->a, low, 16, is_signed),
                             bits(lane, lane->b, low, 16, is_signed));
}

static SpuTerm high_product(const Lane *lane)
{
    SpuTerms *terms = lane->terms;
    SpuTerm half =
        spu_term_multiply(terms, spu_term_extract(terms, lane->a, 16, 16), spu_term_extract(terms, lane->b, 0, 16));
    return spu_term_concat(terms, half, spu_term_constant(terms, 16, 0));
}

/* Out of @a plus @b plus the bit @carry_in. */
static SpuTerm carry(const Lane *lane, SpuTerm a, SpuTerm b, SpuTerm carry_in)
{
    SpuTerms *terms = lane->terms;
    SpuTerm room = spu_term_not(terms, a);
    SpuTerm out = spu_term_select(terms, carry_in, spu_term_not(terms, spu_term_below(terms, b, room)),
                                  spu_term_below(terms, room, b));
    return bits(lane, out, 0, 1, false);
}

static SpuTerm leading_zeros(const Lane *lane)
{
    SpuTerm count = number(lane, 32);
    for (guint bit = 0; bit < 32; bit++)
        count =
            spu_term_select(lane->terms, spu_term_extract(lane->terms, lane->a, bit, 1), number(lane, 31 - bit), count);
    return count;
}

/* Of the parts of @term that have @part bits, at @width bits. */
static SpuTerm sum_of_parts(SpuTerms *terms, SpuTerm term, guint part, guint width)
{
    SpuTerm sum = spu_term_constant(terms, width, 0);
    for (guint low = 0; low < spu_term_width(terms, term); low += part)
        sum = spu_term_add(terms, sum, spu_term_extend(terms, spu_term_extract(terms, term, low, part), width, false));
    return sum;
}

static SpuTerm average(const Lane *lane)
{
    SpuTerms *terms = lane->terms;
    SpuTerm sum =
        spu_term_add(terms, spu_term_extend(terms, lane->a, 16, false), spu_term_extend(terms, lane->b, 16, false));
    return spu_term_extract(terms, spu_term_scale(terms, sum, 1, 1), 1, 8);
}

/* A count has one bit more than a place in the element needs, and counts down for a shift to the right. */
static SpuTerm shift(const Lane *lane, SpuTermKind kind)
{
    SpuTerm count = kind == SPU_TERM_SHIFT_LEFT ? lane->b : spu_term_scale(lane->terms, lane->b, G_MAXUINT32, 0);
    return spu_term_shift(lane->terms, kind, lane->a, bits(lane, count, 0, g_bit_storage(lane->width), false));
}

static SpuTerm rotate(const Lane *lane)
{
    SpuTerms *terms = lane->terms;
    SpuTerm count = bits(lane, lane->b, 0, g_bit_storage(lane->width) - 1, false);
    guint32 by;
    if (spu_term_is_constant(terms, count, &by))
        return by ? spu_term_concat(terms, spu_term_extract(terms, lane->a, 0, lane->width - by),
                                    spu_term_extract(terms, lane->a, lane->width - by, by))
                  : lane->a;
    SpuTerm back = spu_term_scale(terms, count, G_MAXUINT32, lane->width);
    return spu_term_or(terms, spu_term_shift(terms, SPU_TERM_SHIFT_LEFT, lane->a, count),
                       spu_term_shift(terms, SPU_TERM_SHIFT_RIGHT, lane->a, back));
}

#define ADD(x, y) spu_term_add(terms, x, y)
#define SUBTRACT(x, y) spu_term_subtract(terms, x, y)
#define NOT(x) spu_term_not(terms, x)
#define AND(x, y) spu_term_and(terms, x, y)
#define OR(x, y) spu_term_or(terms, x, y)
#define XOR(x, y) spu_term_logic(terms, SPU_TERM_XOR, x, y)
#define BELOW(x, y) spu_term_below(terms, x, y)
#define BITS(x, low, width) spu_term_extract(terms, x, low, width)
#define BIT(value) spu_term_constant(terms, 1, value)

/* MEANING(name, result) states an operation, and the ON(id, width) that follow are the instructions that do it. */
/* clang-format off */
#define OPERATIONS(MEANING, ON) \
    MEANING(load, a)                                     ON(load, IL, 32) ON(load, ILA, 32) ON(load, ILH, 16) \
    MEANING(load_upper, spu_term_concat(terms, BITS(a, 0, 16), spu_term_constant(terms, 16, 0))) \
                                                         ON(load_upper, ILHU, 32) \
    MEANING(or_lower, OR(a, bits(lane, b, 0, 16, false))) ON(or_lower, IOHL, 32) \
    MEANING(add, ADD(a, b))                              ON(add, A, 32) ON(add, AI, 32) ON(add, AH, 16) ON(add, AHI, 16) \
    MEANING(from, SUBTRACT(b, a))                        ON(from, SF, 32) ON(from, SFI, 32) ON(from, SFH, 16) \
                                                         ON(from, SFHI, 16) \
    MEANING(addx, ADD(ADD(a, b), bits(lane, c, 0, 1, false)))      ON(addx, ADDX, 32) \
    MEANING(sfx, ADD(ADD(NOT(a), b), bits(lane, c, 0, 1, false)))  ON(sfx, SFX, 32) \
    MEANING(cg, carry(lane, a, b, BIT(0)))               ON(cg, CG, 32) \
    MEANING(cgx, carry(lane, a, b, BITS(c, 0, 1)))       ON(cgx, CGX, 32) \
    MEANING(bg, carry(lane, NOT(a), b, BIT(1)))          ON(bg, BG, 32) \
    MEANING(bgx, carry(lane, NOT(a), b, BITS(c, 0, 1)))  ON(bgx, BGX, 32) \
    MEANING(mpy, product(lane, 0, true))                 ON(mpy, MPY, 32) ON(mpy, MPYI, 32) \
    MEANING(mpyu, product(lane, 0, false))               ON(mpyu, MPYU, 32) ON(mpyu, MPYUI, 32) \
    MEANING(mpya, ADD(product(lane, 0, true), c))        ON(mpya, MPYA, 32) \
    MEANING(mpyh, high_product(lane))                    ON(mpyh, MPYH, 32) \
    MEANING(mpys, bits(lane, product(lane, 0, true), 16, 16, true)) ON(mpys, MPYS, 32) \
    MEANING(mpyhh, product(lane, 16, true))              ON(mpyhh, MPYHH, 32) \
    MEANING(mpyhha, ADD(product(lane, 16, true), c))     ON(mpyhha, MPYHHA, 32) \
    MEANING(mpyhhu, product(lane, 16, false))            ON(mpyhhu, MPYHHU, 32) \
    MEANING(mpyhhau, ADD(product(lane, 16, false), c))   ON(mpyhhau, MPYHHAU, 32) \
    MEANING(clz, leading_zeros(lane))                    ON(clz, CLZ, 32) \
    MEANING(cntb, sum_of_parts(terms, a, 1, 8))          ON(cntb, CNTB, 8) \
    MEANING(avgb, average(lane))                         ON(avgb, AVGB, 8) \
    MEANING(absdb, spu_term_select(terms, BELOW(a, b), SUBTRACT(b, a), SUBTRACT(a, b))) ON(absdb, ABSDB, 8) \
    MEANING(sumb, spu_term_concat(terms, sum_of_parts(terms, b, 8, 16), sum_of_parts(terms, a, 8, 16))) \
                                                         ON(sumb, SUMB, 32) \
    MEANING(extend, bits(lane, a, 0, lane->width / 2, true)) ON(extend, XSBH, 16) ON(extend, XSHW, 32) \
    MEANING(and, AND(a, b))                              ON(and, AND, 32) ON(and, ANDI, 32) ON(and, ANDHI, 16) \
                                                         ON(and, ANDBI, 8) \
    MEANING(or, OR(a, b))                                ON(or, OR, 32) ON(or, ORI, 32) ON(or, ORHI, 16) ON(or, ORBI, 8) \
    MEANING(xor, XOR(a, b))                              ON(xor, XOR, 32) ON(xor, XORI, 32) ON(xor, XORHI, 16) \
                                                         ON(xor, XORBI, 8) \
    MEANING(andc, AND(a, NOT(b)))                        ON(andc, ANDC, 32) \
    MEANING(orc, OR(a, NOT(b)))                          ON(orc, ORC, 32) \
    MEANING(nand, NOT(AND(a, b)))                        ON(nand, NAND, 32) \
    MEANING(nor, NOT(OR(a, b)))                          ON(nor, NOR, 32) \
    MEANING(eqv, NOT(XOR(a, b)))                         ON(eqv, EQV, 32) \
    MEANING(selb, spu_term_blend(terms, c, b, a))        ON(selb, SELB, 32) \
    MEANING(equal, mask(lane, spu_term_equal(terms, a, b))) ON(equal, CEQ, 32) ON(equal, CEQI, 32) ON(equal, CEQH, 16) \
        ON(equal, CEQHI, 16) ON(equal, CEQB, 8) ON(equal, CEQBI, 8) ON(equal, HEQ, 32) ON(equal, HEQI, 32) \
    MEANING(greater, mask(lane, spu_term_less(terms, b, a))) ON(greater, CGT, 32) ON(greater, CGTI, 32) \
        ON(greater, CGTH, 16) ON(greater, CGTHI, 16) ON(greater, CGTB, 8) ON(greater, CGTBI, 8) ON(greater, HGT, 32) \
        ON(greater, HGTI, 32) \
    MEANING(above, mask(lane, BELOW(b, a))) ON(above, CLGT, 32) ON(above, CLGTI, 32) ON(above, CLGTH, 16) \
        ON(above, CLGTHI, 16) ON(above, CLGTB, 8) ON(above, CLGTBI, 8) ON(above, HLGT, 32) ON(above, HLGTI, 32) \
    MEANING(left, shift(lane, SPU_TERM_SHIFT_LEFT))      ON(left, SHL, 32) ON(left, SHLI, 32) ON(left, SHLH, 16) \
                                                         ON(left, SHLHI, 16) \
    MEANING(right, shift(lane, SPU_TERM_SHIFT_RIGHT))    ON(right, ROTM, 32) ON(right, ROTMI, 32) ON(right, ROTHM, 16) \
                                                         ON(right, ROTHMI, 16) \
    MEANING(sign, shift(lane, SPU_TERM_SHIFT_SIGNED))    ON(sign, ROTMA, 32) ON(sign, ROTMAI, 32) ON(sign, ROTMAH, 16) \
                                                         ON(sign, ROTMAHI, 16) \
    MEANING(round, rotate(lane))                         ON(round, ROT, 32) ON(round, ROTI, 32) ON(round, ROTH, 16) \
                                                         ON(round, ROTHI, 16)
/* clang-format on */

#define DEFINE_MEANING(name, result)                                                                                   \
    static SpuTerm mean_##name(const Lane *lane)                                                                       \
    {                                                                                                                  \
        G_GNUC_UNUSED SpuTerms *terms = lane->terms;                                                                   \
        G_GNUC_UNUSED const SpuTerm a = lane->a, b = lane->b, c = lane->c;                                             \
        return result;                                                                                                 \
    }
#define LIST_INSTRUCTION(name, id, width) [SPU_OP_##id] = {mean_##name, width},
#define NOTHING(...)

OPERATIONS(DEFINE_MEANING, NOTHING)

static const struct {
    SpuTerm (*mean)(const Lane *lane);
    guint width;
} meanings[SPU_N_OPS + 1] = {OPERATIONS(NOTHING, LIST_INSTRUCTION)};

SpuQuadTerm spu_quad_term_constant(SpuTerms *terms, const SpuWords *value)
{
    SpuQuadTerm self;
    for (guint i = 0; i < SPU_QUAD_WORDS; i++)
        self.words[i] = spu_term_constant(terms, 32, value->words[i]);
    return self;
}

SpuTerm spu_quad_term_element(SpuTerms *terms, const SpuQuadTerm *self, guint width, guint index)
{
    return spu_term_extract(terms, self->words[index * width / 32], 32 - width - index * width % 32, width);
}

SpuQuadTerm spu_quad_term_of_elements(SpuTerms *terms, const SpuTerm *elements, guint width)
{
    SpuQuadTerm self;
    for (guint i = 0; i < SPU_QUAD_WORDS; i++)
        self.words[i] = width == 32 ? elements[i] : spu_term_concat_all(terms, elements + i * 32 / width, 32 / width);
    return self;
}

SpuTerm spu_immediate_term(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands)
{
    return operands->immediate ? operands->immediate : spu_term_constant(terms, 32, (guint32)insn->immediate);
}

static guint count_reads(const SpuInsn *insn)
{
    guint count = 0;
    while (count < SPU_MAX_READS && insn->reads[count] != SPU_NO_REGISTER)
        count++;
    return count;
}

static SpuQuadTerm by_elements(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands)
{
    guint width = meanings[insn->op].width, n_reads = count_reads(insn);
    SpuTerm inputs[SPU_MAX_READS + 1] = {0}, elements[SPU_QUAD_BYTES] = {0};
    inputs[n_reads] = spu_term_extract(terms, spu_immediate_term(terms, insn, operands), 0, width);
    for (guint i = 0; i < 128 / width; i++) {
        for (guint read = 0; read < n_reads; read++)
            inputs[read] = spu_quad_term_element(terms, &operands->reads[read], width, i);
        elements[i] = meanings[insn->op].mean(&(Lane){terms, inputs[0], inputs[1], inputs[2], width});
    }
    return spu_quad_term_of_elements(terms, elements, width);
}

/* Each word of a double depends on both words of the operands, and on which of the two doubles it is: they have
 * rounding modes of their own. */
static SpuQuadTerm floating(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands)
{
    bool is_double = insn->unit == SPU_UNIT_DP;
    SpuQuadTerm result;
    for (guint word = 0; word < SPU_QUAD_WORDS; word++) {
        SpuTerm arguments[2 * SPU_MAX_READS + 2] = {spu_immediate_term(terms, insn, operands)};
        guint count = 1;
        for (guint read = 0; read < count_reads(insn); read++) {
            arguments[count++] = operands->reads[read].words[word];
            if (is_double)
                arguments[count++] = operands->reads[read].words[word ^ 1];
        }
        if (is_double)
            arguments[count++] = operands->rounding;
        result.words[word] =
            spu_term_make(terms, SPU_TERM_OPAQUE, 32, 4u * insn->op + (is_double ? word : 0), arguments, count);
    }
    return result;
}

SpuQuadTerm spu_meaning(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands)
{
    g_assert(spu_is_computation(insn));
    SpuQuadTerm result;
    if (!operands->immediate && spu_copy_source(insn) != SPU_NO_REGISTER)
        return operands->reads[0];
    if (meanings[insn->op].mean)
        return by_elements(terms, insn, operands);
    return spu_meaning_across(terms, insn, operands, &result) ? result : floating(terms, insn, operands);
}

SpuTerm spu_meaning_of_test(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands)
{
    SpuBranchTest test;
    if (!spu_branch_test(insn, &test))
        return spu_term_extract(terms, by_elements(terms, insn, operands).words[0], 0, 1);
    SpuTerm tested = spu_term_extract(terms, operands->reads[count_reads(insn) - 1].words[0], 0, test.bits);
    SpuTerm is_zero = spu_term_settle(terms, spu_term_equal(terms, tested, spu_term_like(terms, tested, 0)));
    return test.when_zero ? is_zero : spu_term_not(terms, is_zero);
}
