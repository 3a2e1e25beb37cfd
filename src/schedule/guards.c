#include "schedule/guards.h"

#include "analysis/hang.h"
#include "rewrite/lines.h"

#define SECOND_GUARD_AFTER 15 /* instructions, which leaves room for both pairs */

/* The target of the hint at @address, if that is one and its run is unguarded; else SPU_NO_ADDRESS. */
static guint32 unguarded_target(const SpuProgram *program, guint32 address)
{
    guint32 target = spu_program_target(program, address);
    if (!spu_program_is_code(program, address) || !(spu_program_insn(program, address)->flags & SPU_IS_HINT) ||
        target == SPU_NO_ADDRESS)
        return SPU_NO_ADDRESS;
    SpuHintedRun run = spu_hinted_run(program, target);
    bool is_guarded = run.first_guard != SPU_NO_ADDRESS && run.second_guard != SPU_NO_ADDRESS;
    return run.can_hang && !is_guarded ? target : SPU_NO_ADDRESS;
}

guint spu_count_unguarded_runs(const SpuProgram *program)
{
    guint count = 0;
    for (guint32 at = 0; at < 4 * program->n_words; at += 4)
        count += unguarded_target(program, at) != SPU_NO_ADDRESS;
    return count;
}

/* Each guard comes as a pair, so that nothing changes its parity. */
static void insert_guard(SpuEdit *edit, const SpuRevision *revision, guint32 address, bool after)
{
    const SpuStatement *statement =
        spu_program_outermost(revision->program, spu_program_statement(revision->program, address));
    bool is_even = (statement->offset + (after ? statement->size : 0)) % 8 == 0;
    for (guint i = 0; i < 2; i++)
        (after ? spu_edit_insert_after : spu_edit_insert_before)(edit, revision, statement,
                                                                 i == is_even ? "hbrp" : "nop");
}

SpuEdit *spu_guard_runs_into(const SpuRevision *revision, guint32 prologue, const SpuSelection *kernel,
                             GPtrArray *notes)
{
    const SpuProgram *program = revision->program;
    SpuEdit *edit = spu_edit_new();
    g_autoptr(GHashTable) guarded = g_hash_table_new(NULL, NULL);
    for (guint32 at = 0; at < 4 * program->n_words; at += 4) {
        guint32 target = unguarded_target(program, at);
        if (target >= kernel->first || (kernel->last - target) / 4 + 1 < SPU_HANG_RUN ||
            target + 4 * SPU_HANG_RUN <= prologue || spu_program_hinted_branch(program, at) == kernel->last ||
            !g_hash_table_add(guarded, GUINT_TO_POINTER(target)))
            continue;
        insert_guard(edit, revision, target, false);
        bool is_near = target + 4 * SECOND_GUARD_AFTER >= kernel->first;
        insert_guard(edit, revision, is_near ? kernel->first - 4 : target + 4 * SECOND_GUARD_AFTER, is_near);
    }
    if (g_hash_table_size(guarded) > 0)
        g_ptr_array_add(notes,
                        spu_phrase_new(N_("The hinted run that leads into the loop has grown long enough to hang "
                                          "the SPU, so it now has two hbrp.")));
    return edit;
}
