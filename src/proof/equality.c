/* Whether two words are equal, when their terms are not one. The solver is slow to say either of a large term, so it is
 * cut into pieces, samples are tried, and the parts that are equal are found from the inputs on. */
#include "proof/prover.h"

#define SHALLOW 3
#define DEEPEST_TOTAL 40 /* a hash is a sum too, whose nested sums would be opened without end */
#define MOST_MISSES 12u
#define MOST_OVERLAPS_TRIED 3u

static GHashTable *set_of(const GArray *terms)
{
    GHashTable *set = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < terms->len; i++)
        g_hash_table_add(set, spu_term_key(spu_term_at(terms, i)));
    return set;
}

/* Looks no further than to what both are made from. */
static bool are_equal_nearby(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    if (spu_have_same_parities(prover->terms, a, b))
        return true;
    g_autoptr(GArray) in_a = spu_terms_reach(prover->terms, &a, 1, NULL, NULL);
    g_autoptr(GArray) in_b = spu_terms_reach(prover->terms, &b, 1, NULL, NULL);
    g_autoptr(GHashTable) of_a = set_of(in_a), common = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < in_b->len; i++) {
        SpuTermNode node = spu_term_node(prover->terms, spu_term_at(in_b, i));
        if (node.width && node.depth > SHALLOW && node.kind != SPU_TERM_EXTRACT && node.kind != SPU_TERM_CONCAT &&
            node.kind != SPU_TERM_SPREAD && spu_term_lookup(of_a, spu_term_at(in_b, i)))
            g_hash_table_add(common, spu_term_key(spu_term_at(in_b, i)));
    }
    SpuTerm goal = spu_term_equal(prover->terms, a, b);
    return !spu_is_large_question(prover, goal, common) && spu_facts_imply_nearby(prover, goal, common);
}

/* 0 for a term that is the same in all @samples, as most masks are: it would seem to equal too many. */
static guint32 signature(SpuProver *prover, guint samples, SpuTerm term)
{
    guint32 hash = spu_term_width(prover->terms, term), first = spu_sample(prover, (guint)__builtin_ctz(samples), term);
    bool varies = false;
    for (guint sample = 0; sample < SPU_N_SAMPLES; sample++) {
        guint32 value = samples >> sample & 1 ? spu_sample(prover, sample, term) : first;
        hash = hash * 0x01000193 + value;
        varies |= value != first;
    }
    return varies || !(samples & (samples - 1)) ? hash : 0;
}

/* One rewritten instruction makes every term after it a new one. This finds, from the inputs on, the parts of @b that
 * equal parts of @a, and gives @b as made of those. */
static SpuTerm sweep(SpuProver *prover, guint samples, SpuTerm a, SpuTerm b)
{
    g_autoptr(GArray) in_a = spu_terms_reach(prover->terms, &a, 1, NULL, NULL);
    g_autoptr(GArray) in_b = spu_terms_reach(prover->terms, &b, 1, NULL, NULL);
    g_autoptr(GHashTable) of_a = set_of(in_a), twins = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) remade = g_hash_table_new(NULL, NULL);
    /* The solver's examples would replace samples as it goes. */
    prover->keeps_samples = true;
    for (guint i = 0; i < in_a->len; i++)
        spu_term_insert(twins, signature(prover, samples, spu_term_at(in_a, i)), spu_term_at(in_a, i));
    g_hash_table_remove(twins, NULL);
    guint n_misses = 0;
    for (guint i = 0; i < in_b->len && !spu_prover_must_stop(prover); i++) {
        SpuTerm term = spu_term_at(in_b, i);
        if (spu_term_lookup(of_a, term))
            continue;
        SpuTerm own = spu_prover_remake(prover, term, remade);
        SpuTerm twin = spu_term_lookup(twins, signature(prover, samples, own));
        guint width = spu_term_width(prover->terms, own);
        if (twin && !spu_term_lookup(of_a, own) && width >= 8 && spu_term_width(prover->terms, twin) == width &&
            !spu_term_is(prover->terms, own, SPU_TERM_CONSTANT) && n_misses < MOST_MISSES) {
            bool is_twin = are_equal_nearby(prover, twin, own);
            own = is_twin ? twin : own;
            n_misses += !is_twin;
        }
        spu_term_insert(remade, term, own);
    }
    prover->keeps_samples = false;
    return spu_term_lookup(remade, b) ? spu_term_lookup(remade, b) : b;
}

/* The commonest fault is a load that has passed a store. This tries inputs on which the two overlap. */
static bool differs_on_overlap(SpuProver *prover, SpuTerm goal, SpuTerm a, SpuTerm b)
{
    SpuTerms *terms = prover->terms;
    g_autoptr(GArray) in_a = spu_terms_reach(terms, &a, 1, NULL, NULL),
                      in_b = spu_terms_reach(terms, &b, 1, NULL, NULL);
    g_autoptr(GHashTable) of_b = set_of(in_b), tried = g_hash_table_new(NULL, NULL);
    for (guint i = in_a->len; i > 0 && g_hash_table_size(tried) < MOST_OVERLAPS_TRIED; i--) {
        SpuTermNode load = spu_term_node(terms, spu_term_at(in_a, i - 1));
        if (load.kind != SPU_TERM_LOAD || spu_term_lookup(of_b, spu_term_at(in_a, i - 1)) ||
            !spu_term_is(terms, load.arguments[0], SPU_TERM_STORE))
            continue;
        SpuTerm overlap =
            spu_memory_same_quadword(prover, load.arguments[1], spu_term_node(terms, load.arguments[0]).arguments[1]);
        if (g_hash_table_add(tried, spu_term_key(overlap)) &&
            spu_facts_are_refuted_in(prover, spu_facts_find_samples(prover, overlap), goal))
            return true;
    }
    return false;
}

/* The lowest bit at which both are joined from pieces, or 0. */
static guint common_seam(const SpuTerms *terms, SpuTerm a, SpuTerm b)
{
    guint32 seams[2] = {0, 0};
    for (guint side = 0; side < 2; side++) {
        const SpuTermNode *node = &terms->nodes[side ? a : b];
        if (node->kind == SPU_TERM_CONSTANT || spu_term_load_of(terms, side ? a : b))
            seams[side] = G_MAXUINT32;
        for (guint i = node->n_arguments, at = 0; node->kind == SPU_TERM_CONCAT && i > 1; i--)
            seams[side] |= 1u << (at += spu_term_width(terms, node->arguments[i - 1]));
    }
    return seams[0] & seams[1] ? (guint)__builtin_ctz(seams[0] & seams[1]) : 0;
}

/* The alignment that the last byte from an unknown place depends on, among those that only one of the two has. */
static SpuTerm last_alignment(SpuTerms *terms, SpuTerm a, SpuTerm b)
{
    g_autoptr(GArray) in_a = spu_terms_reach(terms, &a, 1, NULL, NULL),
                      in_b = spu_terms_reach(terms, &b, 1, NULL, NULL);
    g_autoptr(GHashTable) of_b = set_of(in_b);
    for (guint i = in_a->len; i > 0; i--) {
        SpuTermNode node = spu_term_node(terms, spu_term_at(in_a, i - 1));
        if (node.kind == SPU_TERM_PICK && spu_term_width(terms, node.arguments[0]) == 4 &&
            !spu_term_lookup(of_b, spu_term_at(in_a, i - 1)))
            return spu_term_without_offset(terms, node.arguments[0]);
    }
    return SPU_NO_TERM;
}

/* Goes down to the one argument in which the two differ, for as long as there is just one and it seems equal. */
static bool peel(SpuProver *prover, SpuTerm *a, SpuTerm *b)
{
    SpuTermNode ours = spu_term_node(prover->terms, *a), theirs = spu_term_node(prover->terms, *b);
    if (ours.kind != theirs.kind || ours.parameter != theirs.parameter || ours.n_arguments != theirs.n_arguments ||
        ours.kind == SPU_TERM_LOAD)
        return false;
    guint count = 0, which = 0;
    for (guint i = 0; i < ours.n_arguments; i++) {
        which = ours.arguments[i] != theirs.arguments[i] ? i : which;
        count += ours.arguments[i] != theirs.arguments[i];
    }
    guint width = count == 1 ? spu_term_width(prover->terms, ours.arguments[which]) : 0;
    if (!width || width != spu_term_width(prover->terms, theirs.arguments[which]) ||
        !spu_samples_agree(prover, ours.arguments[which], theirs.arguments[which]))
        return false;
    *a = ours.arguments[which];
    *b = theirs.arguments[which];
    peel(prover, a, b);
    return true;
}

/* Adds @factor times @term to the shares of the elements that its parts come from. Returns the constant that is left.
 */
static guint32 share_out(SpuProver *prover, SpuTerm term, guint32 factor, GHashTable *shares)
{
    SpuTerms *terms = prover->terms;
    SpuTermNode node = spu_term_node(terms, term);
    if (node.kind != SPU_TERM_SUM && node.kind != SPU_TERM_CONSTANT) {
        guint32 element = spu_term_first_loaded_byte(prover, term);
        SpuTerm share = spu_term_lookup(shares, element);
        spu_term_insert(shares, element,
                        spu_term_add_scaled(terms, share ? share : spu_term_like(terms, term, 0), term, factor));
        return 0;
    }
    guint32 constant = factor * node.parameter;
    for (guint i = 0; i < node.n_arguments; i += 2)
        constant += share_out(prover, node.arguments[i], factor * spu_term_node(terms, node.arguments[i + 1]).parameter,
                              shares);
    return constant;
}

/* Two totals over the same elements: what each element adds to their difference is a constant, and those cancel. */
static bool are_equal_by_elements(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    SpuTerms *terms = prover->terms;
    SpuTermNode ours = spu_term_node(terms, a);
    if (ours.kind != SPU_TERM_SUM || ours.depth > DEEPEST_TOTAL || spu_term_node(terms, b).depth > DEEPEST_TOTAL)
        return false;
    g_autoptr(GHashTable) shares = g_hash_table_new(NULL, NULL);
    guint32 total = share_out(prover, a, 1, shares) + share_out(prover, b, G_MAXUINT32, shares);
    GHashTableIter each;
    g_hash_table_iter_init(&each, shares);
    for (gpointer key, share; g_hash_table_size(shares) > 1 && g_hash_table_iter_next(&each, &key, &share);) {
        SpuTerm value = spu_term_like(terms, a, spu_sample(prover, 0, GPOINTER_TO_UINT(share)));
        if (!spu_facts_imply_nearby(prover, spu_term_equal(terms, GPOINTER_TO_UINT(share), value), NULL))
            return false;
        total += spu_term_node(terms, value).parameter;
    }
    return g_hash_table_size(shares) > 1 && !(total & spu_width_mask(ours.width));
}

static bool are_equal(SpuProver *prover, SpuTerm a, SpuTerm b, bool may_split);

/* For an alignment that depends on data, as in a table, and so cannot be made a constant beforehand. */
static bool are_equal_at_each_alignment(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    SpuTerms *terms = prover->terms;
    SpuTerm alignment = last_alignment(terms, a, b);
    if (!alignment && !(alignment = last_alignment(terms, b, a)))
        return false;
    g_autoptr(GHashTable) table = g_hash_table_new(NULL, NULL);
    for (guint32 value = 0; value < SPU_QUAD_BYTES; value++) {
        SpuTerm differs = spu_term_not(terms, spu_term_equal(terms, alignment, spu_term_like(terms, alignment, value)));
        if (spu_facts_suggest(prover, differs))
            continue;
        for (guint32 offset = 0; offset < SPU_QUAD_BYTES; offset++)
            spu_term_insert(table, spu_term_scale(terms, alignment, 1, offset),
                            spu_term_like(terms, alignment, value + offset));
        SpuTerm both[] = {a, b};
        spu_prover_substitute(prover, table, both, 2);
        if (!are_equal(prover, both[0], both[1], false))
            return false;
    }
    return true;
}

static bool are_equal(SpuProver *prover, SpuTerm a, SpuTerm b, bool may_split)
{
    SpuTerms *terms = prover->terms;
    if (a == b)
        return true;
    guint seam = common_seam(terms, a, b), width = spu_term_width(terms, a);
    if (seam)
        return are_equal(prover, spu_term_extract(terms, a, 0, seam), spu_term_extract(terms, b, 0, seam), may_split) &&
               are_equal(prover, spu_term_extract(terms, a, seam, width - seam),
                         spu_term_extract(terms, b, seam, width - seam), may_split);
    SpuTerm goal = spu_term_equal(terms, a, b);
    guint32 value;
    if (spu_term_is_constant(terms, goal, &value))
        return value;
    if (spu_have_same_parities(terms, a, b))
        return true;
    SpuTerm inner_a = a, inner_b = b;
    if (peel(prover, &inner_a, &inner_b) && are_equal_nearby(prover, inner_a, inner_b))
        return true;
    if (prover->is_hasty && spu_term_picks(terms, goal))
        return false;
    if (spu_samples_agree(prover, a, b) && are_equal_by_elements(prover, a, b))
        return true;
    if (may_split && spu_samples_agree(prover, a, b) && are_equal_at_each_alignment(prover, a, b))
        return true;
    bool is_large = spu_is_large_question(prover, goal, NULL);
    if (!is_large && spu_facts_imply_nearby(prover, goal, NULL))
        return true;
    guint samples = spu_facts_find_samples(prover, SPU_NO_TERM);
    if (spu_facts_are_refuted_in(prover, samples, goal) || differs_on_overlap(prover, goal, a, b) ||
        differs_on_overlap(prover, goal, b, a) || (prover->is_hasty && is_large))
        return false;
    b = sweep(prover, spu_facts_make_samples(prover), a, b);
    return a == b || spu_facts_imply(prover, spu_term_equal(terms, a, b));
}

bool spu_words_are_equal(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    SpuTerm both[] = {a, b};
    if (a != b)
        spu_prover_substitute(prover, prover->equals, both, 2);
    if (both[0] == both[1])
        return true;
    if (!are_equal(prover, both[0], both[1], !prover->is_hasty))
        return false;
    /* A later load may see this value, and be another term for that alone. */
    if (spu_term_node(prover->terms, a).depth > SHALLOW && spu_term_width(prover->terms, a) == 32)
        spu_term_insert(prover->equals, a, both[1]);
    return true;
}
