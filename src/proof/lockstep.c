/* Where the two programs have the same instructions, equal registers stay equal, and nothing has to be computed. */
#include "analysis/pinned.h"
#include "proof/prover.h"
#include "semantics/facts.h"

static const SpuInsn *insn_of(const SpuProver *prover, SpuPair pair, guint version)
{
    return spu_program_insn(prover->versions[version].program, pair.at[version]);
}

static SpuPair after(const SpuProver *prover, SpuPair pair)
{
    return (SpuPair){{spu_subject_after(&prover->versions[SPU_OLD], pair.at[SPU_OLD]),
                      spu_subject_after(&prover->versions[SPU_NEW], pair.at[SPU_NEW])}};
}

static SpuPair targets_of(const SpuProver *prover, SpuPair pair)
{
    return (SpuPair){{spu_subject_target(&prover->versions[SPU_OLD], pair.at[SPU_OLD]),
                      spu_subject_target(&prover->versions[SPU_NEW], pair.at[SPU_NEW])}};
}

static bool both_are_code(const SpuProver *prover, SpuPair pair)
{
    return spu_program_is_code(prover->versions[SPU_OLD].program, pair.at[SPU_OLD]) &&
           spu_program_is_code(prover->versions[SPU_NEW].program, pair.at[SPU_NEW]);
}

static bool is_pinned(const SpuProver *prover, SpuPair pair)
{
    return spu_is_pinned(prover->versions[SPU_OLD].analysis, pair.at[SPU_OLD]) ||
           spu_is_pinned(prover->versions[SPU_NEW].analysis, pair.at[SPU_NEW]);
}

static bool have_same_registers(const SpuInsn *a, const SpuInsn *b)
{
    return a->op == b->op && a->write == b->write && memcmp(a->reads, b->reads, sizeof a->reads) == 0;
}

bool spu_calls_correspond(SpuProver *prover, SpuPair pair)
{
    SpuPair targets = targets_of(prover, pair);
    const SpuRelocation *old = spu_subject_relocation(&prover->versions[SPU_OLD], pair.at[SPU_OLD]);
    const SpuRelocation *new = spu_subject_relocation(&prover->versions[SPU_NEW], pair.at[SPU_NEW]);
    if (!both_are_code(prover, targets) || !old || !new)
        return true;
    const SpuSymbol *known = spu_places_counterpart(prover, &prover->versions[SPU_NEW].program->symbols[new->symbol]);
    return !known || known->value + (guint32) new->addend == targets.at[SPU_OLD];
}

static bool load_one_constant(SpuProver *prover, SpuPair pair, bool *is_same)
{
    SpuWords values[SPU_N_VERSIONS];
    for (guint version = 0; version < SPU_N_VERSIONS; version++)
        if (!spu_place_holds_constant(prover, version, pair.at[version], &values[version]))
            return false;
    *is_same = spu_words_equal(&values[SPU_OLD], &values[SPU_NEW]);
    return true;
}

/* The places that two branches go to in the file are compared by what is there. */
bool spu_same_instruction(SpuProver *prover, SpuPair pair)
{
    const SpuInsn *old = insn_of(prover, pair, SPU_OLD), *new = insn_of(prover, pair, SPU_NEW);
    bool is_same;
    if (!both_are_code(prover, pair) || !have_same_registers(old, new))
        return false;
    if (old->flags & SPU_IS_BRANCH && !(old->flags & SPU_IS_INDIRECT)) {
        SpuPair targets = targets_of(prover, pair);
        if (targets.at[SPU_OLD] != SPU_NO_ADDRESS || targets.at[SPU_NEW] != SPU_NO_ADDRESS)
            return targets.at[SPU_OLD] != SPU_NO_ADDRESS && targets.at[SPU_NEW] != SPU_NO_ADDRESS &&
                   (!(old->flags & SPU_IS_CALL) ||
                    (spu_calls_correspond(prover, pair) &&
                     spu_is_call(prover->versions[SPU_OLD].program, pair.at[SPU_OLD]) ==
                         spu_is_call(prover->versions[SPU_NEW].program, pair.at[SPU_NEW])));
    }
    if (old->flags & SPU_IS_LOAD && load_one_constant(prover, pair, &is_same))
        return is_same;
    SpuTerm place = spu_place_of_operand(prover, SPU_OLD, pair.at[SPU_OLD]);
    return place == spu_place_of_operand(prover, SPU_NEW, pair.at[SPU_NEW]) && (place || old->word == new->word);
}

bool spu_follow_way_out(SpuProver *prover, SpuPair pair, GArray *pairs)
{
    const SpuInsn *insn = insn_of(prover, pair, SPU_OLD);
    if (!(insn->flags & (SPU_IS_CALL | SPU_IS_STOP)))
        return true;
    SpuPair targets = targets_of(prover, pair);
    if (insn->flags & SPU_IS_CALL && targets.at[SPU_OLD] != SPU_NO_ADDRESS)
        spu_prover_add_root(prover, targets);
    return spu_places_pair_data(prover, after(prover, pair), pairs);
}

/* What the same instruction at @pair, which ends a block, leads to. */
static bool add_successors(SpuProver *prover, SpuPair pair, GArray *pairs)
{
    const SpuInsn *insn = insn_of(prover, pair, SPU_OLD);
    if (insn->flags & (SPU_IS_CALL | SPU_IS_STOP))
        return spu_follow_way_out(prover, pair, pairs);
    SpuPair targets = targets_of(prover, pair), next = after(prover, pair);
    if (insn->flags & SPU_IS_BRANCH && targets.at[SPU_OLD] != SPU_NO_ADDRESS)
        g_array_append_val(pairs, targets);
    if (!(insn->flags & SPU_IS_BRANCH) || insn->flags & SPU_IS_CONDITIONAL)
        g_array_append_val(pairs, next);
    return true;
}

/* Only how far a hint or branch reaches may differ. */
static bool is_same_pinned_word(SpuProver *prover, SpuPair pair)
{
    if (!both_are_code(prover, pair))
        return spu_program_section_at(prover->versions[SPU_OLD].program, pair.at[SPU_OLD]) &&
               spu_program_section_at(prover->versions[SPU_NEW].program, pair.at[SPU_NEW]) &&
               spu_places_same_word(prover, pair);
    const SpuInsn *old = insn_of(prover, pair, SPU_OLD), *new = insn_of(prover, pair, SPU_NEW);
    bool is_data = spu_pin_at(prover->versions[SPU_OLD].analysis, pair.at[SPU_OLD], NULL) == SPU_PIN_ACCESS;
    if (is_data && pair.at[SPU_OLD] % SPU_QUAD_BYTES != pair.at[SPU_NEW] % SPU_QUAD_BYTES)
        return false;
    if (spu_is_idle(old))
        return is_data ? old->op == new->op : spu_is_idle(new);
    return spu_same_instruction(prover, pair);
}

/* Control may come to any word of a pinned stretch, so all of it is held against the other program's. */
static bool hold_pinned(SpuProver *prover, SpuPair pair)
{
    if (g_hash_table_contains(prover->held, &pair))
        return true;
    while (pair.at[SPU_OLD] && pair.at[SPU_NEW] &&
           is_pinned(prover, (SpuPair){{pair.at[SPU_OLD] - 4, pair.at[SPU_NEW] - 4}}))
        pair = (SpuPair){{pair.at[SPU_OLD] - 4, pair.at[SPU_NEW] - 4}};
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(SpuPair));
    g_autoptr(GArray) next = g_array_new(FALSE, FALSE, sizeof(SpuPair));
    for (; is_pinned(prover, pair); pair = after(prover, pair)) {
        if (!is_same_pinned_word(prover, pair))
            return spu_prover_fail(
                prover,
                N_("line %u has changed, and must stay as it is: its address is computed, or it is used as data"),
                spu_prover_line(prover, SPU_OLD, pair.at[SPU_OLD]));
        g_array_append_val(held, pair);
        if (both_are_code(prover, pair) && !add_successors(prover, pair, next))
            return false;
    }
    for (guint i = 0; i < held->len; i++)
        spu_pair_set_add(prover->held, g_array_index(held, SpuPair, i));
    /* They are not held twice, so what they lead to must outlast the attempt that found them. */
    for (guint i = 0; i < next->len; i++)
        if (!g_hash_table_contains(prover->held, &g_array_index(next, SpuPair, i)))
            spu_prover_add_root(prover, g_array_index(next, SpuPair, i));
    return true;
}

SpuLockstep spu_lockstep(SpuProver *prover, SpuPair pair, GArray *pairs, SpuPair *first_change)
{
    for (;;) {
        *first_change = pair;
        if (is_pinned(prover, pair))
            return hold_pinned(prover, pair) ? SPU_LOCKSTEP_SAME : SPU_LOCKSTEP_FAILED;
        if (!spu_program_is_code(prover->versions[SPU_OLD].program, pair.at[SPU_OLD]) &&
            !spu_program_is_code(prover->versions[SPU_NEW].program, pair.at[SPU_NEW]))
            return spu_places_pair_data(prover, pair, pairs) ? SPU_LOCKSTEP_SAME : SPU_LOCKSTEP_FAILED;
        if (!spu_same_instruction(prover, pair))
            return SPU_LOCKSTEP_DIFFERENT;
        SpuPair next = spu_prover_settle_pair(prover, after(prover, pair));
        if (insn_of(prover, pair, SPU_OLD)->flags & (SPU_IS_BRANCH | SPU_IS_STOP) ||
            (spu_cut_at(prover, SPU_NEW, next.at[SPU_NEW])->is_cut &&
             spu_cut_at(prover, SPU_OLD, next.at[SPU_OLD])->is_cut && spu_same_instruction(prover, next)))
            return add_successors(prover, pair, pairs) ? SPU_LOCKSTEP_SAME : SPU_LOCKSTEP_FAILED;
        pair = next;
    }
}

static bool follows_call(const SpuProver *prover, SpuPair pair)
{
    return pair.at[SPU_OLD] != SPU_NO_ADDRESS && pair.at[SPU_OLD] &&
           spu_program_insn(prover->versions[SPU_OLD].program, pair.at[SPU_OLD] - 4)->flags & SPU_IS_CALL;
}

bool spu_is_unchanged_ahead(SpuProver *prover, SpuPair pair)
{
    g_autoptr(GHashTable) seen = spu_pair_set_new();
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(SpuPair));
    g_array_append_val(pairs, pair);
    for (guint i = 0; i < pairs->len; i++) {
        SpuPair next = g_array_index(pairs, SpuPair, i), change;
        if (i && follows_call(prover, next))
            continue;
        next = spu_prover_settle_pair(prover, next);
        if (!g_hash_table_contains(prover->unchanged, &next) && spu_pair_set_add(seen, next) &&
            spu_lockstep(prover, next, pairs, &change) != SPU_LOCKSTEP_SAME)
            return false;
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, seen);
    for (gpointer key; g_hash_table_iter_next(&each, &key, NULL);)
        spu_pair_set_add(prover->unchanged, *(SpuPair *)key);
    return true;
}
