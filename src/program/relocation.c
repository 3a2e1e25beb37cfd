#include "program/relocation.h"

static const SpuOperand operand_of_type[SPU_N_RELOCATIONS] = {
    [SPU_RELOCATION_ADDR10] = SPU_OPERAND_S14,     [SPU_RELOCATION_ADDR16] = SPU_OPERAND_ABS18,
    [SPU_RELOCATION_ADDR16_HI] = SPU_OPERAND_X16,  [SPU_RELOCATION_ADDR16_LO] = SPU_OPERAND_X16,
    [SPU_RELOCATION_ADDR18] = SPU_OPERAND_U18,     [SPU_RELOCATION_REL16] = SPU_OPERAND_REL18,
    [SPU_RELOCATION_ADDR7] = SPU_OPERAND_S7N,      [SPU_RELOCATION_REL9] = SPU_OPERAND_HINTED,
    [SPU_RELOCATION_REL9I] = SPU_OPERAND_HINTED_I, [SPU_RELOCATION_ADDR10I] = SPU_OPERAND_S10,
    [SPU_RELOCATION_ADDR16I] = SPU_OPERAND_S16,    [SPU_RELOCATION_ADDR16X] = SPU_OPERAND_X16,
};

const char *spu_relocation_name(SpuRelocationType type)
{
    static const char *const names[SPU_N_RELOCATIONS] = {
        "SPU_NONE",    "SPU_ADDR10", "SPU_ADDR16",  "SPU_ADDR16_HI", "SPU_ADDR16_LO", "SPU_ADDR18",
        "SPU_ADDR32",  "SPU_REL16",  "SPU_ADDR7",   "SPU_REL9",      "SPU_REL9I",     "SPU_ADDR10I",
        "SPU_ADDR16I", "SPU_REL32",  "SPU_ADDR16X", "SPU_PPU32",     "SPU_PPU64",     "SPU_ADD_PIC",
    };
    return names[type];
}

SpuRelocationType spu_relocation_for_operand(SpuOperand operand)
{
    /* The two that take half an address fill these fields too. */
    if (operand == SPU_OPERAND_X16 || operand == SPU_OPERAND_S16)
        return operand == SPU_OPERAND_X16 ? SPU_RELOCATION_ADDR16X : SPU_RELOCATION_ADDR16I;
    for (SpuRelocationType type = 0; type < SPU_N_RELOCATIONS; type++)
        if (spu_relocation_fills(type, operand))
            return type;
    return SPU_RELOCATION_NONE;
}

bool spu_relocation_fills(SpuRelocationType type, SpuOperand operand)
{
    const SpuOperandInfo *field = &spu_operands[operand_of_type[type]], *wanted = &spu_operands[operand];
    if (operand <= SPU_OPERAND_SPR || operand_of_type[type] == SPU_OPERAND_NONE)
        return false;
    if (field->dropped || wanted->dropped)
        return operand_of_type[type] == operand;
    return field->shift == wanted->shift && field->bits == wanted->bits;
}

bool spu_relocation_apply(SpuRelocationType type, guint8 *bytes, guint32 address, guint32 target)
{
    SpuOperand operand = operand_of_type[type];
    bool relative =
        type == SPU_RELOCATION_REL16 || type == SPU_RELOCATION_REL32 || spu_relocation_names_hinted_branch(type);
    guint32 value = relative ? target - address : target;
    if (type == SPU_RELOCATION_ADDR32 || type == SPU_RELOCATION_REL32)
        spu_write_word(bytes, value);
    if (operand == SPU_OPERAND_NONE)
        return true;

    if (type == SPU_RELOCATION_ADDR16_HI)
        value >>= 16;
    else if (type == SPU_RELOCATION_ADDR16_LO)
        value &= 0xffff;
    /* Only the field of rt depends on the op. */
    spu_write_word(bytes, spu_operand_insert(SPU_OP_INVALID, operand, spu_read_word(bytes), (gint32)value));
    return (gint32)value >= spu_operands[operand].min && (gint32)value <= spu_operands[operand].max;
}
