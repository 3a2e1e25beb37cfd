#include "schedule/obstacle.h"

SpuStatements spu_statements_of(const SpuProgram *program, guint32 first, guint32 last)
{
    SpuStatements self = {spu_program_outermost(program, spu_program_statement(program, first)),
                          spu_program_statement(program, last) + 1};
    while (self.end < program->statements + program->n_statements && self.end->parent != SPU_NONE)
        self.end++;
    return self;
}

static bool is_fixed(const SpuStatement *statement)
{
    switch (statement->kind) {
    case SPU_STATEMENT_DATA:
    case SPU_STATEMENT_SECTION:
    case SPU_STATEMENT_DEFINITION:
        return true;
    case SPU_STATEMENT_CONDITIONAL:
        return statement->parent == SPU_NONE;
    case SPU_STATEMENT_INSTRUCTION:
        return statement->text[0] == '.';
    default:
        return false;
    }
}

static bool reaches_beyond(const SpuStatement *statement, guint32 first, guint32 last)
{
    if (statement->kind == SPU_STATEMENT_LABEL)
        return statement->parent != SPU_NONE && (statement->offset <= first || statement->offset > last);
    return statement->size > 0 && statement->parent != SPU_NONE &&
           (statement->offset < first || statement->offset > last);
}

/* A loop's closing branch and hints are written anew. */
static SpuPhrase *check_reference(const SpuProgram *program, const SpuRelocation *relocation, guint32 first,
                                  guint32 last, bool is_loop)
{
    const SpuSymbol *symbol = &program->symbols[relocation->symbol];
    guint32 from = relocation->offset, to = symbol->value + relocation->addend;
    guint32 flags = spu_program_is_code(program, from) ? spu_program_insn(program, from)->flags : 0;
    bool is_inside = from >= first && from <= last;
    if (symbol->section < 0 || (is_loop && is_inside && flags & (SPU_IS_BRANCH | SPU_IS_HINT)))
        return NULL;
    if (is_inside && symbol->flags & SPU_SYMBOL_ANONYMOUS)
        return spu_phrase_new(N_("Line %u counts from its own address; give the place it means a label."),
                              spu_program_line(program, from));
    if (!(flags & (SPU_IS_BRANCH | SPU_IS_HINT)) && to > first && to <= last)
        return spu_phrase_new(N_("Line %u uses the address of an instruction on line %u, which must stay where it is."),
                              spu_program_line(program, from), spu_program_line(program, to));
    return NULL;
}

SpuPhrase *spu_find_obstacle(const SpuProgram *program, SpuStatements statements, guint32 first, guint32 last,
                             bool is_loop)
{
    if (statements.begin >= statements.end)
        return spu_phrase_new(
            N_("The code from line %u is not written in the order in which it runs; put it together."),
            spu_program_line(program, first));
    for (const SpuStatement *statement = statements.begin; statement < statements.end; statement++) {
        guint line = spu_program_outermost(program, statement)->line;
        if (is_fixed(statement))
            return spu_phrase_new(N_("Instructions cannot move past '%s' on line %u; move it out of the way."),
                                  statement->text, line);
        if (reaches_beyond(statement, first, last))
            return spu_phrase_new(N_("Line %u expands to more than the code to be scheduled; write that code out."),
                                  line);
    }
    SpuPhrase *obstacle = NULL;
    for (guint i = 0; !obstacle && i < program->n_relocations; i++)
        obstacle = check_reference(program, &program->relocations[i], first, last, is_loop);
    return obstacle;
}
