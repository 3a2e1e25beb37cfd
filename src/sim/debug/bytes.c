#include "sim/debug/bytes.h"

#include "semantics/evaluate.h"

static guint count_suppliers(SpuOp op)
{
    switch (op) {
    case SPU_OP_SHUFB:
        return 2;
    case SPU_OP_ROTQBY:
    case SPU_OP_ROTQBYI:
    case SPU_OP_ROTQBYBI:
    case SPU_OP_ROTQMBY:
    case SPU_OP_ROTQMBYI:
    case SPU_OP_ROTQMBYBI:
    case SPU_OP_SHLQBY:
    case SPU_OP_SHLQBYI:
    case SPU_OP_SHLQBYBI:
        return 1;
    default:
        return 0;
    }
}

/* The instruction is carried out on bytes that hold their own numbers, from 1, which no constant of shufb equals. */
guint spu_trace_bytes(const SpuMachine *machine, gint8 sources[SPU_QUAD_BYTES])
{
    SpuInsn insn = spu_machine_instruction(machine);
    guint count = count_suppliers(insn.op);
    SpuWords inputs[SPU_MAX_READS] = {0}, result;
    for (guint i = 0; i < SPU_MAX_READS && insn.reads[i] != SPU_NO_REGISTER; i++)
        inputs[i] = spu_words_read(spu_machine_register(machine, insn.reads[i]).bytes);
    for (guint byte = 0; byte < count * SPU_QUAD_BYTES; byte++)
        spu_words_set_byte(&inputs[byte / SPU_QUAD_BYTES], byte % SPU_QUAD_BYTES, byte + 1);
    if (!count || !spu_evaluate(&insn, inputs, &result))
        return 0;
    for (guint byte = 0; byte < SPU_QUAD_BYTES; byte++) {
        guint number = spu_words_byte(&result, byte);
        sources[byte] = (gint8)(number <= count * SPU_QUAD_BYTES ? (int)number - 1 : SPU_NONE);
    }
    return count;
}
