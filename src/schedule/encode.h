/* Instructions that the optimizer makes up. */
#pragma once
#include "isa/isa.h"

/* @first, @second and @third are the operands in the order in which they are written. */
static inline SpuInsn spu_encode(SpuOp op, gint32 first, gint32 second, gint32 third)
{
    const gint32 values[] = {first, second, third};
    guint32 word = spu_ops[op].base_word;
    for (guint i = 0; i < G_N_ELEMENTS(values) && spu_ops[op].operands[i] != SPU_OPERAND_NONE; i++)
        word = spu_operand_insert(op, spu_ops[op].operands[i], word, values[i]);
    return spu_insn_decode(word);
}

static inline bool spu_operand_holds(SpuOperand operand, gint64 value)
{
    return value >= spu_operands[operand].min && value <= spu_operands[operand].max;
}

/* The relative branch that is taken when @op is not; SPU_OP_INVALID if @op is no conditional relative branch. */
static inline SpuOp spu_op_opposite(SpuOp op)
{
    switch (op) {
    case SPU_OP_BRZ:
        return SPU_OP_BRNZ;
    case SPU_OP_BRNZ:
        return SPU_OP_BRZ;
    case SPU_OP_BRHZ:
        return SPU_OP_BRHNZ;
    case SPU_OP_BRHNZ:
        return SPU_OP_BRHZ;
    default:
        return SPU_OP_INVALID;
    }
}
