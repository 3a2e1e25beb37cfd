#include "asm/conditional.h"

#include "asm/expression.h"
#include "asm/symbols.h"

typedef struct {
    gint32 statement;
    guint hidden; /* conditions that are open within its skipped branch */
    bool is_decided;
    bool has_else;
} Condition;

/* A test holds for any of the outcomes in its variant. */
enum { NEGATIVE = 1 << 0, ZERO = 1 << 1, POSITIVE = 1 << 2, NO = ZERO, YES = POSITIVE, OUTCOMES = 7 };
enum { NUMBER = 0 << 3, DEFINED = 1 << 3, BLANK = 2 << 3, SAME_TEXT = 3 << 3, SAME_STRING = 4 << 3 };

void asm_conditions_init(Assembler *self)
{
    self->conditions = g_array_new(FALSE, FALSE, sizeof(Condition));
}

static Condition *innermost(const Assembler *self)
{
    return &g_array_index(self->conditions, Condition, self->conditions->len - 1);
}

static bool test_defined(Assembler *self, gint64 *outcome)
{
    const char *name = asm_parse_name(self);
    gint32 symbol = name ? asm_symbol_find(self, name) : SPU_NONE;
    *outcome = symbol != SPU_NONE && asm_symbol(self, symbol)->kind != SYMBOL_UNDEFINED;
    return name != NULL;
}

static bool test_same_text(Assembler *self, gint64 *outcome)
{
    const char *start = self->token.start;
    while (!asm_at_gap(self))
        asm_advance(self);
    g_autofree char *first = g_strchomp(g_strndup(start, self->token.start - start));
    if (!asm_expect(self, ','))
        return false;
    *outcome = g_str_equal(first, asm_take_rest(self));
    return true;
}

static bool test_same_string(Assembler *self, gint64 *outcome)
{
    g_autofree char *first = g_strdup(asm_parse_string(self));
    const char *second = first && asm_expect(self, ',') ? asm_parse_string(self) : NULL;
    *outcome = second && g_str_equal(first, second);
    return second != NULL;
}

static bool test_number(Assembler *self, gint64 *outcome)
{
    self->is_testing = true;
    bool parsed = asm_parse_number(self, outcome);
    self->is_testing = false;
    return parsed;
}

static bool test(Assembler *self, int variant, gint64 *outcome)
{
    switch (variant & ~OUTCOMES) {
    case DEFINED:
        return test_defined(self, outcome);
    case BLANK:
        *outcome = *asm_take_rest(self) == '\0';
        return true;
    case SAME_TEXT:
        return test_same_text(self, outcome);
    case SAME_STRING:
        return test_same_string(self, outcome);
    default:
        return test_number(self, outcome);
    }
}

/* After a bad test every branch is skipped, since none is known to be meant. */
static bool decide(Assembler *self, int variant)
{
    gint64 outcome = 0;
    bool tested = test(self, variant, &outcome);
    bool holds = tested && variant & (outcome < 0 ? NEGATIVE : outcome ? POSITIVE : ZERO);
    innermost(self)->is_decided = holds || !tested;
    self->skipping = !holds;
    return tested;
}

static bool open_condition(Assembler *self, int variant)
{
    if (self->conditions->len == SPU_MAX_MACRO_DEPTH)
        return asm_abandon(self, asm_statement_spot(self),
                           N_("macros, repeats and conditions nest deeper than the limit of %u here; does a macro "
                              "call itself without end?"),
                           SPU_MAX_MACRO_DEPTH);
    Condition condition = {.statement = self->statement};
    g_array_append_val(self->conditions, condition);
    return decide(self, variant);
}

static bool check_open(Assembler *self)
{
    return self->conditions->len > 0 ||
           asm_error(self, asm_statement_spot(self), "syntax", N_("no .if is open here; add one, or remove this line"));
}

static bool next_branch(Assembler *self, int is_last)
{
    if (!check_open(self))
        return false;
    Condition *condition = innermost(self);
    if (condition->has_else)
        return asm_error(self, asm_statement_spot(self), "syntax", N_("this .if has had its .else; expected .endif"));
    condition->has_else = is_last;
    if (!is_last && !condition->is_decided)
        return decide(self, NUMBER | NEGATIVE | POSITIVE);
    if (!is_last)
        asm_take_rest(self);
    self->skipping = condition->is_decided;
    return true;
}

static bool close_condition(Assembler *self, int variant)
{
    if (!check_open(self))
        return false;
    asm_close_conditions(self, self->conditions->len - 1, false);
    return true;
}

bool asm_ends_skipping(Assembler *self, const Directive *directive)
{
    Condition *condition = innermost(self);
    if (!directive)
        return false;
    if (directive->run == open_condition) {
        condition->hidden++;
    } else if (directive->run == close_condition && condition->hidden) {
        condition->hidden--;
        return false;
    }
    return !condition->hidden && (directive->run == next_branch || directive->run == close_condition);
}

void asm_close_conditions(Assembler *self, guint count, bool reports)
{
    while (self->conditions->len > count) {
        if (reports)
            asm_error(self, (Spot){innermost(self)->statement, 0}, "syntax", N_("this is never closed; add %s"),
                      ".endif");
        g_array_set_size(self->conditions, self->conditions->len - 1);
        self->skipping = false;
    }
}

#define CONDITIONAL SPU_STATEMENT_CONDITIONAL

const Directive asm_conditional_directives[] = {
    {"if", open_condition, NUMBER | NEGATIVE | POSITIVE, CONDITIONAL},
    {"ifne", open_condition, NUMBER | NEGATIVE | POSITIVE, CONDITIONAL},
    {"ifeq", open_condition, NUMBER | ZERO, CONDITIONAL},
    {"iflt", open_condition, NUMBER | NEGATIVE, CONDITIONAL},
    {"ifle", open_condition, NUMBER | NEGATIVE | ZERO, CONDITIONAL},
    {"ifgt", open_condition, NUMBER | POSITIVE, CONDITIONAL},
    {"ifge", open_condition, NUMBER | POSITIVE | ZERO, CONDITIONAL},
    {"ifdef", open_condition, DEFINED | YES, CONDITIONAL},
    {"ifndef", open_condition, DEFINED | NO, CONDITIONAL},
    {"ifnotdef", open_condition, DEFINED | NO, CONDITIONAL},
    {"ifb", open_condition, BLANK | YES, CONDITIONAL},
    {"ifnb", open_condition, BLANK | NO, CONDITIONAL},
    {"ifc", open_condition, SAME_TEXT | YES, CONDITIONAL},
    {"ifnc", open_condition, SAME_TEXT | NO, CONDITIONAL},
    {"ifeqs", open_condition, SAME_STRING | YES, CONDITIONAL},
    {"ifnes", open_condition, SAME_STRING | NO, CONDITIONAL},
    {"elseif", next_branch, false, CONDITIONAL},
    {"else", next_branch, true, CONDITIONAL},
    {"elsec", next_branch, true, CONDITIONAL},
    {"endif", close_condition, 0, CONDITIONAL},
    {"endc", close_condition, 0, CONDITIONAL},
    {0},
};
