/* Facts that say two buffers are apart. Each compares a distance in local store, which wraps, with a length:
 *
 *     (end - p) mod 2^18 > 16n
 *
 * The solver is slow with those. But if two accesses were at one quadword, their difference of zero could be taken off
 * that distance, which leaves no pointer in it: only counts, with which the solver is quick. */
#include "proof/prover.h"

/* The distance in local store that @fact compares with something, or SPU_NO_TERM. */
static SpuTerm distance_in(const SpuTerms *terms, SpuTerm fact)
{
    const SpuTermNode *node = &terms->nodes[fact];
    node = node->kind == SPU_TERM_NOT ? &terms->nodes[node->arguments[0]] : node;
    for (guint side = 0; node->kind == SPU_TERM_BELOW && side < 2; side++) {
        const SpuTermNode *compared = &terms->nodes[node->arguments[side]];
        SpuTerm term =
            compared->kind == SPU_TERM_CONCAT ? compared->arguments[compared->n_arguments - 1] : node->arguments[side];
        if (spu_term_is(terms, term, SPU_TERM_SUM) && spu_term_width(terms, term) == SPU_ADDRESS_BITS &&
            terms->nodes[term].n_arguments > 2)
            return term;
    }
    return SPU_NO_TERM;
}

bool spu_fact_is_guard(const SpuTerms *terms, SpuTerm fact)
{
    return distance_in(terms, fact);
}

static SpuTerm without_last_bits(SpuTerms *terms, SpuTerm term, guint bits)
{
    guint width = spu_term_width(terms, term);
    return spu_term_subtract(terms, term, spu_term_extend(terms, spu_term_extract(terms, term, 0, bits), width, false));
}

/* @term as a sum, if it is a number whose last bits have been set or cleared; else SPU_NO_TERM. */
static SpuTerm unmask(SpuTerms *terms, SpuTerm term)
{
    SpuTermNode node = spu_term_node(terms, term);
    guint32 low;
    if (node.kind != SPU_TERM_CONCAT || node.n_arguments != 2 || !spu_term_is_constant(terms, node.arguments[1], &low))
        return SPU_NO_TERM;
    SpuTermNode high = spu_term_node(terms, node.arguments[0]);
    guint bits = node.width - high.width;
    if (high.kind != SPU_TERM_EXTRACT || !high.parameter || high.parameter > bits || bits > 4 ||
        spu_term_width(terms, high.arguments[0]) < node.width)
        return SPU_NO_TERM;
    SpuTerm whole = without_last_bits(terms, spu_term_extract(terms, high.arguments[0], 0, node.width), high.parameter);
    return spu_term_scale(terms, whole, 1u << (bits - high.parameter), low);
}

static bool is_loaded(const SpuTerms *terms, SpuTerm term, gpointer data)
{
    return terms->nodes[term].kind >= SPU_TERM_PICK;
}

static void unmask_all(SpuProver *prover, SpuTerm *roots, guint count)
{
    g_autoptr(GArray) reached = spu_terms_reach(prover->terms, roots, count, is_loaded, NULL);
    g_autoptr(GHashTable) sums = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < reached->len; i++) {
        SpuTerm sum = unmask(prover->terms, spu_term_at(reached, i));
        if (sum)
            spu_term_insert(sums, spu_term_at(reached, i), sum);
    }
    spu_prover_substitute(prover, sums, roots, count);
}

static guint count_wide_parts(const SpuTerms *terms, SpuTerm sum)
{
    const SpuTermNode *node = &terms->nodes[sum];
    guint count = node->kind != SPU_TERM_SUM && node->kind != SPU_TERM_CONSTANT;
    for (guint i = 0; node->kind == SPU_TERM_SUM && i < node->n_arguments; i += 2)
        count += !(terms->nodes[node->arguments[i]].zeros >> (SPU_ADDRESS_BITS - 1));
    return count;
}

/* An address that is one of two will be tried as each. */
static bool has_choice(const SpuTerms *terms, SpuTerm sum)
{
    const SpuTermNode *node = &terms->nodes[sum];
    for (guint i = 0; node->kind == SPU_TERM_SUM && i < node->n_arguments; i += 2) {
        const SpuTermNode *part = &terms->nodes[node->arguments[i]];
        if (part->kind == SPU_TERM_EXTRACT && part->width == SPU_ADDRESS_BITS &&
            spu_term_is(terms, part->arguments[0], SPU_TERM_SELECT))
            return true;
    }
    return false;
}

/* Whether @fact cannot hold while @zero is zero. */
static bool excludes(SpuProver *prover, SpuTerm fact, SpuTerm zero)
{
    SpuTerms *terms = prover->terms;
    SpuTerm distance = distance_in(terms, fact), plain[] = {distance, zero};
    unmask_all(prover, plain, G_N_ELEMENTS(plain));
    SpuTerm less = spu_term_subtract(terms, plain[0], plain[1]), more = spu_term_add(terms, plain[0], plain[1]);
    SpuTerm left = count_wide_parts(terms, less) < count_wide_parts(terms, more) ? less : more;
    if (has_choice(terms, left) ||
        count_wide_parts(terms, left) + 4 > count_wide_parts(terms, plain[0]) + count_wide_parts(terms, plain[1]))
        return false;
    g_autoptr(GHashTable) table = g_hash_table_new(NULL, NULL);
    spu_term_insert(table, distance, left);
    spu_prover_substitute(prover, table, &fact, 1);
    unmask_all(prover, &fact, 1);
    return spu_facts_imply_roughly(prover, spu_term_not(terms, fact));
}

SpuSolverAnswer spu_guards_allow_overlap(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    SpuTerms *terms = prover->terms;
    SpuTerm zero = spu_term_subtract(terms, without_last_bits(terms, a, 4), without_last_bits(terms, b, 4));
    SpuSolverAnswer answer = SPU_SOLVER_UNKNOWN;
    for (guint i = 0; i < prover->facts->len && answer != SPU_SOLVER_IMPOSSIBLE; i++)
        if (spu_fact_is_guard(terms, spu_term_at(prover->facts, i)))
            answer =
                excludes(prover, spu_term_at(prover->facts, i), zero) ? SPU_SOLVER_IMPOSSIBLE : SPU_SOLVER_POSSIBLE;
    return answer;
}
