/* .if and its kin. */
#pragma once
#include "asm/directive.h"

void asm_conditions_init(Assembler *self);
/* While statements are skipped: whether @directive, which may be NULL, must be run all the same. */
bool asm_ends_skipping(Assembler *self, const Directive *directive);
/* Closes the conditions past the first @count. With @reports, each is an error. */
void asm_close_conditions(Assembler *self, guint count, bool reports);
