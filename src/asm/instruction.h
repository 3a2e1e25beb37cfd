/* Parses an instruction's operands and emits its word. */
#pragma once
#include "asm/assembler.h"

/* The current token is the mnemonic. */
void asm_instruction(Assembler *self, SpuOp op);
/* The number of $lr, $sp and their kin, named without the dollar; or -1. */
int asm_named_register(const Token *name);
