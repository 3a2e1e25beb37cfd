/* Sums, bitwise folds, and least or greatest values. Each pass folds its own elements across the lanes, off the
 * recurrence, and then updates the total once.
 *
 * All four words of the total are kept right. Each is folded from a column of its own, and those are mostly the same
 * column, so that the work is shared. */
#include "transform/values/known.h"
#include "transform/vector/widening.h"

#define WORD_BITS 32u

typedef struct {
    SpuOp op; /* a, xor, or, and; or the comparison */
    bool keeps_greater;
    SpuRef term; /* of one trip */
} Reduction;

static bool is_comparison(SpuOp op)
{
    return op == SPU_OP_CGT || op == SPU_OP_CLGT || op == SPU_OP_CGTH || op == SPU_OP_CLGTH || op == SPU_OP_CGTB ||
           op == SPU_OP_CLGTB;
}

static SpuRef join_terms(SpuWidening *self, SpuOp op, SpuRef identity, SpuRef term, SpuRef more)
{
    return term == identity && op != SPU_OP_SF ? more : spu_build_binary(&self->builder, op, more, term);
}

/* What must be joined to @total by @op to give @value, or SPU_NONE. */
static SpuRef term_of(SpuWidening *self, SpuOp op, SpuRef value, SpuRef total)
{
    SpuRef identity = spu_build_splat(&self->builder, op == SPU_OP_AND ? G_MAXUINT32 : 0, WORD_BITS);
    SpuNode node = *spu_routine_at(self->routine, value);
    if (value == total)
        return identity;
    if (node.kind != SPU_NODE_OPERATION || node.is_symbolic)
        return SPU_NONE;
    if (node.op == SPU_OP_SELB && !spu_depends_on(self->routine, node.args[2], total)) {
        SpuRef clear = term_of(self, op, node.args[0], total), set = term_of(self, op, node.args[1], total);
        return clear == SPU_NONE || set == SPU_NONE ? SPU_NONE
                                                    : spu_build_select(&self->builder, node.args[2], set, clear);
    }
    guint side = node.args[1] != SPU_NONE && spu_depends_on(self->routine, node.args[1], total);
    SpuRef more = node.args[!side];
    if (op == SPU_OP_A && node.op == SPU_OP_AI) {
        more = spu_build_splat(&self->builder, (guint32)node.immediate, WORD_BITS);
    } else if (op == SPU_OP_A && node.op == SPU_OP_MPYA) {
        side = 2;
        more = spu_build_binary(&self->builder, SPU_OP_MPY, node.args[0], node.args[1]);
    } else if (node.op != op && !(op == SPU_OP_A && node.op == SPU_OP_SF && side == 1)) {
        return SPU_NONE;
    }
    SpuRef term = spu_depends_on(self->routine, more, total) ? SPU_NONE : term_of(self, op, node.args[side], total);
    return term == SPU_NONE ? SPU_NONE : join_terms(self, node.op == SPU_OP_SF ? SPU_OP_SF : op, identity, term, more);
}

static bool find_extreme(const SpuRoutine *routine, SpuRef total, Reduction *reduction)
{
    const SpuNode *select = spu_routine_at(routine, spu_routine_at(routine, total)->next);
    if (!spu_node_is(select, SPU_OP_SELB))
        return false;
    const SpuNode *test = spu_routine_at(routine, select->args[2]);
    bool is_inverted = spu_node_is(test, SPU_OP_CEQI) && test->immediate == 0;
    if (is_inverted)
        test = spu_routine_at(routine, test->args[0]);
    SpuRef if_greater = select->args[!is_inverted], otherwise = select->args[is_inverted];
    bool keeps_greater = if_greater == test->args[0];
    *reduction = (Reduction){test->op, keeps_greater, if_greater == total ? otherwise : if_greater};
    return is_comparison(test->op) && if_greater == test->args[!keeps_greater] &&
           otherwise == test->args[keeps_greater] && (if_greater == total || otherwise == total) &&
           !spu_depends_on(routine, reduction->term, total);
}

static bool find_reduction(SpuWidening *self, SpuRef total, Reduction *reduction)
{
    static const SpuOp ops[] = {SPU_OP_A, SPU_OP_AH, SPU_OP_XOR, SPU_OP_OR, SPU_OP_AND};
    for (guint i = 0; i < G_N_ELEMENTS(ops); i++) {
        *reduction = (Reduction){.op = ops[i]};
        reduction->term = term_of(self, ops[i], spu_routine_at(self->routine, total)->next, total);
        if (reduction->term != SPU_NONE)
            return true;
    }
    return find_extreme(self->routine, total, reduction);
}

/* Whether each word of @value is made alike from that word of neighbouring elements of one @size. */
static bool treats_words_alike(const SpuWidening *self, SpuRef value)
{
    g_autofree bool *is_needed = g_new0(bool, (gsize)value + 1);
    is_needed[value] = true;
    guint size = 0;
    for (SpuRef ref = value; ref >= 0; ref--) {
        const SpuNode *node = spu_routine_at(self->routine, ref);
        const SpuStreamAccess *access = spu_streams_load_of(&self->streams, ref);
        if (!is_needed[ref] || node->phase == SPU_PHASE_BEFORE)
            continue;
        if (access) {
            const SpuStream *stream = &self->streams.of[access->stream];
            if ((size && size != access->element.size) || stream->step != (gint32)access->element.size ||
                access->offset != stream->low)
                return false;
            size = access->element.size;
        } else if (node->kind == SPU_NODE_CARRIED || spu_unit_pipe(spu_ops[node->op].unit) == SPU_PIPE_ODD) {
            return false;
        }
        for (guint i = 0; !access && i < SPU_MAX_READS && node->args[i] != SPU_NONE; i++)
            is_needed[node->args[i]] = true;
    }
    return true;
}

static SpuRef combine(SpuBuilder *builder, const Reduction *reduction, SpuRef a, SpuRef b)
{
    SpuRef result = spu_build_binary(builder, reduction->op, a, b);
    if (!is_comparison(reduction->op))
        return result;
    return reduction->keeps_greater ? spu_build_select(builder, result, a, b) : spu_build_select(builder, result, b, a);
}

/* Leaves the fold of all lanes in each. */
static SpuRef fold(SpuWidening *self, const Reduction *reduction, const SpuRef *quads, guint n_quads, guint bits)
{
    SpuRef total = quads[0];
    for (guint quad = 1; quad < n_quads; quad++)
        total = combine(&self->builder, reduction, total, quads[quad]);
    for (guint turn = SPU_QUAD_BYTES / 2; turn >= bits / 8; turn /= 2)
        total = combine(&self->builder, reduction, total,
                        spu_build_unary(&self->builder, SPU_OP_ROTQBYI, total, (gint32)turn));
    return total;
}

/* The last lane of each word, as a word. */
static SpuRef extend(SpuWidening *self, SpuRef lanes, bool is_signed)
{
    SpuBuilder *builder = &self->builder;
    if (self->bits == WORD_BITS)
        return lanes;
    if (!is_signed)
        return spu_build_binary(builder, SPU_OP_AND, lanes,
                                spu_build_splat(builder, (1u << self->bits) - 1, WORD_BITS));
    return spu_build_unary(builder, SPU_OP_XSHW,
                           self->bits == 8 ? spu_build_unary(builder, SPU_OP_XSBH, lanes, 0) : lanes, 0);
}

/* The sum of the lanes of each word. */
static SpuRef add_within_words(SpuWidening *self, SpuRef lanes, SpuLaneInterval range)
{
    SpuBuilder *builder = &self->builder;
    bool is_signed = range.low < 0;
    if (self->bits == WORD_BITS)
        return lanes;
    if (self->bits == 16)
        return spu_build_binary(builder, SPU_OP_A, extend(self, lanes, is_signed),
                                spu_build_unary(builder, is_signed ? SPU_OP_ROTMAI : SPU_OP_ROTMI, lanes, -16));
    SpuRef biased = is_signed ? spu_build_unary(builder, SPU_OP_XORBI, lanes, G_MININT8) : lanes;
    SpuRef sums = spu_build_binary(builder, SPU_OP_SUMB, biased, spu_build_splat(builder, 0, WORD_BITS));
    return spu_build_offset(builder, sums, is_signed ? 4 * G_MININT8 : 0);
}

static SpuOp narrow_comparison(bool is_signed, guint bits)
{
    if (bits == 8)
        return is_signed ? SPU_OP_CGTB : SPU_OP_CLGTB;
    return is_signed ? SPU_OP_CGTH : SPU_OP_CLGTH;
}

/* The fold of one word of the term over the pass, in every word. */
static SpuRef fold_word(SpuWidening *self, Reduction reduction, guint word)
{
    SpuColumn column = spu_widening_column(self, reduction.term, word);
    SpuLaneInterval range = spu_column_range(&column, WORD_BITS, true);
    bool is_signed = range.low < 0;
    if (column.span < WORD_BITS || !spu_lane_interval_fits(range, self->bits, is_signed))
        return SPU_NONE;
    if (reduction.op == SPU_OP_A) {
        for (guint quad = 0; quad < self->n_quads; quad++)
            column.quads[quad] = add_within_words(self, column.quads[quad], range);
        return fold(self, &reduction, column.quads, self->n_quads, WORD_BITS);
    }
    if (is_comparison(reduction.op) && self->bits < WORD_BITS)
        reduction.op = narrow_comparison(is_signed && reduction.op == SPU_OP_CGT, self->bits);
    return extend(self, fold(self, &reduction, column.quads, self->n_quads, self->bits), is_signed);
}

/* Where the term is an element as it is loaded, with its neighbours, every lane of the total meets every element. */
static SpuRef fold_elements(SpuWidening *self, const Reduction *reduction)
{
    const SpuStreamAccess *access = spu_streams_load_of(&self->streams, reduction->term);
    const SpuStream *stream = access ? &self->streams.of[access->stream] : NULL;
    if (!stream || !stream->is_aligned || stream->is_stored || stream->step != (gint32)access->element.size ||
        access->offset != stream->low || spu_op_lane_bytes(reduction->op) > access->element.size)
        return SPU_NONE;
    SpuRef quads[SPU_MAX_COLUMN_QUADS] = {SPU_NONE};
    guint n_quads = self->trips * access->element.size / SPU_QUAD_BYTES;
    for (guint quad = 0; quad < n_quads; quad++)
        quads[quad] = spu_widening_load(self, access->stream, (gint32)quad);
    return fold(self, reduction, quads, n_quads, 8 * access->element.size);
}

SpuRef spu_widening_reduce(SpuWidening *self, SpuRef carried)
{
    Reduction reduction;
    if (!find_reduction(self, carried, &reduction))
        return SPU_NONE;
    SpuRef elements = fold_elements(self, &reduction);
    if (elements != SPU_NONE)
        return combine(&self->builder, &reduction, carried, elements);
    if (spu_op_lane_bytes(reduction.op) < WORD_BITS / 8 && !spu_op_is_bitwise(reduction.op))
        return SPU_NONE;
    self->ignores_turns = treats_words_alike(self, reduction.term);
    SpuBytes words;
    bool is_folded = true;
    for (guint word = 0; is_folded && word < SPU_QUAD_WORDS; word++) {
        SpuRef total = fold_word(self, reduction, word);
        is_folded = total != SPU_NONE;
        for (guint i = 4 * word; i < 4 * word + 4; i++)
            words.of[i] = (SpuByte){total, i};
    }
    self->ignores_turns = false;
    return is_folded ? combine(&self->builder, &reduction, carried, spu_bytes_assemble(&self->builder, &words))
                     : SPU_NONE;
}
