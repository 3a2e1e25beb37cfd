#include "asm/expression.h"

#include "asm/dialect.h"
#include "asm/symbols.h"

/* 0 for a token that is no binary operator. */
static guint precedence(int kind)
{
    switch (kind) {
    case '*':
    case '/':
    case '%':
    case TOKEN_SHIFT_LEFT:
    case TOKEN_SHIFT_RIGHT:
        return 6;
    case '|':
    case '&':
    case '^':
    case '!':
        return 5;
    case '+':
    case '-':
        return 4;
    case '<':
    case '>':
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL:
    case TOKEN_LESS_EQUAL:
    case TOKEN_GREATER_EQUAL:
        return 3;
    case TOKEN_AND:
        return 2;
    case TOKEN_OR:
        return 1;
    default:
        return 0;
    }
}

/* A symbol made by .eqv stands for its expression as if that were written here. */
static bool parse_equivalent(Assembler *self, const char *text, Spot spot, Value *value)
{
    Token after = self->token;
    const char *clause_text = self->clause.text;
    if (!asm_spend(self, 1, strlen(text)))
        return false;
    self->clause.text = text;
    asm_seek(self, text);
    bool parsed = asm_parse_expression(self, value);
    self->clause.text = clause_text;
    self->token = after;
    return parsed;
}

static bool parse_symbol(Assembler *self, Value *value)
{
    Spot spot = asm_token_spot(self);
    if (asm_token_length(&self->token) == 1 && *self->token.start == '.') {
        asm_advance(self);
        *value = asm_location(self);
        return true;
    }
    if (self->clause.flags & CLAUSE_NOT_ASCII && !asm_check_typography(self, &self->token))
        return false;
    gint32 index = asm_symbol_named(self, asm_parse_name(self), spot);
    Symbol *symbol = asm_symbol(self, index);
    if (symbol->equivalent)
        return parse_equivalent(self, symbol->equivalent, spot, value);
    *value = asm_simplify(self, asm_address(index, 0));
    symbol->is_referred_to |= value->symbol == index;
    return true;
}

static bool parse_local_label(Assembler *self, Value *value)
{
    char suffix = self->token.end[-1];
    gint32 symbol = suffix == '$' ? asm_dollar_label(self, self->token.number, asm_token_spot(self))
                                  : asm_local_label(self, self->token.number, suffix == 'f', asm_token_spot(self));
    if (symbol == SPU_NONE)
        return false;
    *value = asm_simplify(self, asm_address(symbol, 0));
    asm_advance(self);
    return true;
}

static bool report_bad_operand(Assembler *self)
{
    Spot spot = asm_token_spot(self);
    if (!asm_check_dialect(self))
        return false;
    switch (self->token.kind) {
    case TOKEN_REGISTER:
        return asm_error(self, spot, "operand", N_("expected a number or a label here, not the register %s"),
                         asm_token_text(self));
    case TOKEN_WIDE_NUMBER:
        return asm_error(self, spot, "range", N_("%s needs more than 64 bits, which only .octa can hold"),
                         asm_token_text(self));
    case TOKEN_BAD_NUMBER:
        return asm_error(self, spot, "syntax",
                         N_("cannot read the number %s; write integers as 26, 0x1a, 032 (octal) or 0b11010"),
                         asm_token_text(self));
    default:
        return asm_error(self, spot, "syntax", N_("expected a number or a label here"));
    }
}

static bool parse_unary(Assembler *self, Value *value);

/* prefixed = ("-" | "+" | "~" | "!") unary */
static bool parse_prefixed(Assembler *self, Value *value)
{
    Spot spot = asm_token_spot(self);
    int prefix = self->token.kind;
    asm_advance(self);
    if (!parse_unary(self, value))
        return false;
    if (prefix == '~')
        return asm_combine(self, '^', *value, asm_number(-1), spot, value);
    if (prefix == '!')
        return asm_combine(self, TOKEN_EQUAL, *value, asm_number(0), spot, value) &&
               asm_combine(self, '&', *value, asm_number(1), spot, value);
    return asm_combine(self, prefix, asm_number(0), *value, spot, value);
}

/* operand = symbol | local-label | prefixed | "(" expression ")" | "[" expression "]" */
static bool parse_operand(Assembler *self, Value *value)
{
    switch (self->token.kind) {
    case TOKEN_NAME:
    case TOKEN_STRING:
        return parse_symbol(self, value);
    case TOKEN_REGISTER:
        return self->is_testing ? parse_symbol(self, value) : report_bad_operand(self);
    case TOKEN_LOCAL_LABEL:
        return parse_local_label(self, value);
    case '-':
    case '+':
    case '~':
    case '!':
        return parse_prefixed(self, value);
    case '(':
    case '[': {
        char closing = self->token.kind == '(' ? ')' : ']';
        asm_advance(self);
        return asm_parse_expression(self, value) && asm_expect(self, closing);
    }
    default:
        return report_bad_operand(self);
    }
}

/* unary = number | operand */
static bool parse_unary(Assembler *self, Value *value)
{
    *value = asm_number((gint64)self->token.number);
    if (asm_accept(self, TOKEN_NUMBER))
        return true;
    if (self->expression_depth == SPU_MAX_EXPRESSION_DEPTH)
        return asm_abandon(self, asm_token_spot(self),
                           N_("this expression nests deeper than the limit of %u levels; split it with .set"),
                           SPU_MAX_EXPRESSION_DEPTH);
    self->expression_depth++;
    bool parsed = parse_operand(self, value);
    self->expression_depth--;
    return parsed;
}

/* In a condition, names without values are equal if they are the same name. Macros compare registers this way. */
static Value compare_names(Assembler *self, int operation, Value left, Value right, Spot spot)
{
    bool same = left.symbol == right.symbol && left.formula == right.formula && left.number == right.number;
    gint32 missing = MAX(asm_missing_symbol(self, left), asm_missing_symbol(self, right));
    if (!same && missing != SPU_NONE && *asm_symbol(self, missing)->name != '$')
        asm_warning(self, spot, "undefined-symbol", N_("'%s' has no value here, so it equals nothing but itself"),
                    asm_symbol(self, missing)->name);
    return asm_number(same == (operation == TOKEN_EQUAL) ? -1 : 0);
}

/* binary = unary (operator binary)*, for the operators that bind tighter than @floor */
static bool parse_binary(Assembler *self, guint floor, Value *value)
{
    if (!parse_unary(self, value))
        return false;
    while (precedence(self->token.kind) > floor) {
        int operation = self->token.kind;
        Spot spot = asm_token_spot(self);
        Value left = *value, right;
        asm_advance(self);
        if (operation == '!' && asm_accept(self, '!'))
            operation = '^';
        if (!parse_binary(self, precedence(operation), &right))
            return false;
        bool tests_equality = self->is_testing && (operation == TOKEN_EQUAL || operation == TOKEN_NOT_EQUAL);
        if (tests_equality && MAX(asm_missing_symbol(self, left), asm_missing_symbol(self, right)) != SPU_NONE)
            *value = compare_names(self, operation, left, right, spot);
        else if (!asm_combine(self, operation, left, right, spot, value))
            return false;
    }
    return true;
}

bool asm_parse_expression(Assembler *self, Value *value)
{
    return parse_binary(self, 0, value);
}

bool asm_require_number(Assembler *self, Value value, Spot spot)
{
    if (asm_is_number(value))
        return true;
    gint32 missing = asm_missing_symbol(self, value);
    if (missing != SPU_NONE)
        return asm_report_undefined(self, missing, spot);
    return asm_error(self, spot, "expression", N_("expected a number here, not an address"));
}

bool asm_parse_number(Assembler *self, gint64 *number)
{
    Spot spot = asm_token_spot(self);
    Value value;
    if (!asm_parse_expression(self, &value) || !asm_require_number(self, value, spot))
        return false;
    *number = value.number;
    return true;
}

bool asm_parse_number_in(Assembler *self, gint64 min, gint64 max, gint64 *number)
{
    Spot spot = asm_token_spot(self);
    if (!asm_parse_number(self, number))
        return false;
    return (*number >= min && *number <= max) ||
           asm_error(self, spot, "range", N_("%lld is out of range; use a value from %lld to %lld"), (long long)*number,
                     (long long)min, (long long)max);
}

bool asm_parse_optional_number(Assembler *self, gint64 *number)
{
    return !asm_accept(self, ',') || asm_at_gap(self) || asm_parse_number(self, number);
}

bool asm_parse_size(Assembler *self, gint64 *number)
{
    Spot spot = asm_token_spot(self);
    Value value;
    if (!asm_parse_expression(self, &value))
        return false;
    *number = asm_guess(self, value, spot, false);
    return true;
}
