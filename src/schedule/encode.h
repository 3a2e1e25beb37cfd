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
