/* A fact that is an equation is solved for one of its terms, which is then replaced everywhere. So "p & 15 == 3" makes
 * p into 16q + 3, and every shuffle by its alignment into a constant one. */
#include "proof/case.h"

#define ALL_CELLS (SPU_N_VERSIONS * SPU_N_CELLS)

static void share(SpuCase *self, guint cell, SpuTerm term)
{
    self->states[SPU_OLD].cells[cell] = self->states[SPU_NEW].cells[cell] = term;
}

SpuCase *spu_case_new(SpuProver *prover, SpuPair pair)
{
    const SpuSubject *old = &prover->versions[SPU_OLD];
    guint32 address = prover->region_start = pair.at[SPU_OLD];
    spu_prover_assume(prover, NULL);
    g_hash_table_remove_all(prover->overlaps);
    prover->trusts_no_alias = spu_subject_promises(old, address)->no_alias;
    prover->ignores_flags = spu_subject_promises(old, address)->ignore_fp_flags;
    guint64 origins[SPU_N_REGISTERS] = {0};
    if (prover->trusts_no_alias)
        spu_provenance_at(prover, address, origins);

    SpuCase *self = g_new0(SpuCase, 1);
    self->facts = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    self->solved = g_hash_table_new(NULL, NULL);
    SpuRegisters live = spu_subject_live(old, address);
    for (guint cell = 0; cell < SPU_CELL_SLOTS; cell++)
        if (spu_registers_has(live, cell / SPU_QUAD_WORDS))
            share(self, cell, spu_prover_fresh(prover, 32, origins[cell / SPU_QUAD_WORDS]));
    for (guint cell = SPU_CELL_MEMORY; cell <= SPU_CELL_FLAGS; cell++)
        share(self, cell, spu_prover_fresh(prover, cell == SPU_CELL_MEMORY ? 0 : 32, 0));
    for (guint version = 0; version < SPU_N_VERSIONS; version++) {
        self->states[version].at = pair.at[version];
        self->states[version].cells[SPU_CELL_UNSET] = spu_prover_fresh(prover, 32, G_MAXUINT64);
    }
    SpuTerm stack = self->states[SPU_OLD].cells[spu_cell_of(SPU_REGISTER_STACK, 0)];
    gint32 floor;
    if (stack && spu_subject_aligns_stack(old, address))
        share(self, spu_cell_of(SPU_REGISTER_STACK, 0),
              stack = spu_term_scale(prover->terms, stack, SPU_QUAD_BYTES, 0));
    if (stack && spu_subject_stack_floor(old, address, &floor))
        share(self, SPU_CELL_FLOOR, spu_term_scale(prover->terms, stack, 1, (guint32)floor));
    return self;
}

SpuCase *spu_case_copy(const SpuCase *self)
{
    SpuCase *copy = g_memdup2(self, sizeof *self);
    g_array_ref(copy->facts);
    g_hash_table_ref(copy->solved);
    return copy;
}

void spu_case_free(SpuCase *self)
{
    g_array_unref(self->facts);
    g_hash_table_unref(self->solved);
    g_free(self);
}

static void substitute_in_states(SpuProver *prover, SpuCase *self, GHashTable *replacements)
{
    SpuTerm cells[ALL_CELLS];
    for (guint version = 0; version < SPU_N_VERSIONS; version++)
        memcpy(cells + (gsize)version * SPU_N_CELLS, self->states[version].cells, sizeof self->states[version].cells);
    spu_prover_substitute(prover, replacements, cells, ALL_CELLS);
    for (guint version = 0; version < SPU_N_VERSIONS; version++)
        memcpy(self->states[version].cells, cells + (gsize)version * SPU_N_CELLS, sizeof self->states[version].cells);
}

static bool contains(SpuTerms *terms, const SpuTerm *roots, guint count, SpuTerm part)
{
    g_autoptr(GArray) reached = spu_terms_reach(terms, roots, count, NULL, NULL);
    for (guint i = 0; i < reached->len; i++)
        if (spu_term_at(reached, i) == part || (!part && !spu_term_width(terms, spu_term_at(reached, i))))
            return true;
    return false;
}

/* The last @bits of @sum, which has 32, are zero. */
typedef struct {
    SpuTerm sum;
    guint bits;
} Equation;

static SpuTerm widened(SpuTerms *terms, SpuTerm part)
{
    SpuTermNode node = spu_term_node(terms, part);
    bool is_low_bits =
        node.kind == SPU_TERM_EXTRACT && !node.parameter && spu_term_width(terms, node.arguments[0]) == 32;
    return is_low_bits ? node.arguments[0] : spu_term_extend(terms, part, 32, false);
}

static Equation equation_of(SpuTerms *terms, SpuTerm zero)
{
    SpuTermNode node = spu_term_node(terms, zero);
    if (node.width == 32 || node.kind != SPU_TERM_SUM)
        return (Equation){widened(terms, zero), node.width};
    guint32 factors = node.parameter;
    for (guint i = 1; i < node.n_arguments; i += 2)
        factors |= terms->nodes[node.arguments[i]].parameter;
    guint shift = (guint)__builtin_ctz(factors), spare = 32u - node.width;
    Equation equation = {spu_term_constant(terms, 32, -((-node.parameter & spu_width_mask(node.width)) >> shift)),
                         node.width - shift};
    for (guint i = 0; i < node.n_arguments; i += 2) {
        gint32 factor = (gint32)(terms->nodes[node.arguments[i + 1]].parameter << spare) >> (spare + shift);
        equation.sum = spu_term_add_scaled(terms, equation.sum, widened(terms, node.arguments[i]), (guint32)factor);
    }
    return equation;
}

static bool is_held(const SpuCase *self, SpuTerm term)
{
    for (guint cell = 0; cell < SPU_CELL_SLOTS; cell++)
        if (self->states[SPU_OLD].cells[cell] == term)
            return true;
    return false;
}

/* Whether @atom goes into a register that the old code's present loop changes, as an index does. */
static bool moves_in_loop(SpuProver *prover, const SpuCase *self, SpuTerm atom)
{
    const SpuSubject *old = &prover->versions[SPU_OLD];
    const SpuLoop *loop = spu_flow_loop_at(old->flow, self->states[SPU_OLD].at);
    SpuRegisters live = spu_subject_live(old, self->states[SPU_OLD].at);
    for (guint reg = 0; loop && reg < SPU_N_REGISTERS; reg++)
        if (spu_registers_has(live, reg) && spu_registers_has(old->loop_writes[loop - old->flow->loops], reg) &&
            contains(prover->terms, &self->states[SPU_OLD].cells[spu_cell_of(reg, 0)], 1, atom))
            return true;
    return false;
}

/* How well @atom suits, where it equals @rest; 0 for not at all. An alignment is best put on the pointer, which leaves
 * the counts as they were, and a whole equation on the latest symbol. */
static guint merit_of(SpuProver *prover, const SpuCase *self, Equation equation, SpuTerm atom, SpuTerm rest)
{
    SpuTerms *terms = prover->terms;
    guint64 pointers = spu_provenance_pointers(prover, atom);
    if (contains(terms, &rest, 1, atom))
        return 0;
    if (equation.bits == 32) {
        bool mixes_pointers = pointers && spu_provenance_pointers(prover, rest) & ~pointers;
        return spu_term_is(terms, atom, SPU_TERM_SYMBOL) && !mixes_pointers && !contains(terms, &rest, 1, SPU_NO_TERM)
                   ? atom
                   : 0;
    }
    if (spu_term_node(terms, atom).zeros % 2 || spu_term_is(terms, atom, SPU_TERM_CONCAT) ||
        !contains(terms, self->states[SPU_OLD].cells, SPU_N_CELLS, atom))
        return 0;
    return 1 + (pointers ? 4 : 0) + (moves_in_loop(prover, self, atom) ? 0 : 2) + is_held(self, atom);
}

/* Returns the term that it solves for, if any, and what that equals in the equation's bits. */
static SpuTerm choose_atom(SpuProver *prover, const SpuCase *self, Equation equation, SpuTerm *value)
{
    SpuTerms *terms = prover->terms;
    SpuTermNode node = spu_term_node(terms, equation.sum);
    const SpuTerm alone[] = {equation.sum, spu_term_constant(terms, 32, 1)};
    const SpuTerm *parts = node.kind == SPU_TERM_SUM ? node.arguments : alone;
    guint best = 0, n_parts = node.kind == SPU_TERM_SUM ? node.n_arguments : node.kind == SPU_TERM_CONSTANT ? 0 : 2;
    SpuTerm chosen = SPU_NO_TERM;
    for (guint i = 0; i < n_parts; i += 2) {
        guint32 factor = terms->nodes[parts[i + 1]].parameter;
        if (factor != 1 && factor != G_MAXUINT32)
            continue;
        SpuTerm rest = spu_term_add_scaled(terms, parts[i], equation.sum, -factor);
        guint merit = merit_of(prover, self, equation, parts[i], rest);
        if (merit > best) {
            best = merit;
            chosen = parts[i];
            *value = rest;
        }
    }
    return chosen;
}

bool spu_case_can_settle(SpuProver *prover, const SpuCase *self, SpuTerm nibble)
{
    SpuTerm value;
    return choose_atom(prover, self, equation_of(prover->terms, nibble), &value);
}

static bool replace(SpuProver *prover, SpuCase *self, SpuTerm atom, SpuTerm value)
{
    g_autoptr(GHashTable) one = g_hash_table_new(NULL, NULL), old = self->solved;
    spu_term_insert(one, atom, value);
    substitute_in_states(prover, self, one);
    self->solved = g_hash_table_new(NULL, NULL);
    spu_term_insert(self->solved, atom, value);
    GHashTableIter each;
    g_hash_table_iter_init(&each, old);
    for (gpointer key, was; g_hash_table_iter_next(&each, &key, &was);) {
        SpuTerm term = GPOINTER_TO_UINT(was);
        spu_prover_substitute(prover, one, &term, 1);
        spu_term_insert(self->solved, GPOINTER_TO_UINT(key), term);
    }
    g_autoptr(GArray) facts = self->facts;
    self->facts = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    spu_prover_substitute(prover, one, &g_array_index(facts, SpuTerm, 0), facts->len);
    for (guint i = 0; i < facts->len; i++)
        if (!spu_facts_add(prover->terms, self->facts, spu_term_at(facts, i)))
            return false;
    return true;
}

/* False if the facts turn out to contradict each other. */
static bool solve(SpuProver *prover, SpuCase *self, SpuTerm fact)
{
    SpuTerms *terms = prover->terms;
    SpuTermNode node = spu_term_node(terms, fact);
    SpuTerm bit = node.kind == SPU_TERM_NOT ? node.arguments[0] : fact;
    bool is_parity = spu_term_is(terms, bit, SPU_TERM_SUM) ||
                     (spu_term_is(terms, bit, SPU_TERM_EXTRACT) && !spu_term_node(terms, bit).parameter);
    if (node.kind != SPU_TERM_EQUAL && !is_parity)
        return true;
    Equation equation =
        equation_of(terms, is_parity ? bit : spu_term_subtract(terms, node.arguments[0], node.arguments[1]));
    equation.sum = spu_term_scale(terms, equation.sum, 1, is_parity && bit == fact);
    SpuTerm value = SPU_NO_TERM;
    SpuTerm atom =
        equation.bits <= 4 || equation.bits == 32 ? choose_atom(prover, self, equation, &value) : SPU_NO_TERM;
    if (!atom)
        return true;
    if (equation.bits < 32) {
        SpuTerm high = spu_prover_fresh(prover, 32, spu_provenance_of_term(prover, equation.sum));
        value = spu_term_add_scaled(terms, value, high, 1u << equation.bits);
    }
    return replace(prover, self, atom, value);
}

static void list_truths(SpuTerms *terms, const GArray *facts, guint first, GHashTable *table)
{
    for (guint i = first; i < facts->len; i++) {
        SpuTermNode node = spu_term_node(terms, spu_term_at(facts, i));
        bool is_denial = node.kind == SPU_TERM_NOT;
        spu_term_insert(table, is_denial ? node.arguments[0] : spu_term_at(facts, i),
                        spu_term_constant(terms, 1, !is_denial));
    }
}

SpuCase *spu_case_given(SpuProver *prover, const SpuCase *self, SpuTerm condition)
{
    spu_prover_assume(prover, NULL);
    g_autoptr(SpuCase) part = spu_case_copy(self);
    g_array_unref(part->facts);
    part->facts = g_array_copy(self->facts);
    if (!spu_facts_add(prover->terms, part->facts, condition))
        return NULL;
    g_autoptr(GHashTable) truths = g_hash_table_new(NULL, NULL);
    list_truths(prover->terms, part->facts, self->facts->len, truths);
    g_autoptr(GArray) added = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    for (guint i = self->facts->len; i < part->facts->len; i++)
        g_array_append_vals(added, &g_array_index(part->facts, SpuTerm, i), 1);
    substitute_in_states(prover, part, truths);
    for (guint i = 0; i < added->len; i++) {
        SpuTerm fact = spu_term_at(added, i);
        spu_prover_substitute(prover, part->solved, &fact, 1);
        if (!solve(prover, part, fact))
            return NULL;
    }
    return g_steal_pointer(&part);
}

void spu_case_simplify(SpuProver *prover, const SpuCase *self, SpuTerm *terms, guint count)
{
    spu_prover_assume(prover, self->facts);
    spu_prover_substitute(prover, self->solved, terms, count);
    g_autoptr(GHashTable) truths = g_hash_table_new(NULL, NULL);
    list_truths(prover->terms, self->facts, 0, truths);
    spu_prover_substitute(prover, truths, terms, count);
}
