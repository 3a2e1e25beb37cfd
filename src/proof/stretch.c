/* The quick way for a drag: between the same instructions before and after, only what has changed is run. */
#include "analysis/pinned.h"
#include "proof/case.h"

/* The addresses (guint32) of the instructions from @address to the next branch or cut, and then of that. */
static GArray *list_stretch(const SpuProver *prover, guint version, guint32 address)
{
    const SpuSubject *own = &prover->versions[version];
    GArray *addresses = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (;; address = spu_subject_skip_idle(own, spu_subject_after(own, address))) {
        g_array_append_val(addresses, address);
        if (!spu_program_is_code(own->program, address) || spu_is_pinned(own->analysis, address) ||
            spu_program_insn(own->program, address)->flags & (SPU_IS_BRANCH | SPU_IS_STOP) ||
            (addresses->len > 1 && spu_cut_at(prover, version, address)->is_cut))
            return addresses;
    }
}

static bool run(SpuWalker *walker, const GArray *addresses, guint count)
{
    for (guint i = 0; i < count; i++) {
        walker->state.at = g_array_index(addresses, guint32, i);
        if (spu_walker_execute(walker) != SPU_WALK_ON)
            return false;
    }
    walker->state.at = g_array_index(addresses, guint32, count);
    return true;
}

bool spu_prove_stretch(SpuProver *prover, SpuPair first_change, GArray *pairs)
{
    g_autoptr(GArray) old = list_stretch(prover, SPU_OLD, first_change.at[SPU_OLD]);
    g_autoptr(GArray) new = list_stretch(prover, SPU_NEW, first_change.at[SPU_NEW]);
    guint n_old = old->len, n_new = new->len;
    while (n_old && n_new &&
           spu_same_instruction(
               prover, (SpuPair){{g_array_index(old, guint32, n_old - 1), g_array_index(new, guint32, n_new - 1)}})) {
        n_old--;
        n_new--;
    }
    if (n_old == old->len)
        return false;
    g_autoptr(SpuCase) start = spu_case_new(prover, first_change);
    g_auto(SpuWalker) ours = {0}, theirs = {0};
    spu_walker_init(&ours, prover, SPU_OLD, &start->states[SPU_OLD], NULL);
    spu_walker_init(&theirs, prover, SPU_NEW, &start->states[SPU_NEW], NULL);
    ours.other = &theirs;
    spu_prover_assume(prover, start->facts);
    prover->is_hasty = true;
    if (!run(&theirs, new, n_new) || !run(&ours, old, n_old))
        return false;
    SpuPair rest = {{ours.state.at, theirs.state.at}};
    SpuRegisters live = spu_subject_live(&prover->versions[SPU_OLD], rest.at[SPU_OLD]);
    SpuRegisters more = spu_registers_without(spu_subject_live(&prover->versions[SPU_NEW], rest.at[SPU_NEW]), live);
    if (spu_registers_count(more) || !spu_compare_all(prover, &ours.state, &theirs.state, live))
        return false;
    g_array_append_val(pairs, rest);
    return true;
}
