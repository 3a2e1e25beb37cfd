#include "schedule/obstacle.h"

#include "rewrite/spacing.h"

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

/* A loop's closing branch and the hints about it are written anew. */
static bool is_in_the_way(const SpuProgram *program, const SpuSpacing *spacing, guint32 first, guint32 last,
                          bool is_loop)
{
    guint32 from = spacing->from.address, to = spacing->to.address;
    if (spacing->kind == SPU_SPACING_ACCESSED || spacing->kind == SPU_SPACING_PINNED)
        return to >= first && to <= last;
    if (spacing->kind == SPU_SPACING_COUNTED) {
        bool is_hint = spu_program_insn(program, spacing->owner)->flags & SPU_IS_HINT;
        if (is_loop && (is_hint || spacing->owner == last))
            return false;
        if (spacing->owner >= first && spacing->owner <= last && from == spacing->owner)
            return true;
    }
    return (spacing->kind == SPU_SPACING_COUNTED || spacing->kind == SPU_SPACING_MEASURED) && MIN(from, to) <= last &&
           MAX(from, to) > first;
}

static SpuPhrase *find_spacing(SpuRevision *revision, guint32 first, guint32 last, bool is_loop)
{
    g_autoptr(GArray) spacings = spu_spacings_find(revision, first, last);
    g_autoptr(SpuMessages) said = spu_messages_new();
    for (guint i = 0; i < spacings->len; i++) {
        const SpuSpacing *spacing = &g_array_index(spacings, SpuSpacing, i);
        if (is_in_the_way(revision->program, spacing, first, last, is_loop)) {
            spu_spacing_refuse(spacing, revision->analysis, "cannot-optimize", said);
            return spu_phrase_append(spu_phrase_new(N_("Something depends on its layout:")),
                                     spu_phrase_copy(spu_messages_first_error(said)->text));
        }
    }
    return NULL;
}

SpuPhrase *spu_find_obstacle(SpuRevision *revision, SpuStatements statements, guint32 first, guint32 last, bool is_loop)
{
    const SpuProgram *program = revision->program;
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
    return find_spacing(revision, first, last, is_loop);
}
