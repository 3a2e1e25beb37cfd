/* Explains statements that are not GNU as's language: other assemblers', C, a listing, or a slip of the fingers. */
#pragma once
#include "asm/assembler.h"

/* For a statement that does not parse. Returns false if it has found the reason and reported it. */
bool asm_check_dialect(Assembler *self);
/* A dash or quote from a web page would pass for part of a name. Returns false if there is one. */
bool asm_check_typography(Assembler *self, const Token *token);
/* For a statement whose first token is no mnemonic, macro or directive. */
void asm_report_unknown_statement(Assembler *self, const Token *first);
/* Returns false with an error if the first file is written in C. For a source that did not assemble. */
bool asm_check_not_c(const AsmSources *sources, SpuMessages *messages);
