/* Instructions and registers as the user's source spells them. The caller frees each result. */
#pragma once
#include "program/program.h"

/* As in "ai $count,$count,-1". A word that no instruction statement made is disassembled. */
char *spu_spell_instruction(const SpuProgram *program, guint32 address);
/* The operands as written, at the indexes of the decoded op's row, with NULL where the source has none. They suit
 * spu_insn_print_operands(). */
void spu_spell_operands(const SpuProgram *program, guint32 address, char *spellings[SPU_MAX_OPERANDS]);
/* The same from any @text of @insn, which may be NULL. */
void spu_split_operands(const SpuInsn *insn, const char *text, char *spellings[SPU_MAX_OPERANDS]);
/* The name that the instruction at @address uses for @reg, else "$12". */
char *spu_spell_register(const SpuProgram *program, guint32 address, guint reg);
