/* What an expression stands for. All that is known is folded at once; the rest waits as a formula. */
#pragma once
#include "asm/assembler.h"

/* @number, plus at most one of the other two. */
typedef struct {
    gint64 number;
    gint32 symbol;
    gint32 formula;
} Value;

/* number + plus - minus, where each symbol is a label, common, undefined or SPU_NONE. */
typedef struct {
    gint64 number;
    gint32 plus, minus;
} Resolved;

static inline Value asm_number(gint64 number)
{
    return (Value){number, SPU_NONE, SPU_NONE};
}

static inline Value asm_address(gint32 symbol, gint64 addend)
{
    return (Value){addend, symbol, SPU_NONE};
}

static inline bool asm_is_number(Value value)
{
    return value.symbol == SPU_NONE && value.formula == SPU_NONE;
}

static inline bool asm_resolved_is_number(Resolved value)
{
    return value.plus == SPU_NONE && value.minus == SPU_NONE;
}

void asm_values_init(Assembler *self);
/* @operation is the kind of a binary operator's token. Returns false after an error. */
bool asm_combine(Assembler *self, int operation, Value left, Value right, Spot spot, Value *result);
/* The same value in a form whose result is remembered, so that a chain of symbols is followed once. */
Value asm_memoize(Assembler *self, Value value, Spot spot);
/* @value with all that is known by now folded in. */
Value asm_simplify(Assembler *self, Value value);
/* Once every symbol is known. Returns false after an error. */
bool asm_resolve(Assembler *self, Value value, Resolved *result);
void asm_resolve_formulas(Assembler *self);
/* A symbol in @value that is not defined yet, or SPU_NONE. */
gint32 asm_missing_symbol(const Assembler *self, Value value);

/* For a size that may depend on later text: what @value came to in the last pass. With @allows_label, a label
 * of the current section counts as its offset. */
gint64 asm_guess(Assembler *self, Value value, Spot spot, bool allows_label);
/* Records the true values for another pass, and returns where one was guessed wrongly, if anywhere. */
bool asm_guesses_hold(Assembler *self, Spot *wrong);
