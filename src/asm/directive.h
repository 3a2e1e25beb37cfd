/* Directives. Each file of them has a table, which ends in a row without a name. */
#pragma once
#include "asm/assembler.h"

typedef struct {
    const char *name; /* in lower case, without the dot */
    /* Parses the operands and acts. Returns false after an error. */
    bool (*run)(Assembler *self, int variant);
    int variant;
    SpuStatementKind kind;
} Directive;

extern const Directive asm_conditional_directives[];
extern const Directive asm_data_directives[];
extern const Directive asm_expansion_directives[];
extern const Directive asm_layout_directives[];
extern const Directive asm_remark_directives[];
extern const Directive asm_symbol_directives[];

GHashTable *asm_directives_new(void);
/* The directive that @text starts with, with or without its dot; or NULL. */
const Directive *asm_find_directive(Assembler *self, const char *text);

typedef enum {
    ASSIGN_REDEFINABLE, /* .set and = */
    ASSIGN_ONCE,        /* .equiv */
    ASSIGN_TEXT,        /* .eqv and == */
} Assignment;

/* Parses an expression, and gives its value to @name, which may be ".". */
bool asm_parse_assignment(Assembler *self, const char *name, Spot spot, Assignment how);
/* Parses the operands of .org. */
bool asm_parse_origin(Assembler *self);
/* Acts on a comment that begins "spuvis:". */
void asm_note(Assembler *self);
