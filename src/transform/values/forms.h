/* The forms of one operation. The rewrites see only forms that take registers: an immediate is a constant operand. */
#pragma once
#include "semantics/evaluate.h"

/* How many registers @op reads. */
guint spu_op_count_reads(SpuOp op);
/* Whether its first two operands may change places. Never so for floating point. */
bool spu_op_commutes(SpuOp op);
/* The width of the elements that @op treats alone: 1 for logic, and 16 if bytes move further than that. */
guint spu_op_lane_bytes(SpuOp op);
/* cbd and its kin. */
bool spu_op_makes_insertion(SpuOp op);
/* Whether spu_evaluate() knows it. */
bool spu_op_is_pure(SpuOp op);
/* Of a pure @op without an immediate. */
SpuWords spu_op_apply(SpuOp op, const SpuWords inputs[SPU_MAX_READS]);

/* The op that does the same as @op with @constant as its second register, or SPU_OP_INVALID. */
SpuOp spu_register_form(SpuOp op, gint32 immediate, SpuWords *constant);
/* The other way round; SPU_OP_INVALID if no immediate holds @constant. */
SpuOp spu_immediate_form(SpuOp op, const SpuWords *constant, gint32 *immediate);

/* @value in every lane of @bytes. */
SpuWords spu_words_splat_lanes(guint32 value, guint bytes);
guint32 spu_words_lane(const SpuWords *self, guint index, guint bytes);
void spu_words_set_lane(SpuWords *self, guint index, guint bytes, guint32 value);

static inline guint32 spu_lane_mask(guint bytes)
{
    return G_MAXUINT32 >> (32 - 8 * bytes);
}
