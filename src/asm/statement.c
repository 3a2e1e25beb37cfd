/* Tells what each clause is, and hands it on. */
#include "asm/conditional.h"
#include "asm/dialect.h"
#include "asm/frames.h"
#include "asm/instruction.h"
#include "asm/macro.h"
#include "asm/parser.h"
#include "asm/sections.h"
#include "asm/symbols.h"

static void set_kind(Assembler *self, SpuStatementKind kind)
{
    asm_statement(self, self->statement)->kind = kind;
}

/* label = (digits "$"? | name) ":" */
static void label(Assembler *self)
{
    const char *text = self->clause.text;
    if (strspn(text, "0123456789") + 1 == self->clause.length) {
        asm_define_local_label(self, g_ascii_strtoull(text, NULL, 10));
        return;
    }
    if (self->token.kind == TOKEN_LOCAL_LABEL && g_str_equal(self->token.end - 1, "$:")) {
        asm_define_label(self, asm_dollar_label(self, self->token.number, asm_statement_spot(self)));
        return;
    }
    if (*self->token.end != ':' && !asm_check_dialect(self))
        return;
    const char *name = asm_parse_name(self);
    if (name && asm_expect(self, ':'))
        asm_define_label(self, asm_symbol_named(self, name, asm_statement_spot(self)));
}

/* assignment = name ("=" | "==") expression */
static void assignment(Assembler *self, const Token *name)
{
    Assignment how = self->token.kind == '=' ? ASSIGN_REDEFINABLE : ASSIGN_TEXT;
    Token operation = self->token;
    set_kind(self, SPU_STATEMENT_ASSIGNMENT);
    self->token = *name;
    g_autofree char *text = g_strdup(asm_parse_name(self));
    asm_seek(self, operation.end);
    if (text && asm_parse_assignment(self, text, asm_statement_spot(self), how))
        asm_expect_end(self);
}

static void run_directive(Assembler *self, const Directive *directive)
{
    set_kind(self, directive->kind);
    self->only_describes = directive->kind == SPU_STATEMENT_DATA && asm_section(self)->flags & SPU_SECTION_UNLOADED;
    if (directive->run(self, directive->variant))
        asm_expect_end(self);
    self->only_describes = false;
}

/* GNU as needs no dot on this target, so it obeys a comment such as "; end" or "; skip 4" without a word. */
static void run_dotless_directive(Assembler *self, const Directive *directive)
{
    if (self->clause.flags & CLAUSE_AFTER_SEMICOLON) {
        asm_error(self, asm_statement_spot(self), "dialect",
                  N_("';' separates statements, so this would be the directive .%s; start a comment with #"),
                  directive->name);
        return;
    }
    /* These take any words, so a comment that has lost its mark would pass. */
    for (const Directive *remark = asm_remark_directives; remark->name; remark++)
        if (remark == directive)
            asm_warning(self, asm_statement_spot(self), "syntax",
                        N_("this is read as the directive .%s; write its dot, or start a comment with #"),
                        directive->name);
    run_directive(self, directive);
}

static void named_statement(Assembler *self, const Token *name)
{
    bool has_dot = *name->start == '.';
    const Directive *directive = has_dot ? asm_find_directive(self, name->start) : NULL;
    const Macro *macro;
    if (directive) {
        run_directive(self, directive);
    } else if ((macro = asm_find_macro(self, name))) {
        set_kind(self, SPU_STATEMENT_CALL);
        asm_call_macro(self, macro);
    } else if (asm_parse_macro_locals(self)) {
        set_kind(self, SPU_STATEMENT_DEFINITION);
    } else if ((directive = asm_find_directive(self, name->start))) {
        run_dotless_directive(self, directive);
    } else {
        asm_report_unknown_statement(self, name);
    }
}

/* The instruction that the first token names, unless a macro has taken that name or it is being assigned to. */
static SpuOp find_instruction(Assembler *self)
{
    const Token *first = &self->token;
    if (first->kind != TOKEN_NAME || first->end[first->end[0] == ' '] == '=' || asm_find_macro(self, first))
        return SPU_OP_INVALID;
    return spu_op_find(first->start, asm_token_length(first));
}

static void other_statement(Assembler *self)
{
    Token first = self->token;
    asm_advance(self);
    if (self->token.kind == '=' || self->token.kind == TOKEN_EQUAL)
        assignment(self, &first);
    else if (first.kind == TOKEN_NAME)
        named_statement(self, &first);
    else
        asm_report_unknown_statement(self, &first);
}

/* statement = assignment | (directive | macro | mnemonic) operands */
static void statement(Assembler *self)
{
    const Subsection *subsection = self->here;
    guint32 size_before = subsection->size;
    SpuOp op = find_instruction(self);
    if (op == SPU_OP_INVALID) {
        other_statement(self);
    } else {
        asm_instruction(self, op);
        if (self->clause.with_names)
            g_hash_table_insert(self->named_texts, GINT_TO_POINTER(self->statement), (gpointer)self->clause.with_names);
    }
    /* .lcomm takes room in .bss, but that is not the statement's own. */
    if (asm_statement(self, self->statement)->kind != SPU_STATEMENT_ANNOTATION)
        asm_statement(self, self->statement)->size = subsection->size - size_before;
}

static bool is_skipped(Assembler *self)
{
    return self->skipping && (self->clause.kind != CLAUSE_STATEMENT ||
                              !asm_ends_skipping(self, asm_find_directive(self, self->clause.text)));
}

void asm_run(Assembler *self)
{
    static const SpuStatementKind kinds[] = {
        [CLAUSE_STATEMENT] = SPU_STATEMENT_ANNOTATION,
        [CLAUSE_LABEL] = SPU_STATEMENT_LABEL,
        [CLAUSE_NOTE] = SPU_STATEMENT_NOTE,
        [CLAUSE_CPP_DEFINITION] = SPU_STATEMENT_DEFINITION,
        [CLAUSE_CPP_CONDITIONAL] = SPU_STATEMENT_CONDITIONAL,
    };
    while (asm_next_clause(self)) {
        if (is_skipped(self))
            continue;
        asm_list_clause(self, kinds[self->clause.kind]);
        asm_seek(self, self->clause.text);
        if (self->clause.kind == CLAUSE_STATEMENT)
            statement(self);
        else if (self->clause.kind == CLAUSE_LABEL)
            label(self);
        else if (self->clause.kind == CLAUSE_NOTE)
            asm_note(self);
    }
}
