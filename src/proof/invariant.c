/* The induction step. The invariant says that some values of its symbols give the states, so any values may be offered
 * to show that it holds again: each variable takes what its cell now holds, and the count of passes goes up by one. */
#include "proof/invariant.h"

static bool has_guess(const SpuCellGuesses *cell)
{
    return cell->next < cell->n_guesses;
}

static void build(SpuInvariant *self)
{
    SpuProver *prover = self->prover;
    spu_prover_assume(prover, NULL);
    g_clear_pointer(&self->start, spu_case_free);
    SpuCase *start = self->start = spu_case_copy(self->entry);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (guint version = 0; version < SPU_N_VERSIONS; version++) {
        for (guint cell = 0; cell < SPU_N_CELLS; cell++) {
            const SpuCellGuesses *own = &self->cells[version][cell];
            start->states[version].cells[cell] = spu_cell_term(own);
            if (own->origin)
                start->states[version].cells[cell] = spu_term_add(prover->terms, own->variable, own->origin);
            if (version == SPU_OLD && (has_guess(own) || own->origin))
                spu_term_insert(known, own->variable, start->states[version].cells[cell]);
        }
    }
    spu_prover_substitute(prover, known, start->states[SPU_NEW].cells, SPU_N_CELLS);
    g_clear_pointer(&self->resolved_facts, g_array_unref);
    GArray *facts = self->resolved_facts = g_array_copy(self->facts);
    if (facts->len)
        spu_prover_substitute(prover, known, &g_array_index(facts, SpuTerm, 0), facts->len);
    g_array_unref(start->facts);
    start->facts = g_array_copy(self->entry->facts);
    for (guint i = 0; i < facts->len; i++)
        spu_facts_add(prover->terms, start->facts, spu_term_at(facts, i));
}

static bool holds(SpuProver *prover, guint cell, SpuTerm expected, SpuTerm found)
{
    if (cell == SPU_CELL_MEMORY)
        return expected == found;
    return cell == SPU_CELL_FLAGS ? spu_flags_equal(prover, expected, found)
                                  : spu_words_are_equal(prover, expected, found);
}

static bool check(SpuInvariant *self, SpuCase *arrival, SpuTerm passes)
{
    SpuProver *prover = self->prover;
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) expected = g_array_sized_new(FALSE, FALSE, sizeof(SpuTerm), SPU_N_VERSIONS * SPU_N_CELLS);
    spu_term_insert(values, self->passes, passes);
    for (guint version = 0; version < SPU_N_VERSIONS; version++) {
        for (guint cell = 0; cell < SPU_N_CELLS; cell++) {
            const SpuCellGuesses *own = &self->cells[version][cell];
            SpuTerm term = has_guess(own) ? self->start->states[version].cells[cell] : SPU_NO_TERM;
            g_array_append_val(expected, term);
            if (!own->variable || has_guess(own))
                continue;
            SpuTerm value = spu_state_read(prover, &arrival->states[version], cell);
            spu_term_insert(values, own->variable,
                            own->origin ? spu_term_subtract(prover->terms, value, own->origin) : value);
        }
    }
    g_array_append_vals(expected, self->resolved_facts->data, self->resolved_facts->len);
    spu_prover_assume(prover, arrival->facts);
    spu_prover_substitute(prover, values, &g_array_index(expected, SpuTerm, 0), expected->len);
    spu_case_simplify(prover, arrival, &g_array_index(expected, SpuTerm, 0), expected->len);

    g_array_set_size(self->failed, 0);
    for (guint i = 0; i < self->facts->len; i++)
        if (!spu_facts_imply(prover, spu_term_at(expected, SPU_N_VERSIONS * SPU_N_CELLS + i)))
            g_array_append_val(self->failed, i);
    bool all_hold = !self->failed->len;
    for (guint i = 0; i < SPU_N_VERSIONS * SPU_N_CELLS; i++) {
        guint version = i / SPU_N_CELLS, cell = i % SPU_N_CELLS;
        SpuTerm term = spu_term_at(expected, i);
        bool fails = term && (all_hold || !prover->is_hasty) &&
                     !holds(prover, cell, term, spu_state_read(prover, &arrival->states[version], cell));
        self->cells[version][cell].has_failed = fails;
        all_hold &= !fails;
    }
    return all_hold;
}

bool spu_invariant_check(SpuInvariant *self, SpuCase *arrival)
{
    return check(self, arrival, spu_term_scale(self->prover->terms, self->passes, 1, 1));
}

static bool advance_failed(SpuInvariant *self, guint version, guint least_left)
{
    bool has_advanced = false;
    for (guint cell = 0; cell < SPU_N_CELLS; cell++) {
        SpuCellGuesses *own = &self->cells[version][cell];
        if (!own->has_failed || own->next + least_left >= own->n_guesses)
            continue;
        spu_proof_log("giving up guess %u of %u for %s cell %u.%u", own->next + 1, own->n_guesses,
                      version == SPU_OLD ? "old" : "new", cell / SPU_QUAD_WORDS, cell % SPU_QUAD_WORDS);
        own->next++;
        has_advanced = true;
    }
    return has_advanced;
}

/* One wrong guess makes right ones fail that are computed from it, so a cell's last guess goes only when no other is
 * left to blame. */
void spu_invariant_weaken(SpuInvariant *self)
{
    for (guint i = self->failed->len; i > 0; i--) {
        spu_proof_log("giving up fact %u of %u", g_array_index(self->failed, guint, i - 1) + 1, self->facts->len);
        g_array_remove_index(self->facts, g_array_index(self->failed, guint, i - 1));
    }
    if (!advance_failed(self, SPU_OLD, 0) && !advance_failed(self, SPU_NEW, 1))
        advance_failed(self, SPU_NEW, 0);
    g_array_set_size(self->failed, 0);
    build(self);
    self->prover->is_hasty = false;
    if (!spu_prover_must_stop(self->prover) && !check(self, self->entry, spu_term_constant(self->prover->terms, 32, 0)))
        spu_invariant_weaken(self);
}

SpuInvariant *spu_invariant_new(SpuProver *prover, const SpuCase *entry)
{
    SpuInvariant *self = g_new0(SpuInvariant, 1);
    self->prover = prover;
    self->entry = spu_case_copy(entry);
    self->passes = spu_prover_fresh(prover, 32, 0);
    self->facts = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    self->failed = g_array_new(FALSE, FALSE, sizeof(guint));
    spu_guess_invariant(self);
    spu_invariant_weaken(self);
    return self;
}

void spu_invariant_free(SpuInvariant *self)
{
    spu_case_free(self->entry);
    spu_case_free(self->start);
    g_array_unref(self->facts);
    g_array_unref(self->failed);
    g_array_unref(self->resolved_facts);
    g_free(self);
}
