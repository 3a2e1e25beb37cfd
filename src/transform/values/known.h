/* What is known of a value whatever the loop is given: some of its bits, and a range for each word. */
#pragma once
#include "transform/values/forms.h"

typedef struct {
    SpuWords ones, maybe; /* the bits that are set, and those that can be */
    gint32 min[SPU_QUAD_WORDS], max[SPU_QUAD_WORDS];
} SpuValueRange;

SpuValueRange spu_range_any(void);
SpuValueRange spu_range_of_constant(SpuWords constant);
/* Of the result of a pure op that has no immediate. */
SpuValueRange spu_range_apply(SpuOp op, const SpuValueRange *const operands[SPU_MAX_READS]);
/* Both hold of one value. */
void spu_range_narrow(SpuValueRange *self, const SpuValueRange *other);

/* Whether each bit of the result depends on that bit of the operands alone. */
bool spu_op_is_bitwise(SpuOp op);
/* How many leading operands @op only moves bits from, once the one after them is constant; 0 if it does more. */
guint spu_op_count_moved(SpuOp op);
/* The operands with all their unknown bits clear, or set: bit n of @corner says which for operand n. */
void spu_range_corner(const SpuValueRange *const operands[SPU_MAX_READS], guint count, guint corner,
                      SpuWords inputs[SPU_MAX_READS]);

static inline bool spu_range_is_constant(const SpuValueRange *self)
{
    return spu_words_equal(&self->ones, &self->maybe);
}

/* -1 unless it is known. */
static inline int spu_range_byte(const SpuValueRange *self, guint index)
{
    guint8 byte = spu_words_byte(&self->ones, index);
    return byte == spu_words_byte(&self->maybe, index) ? byte : -1;
}
