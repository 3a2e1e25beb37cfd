/* The text of macro arguments: how a call is cut into them, and how they are put into a body. */
#pragma once
#include "asm/assembler.h"

/* Names, and the text that each stands for in one expansion. */
typedef struct {
    GHashTable *indexes; /* by name, the index + 1 of its value */
    GPtrArray *values;   /* char * */
    guint serial;        /* what \@ stands for */
    bool is_alternate;   /* after .altmacro, a name needs no backslash */
} MacroBindings;

void asm_bindings_clear(MacroBindings *bindings);

/* Takes the rest of the statement, without the blanks that separate no arguments: "1 + 2" is one, and "1 2" two. */
char *asm_take_arguments(Assembler *self);
/* Reads one argument, and moves @at past it and what separates it from the next. NULL after an error. */
char *asm_read_argument(Assembler *self, const char **at, bool is_alternate);

/* Returns false, with @out unspecified, if @clause stays as it is. Stops early once @out is over the size limit. */
bool asm_substitute(Assembler *self, const Clause *clause, const MacroBindings *bindings, GString *out);
