/* The commands that add and remove no-ops, and that write a call out. */
#include "transform/move/commands.h"

#include "rewrite/expand.h"
#include "transform/move/move-private.h"

#define FLAGS (SPU_WRITING_ANY_SETTING | SPU_WRITING_WITH_COMMENTS)

static SpuRewrite *repad(SpuSite *site, guint32 first, guint32 last)
{
    SpuRewrite *rewrite = spu_rewrite_new_at(site, FLAGS);
    spu_rewrite_repad(rewrite, first, last);
    return rewrite;
}

static SpuSiteScore score_of(const SpuRewrite *rewrite)
{
    g_autoptr(SpuArrangement) arrangement = spu_arrangement_new(rewrite);
    return spu_site_score(arrangement);
}

SpuProposal *spu_propose_repad(SpuRevision *revision, const SpuSelection *selection, guint32 first, guint32 last,
                               SpuMessages *messages)
{
    if (first <= last) {
        g_autoptr(SpuSite) site = spu_site_new(revision, selection, first, last);
        g_autoptr(SpuRewrite) rewrite = repad(site, first, last);
        SpuSiteScore before = spu_site_own_score(site), after = score_of(rewrite);
        if (after.cost != before.cost || after.cycles != before.cycles)
            return spu_write_edit(rewrite, "unsafe-edit", messages);
    }
    SpuPosition position = spu_program_position(revision->program, first);
    spu_error(messages, "no-gain", &position,
              N_("no other layout of the no-ops is faster; reorder instructions instead"));
    return NULL;
}

SpuChange *spu_repad(SpuRevision *revision, const SpuSelection *selection, const SpuJob *job, SpuMessages *messages)
{
    return spu_prove_edit(spu_propose_repad(revision, selection, selection->first, selection->last, messages), NULL,
                          job, messages);
}

double spu_repad_gain(SpuRevision *revision, const SpuSelection *selection)
{
    if (selection->first > selection->last)
        return 0;
    g_autoptr(SpuSite) site = spu_site_new(revision, selection, selection->first, selection->last);
    g_autoptr(SpuRewrite) rewrite = repad(site, selection->first, selection->last);
    return spu_site_own_score(site).cost - score_of(rewrite).cost;
}

SpuChange *spu_insert_nop(SpuRevision *revision, guint32 address, SpuOp op, const SpuJob *job, SpuMessages *messages)
{
    g_autoptr(SpuRewrite) rewrite = spu_rewrite_new(revision);
    spu_rewrite_set_flags(rewrite, SPU_WRITING_EXACT | SPU_WRITING_ANY_SETTING);
    spu_stretch_add(spu_rewrite_insert(rewrite, address, SPU_INSERT_BEFORE),
                    spu_insn_decode(op == SPU_OP_HBRP ? SPU_WORD_HBRP : spu_ops[op].base_word), SPU_NO_ADDRESS);
    return spu_prove_edit(spu_write_edit(rewrite, "unsafe-edit", messages), NULL, job, messages);
}

SpuChange *spu_delete_nop(SpuRevision *revision, guint32 address, const SpuJob *job, SpuMessages *messages)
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
    g_autoptr(SpuRewrite) rewrite = spu_rewrite_new(revision);
    spu_rewrite_set_flags(rewrite, SPU_WRITING_EXACT | SPU_WRITING_ANY_SETTING);
    spu_rewrite_remove(rewrite, address, address);
    return spu_prove_edit(spu_write_edit(rewrite, "unsafe-edit", messages), NULL, job, messages);
}

SpuChange *spu_expand_call(SpuRevision *revision, guint32 address, SpuMessages *messages)
{
    const SpuProgram *program = revision->program;
    const SpuStatement *call = spu_program_outermost(program, spu_program_statement(program, address));
    SpuPosition position = spu_program_position(program, address);
    if (!call || call->kind != SPU_STATEMENT_CALL) {
        spu_error(messages, "unsafe-edit", &position, N_("line %u is no macro call or repeat; choose one that is"),
                  position.line);
        return NULL;
    }
    g_autoptr(GHashTable) calls = g_hash_table_new(NULL, NULL);
    g_hash_table_add(calls, (gpointer)call);
    SpuProposal *proposal = spu_write_out_calls(revision, calls, false);
    if (!proposal)
        spu_error(messages, "unsafe-edit", &position,
                  N_("written out, the expansion of line %u would not assemble to the same program; edit its "
                     "definition instead"),
                  position.line);
    return spu_prove_edit(proposal, NULL, NULL, messages);
}
