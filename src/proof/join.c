/* Where ways meet, a cell that differs between them gets a new symbol, which cells that are equal on every way share.
 * Each way is then an instance of the result, so there is nothing to check. */
#include "proof/case.h"

#define MOST_ALTERNATIVES 4 /* ways whose own facts are kept, as a choice */
#define MOST_OWN_FACTS 6

typedef struct {
    SpuProver *prover;
    const GPtrArray *cases;
    SpuCase *joined;
    bool differs[SPU_N_VERSIONS][SPU_N_CELLS];
    GHashTable *symbols; /* by a cell's terms on all ways */
} Join;

static const SpuCase *case_at(const Join *self, guint index)
{
    return self->cases->pdata[index];
}

static void compare_with(Join *self, const SpuCase *other)
{
    for (guint version = 0; version < SPU_N_VERSIONS; version++) {
        SpuTermState *state = &self->joined->states[version], seen = *state;
        spu_case_simplify(self->prover, other, seen.cells, SPU_N_CELLS);
        for (guint cell = 0; cell < SPU_N_CELLS; cell++) {
            SpuTerm theirs = other->states[version].cells[cell];
            self->differs[version][cell] |= theirs != seen.cells[cell] && theirs != state->cells[cell];
            state->cells[cell] = theirs ? state->cells[cell] : SPU_NO_TERM;
        }
        state->steps = MIN(state->steps, other->states[version].steps);
    }
}

static SpuTerm term_at(const Join *self, guint index, guint version, guint cell)
{
    return case_at(self, index)->states[version].cells[cell];
}

/* A cell of the new program that keeps its distance from one of the old. */
static SpuTerm by_distance(const Join *self, guint cell)
{
    SpuTerms *terms = self->prover->terms;
    for (guint other = 0; other < SPU_CELL_SLOTS; other++) {
        SpuTerm base = self->differs[SPU_OLD][other] ? self->joined->states[SPU_OLD].cells[other] : SPU_NO_TERM;
        SpuTerm distance = SPU_NO_TERM;
        for (guint i = 0; base && i < self->cases->len; i++) {
            SpuTerm own = spu_term_subtract(terms, term_at(self, i, SPU_NEW, cell), term_at(self, i, SPU_OLD, other));
            base = !distance || own == distance ? base : SPU_NO_TERM;
            distance = own;
        }
        if (base)
            return spu_term_add(terms, base, distance);
    }
    return SPU_NO_TERM;
}

static SpuTerm generalize(Join *self, guint version, guint cell)
{
    g_autofree SpuTerm *column = g_new(SpuTerm, self->cases->len);
    guint64 origins = 0;
    for (guint i = 0; i < self->cases->len; i++)
        origins |= spu_provenance_of_term(self->prover, column[i] = term_at(self, i, version, cell));
    g_autoptr(GBytes) key = g_bytes_new(column, self->cases->len * sizeof *column);
    SpuTerm term = GPOINTER_TO_UINT(g_hash_table_lookup(self->symbols, key));
    if (!term && version == SPU_NEW && cell < SPU_CELL_MEMORY)
        term = by_distance(self, cell);
    if (!term)
        term = spu_prover_fresh(self->prover, cell == SPU_CELL_MEMORY ? 0 : 32, origins);
    g_hash_table_insert(self->symbols, g_bytes_ref(key), spu_term_key(term));
    return term;
}

static bool has_fact(const GArray *facts, SpuTerm fact)
{
    for (guint i = 0; i < facts->len; i++)
        if (spu_term_at(facts, i) == fact)
            return true;
    return false;
}

static bool holds_on_all(const Join *self, SpuTerm fact)
{
    for (guint i = 0; i < self->cases->len; i++) {
        SpuTerm seen = fact;
        if (has_fact(case_at(self, i)->facts, fact))
            continue;
        spu_case_simplify(self->prover, case_at(self, i), &seen, 1);
        if (seen != spu_term_constant(self->prover->terms, 1, 1))
            return false;
    }
    return true;
}

/* That one way's own facts hold, such as "the buffers are apart, or are one". */
static SpuTerm alternatives(const Join *self, const GArray *common)
{
    SpuTerms *terms = self->prover->terms;
    SpuTerm any = spu_term_constant(terms, 1, 0);
    for (guint i = 0; i < self->cases->len; i++) {
        const GArray *facts = case_at(self, i)->facts;
        SpuTerm all = spu_term_constant(terms, 1, 1);
        for (guint k = 0, count = 0; k < facts->len && count < MOST_OWN_FACTS; k++) {
            if (!has_fact(common, spu_term_at(facts, k))) {
                all = spu_term_and(terms, all, spu_term_at(facts, k));
                count++;
            }
        }
        GHashTableIter each;
        g_hash_table_iter_init(&each, case_at(self, i)->solved);
        for (gpointer atom, value; g_hash_table_iter_next(&each, &atom, &value);)
            if (!g_hash_table_contains(self->joined->solved, atom))
                all = spu_term_and(terms, all, spu_term_equal(terms, GPOINTER_TO_UINT(atom), GPOINTER_TO_UINT(value)));
        any = spu_term_or(terms, any, all);
    }
    return any;
}

static void join_facts(Join *self, bool keeps_alternatives)
{
    g_autoptr(GArray) own = self->joined->facts;
    GArray *common = self->joined->facts = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    for (guint i = 0; i < own->len; i++)
        if (holds_on_all(self, spu_term_at(own, i)))
            g_array_append_vals(common, &g_array_index(own, SpuTerm, i), 1);
    spu_prover_assume(self->prover, NULL);
    if (keeps_alternatives && self->cases->len <= MOST_ALTERNATIVES)
        spu_facts_add(self->prover->terms, common, alternatives(self, common));
}

static void join_equations(Join *self)
{
    g_autoptr(GHashTable) own = self->joined->solved;
    self->joined->solved = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, own);
    for (gpointer atom, value; g_hash_table_iter_next(&each, &atom, &value);) {
        guint count = 0;
        for (guint i = 0; i < self->cases->len; i++) {
            SpuTerm seen = GPOINTER_TO_UINT(value);
            spu_prover_substitute(self->prover, case_at(self, i)->solved, &seen, 1);
            count += spu_term_lookup(case_at(self, i)->solved, GPOINTER_TO_UINT(atom)) == seen;
        }
        if (count == self->cases->len)
            g_hash_table_insert(self->joined->solved, atom, value);
    }
}

SpuCase *spu_cases_join(SpuProver *prover, const GPtrArray *cases)
{
    const SpuCase *plainest = cases->pdata[0];
    for (guint i = 1; i < cases->len; i++)
        if (g_hash_table_size(((const SpuCase *)cases->pdata[i])->solved) < g_hash_table_size(plainest->solved))
            plainest = cases->pdata[i];
    if (cases->len == 1)
        return spu_case_copy(plainest);
    g_autoptr(GHashTable) symbols =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Join self = {.prover = prover, .cases = cases, .joined = spu_case_copy(plainest), .symbols = symbols};
    for (guint i = 0; i < cases->len; i++)
        if (cases->pdata[i] != plainest)
            compare_with(&self, cases->pdata[i]);
    spu_prover_assume(prover, NULL);
    bool states_differ = false;
    for (guint version = 0; version < SPU_N_VERSIONS; version++) {
        SpuTerm *cells = self.joined->states[version].cells;
        for (guint cell = 0; cell < SPU_CELL_UNSET; cell++) {
            if (cells[cell] && self.differs[version][cell]) {
                cells[cell] = generalize(&self, version, cell);
                states_differ = true;
            }
        }
        cells[SPU_CELL_UNSET] = spu_prover_fresh(prover, 32, G_MAXUINT64);
    }
    join_equations(&self);
    join_facts(&self, !states_differ);
    return self.joined;
}
