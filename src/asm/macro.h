/* Macros, repeats and includes. */
#pragma once
#include "asm/assembler.h"
#include "asm/suggest.h"

typedef struct Macro Macro;

Macros *asm_macros_new(void);
void asm_macros_free(Macros *macros);

/* NULL if there is none. */
const Macro *asm_find_macro(Assembler *self, const Token *name);
/* The current token follows the macro's name. */
void asm_call_macro(Assembler *self, const Macro *macro);
void asm_suggest_macros(const Assembler *self, Suggestion *suggestion);
/* Returns false if the statement is not the LOCAL of a macro after .altmacro. */
bool asm_parse_macro_locals(Assembler *self);
