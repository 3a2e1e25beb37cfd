/* Bits are found by evaluating an instruction on the extremes of its operands, so that its meaning stays in one place.
 */
#include "transform/values/known.h"

#define SIGN 0x80000000u

typedef struct {
    gint64 min, max;
} WordInterval;

bool spu_op_is_bitwise(SpuOp op)
{
    static const guint8 ops[] = {SPU_OP_AND,  SPU_OP_ANDC, SPU_OP_OR,  SPU_OP_ORC, SPU_OP_XOR,
                                 SPU_OP_NAND, SPU_OP_NOR,  SPU_OP_EQV, SPU_OP_SELB};
    return memchr(ops, (int)op, sizeof ops) != NULL;
}

guint spu_op_count_moved(SpuOp op)
{
    static const guint8 ops[] = {SPU_OP_SHLQBY,    SPU_OP_SHLQBI,   SPU_OP_SHLQBYBI, SPU_OP_ROTQBY,
                                 SPU_OP_ROTQBI,    SPU_OP_ROTQBYBI, SPU_OP_ROTQMBY,  SPU_OP_ROTQMBI,
                                 SPU_OP_ROTQMBYBI, SPU_OP_XSBH,     SPU_OP_XSHW,     SPU_OP_XSWD};
    if (op == SPU_OP_SHUFB)
        return 2;
    return spu_ops[op].unit == SPU_UNIT_WS || memchr(ops, (int)op, sizeof ops);
}

/* Whether setting a bit of an operand never clears one of the result. */
static bool is_monotone(SpuOp op, const SpuValueRange *const operands[SPU_MAX_READS])
{
    static const guint8 ops[] = {SPU_OP_FSM, SPU_OP_FSMH, SPU_OP_FSMB, SPU_OP_GB, SPU_OP_GBH, SPU_OP_GBB, SPU_OP_ORX};
    guint moved = spu_op_count_moved(op);
    if (moved == 0)
        return memchr(ops, (int)op, sizeof ops) != NULL;
    return moved == spu_op_count_reads(op) || spu_range_is_constant(operands[moved]);
}

SpuValueRange spu_range_any(void)
{
    SpuValueRange self = {.maybe = spu_words_splat(G_MAXUINT32)};
    for (guint i = 0; i < SPU_QUAD_WORDS; i++) {
        self.min[i] = G_MININT32;
        self.max[i] = G_MAXINT32;
    }
    return self;
}

/* The bits bound the range, and the ends of the range share their leading bits with all between. */
static void reconcile(SpuValueRange *self)
{
    for (guint i = 0; i < SPU_QUAD_WORDS; i++) {
        guint32 *ones = &self->ones.words[i], *maybe = &self->maybe.words[i], open_sign = (*ones ^ *maybe) & SIGN;
        self->min[i] = MAX(self->min[i], (gint32)(*ones | open_sign));
        self->max[i] = MIN(self->max[i], (gint32)(*maybe & ~open_sign));
        guint32 differing = (guint32)self->min[i] ^ (guint32)self->max[i];
        guint32 open = differing ? G_MAXUINT32 >> __builtin_clz(differing) : 0;
        *ones |= (guint32)self->min[i] & ~open;
        *maybe &= (guint32)self->min[i] | open;
    }
}

SpuValueRange spu_range_of_constant(SpuWords constant)
{
    SpuValueRange self = spu_range_any();
    self.ones = self.maybe = constant;
    reconcile(&self);
    return self;
}

void spu_range_narrow(SpuValueRange *self, const SpuValueRange *other)
{
    for (guint i = 0; i < SPU_QUAD_WORDS; i++) {
        self->ones.words[i] |= other->ones.words[i];
        self->maybe.words[i] &= other->maybe.words[i];
        self->min[i] = MAX(self->min[i], other->min[i]);
        self->max[i] = MIN(self->max[i], other->max[i]);
    }
    reconcile(self);
}

void spu_range_corner(const SpuValueRange *const operands[SPU_MAX_READS], guint count, guint corner,
                      SpuWords inputs[SPU_MAX_READS])
{
    for (guint i = 0; i < SPU_MAX_READS; i++)
        inputs[i] = i >= count ? spu_words_splat(0) : corner >> i & 1 ? operands[i]->maybe : operands[i]->ones;
}

static void bits_from_corners(SpuValueRange *self, SpuOp op, const SpuValueRange *const operands[SPU_MAX_READS])
{
    guint count = spu_op_count_reads(op);
    self->ones = spu_words_splat(G_MAXUINT32);
    self->maybe = spu_words_splat(0);
    for (guint corner = 0; corner < 1u << count; corner++) {
        SpuWords inputs[SPU_MAX_READS];
        spu_range_corner(operands, count, corner, inputs);
        SpuWords result = spu_op_apply(op, inputs);
        for (guint i = 0; i < SPU_QUAD_WORDS; i++) {
            self->ones.words[i] &= result.words[i];
            self->maybe.words[i] |= result.words[i];
        }
    }
}

/* A carry is known if it is the same at the corners, so a bit of a sum is known if that of each operand is, too. */
static void bits_of_sum(SpuValueRange *self, SpuOp op, const SpuValueRange *const operands[SPU_MAX_READS])
{
    bits_from_corners(self, op, operands);
    for (guint i = 0; i < SPU_QUAD_WORDS; i++) {
        guint32 open = (operands[0]->ones.words[i] ^ operands[0]->maybe.words[i]) |
                       (operands[1]->ones.words[i] ^ operands[1]->maybe.words[i]);
        self->ones.words[i] &= ~open;
        self->maybe.words[i] |= open;
    }
}

static WordInterval interval_of(const SpuValueRange *range, guint word)
{
    return (WordInterval){range->min[word], range->max[word]};
}

static WordInterval low_half(const SpuValueRange *range, guint word, bool is_signed)
{
    WordInterval all = is_signed ? (WordInterval){G_MININT16, G_MAXINT16} : (WordInterval){0, G_MAXUINT16};
    if (range->min[word] >= all.min && range->max[word] <= all.max)
        return interval_of(range, word);
    gint64 least = range->ones.words[word] & G_MAXUINT16, most = range->maybe.words[word] & G_MAXUINT16;
    if (most <= all.max)
        return (WordInterval){least, most};
    return least > all.max ? (WordInterval){least - 0x10000, most - 0x10000} : all;
}

static WordInterval product(const SpuValueRange *const operands[SPU_MAX_READS], guint word, bool is_signed)
{
    WordInterval a = low_half(operands[0], word, is_signed), b = low_half(operands[1], word, is_signed);
    gint64 p = a.min * b.min, q = a.min * b.max, r = a.max * b.min, s = a.max * b.max;
    return (WordInterval){MIN(MIN(p, q), MIN(r, s)), MAX(MAX(p, q), MAX(r, s))};
}

static WordInterval sum(WordInterval a, WordInterval b)
{
    return (WordInterval){a.min + b.min, a.max + b.max};
}

/* Before it wraps. */
static WordInterval result_interval(SpuOp op, const SpuValueRange *const operands[SPU_MAX_READS], guint word)
{
    switch (op) {
    case SPU_OP_A:
        return sum(interval_of(operands[0], word), interval_of(operands[1], word));
    case SPU_OP_SF:
        return sum((WordInterval){-(gint64)operands[0]->max[word], -(gint64)operands[0]->min[word]},
                   interval_of(operands[1], word));
    case SPU_OP_MPY:
    case SPU_OP_MPYU:
        return product(operands, word, op == SPU_OP_MPY);
    case SPU_OP_MPYA:
        return sum(product(operands, word, true), interval_of(operands[2], word));
    case SPU_OP_XSHW:
        return low_half(operands[0], word, true);
    case SPU_OP_CG:
    case SPU_OP_BG:
        return (WordInterval){0, 1};
    case SPU_OP_CLZ:
        return (WordInterval){0, 32};
    default:
        return (WordInterval){G_MININT32, G_MAXINT32};
    }
}

/* 0 or -1 if the ranges settle a compare of words, and otherwise both. */
static WordInterval comparison(SpuOp op, WordInterval a, WordInterval b)
{
    if (op == SPU_OP_CEQ)
        return (WordInterval){a.max < b.min || b.max < a.min ? 0 : -1, 0};
    if (op == SPU_OP_CLGT && (a.min < 0 || b.min < 0))
        return (WordInterval){-1, 0};
    return (WordInterval){a.max <= b.min ? 0 : -1, a.min > b.max ? -1 : 0};
}

SpuValueRange spu_range_apply(SpuOp op, const SpuValueRange *const operands[SPU_MAX_READS])
{
    SpuValueRange self = spu_range_any();
    bool all_constant = true;
    for (guint i = 0; i < spu_op_count_reads(op); i++)
        all_constant &= spu_range_is_constant(operands[i]);
    if (all_constant || spu_op_is_bitwise(op) || is_monotone(op, operands))
        bits_from_corners(&self, op, operands);
    else if (op == SPU_OP_A || op == SPU_OP_AH || op == SPU_OP_SF || op == SPU_OP_SFH)
        bits_of_sum(&self, op, operands);
    else if (op == SPU_OP_MPYH || op == SPU_OP_CNTB || op == SPU_OP_SUMB)
        self.maybe = spu_words_splat(op == SPU_OP_MPYH ? 0xffff0000 : op == SPU_OP_CNTB ? 0x0f0f0f0f : 0x03ff03ff);

    bool compares = op == SPU_OP_CEQ || op == SPU_OP_CGT || op == SPU_OP_CLGT;
    for (guint i = 0; i < SPU_QUAD_WORDS; i++) {
        WordInterval result = compares ? comparison(op, interval_of(operands[0], i), interval_of(operands[1], i))
                                       : result_interval(op, operands, i);
        if (result.min >= G_MININT32 && result.max <= G_MAXINT32) {
            self.min[i] = (gint32)result.min;
            self.max[i] = (gint32)result.max;
        }
    }
    reconcile(&self);
    return self;
}
