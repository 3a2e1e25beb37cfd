/* Scalar operations, done in lanes that may be narrower than they are. Sums and logic get their low bits from low bits
 * alone. A comparison or a shift to the right needs the whole number, so its range must fit a lane. */
#include "transform/values/forms.h"
#include "transform/vector/widening.h"

#define WORD_BITS 32u

static const SpuColumn no_column = {.span = 0};

/* Of bytes, halfwords and words. */
typedef SpuOp Widths[3];

static const Widths adds = {SPU_OP_AH, SPU_OP_AH, SPU_OP_A}, subtracts = {SPU_OP_SFH, SPU_OP_SFH, SPU_OP_SF};
static const Widths equals = {SPU_OP_CEQB, SPU_OP_CEQH, SPU_OP_CEQ};
static const Widths greaters = {SPU_OP_CGTB, SPU_OP_CGTH, SPU_OP_CGT};
static const Widths aboves = {SPU_OP_CLGTB, SPU_OP_CLGTH, SPU_OP_CLGT};
static const Widths lefts = {SPU_OP_SHLHI, SPU_OP_SHLHI, SPU_OP_SHLI};
static const Widths rights = {SPU_OP_ROTHMI, SPU_OP_ROTHMI, SPU_OP_ROTMI};
static const Widths signed_rights = {SPU_OP_INVALID, SPU_OP_ROTMAHI, SPU_OP_ROTMAI};

static SpuOp at_width(const Widths ops, guint bits)
{
    return ops[bits / 16];
}

SpuLaneInterval spu_column_range(const SpuColumn *self, guint bits, bool is_signed)
{
    gint64 count = (gint64)1 << bits;
    for (gint64 shift = -count; self->span >= bits && shift <= count; shift += count) {
        SpuLaneInterval range = {self->range.low + shift, self->range.high + shift};
        if (spu_lane_interval_fits(range, bits, is_signed))
            return range;
    }
    return spu_lane_interval_of_type(bits, is_signed);
}

static SpuColumn described(SpuColumn column, guint span, SpuLaneInterval range)
{
    bool is_useful = spu_lane_interval_fits(range, WORD_BITS + 1, true);
    column.span = span;
    column.range = is_useful ? range : spu_lane_interval_of_type(WORD_BITS, true);
    return column;
}

static SpuColumn each(SpuWidening *self, SpuOp op, const SpuColumn *args, gint32 immediate)
{
    SpuColumn result = no_column;
    for (guint quad = 0; quad < self->n_quads; quad++) {
        SpuRef refs[SPU_MAX_READS] = {SPU_NONE, SPU_NONE, SPU_NONE};
        for (guint i = 0; i < spu_op_count_reads(op); i++)
            refs[i] = args[i].quads[quad];
        result.quads[quad] = spu_build(&self->builder, op, refs[0], refs[1], refs[2], immediate);
    }
    return result;
}

static SpuColumn masked(SpuWidening *self, SpuColumn column, guint32 mask, guint bits)
{
    SpuRef constant = spu_build_splat(&self->builder, mask, bits);
    for (guint quad = 0; quad < self->n_quads; quad++)
        column.quads[quad] = spu_build_binary(&self->builder, SPU_OP_AND, column.quads[quad], constant);
    return column;
}

/* There is no sum of bytes. A halfword's left byte is right if nothing is added to its right one. */
static SpuColumn add_bytes(SpuWidening *self, SpuOp op, const SpuColumn *args)
{
    guint side = op == SPU_OP_AH && spu_routine_at(self->routine, args[0].quads[0])->phase != SPU_PHASE_BEFORE;
    SpuColumn parts[SPU_MAX_READS] = {args[0], args[1]};
    parts[side] = masked(self, args[side], 0xff00, 16);
    SpuColumn left = each(self, op, parts, 0), result = each(self, op, args, 0);
    SpuRef mask = spu_build_splat(&self->builder, 0xff00, 16);
    for (guint quad = 0; quad < self->n_quads; quad++)
        result.quads[quad] = spu_build_select(&self->builder, mask, left.quads[quad], result.quads[quad]);
    return result;
}

static SpuColumn add(SpuWidening *self, const Widths ops, guint width, const SpuColumn *args)
{
    guint bits = MIN(width, self->bits);
    SpuLaneInterval a = args[0].range, b = args[1].range;
    return described(bits == 8 ? add_bytes(self, at_width(ops, bits), args) : each(self, at_width(ops, bits), args, 0),
                     MIN(width, MIN(args[0].span, args[1].span)),
                     ops == adds ? (SpuLaneInterval){a.low + b.low, a.high + b.high}
                                 : (SpuLaneInterval){b.low - a.high, b.high - a.low});
}

static SpuLaneInterval either(SpuLaneInterval a, SpuLaneInterval b)
{
    return (SpuLaneInterval){MIN(a.low, b.low), MAX(a.high, b.high)};
}

/* The range of any mixture of the bits of two numbers, or of their complements too. */
static SpuLaneInterval mixture(SpuLaneInterval a, SpuLaneInterval b, bool complements)
{
    SpuLaneInterval both = either(a, b);
    gint64 limit = 1;
    while (both.high >= limit || both.low < -limit)
        limit *= 2;
    return (SpuLaneInterval){both.low < 0 || complements ? -limit : 0, limit - 1};
}

static SpuColumn logic(SpuWidening *self, SpuOp op, const SpuColumn *args)
{
    SpuColumn result = each(self, op, args, 0);
    guint span = MIN(args[0].span, args[1].span);
    for (guint i = 0; i < 2; i++) {
        guint side = i ^ (args[1].span > args[0].span);
        bool clears = op == SPU_OP_AND || (op == SPU_OP_ANDC && side == 0);
        if (clears && spu_lane_interval_fits(args[side].range, args[!side].span, false))
            return described(result, args[side].span, (SpuLaneInterval){0, args[side].range.high});
    }
    if (op == SPU_OP_SELB) {
        span = MIN(span, args[2].span);
        if (spu_column_is_mask(&args[2]))
            return described(result, span, either(args[0].range, args[1].range));
    }
    bool complements = op != SPU_OP_AND && op != SPU_OP_OR && op != SPU_OP_XOR && op != SPU_OP_SELB;
    return described(result, span, mixture(args[0].range, args[1].range, complements));
}

static bool fits_lane(const SpuWidening *self, const SpuColumn *column, guint width, bool is_signed)
{
    return column->span >= width &&
           spu_lane_interval_fits(spu_column_range(column, width, is_signed), self->bits, is_signed);
}

/* Extending the sign keeps both orders, and extending with zeros makes both the unsigned one. */
static SpuColumn compare(SpuWidening *self, const Widths ops, guint width, const SpuColumn *args)
{
    SpuOp op = at_width(ops, MIN(width, self->bits));
    if (!fits_lane(self, &args[0], width, true) || !fits_lane(self, &args[1], width, true)) {
        if (!fits_lane(self, &args[0], width, false) || !fits_lane(self, &args[1], width, false))
            return no_column;
        op = at_width(ops == equals ? equals : aboves, self->bits);
    }
    return described(each(self, op, args, 0), width, (SpuLaneInterval){-1, 0});
}

static SpuColumn extend_sign(SpuWidening *self, const SpuColumn *column, guint from)
{
    if (column->span < from)
        return no_column;
    SpuColumn result = self->bits > from ? each(self, from == 8 ? SPU_OP_XSBH : SPU_OP_XSHW, column, 0) : *column;
    return described(result, 2 * from, spu_column_range(column, from, true));
}

static SpuColumn spread_mask(SpuWidening *self, SpuColumn mask, guint bits_read)
{
    if (!spu_column_is_mask(&mask) || mask.span < MAX(bits_read, 8))
        return no_column;
    for (guint from = mask.span < 16 ? 8 : 16; mask.span < WORD_BITS; from *= 2)
        mask = extend_sign(self, &mask, from);
    return mask;
}

static SpuColumn shift_left(SpuWidening *self, guint width, const SpuColumn *column, guint count)
{
    guint bits = MIN(width, self->bits);
    if (count >= bits)
        return no_column;
    SpuColumn result = each(self, at_width(lefts, bits), column, (gint32)count);
    gint64 factor = (gint64)1 << count;
    SpuLaneInterval range =
        column->span + count < width ? column->range : spu_column_range(column, width - count, true);
    if (spu_lane_interval_fits(column->range, width - count, false))
        range = column->range;
    return described(bits == 8 ? masked(self, result, 0xffu << count, 8) : result, MIN(width, column->span + count),
                     (SpuLaneInterval){range.low * factor, range.high * factor});
}

static SpuColumn shift_right(SpuWidening *self, guint width, const SpuColumn *column, guint count, bool is_signed)
{
    guint bits = MIN(width, self->bits), held = MIN(column->span, bits);
    if (count >= held)
        return no_column;
    SpuLaneInterval range = spu_column_range(column, width, is_signed);
    bool has_sign = range.low < 0;
    bool is_whole = fits_lane(self, column, width, has_sign) && !(has_sign && bits == 8);
    SpuColumn result =
        each(self, at_width(is_whole && has_sign ? signed_rights : rights, bits), column, -(gint32)count);
    if (!is_whole)
        return described(result, held - count, spu_lane_interval_of_type(held - count, false));
    return described(bits == 8 ? masked(self, result, 0xffu >> count, 8) : result, width,
                     (SpuLaneInterval){range.low >> count, range.high >> count});
}

/* The low halves of the products of halfwords, odd and even. */
static SpuColumn multiply_halfwords(SpuWidening *self, bool is_signed, const SpuColumn *args)
{
    SpuColumn even = each(self, is_signed ? SPU_OP_MPYHH : SPU_OP_MPYHHU, args, 0);
    SpuColumn result = each(self, is_signed ? SPU_OP_MPY : SPU_OP_MPYU, args, 0);
    for (guint quad = 0; quad < self->n_quads; quad++) {
        SpuBytes bytes;
        for (guint i = 0; i < SPU_QUAD_BYTES; i++)
            bytes.of[i] = (SpuByte){i & 2 ? result.quads[quad] : even.quads[quad], i | 2};
        result.quads[quad] = spu_bytes_assemble(&self->builder, &bytes);
    }
    return result;
}

static SpuColumn multiply(SpuWidening *self, bool is_signed, const SpuColumn *args)
{
    if (self->bits == 8 || args[0].span < 16 || args[1].span < 16)
        return no_column;
    SpuLaneInterval a = spu_column_range(&args[0], 16, is_signed), b = spu_column_range(&args[1], 16, is_signed);
    gint64 corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    SpuLaneInterval range = {corners[0], corners[0]};
    for (guint i = 1; i < G_N_ELEMENTS(corners); i++)
        range = either(range, (SpuLaneInterval){corners[i], corners[i]});
    return described(self->bits == 16 ? multiply_halfwords(self, is_signed, args)
                                      : each(self, is_signed ? SPU_OP_MPY : SPU_OP_MPYU, args, 0),
                     WORD_BITS, range);
}

static SpuColumn as_it_is(SpuWidening *self, SpuOp op, const SpuColumn *args)
{
    guint width = 8 * spu_op_lane_bytes(op);
    if (width > self->bits || spu_ops[op].unit == SPU_UNIT_DP)
        return no_column;
    guint span = self->bits;
    for (guint i = 0; i < spu_op_count_reads(op); i++)
        span = MIN(span, op == SPU_OP_MPYH && i == 1 && args[i].span >= 16 ? WORD_BITS : args[i].span / width * width);
    bool is_test = op == SPU_OP_FCEQ || op == SPU_OP_FCGT || op == SPU_OP_FCMEQ || op == SPU_OP_FCMGT;
    if (!span)
        return no_column;
    return described(each(self, op, args, 0), span,
                     is_test ? (SpuLaneInterval){-1, 0} : spu_lane_interval_of_type(span, false));
}

static SpuColumn shift(SpuWidening *self, SpuOp op, const SpuColumn *args, const guint32 *constant)
{
    guint width = 8 * spu_op_lane_bytes(op);
    SpuColumn result = no_column;
    if (constant && (op == SPU_OP_SHL || op == SPU_OP_SHLH))
        result = shift_left(self, width, args, *constant % (2 * width));
    else if (constant)
        result = shift_right(self, width, args, -*constant % (2 * width), op == SPU_OP_ROTMA || op == SPU_OP_ROTMAH);
    return result.span ? result : as_it_is(self, op, args);
}

SpuColumn spu_column_apply(SpuWidening *self, SpuOp op, const SpuColumn args[SPU_MAX_READS], const guint32 *constant)
{
    guint width = 8 * spu_op_lane_bytes(op);
    switch (op) {
    case SPU_OP_A:
    case SPU_OP_AH:
        return add(self, adds, width, args);
    case SPU_OP_SF:
    case SPU_OP_SFH:
        return add(self, subtracts, width, args);
    case SPU_OP_AND:
    case SPU_OP_ANDC:
    case SPU_OP_OR:
    case SPU_OP_ORC:
    case SPU_OP_XOR:
    case SPU_OP_NAND:
    case SPU_OP_NOR:
    case SPU_OP_EQV:
    case SPU_OP_SELB:
        return logic(self, op, args);
    case SPU_OP_CEQ:
    case SPU_OP_CEQH:
    case SPU_OP_CEQB:
        return compare(self, equals, width, args);
    case SPU_OP_CGT:
    case SPU_OP_CGTH:
    case SPU_OP_CGTB:
        return compare(self, greaters, width, args);
    case SPU_OP_CLGT:
    case SPU_OP_CLGTH:
    case SPU_OP_CLGTB:
        return compare(self, aboves, width, args);
    case SPU_OP_XSBH:
    case SPU_OP_XSHW:
        return extend_sign(self, args, width / 2);
    case SPU_OP_FSM:
    case SPU_OP_FSMH:
    case SPU_OP_FSMB:
        return spread_mask(self, args[0], op == SPU_OP_FSMB ? 16 : 8);
    case SPU_OP_SHL:
    case SPU_OP_SHLH:
    case SPU_OP_ROTM:
    case SPU_OP_ROTHM:
    case SPU_OP_ROTMA:
    case SPU_OP_ROTMAH:
        return shift(self, op, args, constant);
    case SPU_OP_MPY:
    case SPU_OP_MPYU:
        return multiply(self, op == SPU_OP_MPY, args);
    case SPU_OP_MPYA: {
        SpuColumn terms[SPU_MAX_READS] = {multiply(self, true, args), args[2]};
        return terms[0].span ? add(self, adds, width, terms) : no_column;
    }
    default:
        return as_it_is(self, op, args);
    }
}
