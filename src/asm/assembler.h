/* The state of one pass over a source, which the assembler's files share.
 *
 * frames.c yields clauses, statement.c hands each to instruction.c, macro.c or a directive, and those parse it and
 * emit bytes. What names a place or a later symbol waits in fixup.c for the end of the pass. A size that depends on
 * later text is guessed, and assemble.c repeats the pass until every guess holds; most sources need one. */
#pragma once
#include "asm/lexer.h"
#include "asm/scanner.h"
#include "asm/sources.h"

typedef struct Symbols Symbols;
typedef struct Sections Sections;
typedef struct Subsection Subsection;
typedef struct Frames Frames;
typedef struct Macros Macros;

/* What the passes of one assembly share. */
typedef struct {
    AsmSources *sources;
    GArray *preprocessed;   /* Clause: what cpp made of the first file; or NULL */
    GArray *guesses;        /* gint64: what each call of asm_guess() should have returned in the last pass */
    GHashTable *directives; /* Directive, by its name without the dot */
    GArray *bases;          /* guint32: where each subsection turned out to start, in order of creation */
    guint64 statements_spent, bytes_spent;
} Assembly;

typedef struct {
    Assembly *assembly;
    SpuObject *object;
    SpuMessages *messages;
    GHashTable *reported;

    Clause clause;
    gint32 statement; /* the clause's index in the object */
    Token token;
    GString *word; /* see asm_word() */
    guint expression_depth;
    bool only_describes; /* the statement's numbers reach no loaded byte, so it measures no label */
    bool is_testing;     /* the expression is a condition, which cannot wait for later symbols */
    bool ended;          /* by .end */
    bool abandoned;      /* at a limit */

    Symbols *symbols;
    Sections *sections;
    Subsection *here;
    Frames *frames;
    Macros *macros;
    GArray *formulas;
    GArray *fixups;
    GArray *guesses;
    GArray *conditions;
    bool skipping; /* a condition is false */
    GHashTable *compiled_files;
    GHashTable *named_texts; /* by statement, the Clause.with_names that becomes its text once no message needs that */
} Assembler;

/* A byte of a statement's text. */
typedef struct {
    gint32 statement;
    guint32 column;
} Spot;

static inline SpuStatement *asm_statement(const Assembler *self, gint32 index)
{
    return &self->object->statements[index];
}

/* @at points into the current clause. */
static inline Spot asm_spot(const Assembler *self, const char *at)
{
    return (Spot){self->statement, (guint32)((guintptr)at - (guintptr)self->clause.text)};
}

static inline Spot asm_token_spot(const Assembler *self)
{
    return asm_spot(self, self->token.start);
}

static inline Spot asm_statement_spot(const Assembler *self)
{
    return (Spot){self->statement, 0};
}

/* Assembles every clause of the open frames. */
void asm_run(Assembler *self);
