/* The SPU's relocations, numbered as in its ELF ABI. */
#pragma once
#include "isa/isa.h"

typedef enum {
    SPU_RELOCATION_NONE,
    SPU_RELOCATION_ADDR10,
    SPU_RELOCATION_ADDR16,
    SPU_RELOCATION_ADDR16_HI,
    SPU_RELOCATION_ADDR16_LO,
    SPU_RELOCATION_ADDR18,
    SPU_RELOCATION_ADDR32,
    SPU_RELOCATION_REL16,
    SPU_RELOCATION_ADDR7,
    SPU_RELOCATION_REL9,
    SPU_RELOCATION_REL9I,
    SPU_RELOCATION_ADDR10I,
    SPU_RELOCATION_ADDR16I,
    SPU_RELOCATION_REL32,
    SPU_RELOCATION_ADDR16X,
    SPU_RELOCATION_PPU32, /* the last three are for the PPU's linker, and change nothing here */
    SPU_RELOCATION_PPU64,
    SPU_RELOCATION_ADD_PIC,
    SPU_N_RELOCATIONS,
} SpuRelocationType;

/* As objdump prints it, such as "SPU_REL16". */
const char *spu_relocation_name(SpuRelocationType type);
/* What a plain symbol in that operand needs, or NONE if it cannot hold one. */
SpuRelocationType spu_relocation_for_operand(SpuOperand operand);
/* Whether @type fills that operand's field. */
bool spu_relocation_fills(SpuRelocationType type, SpuOperand operand);
/* Puts @target into the word at @bytes, which will lie at @address. Returns false if it does not fit. */
bool spu_relocation_apply(SpuRelocationType type, guint8 *bytes, guint32 address, guint32 target);

static inline bool spu_relocation_names_hinted_branch(guint type)
{
    return type == SPU_RELOCATION_REL9 || type == SPU_RELOCATION_REL9I;
}
