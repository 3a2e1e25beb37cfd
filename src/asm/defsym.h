/* -D for a source that cpp does not read, as GNU as's --defsym. */
#pragma once
#include "asm/assembler.h"

/* Fails for a definition that the source uses and that is no number. */
bool asm_check_definitions(const AsmSources *sources, SpuMessages *messages);
/* Before the first statement of a pass. */
void asm_apply_definitions(Assembler *self);
