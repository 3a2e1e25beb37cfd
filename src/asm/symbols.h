/* The symbol table of a pass. A symbol that is assigned again lives on, for the expressions that named it before. */
#pragma once
#include "asm/value.h"

typedef enum { SYMBOL_UNDEFINED, SYMBOL_LABEL, SYMBOL_ASSIGNED, SYMBOL_COMMON } SymbolKind;

typedef struct {
    const char *name;
    const char *equivalent; /* the expression given to .eqv, or NULL */
    Value value;            /* of an ASSIGNED symbol */
    gint32 section;
    guint32 offset; /* of a COMMON symbol, its alignment */
    guint32 size;
    guint flags;     /* SpuSymbolFlags */
    Spot spot;       /* where it is defined, or else first named */
    gint32 exported; /* its index in the object, or SPU_NONE */
    guint8 kind;     /* SymbolKind */
    bool is_redefinable;
    bool is_referred_to; /* by a value that is not resolved yet */
    bool is_relocated;
    bool is_superseded;
    bool is_declared; /* by .extern, .global and their kin */
    bool is_local;    /* by .local */
    bool is_numeric;
} Symbol;

struct Symbols {
    GArray *list;
    GHashTable *by_name; /* index + 1; numeric labels are under "1b" and "1f" */
    GStringChunk *keys;
    guint dollar_scope; /* counts the labels that end the reach of "1$" */
};

Symbols *asm_symbols_new(void);
void asm_symbols_free(Symbols *symbols);

/* The pointer lasts until a symbol is added. */
static inline Symbol *asm_symbol(const Assembler *self, gint32 index)
{
    return &g_array_index(self->symbols->list, Symbol, index);
}

/* SPU_NONE if nothing has named it. */
gint32 asm_symbol_find(const Assembler *self, const char *name);
/* Adds it, undefined, if nothing has named it. */
gint32 asm_symbol_named(Assembler *self, const char *name, Spot spot);
/* "1b" or "1f". SPU_NONE after an error. */
gint32 asm_local_label(Assembler *self, guint64 number, bool forward, Spot spot);
/* "1$", which is known from one ordinary label to the next. */
gint32 asm_dollar_label(Assembler *self, guint64 number, Spot spot);
/* What "." stands for. */
Value asm_location(Assembler *self);
/* An anonymous symbol at address 0. */
gint32 asm_origin(Assembler *self);

/* These return false after an error. */
bool asm_define_label(Assembler *self, gint32 symbol);
bool asm_define_local_label(Assembler *self, guint64 number);
/* The symbol that a new definition of @symbol's name fills in; SPU_NONE if it may not have one. */
gint32 asm_begin_definition(Assembler *self, gint32 symbol);
void asm_assign(Assembler *self, gint32 symbol, Value value);
/* For a place that needs its value. Always returns false. */
bool asm_report_undefined(Assembler *self, gint32 symbol, Spot spot);

/* Lets the name of a section that no symbol has taken stand for its start. */
void asm_define_section_symbols(Assembler *self);
/* Fills in the object's symbols, and points its relocations at them. */
void asm_export_symbols(Assembler *self);
