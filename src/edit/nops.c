/* The commands that add and remove no-ops. */
#include "edit/commands.h"
#include "edit/draft.h"
#include "rewrite/spacing.h"
#include "rewrite/lines.h"

static SpuChange *refuse_no_gain(const SpuRevision *revision, guint32 address, SpuMessages *messages)
{
    SpuPosition position = spu_program_position(revision->program, address);
    spu_error(messages, "no-gain", &position,
              N_("no other layout of the no-ops is faster; reorder instructions instead"));
    return NULL;
}

SpuChange *spu_repad_words(SpuRevision *revision, const SpuSelection *selection, guint32 first, guint32 last,
                           SpuMessages *messages)
{
    if (first > last)
        return refuse_no_gain(revision, first, messages);
    g_autoptr(SpuSite) site = spu_site_new(revision, selection, first, last);
    g_autoptr(SpuDraft) draft = spu_draft_new(site);
    SpuDraftScore before = spu_draft_score(draft);
    spu_draft_pad(&draft, first, last);
    SpuDraftScore after = spu_draft_score(draft);
    if (after.cost == before.cost && after.cycles == before.cycles)
        return refuse_no_gain(revision, first, messages);
    return spu_draft_commit(draft, spu_draft_write(draft, true), messages);
}

SpuChange *spu_repad(SpuRevision *revision, const SpuSelection *selection, SpuMessages *messages)
{
    return spu_repad_words(revision, selection, selection->first, selection->last, messages);
}

double spu_repad_gain(SpuRevision *revision, const SpuSelection *selection)
{
    if (selection->first > selection->last)
        return 0;
    g_autoptr(SpuSite) site = spu_site_new(revision, selection, selection->first, selection->last);
    g_autoptr(SpuDraft) draft = spu_draft_new(site);
    double cost = spu_draft_score(draft).cost;
    spu_draft_pad(&draft, selection->first, selection->last);
    return cost - spu_draft_score(draft).cost;
}

static SpuChange *commit(SpuRevision *revision, SpuEdit *edit, SpuMessages *messages)
{
    g_autoptr(SpuChange) change = spu_change_new(revision, edit, messages);
    return change && spu_change_keeps_references(change, messages) ? g_steal_pointer(&change) : NULL;
}

SpuChange *spu_insert_nop(SpuRevision *revision, guint32 address, SpuOp op, SpuMessages *messages)
{
    const SpuProgram *program = revision->program;
    const SpuStatement *anchor = spu_anchor_before(program, address, SPU_NONE);
    SpuPosition position = spu_program_position(program, address);
    if (!anchor) {
        spu_error(messages, "unsafe-edit", &position,
                  N_("nothing can be written at this place in line %u; choose a place beside it, or expand it if it is "
                     "a call"),
                  position.line);
        return NULL;
    }
    SpuEdit *edit = spu_edit_new();
    spu_edit_insert_before(edit, revision, anchor, spu_ops[op].mnemonic);
    SpuChange *change = commit(revision, edit, program->fixed_addresses ? NULL : messages);
    /* The assembler would only say that the next section is overrun. */
    if (!change && program->fixed_addresses)
        spu_spacing_refuse(&(SpuSpacing){.kind = SPU_SPACING_FIXED, .owner = address}, revision->analysis, "unsafe-edit",
                           messages);
    if (change)
        change->moved_first = change->moved_last = anchor->offset;
    return change;
}

SpuChange *spu_delete_nop(SpuRevision *revision, guint32 address, SpuMessages *messages)
{
    const SpuProgram *program = revision->program;
    const SpuStatement *statement = spu_program_statement(program, address);
    SpuPosition position = spu_program_position(program, address);
    if (!spu_program_is_code(program, address) || !spu_insn_is_nop(spu_program_insn(program, address))) {
        spu_error(messages, "unsafe-edit", &position,
                  N_("only a nop or lnop can be deleted here; edit the text to remove line %u"), position.line);
        return NULL;
    }
    if (statement->kind != SPU_STATEMENT_INSTRUCTION || statement->parent != SPU_NONE) {
        spu_error(messages, "unsafe-edit", &position,
                  N_("this no-op is made by the directive or call on line %u; edit that line, or expand it in place"),
                  position.line);
        return NULL;
    }
    SpuEdit *edit = spu_edit_new();
    spu_edit_remove(edit, revision, statement);
    return commit(revision, edit, messages);
}
