/* What in the text or in the program's use of its own layout keeps code from being changed. */
#include "analysis/pinned.h"
#include "rewrite/expand.h"
#include "rewrite/rewrite-private.h"
#include "rewrite/spacing.h"

static bool is_fixed(const SpuStatement *statement)
{
    return statement->kind == SPU_STATEMENT_DATA || statement->kind == SPU_STATEMENT_SECTION ||
           statement->kind == SPU_STATEMENT_DEFINITION ||
           (statement->kind == SPU_STATEMENT_CONDITIONAL && statement->parent == SPU_NONE);
}

static SpuPhrase *find_fixed_statement(const SpuProgram *program, guint32 first, guint32 last, GHashTable *calls)
{
    const SpuStatement *begin = spu_program_statement(program, first), *end = spu_program_statement(program, last);
    if (!begin || !end || begin > end)
        return spu_phrase_new(
            N_("The code from line %u is not written in the order in which it runs; put it together."),
            spu_program_line(program, first));
    for (const SpuStatement *statement = begin; statement <= end; statement++) {
        const SpuStatement *outermost = spu_program_outermost(program, statement);
        bool is_elsewhere =
            statement->kind == SPU_STATEMENT_INSTRUCTION && (statement->offset < first || statement->offset > last);
        if (is_fixed(statement) || is_elsewhere)
            return spu_phrase_new(N_("Instructions cannot move past '%s' on line %u; move it out of the way."),
                                  statement->text, outermost->line);
        if (outermost->kind == SPU_STATEMENT_CALL)
            g_hash_table_add(calls, (gpointer)outermost);
    }
    return NULL;
}

/* Branches and hints that are changed name their targets anew. */
static bool is_spelled_anew(const SpuProgram *program, const SpuSpacing *spacing)
{
    return (spacing->kind == SPU_SPACING_COUNTED || spacing->kind == SPU_SPACING_NUMBERED) &&
           spu_program_is_code(program, spacing->owner) &&
           spu_program_insn(program, spacing->owner)->flags & (SPU_IS_BRANCH | SPU_IS_HINT);
}

static bool is_in_the_way(const SpuProgram *program, const SpuSpacing *spacing, guint32 first, guint32 last)
{
    guint32 from = spacing->from.address, to = spacing->to.address;
    bool is_inside = spacing->owner >= first && spacing->owner <= last;
    if (spacing->kind == SPU_SPACING_PINNED)
        return to >= first && to <= last;
    if (program->fixed_addresses || (spacing->kind != SPU_SPACING_COUNTED && spacing->kind != SPU_SPACING_MEASURED) ||
        (is_spelled_anew(program, spacing) &&
         (is_inside || spu_program_insn(program, spacing->owner)->flags & SPU_IS_HINT)))
        return false;
    return (is_inside && from == spacing->owner) || (MIN(from, to) <= last && MAX(from, to) > first);
}

SpuPhrase *spu_rewrite_obstacle(SpuRevision *revision, guint32 first, guint32 last)
{
    g_autoptr(GArray) spacings = spu_spacings_find(revision, first, last);
    for (guint i = 0; i < spacings->len; i++) {
        const SpuSpacing *spacing = &g_array_index(spacings, SpuSpacing, i);
        if (is_in_the_way(revision->program, spacing, first, last))
            return spu_phrase_append(spu_phrase_new(N_("Something depends on its layout:")),
                                     spu_spacing_describe(spacing, revision->analysis));
    }
    g_autoptr(GHashTable) calls = g_hash_table_new(NULL, NULL);
    SpuPhrase *fixed = find_fixed_statement(revision->program, first, last, calls);
    if (fixed || g_hash_table_size(calls) == 0)
        return fixed;
    g_autoptr(SpuProposal) written_out = spu_write_out_calls(revision, calls, false);
    return written_out ? NULL
                       : spu_phrase_new(N_("The calls from line %u on would assemble to something else if they were "
                                           "written out; edit their definitions instead."),
                                        spu_program_line(revision->program, first));
}

static bool follow(gconstpointer data, SpuSpacingEnd end, guint32 *lowest, guint32 *highest)
{
    *lowest = *highest =
        end.is_place ? spu_arrangement_place(data, end.address) : spu_arrangement_word(data, end.address);
    return *lowest != SPU_NO_ADDRESS;
}

/* The writer has seen to these. */
static bool is_settled(const SpuArrangement *self, const SpuSpacing *spacing)
{
    if (self->rewrite.flags & SPU_WRITING_EXACT)
        return false;
    if (spacing->kind <= SPU_SPACING_UNGUARDED || spacing->kind == SPU_SPACING_FIXED)
        return true;
    guint32 owner = spu_arrangement_word(self, spacing->owner);
    return (is_spelled_anew(self->program, spacing) || self->program->fixed_addresses) &&
           spacing->kind != SPU_SPACING_PINNED && (owner == SPU_NO_ADDRESS || spu_arrangement_piece(self, owner));
}

bool spu_arrangement_keeps_spacings(const SpuArrangement *self, const GArray *spacings, SpuMessages *messages)
{
    for (guint i = 0; i < spacings->len; i++) {
        const SpuSpacing *spacing = &g_array_index(spacings, SpuSpacing, i);
        bool is_changed_pin = spacing->kind == SPU_SPACING_PINNED &&
                              spu_arrangement_piece(self, spu_arrangement_word(self, spacing->to.address));
        if (is_changed_pin || (!spu_spacing_holds(spacing, follow, self) && !is_settled(self, spacing)))
            return spu_spacing_refuse(spacing, self->rewrite.revision->analysis, "cannot-write", messages);
    }
    return true;
}
