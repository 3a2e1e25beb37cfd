#include "asm/value.h"

#include "asm/diagnostics.h"
#include "asm/sections.h"
#include "asm/symbols.h"

typedef enum { FORMULA_OPEN, FORMULA_BUSY, FORMULA_RESOLVED, FORMULA_FAILED } FormulaState;

typedef struct {
    Value left, right;
    Resolved result;
    Spot spot;
    gint32 awaited; /* an undefined symbol that it rests on, or SPU_NONE */
    gint16 operation;
    guint8 state; /* FormulaState */
    bool only_describes;
} Formula;

typedef struct {
    Value value;
    gint64 guessed;
    Spot spot;
    gint32 section; /* whose labels count as offsets, or SPU_NONE */
} Guess;

void asm_values_init(Assembler *self)
{
    self->formulas = g_array_new(FALSE, FALSE, sizeof(Formula));
    self->guesses = g_array_new(FALSE, FALSE, sizeof(Guess));
}

static Formula *formula_at(const Assembler *self, gint32 index)
{
    return &g_array_index(self->formulas, Formula, index);
}

static gint64 add(gint64 a, gint64 b)
{
    return (gint64)((guint64)a + (guint64)b);
}

static gint64 negate(gint64 a)
{
    return (gint64)(0 - (guint64)a);
}

static gint64 truth(bool holds)
{
    return holds ? -1 : 0;
}

/* As in GNU as, a shift to the right is logical, and ! between two numbers is "or not". */
static gint64 calculate(int operation, gint64 a, gint64 b)
{
    switch (operation) {
    case '+':
        return add(a, b);
    case '-':
        return add(a, negate(b));
    case '*':
        return (gint64)((guint64)a * (guint64)b);
    case '/':
        return b == -1 ? negate(a) : a / (b ? b : 1);
    case '%':
        return b == -1 || b == 0 ? 0 : a % b;
    case TOKEN_SHIFT_LEFT:
        return (guint64)b < 64 ? (gint64)((guint64)a << b) : 0;
    case TOKEN_SHIFT_RIGHT:
        return (guint64)b < 64 ? (gint64)((guint64)a >> b) : 0;
    case '|':
        return a | b;
    case '&':
        return a & b;
    case '^':
        return a ^ b;
    case '!':
        return a | ~b;
    case TOKEN_EQUAL:
        return truth(a == b);
    case TOKEN_NOT_EQUAL:
        return truth(a != b);
    case '<':
        return truth(a < b);
    case '>':
        return truth(a > b);
    case TOKEN_LESS_EQUAL:
        return truth(a <= b);
    case TOKEN_GREATER_EQUAL:
        return truth(a >= b);
    case TOKEN_AND:
        return a && b;
    default:
        return a || b;
    }
}

static gint64 calculate_with_warnings(Assembler *self, int operation, gint64 a, gint64 b, Spot spot)
{
    if ((operation == '/' || operation == '%') && b == 0)
        asm_warning(self, spot, "range", N_("this divides by zero; 1 is used instead, as in GNU as"));
    if ((operation == TOKEN_SHIFT_LEFT || operation == TOKEN_SHIFT_RIGHT) && (guint64)b >= 64)
        asm_warning(self, spot, "range", N_("this shift gives 0, because its count is not from 0 to 63"));
    return calculate(operation, a, b);
}

static bool is_comparison(int operation)
{
    return operation == '<' || operation == '>' || (operation >= TOKEN_EQUAL && operation <= TOKEN_GREATER_EQUAL);
}

/* Replaces two labels of one section by their distance. */
static void cancel(Assembler *self, const Formula *formula, gint32 *plus, gint32 *minus, gint64 *number)
{
    if (*plus == SPU_NONE || *minus == SPU_NONE)
        return;
    Symbol *a = asm_symbol(self, *plus), *b = asm_symbol(self, *minus);
    if (a != b) {
        if (a->kind != SYMBOL_LABEL || b->kind != SYMBOL_LABEL || a->section != b->section)
            return;
        *number = add(*number, (gint64)a->offset - b->offset);
        a->flags |= formula->only_describes ? 0 : SPU_SYMBOL_MEASURED;
        b->flags |= formula->only_describes ? 0 : SPU_SYMBOL_MEASURED;
    }
    *plus = *minus = SPU_NONE;
}

static bool apply(Assembler *self, Formula *formula, Resolved left, Resolved right)
{
    int operation = formula->operation;
    if (asm_resolved_is_number(left) && asm_resolved_is_number(right)) {
        gint64 number = calculate_with_warnings(self, operation, left.number, right.number, formula->spot);
        formula->result = (Resolved){number, SPU_NONE, SPU_NONE};
        return true;
    }
    if (operation != '+' && operation != '-' && !is_comparison(operation))
        return false;
    if (operation != '+')
        right = (Resolved){negate(right.number), right.minus, right.plus};
    gint64 number = add(left.number, right.number);
    cancel(self, formula, &left.plus, &right.minus, &number);
    cancel(self, formula, &right.plus, &left.minus, &number);
    if ((left.plus != SPU_NONE && right.plus != SPU_NONE) || (left.minus != SPU_NONE && right.minus != SPU_NONE))
        return false;
    formula->result = (Resolved){number, MAX(left.plus, right.plus), MAX(left.minus, right.minus)};
    if (!is_comparison(operation))
        return true;
    formula->result.number = calculate(operation, number, 0);
    return asm_resolved_is_number(formula->result);
}

static void report_inapplicable(Assembler *self, const Formula *formula, Resolved left, Resolved right)
{
    const gint32 symbols[] = {left.plus, left.minus, right.plus, right.minus};
    for (guint i = 0; i < G_N_ELEMENTS(symbols); i++) {
        if (symbols[i] != SPU_NONE && asm_symbol(self, symbols[i])->kind == SYMBOL_UNDEFINED) {
            asm_report_undefined(self, symbols[i], formula->spot);
            return;
        }
    }
    asm_error(self, formula->spot, "expression",
              N_("an address can only have a number added, or a label of its own section subtracted; for its halves "
                 "write @h and @l"));
}

/* An undefined symbol that @value is already known to rest on, or SPU_NONE. */
static gint32 awaited_by(const Assembler *self, Value value)
{
    if (value.symbol != SPU_NONE && asm_symbol(self, value.symbol)->kind == SYMBOL_ASSIGNED)
        value = asm_symbol(self, value.symbol)->value;
    gint32 symbol = value.formula != SPU_NONE ? formula_at(self, value.formula)->awaited : value.symbol;
    return symbol != SPU_NONE && asm_symbol(self, symbol)->kind == SYMBOL_UNDEFINED ? symbol : SPU_NONE;
}

static bool resolve(Assembler *self, Value value, bool is_final, guint depth, Resolved *result);

static bool resolve_formula(Assembler *self, Formula *formula, bool is_final, guint depth)
{
    if (formula->state == FORMULA_RESOLVED || formula->state == FORMULA_FAILED)
        return formula->state == FORMULA_RESOLVED;
    if (formula->state == FORMULA_BUSY)
        return is_final && asm_error(self, formula->spot, "expression", N_("this value is defined by itself"));
    formula->awaited = MAX(awaited_by(self, formula->left), awaited_by(self, formula->right));
    if (formula->awaited != SPU_NONE && !is_final)
        return false;
    if (depth > SPU_MAX_DEFINITION_CHAIN)
        return is_final && asm_abandon(self, formula->spot,
                                       N_("this value rests on more than the limit of %u later definitions; define "
                                          "symbols before their use"),
                                       SPU_MAX_DEFINITION_CHAIN);
    Resolved left, right;
    formula->state = FORMULA_BUSY;
    bool known = resolve(self, formula->left, is_final, depth + 1, &left) &&
                 resolve(self, formula->right, is_final, depth + 1, &right);
    bool applied = known && apply(self, formula, left, right);
    if (known && !applied && is_final)
        report_inapplicable(self, formula, left, right);
    formula->state = applied ? FORMULA_RESOLVED : is_final ? FORMULA_FAILED : FORMULA_OPEN;
    /* Work that is not remembered must count, or a long chain could be walked for every use. */
    if (formula->state == FORMULA_OPEN)
        asm_spend(self, 1, 0);
    return applied;
}

static bool resolve(Assembler *self, Value value, bool is_final, guint depth, Resolved *result)
{
    *result = (Resolved){0, value.symbol, SPU_NONE};
    if (value.formula != SPU_NONE) {
        if (!resolve_formula(self, formula_at(self, value.formula), is_final, depth))
            return false;
        *result = formula_at(self, value.formula)->result;
    } else if (value.symbol != SPU_NONE) {
        const Symbol *symbol = asm_symbol(self, value.symbol);
        if (symbol->kind == SYMBOL_UNDEFINED && !is_final)
            return false;
        if (symbol->kind == SYMBOL_ASSIGNED && !resolve(self, symbol->value, is_final, depth + 1, result))
            return false;
    }
    result->number = add(result->number, value.number);
    return true;
}

bool asm_resolve(Assembler *self, Value value, Resolved *result)
{
    return resolve(self, value, true, 0, result);
}

void asm_resolve_formulas(Assembler *self)
{
    for (guint i = 0; i < self->formulas->len && !self->abandoned; i++)
        resolve_formula(self, formula_at(self, (gint32)i), true, 0);
}

Value asm_simplify(Assembler *self, Value value)
{
    Resolved known;
    if (asm_is_number(value) || !resolve(self, value, false, 0, &known) || known.minus != SPU_NONE)
        return value;
    return asm_address(known.plus, known.number);
}

static Value add_formula(Assembler *self, int operation, Value left, Value right, Spot spot)
{
    Formula formula = {left,
                       right,
                       .spot = spot,
                       .awaited = MAX(awaited_by(self, left), awaited_by(self, right)),
                       .operation = operation,
                       .only_describes = self->only_describes};
    g_array_append_val(self->formulas, formula);
    return (Value){0, SPU_NONE, (gint32)self->formulas->len - 1};
}

Value asm_memoize(Assembler *self, Value value, Spot spot)
{
    bool may_chain = value.symbol != SPU_NONE && asm_symbol(self, value.symbol)->kind != SYMBOL_LABEL;
    return may_chain ? add_formula(self, '+', value, asm_number(0), spot) : value;
}

bool asm_combine(Assembler *self, int operation, Value left, Value right, Spot spot, Value *result)
{
    if (asm_is_number(right) && (asm_is_number(left) || operation == '+' || operation == '-')) {
        left.number = calculate_with_warnings(self, operation, left.number, right.number, spot);
        *result = left;
    } else if (asm_is_number(left) && operation == '+') {
        right.number = add(left.number, right.number);
        *result = right;
    } else {
        *result = asm_simplify(self, add_formula(self, operation, left, right, spot));
        /* A formula takes the memory of several statements. */
        return asm_spend(self, 2, 0);
    }
    return true;
}

gint32 asm_missing_symbol(const Assembler *self, Value value)
{
    for (guint step = 0; step < SPU_MAX_DEFINITION_CHAIN && !asm_is_number(value); step++) {
        if (awaited_by(self, value) != SPU_NONE)
            return awaited_by(self, value);
        if (value.formula != SPU_NONE) {
            const Formula *formula = formula_at(self, value.formula);
            Value left = formula->left;
            bool left_is_known =
                asm_is_number(left) || (left.symbol != SPU_NONE && asm_symbol(self, left.symbol)->kind == SYMBOL_LABEL);
            value = left_is_known ? formula->right : left;
            continue;
        }
        const Symbol *symbol = asm_symbol(self, value.symbol);
        if (symbol->kind != SYMBOL_ASSIGNED)
            return SPU_NONE;
        value = symbol->value;
    }
    return SPU_NONE;
}

static bool resolve_guess(Assembler *self, const Guess *guess, gint64 *number)
{
    Resolved known;
    if (!asm_resolve(self, guess->value, &known))
        return false;
    *number = known.number;
    if (asm_resolved_is_number(known))
        return true;
    Symbol *label = asm_symbol(self, known.plus != SPU_NONE ? known.plus : known.minus);
    if (label->kind == SYMBOL_UNDEFINED)
        return asm_report_undefined(self, MAX(known.plus, known.minus), guess->spot);
    if (known.minus != SPU_NONE || label->kind != SYMBOL_LABEL || label->section != guess->section)
        return asm_error(self, guess->spot, "expression", N_("expected a number here, not an address"));
    label->flags |= SPU_SYMBOL_MEASURED;
    *number = add(*number, label->offset);
    return true;
}

gint64 asm_guess(Assembler *self, Value value, Spot spot, bool allows_label)
{
    if (asm_is_number(value))
        return value.number;
    const GArray *last = self->assembly->guesses;
    Guess guess = {value, 0, spot, allows_label ? self->here->section : SPU_NONE};
    bool is_placed = value.symbol != SPU_NONE && asm_symbol(self, value.symbol)->kind == SYMBOL_LABEL;
    if (is_placed)
        return resolve_guess(self, &guess, &guess.guessed) ? guess.guessed : 0;
    if (self->guesses->len < last->len)
        guess.guessed = g_array_index(last, gint64, self->guesses->len);
    g_array_append_val(self->guesses, guess);
    return guess.guessed;
}

bool asm_guesses_hold(Assembler *self, Spot *wrong)
{
    bool hold = true;
    g_array_set_size(self->assembly->guesses, self->guesses->len);
    for (guint i = 0; i < self->guesses->len; i++) {
        const Guess *guess = &g_array_index(self->guesses, Guess, i);
        gint64 number;
        if (!resolve_guess(self, guess, &number))
            number = guess->guessed;
        g_array_index(self->assembly->guesses, gint64, i) = number;
        if (number != guess->guessed) {
            *wrong = guess->spot;
            hold = false;
        }
    }
    return hold;
}
