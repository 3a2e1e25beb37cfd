/* What has to be equal where the two programs meet, and where they leave. */
#include "proof/case.h"
#include "semantics/facts.h"

static guint line_of(const SpuProver *prover, guint version, const SpuTermState *state)
{
    return spu_prover_line(prover, version, state->at);
}

bool spu_fail_to_follow(SpuProver *prover, const SpuTermState *old, const SpuTermState *new)
{
    return spu_prover_fail(prover,
                           N_("the old code may be at line %u when the new is at line %u, and they do not match"),
                           line_of(prover, SPU_OLD, old), line_of(prover, SPU_NEW, new));
}

bool spu_compare_registers(SpuProver *prover, SpuTermState *old, SpuTermState *new, SpuRegisters registers)
{
    spu_state_adopt(prover, old, new, registers);
    for (guint cell = 0; cell < SPU_CELL_SLOTS; cell++)
        if (spu_registers_has(registers, cell / SPU_QUAD_WORDS) &&
            !spu_words_are_equal(prover, spu_state_read(prover, old, cell), spu_state_read(prover, new, cell)))
            return spu_prover_fail(prover, N_("$%u may differ at line %u, which is line %u of the new code"),
                                   cell / SPU_QUAD_WORDS, line_of(prover, SPU_OLD, old), line_of(prover, SPU_NEW, new));
    return true;
}

static bool fail_for_status(SpuProver *prover, const SpuTermState *old, const SpuTermState *new)
{
    return spu_prover_fail(prover, N_("the FPSCR may differ at line %u, which is line %u of the new code"),
                           line_of(prover, SPU_OLD, old), line_of(prover, SPU_NEW, new));
}

bool spu_compare_surroundings(SpuProver *prover, SpuTermState *old, SpuTermState *new)
{
    if (old->cells[SPU_CELL_TRACE] != new->cells[SPU_CELL_TRACE])
        return spu_prover_fail(prover,
                               N_("channels, halts or waits, or memory at one of them, may differ before line %u, "
                                  "which is line %u of the new code"),
                               line_of(prover, SPU_OLD, old), line_of(prover, SPU_NEW, new));
    if (!spu_memory_equal(prover, old->cells[SPU_CELL_MEMORY], new->cells[SPU_CELL_MEMORY]))
        return spu_prover_fail(prover, N_("memory may differ at line %u, which is line %u of the new code"),
                               line_of(prover, SPU_OLD, old), line_of(prover, SPU_NEW, new));
    if (!spu_words_are_equal(prover, old->cells[SPU_CELL_ROUNDING], new->cells[SPU_CELL_ROUNDING]))
        return fail_for_status(prover, old, new);
    /* The new program may hold what it has loaded from there. */
    old->cells[SPU_CELL_MEMORY] = new->cells[SPU_CELL_MEMORY];
    new->cells[SPU_CELL_ROUNDING] = old->cells[SPU_CELL_ROUNDING];
    return true;
}

bool spu_compare_all(SpuProver *prover, SpuTermState *old, SpuTermState *new, SpuRegisters registers)
{
    return spu_compare_registers(prover, old, new, registers) && spu_compare_surroundings(prover, old, new) &&
           (spu_flags_equal(prover, old->cells[SPU_CELL_FLAGS], new->cells[SPU_CELL_FLAGS]) ||
            fail_for_status(prover, old, new));
}

static bool branch_alike(SpuWalker *old, SpuWalker *new)
{
    const SpuInsn *ours = spu_walker_insn(old), *theirs = spu_walker_insn(new);
    if (ours->write != theirs->write || spu_interrupt_effect(ours) != spu_interrupt_effect(theirs) ||
        spu_is_interrupt_return(ours) != spu_is_interrupt_return(theirs) ||
        spu_branches_on_event(ours) != spu_branches_on_event(theirs))
        return false;
    bool old_is_known = spu_subject_target(spu_walker_subject(old), old->state.at) != SPU_NO_ADDRESS;
    bool new_is_known = spu_subject_target(spu_walker_subject(new), new->state.at) != SPU_NO_ADDRESS;
    if (old_is_known || new_is_known)
        return old_is_known && new_is_known &&
               spu_calls_correspond(old->prover, (SpuPair){{old->state.at, new->state.at}});
    return spu_words_are_equal(old->prover, spu_walker_target(old), spu_walker_target(new));
}

static bool stop_alike(SpuWalker *old, SpuWalker *new)
{
    return spu_same_instruction(old->prover, (SpuPair){{old->state.at, new->state.at}});
}

bool spu_compare_ways_out(SpuWalker *old, SpuWalker *new, SpuWalkEnd end, GArray *pairs)
{
    SpuProver *prover = old->prover;
    SpuPair pair = {{old->state.at, new->state.at}};
    if (old->state.depth || (end == SPU_WALK_BRANCH && !branch_alike(old, new)) ||
        (end == SPU_WALK_STOP && !stop_alike(old, new)))
        return spu_fail_to_follow(prover, &old->state, &new->state);
    const SpuSubject *version = spu_walker_subject(old);
    SpuRegisters live =
        (end == SPU_WALK_BRANCH ? spu_subject_live_leaving : spu_subject_live)(version, pair.at[SPU_OLD]);
    if (!spu_compare_all(prover, &old->state, &new->state, live))
        return false;
    if (end != SPU_WALK_END)
        return spu_follow_way_out(prover, pair, pairs);
    g_array_append_val(pairs, pair);
    return true;
}
