/* Memory is a chain of stores. Stores that cannot overlap are kept in one order, and a load sees only those that may
 * concern it, so two versions that order their accesses differently make the same terms. */
#include "proof/prover.h"

#define LONGEST_LOOK 512u /* stores; beyond them a chain is taken as it is */
#define ALL_BYTES 0xffffu
#define HAPPENS (2 + SPU_QUAD_WORDS) /* among a store's arguments */

typedef enum { OVERLAP_MAYBE = 1, OVERLAP_SAME, OVERLAP_NONE } Overlap;

/* What @term is before its last four bits are cleared, if it is such a term. */
static SpuTerm unmasked(SpuTerms *terms, SpuTerm term)
{
    SpuTermNode node = spu_term_node(terms, term);
    if (node.kind != SPU_TERM_CONCAT || node.n_arguments != 2 || spu_term_width(terms, node.arguments[1]) > 4)
        return SPU_NO_TERM;
    SpuTermNode high = spu_term_node(terms, node.arguments[0]);
    if (high.kind != SPU_TERM_EXTRACT || high.parameter != spu_term_width(terms, node.arguments[1]))
        return SPU_NO_TERM;
    return spu_term_extract(terms, high.arguments[0], 0, SPU_ADDRESS_BITS);
}

static bool is_aligned(const SpuTerms *terms, SpuTerm address)
{
    return spu_term_node(terms, address).zeros % SPU_QUAD_BYTES == SPU_QUAD_BYTES - 1;
}

SpuTerm spu_memory_address(SpuProver *prover, SpuTerm address)
{
    SpuTerms *terms = prover->terms;
    address = spu_term_extract(terms, address, 0, SPU_ADDRESS_BITS);
    guint32 offset = spu_term_offset(terms, address);
    SpuTerm base = spu_term_without_offset(terms, address);
    if (is_aligned(terms, base))
        offset -= offset % SPU_QUAD_BYTES;
    SpuTerm whole = offset % SPU_QUAD_BYTES ? SPU_NO_TERM : unmasked(terms, base);
    return whole ? spu_memory_address(prover, spu_term_scale(terms, whole, 1, offset))
                 : spu_term_scale(terms, base, 1, offset);
}

SpuTerm spu_memory_same_quadword(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    SpuTerms *terms = prover->terms;
    return spu_term_equal(terms, spu_term_extract(terms, a, 4, SPU_ADDRESS_BITS - 4),
                          spu_term_extract(terms, b, 4, SPU_ADDRESS_BITS - 4));
}

static bool lies_in_own_section(SpuProver *prover, SpuTerm address)
{
    SpuTermNode node = spu_term_node(prover->terms, address);
    if (node.kind != SPU_TERM_SUM || node.n_arguments != 2)
        return false;
    SpuTermNode base = spu_term_node(prover->terms, node.arguments[0]);
    return base.kind == SPU_TERM_EXTRACT && !base.parameter &&
           spu_term_is(prover->terms, base.arguments[0], SPU_TERM_SYMBOL) &&
           node.parameter < spu_prover_unknown(prover, base.arguments[0])->size &&
           spu_term_node(prover->terms, node.arguments[1]).parameter == SPU_QUAD_BYTES;
}

static bool are_apart(SpuProver *prover, SpuTerm a, SpuTerm b, SpuTerm distance)
{
    SpuTerms *terms = prover->terms;
    if (lies_in_own_section(prover, a) && lies_in_own_section(prover, b) &&
        spu_term_node(terms, a).arguments[0] != spu_term_node(terms, b).arguments[0])
        return true;
    if (prover->trusts_no_alias && spu_provenance_differs(prover, a, b)) {
        if (prover->promised) {
            SpuTerm promise = spu_term_not(terms, spu_memory_same_quadword(prover, a, b));
            g_array_append_val(prover->promised, promise);
        }
        return true;
    }
    if (!prover->facts || !prover->facts->len || spu_prover_must_stop(prover))
        return false;
    /* Most guards are a range of the distance. */
    guint32 behind = is_aligned(terms, b) ? 0 : SPU_QUAD_BYTES - 1,
            ahead = is_aligned(terms, a) ? 0 : SPU_QUAD_BYTES - 1;
    SpuTerm is_far =
        spu_term_below(terms, spu_term_like(terms, a, behind + ahead), spu_term_scale(terms, distance, 1, behind));
    SpuSolverAnswer is_near = spu_facts_allow_range(prover, spu_term_not(terms, is_far));
    if (is_near == SPU_SOLVER_UNKNOWN)
        is_near = spu_guards_allow_overlap(prover, a, b);
    if (is_near != SPU_SOLVER_UNKNOWN)
        return is_near == SPU_SOLVER_IMPOSSIBLE;
    return spu_facts_mention_all_of(prover, distance) &&
           spu_facts_suggest(prover, spu_term_not(terms, spu_memory_same_quadword(prover, a, b)));
}

static Overlap overlap(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    if (a == b)
        return OVERLAP_SAME;
    if (spu_term_without_offset(prover->terms, a) > spu_term_without_offset(prover->terms, b))
        return overlap(prover, b, a);
    SpuTerm distance = spu_term_subtract(prover->terms, a, b);
    guint32 bytes;
    if (spu_term_is_constant(prover->terms, distance, &bytes))
        return bytes >= SPU_QUAD_BYTES && bytes <= SPU_LOCAL_STORE_SIZE - SPU_QUAD_BYTES ? OVERLAP_NONE : OVERLAP_MAYBE;
    SpuPair key = {{a, b}};
    Overlap known = GPOINTER_TO_UINT(g_hash_table_lookup(prover->overlaps, &key));
    if (!known) {
        known = are_apart(prover, a, b, distance) ? OVERLAP_NONE : OVERLAP_MAYBE;
        g_hash_table_insert(prover->overlaps, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(known));
    }
    return known;
}

/* The parameter of a store has a bit for each byte that it may change, from the left. */
static SpuTerm make_store(SpuTerms *terms, SpuTerm memory, SpuTerm address, const SpuTerm *words, SpuTerm happens,
                          guint changed)
{
    const SpuTerm arguments[] = {memory, address, words[0], words[1], words[2], words[3], happens};
    return spu_term_make(terms, SPU_TERM_STORE, 0, changed, arguments, G_N_ELEMENTS(arguments));
}

/* The stores that may reach a quadword, the latest first, and the memory under them. */
typedef struct {
    SpuTerm stores[LONGEST_LOOK];
    guint count;
    bool ends_in_same;
    SpuTerm rest;
    guint partial; /* the bytes that one of them leaves as they were */
} Sight;

static void look(SpuProver *prover, SpuTerm memory, SpuTerm address, Sight *sight)
{
    sight->count = sight->partial = 0;
    sight->ends_in_same = false;
    for (guint seen = 0; seen < LONGEST_LOOK && spu_term_is(prover->terms, memory, SPU_TERM_STORE); seen++) {
        SpuTermNode store = spu_term_node(prover->terms, memory);
        Overlap kind = overlap(prover, address, store.arguments[1]);
        if ((sight->ends_in_same = kind == OVERLAP_SAME))
            break;
        if (kind == OVERLAP_MAYBE) {
            sight->stores[sight->count++] = memory;
            sight->partial |= ~store.parameter & ALL_BYTES;
        }
        memory = store.arguments[0];
    }
    sight->rest = memory;
}

/* The word as the stores that change any of @bytes leave it, which is right in those bytes. */
static SpuTerm see(SpuProver *prover, const Sight *sight, SpuTerm address, guint word, guint bytes)
{
    SpuTerms *terms = prover->terms;
    SpuTerm memory = sight->rest;
    for (guint i = sight->count; i > 0; i--) {
        SpuTermNode store = spu_term_node(terms, sight->stores[i - 1]);
        if (store.parameter & bytes)
            memory = make_store(terms, memory, store.arguments[1], store.arguments + 2, spu_term_constant(terms, 1, 1),
                                ALL_BYTES);
    }
    if (memory == sight->rest && sight->ends_in_same)
        return spu_term_node(terms, memory).arguments[2 + word];
    return spu_term_make(terms, SPU_TERM_LOAD, 32, word, (SpuTerm[]){memory, address}, 2);
}

static SpuTerm see_word(SpuProver *prover, const Sight *sight, SpuTerm address, guint word)
{
    if (!(sight->partial >> 4 * word & 0xf))
        return see(prover, sight, address, word, ALL_BYTES);
    SpuTerm bytes[4];
    for (guint i = 0; i < 4; i++)
        bytes[i] =
            spu_term_extract(prover->terms, see(prover, sight, address, word, 1u << (4 * word + i)), 24 - 8 * i, 8);
    return spu_term_concat_all(prover->terms, bytes, 4);
}

SpuTerm spu_memory_load_word(SpuProver *prover, SpuTerm memory, SpuTerm address, guint word)
{
    Sight sight;
    look(prover, memory, address, &sight);
    return see_word(prover, &sight, address, word);
}

SpuQuadTerm spu_memory_load(SpuProver *prover, SpuTerm memory, SpuTerm address)
{
    Sight sight;
    SpuQuadTerm value;
    look(prover, memory, address, &sight);
    for (guint word = 0; word < SPU_QUAD_WORDS; word++)
        value.words[word] = see_word(prover, &sight, address, word);
    return value;
}

static bool is_from_load(const SpuTerms *terms, SpuTerm term)
{
    const SpuTermNode *node = &terms->nodes[term];
    for (guint i = 0; i < node->n_arguments && (node->kind == SPU_TERM_CONCAT || node->kind == SPU_TERM_EXTRACT); i++)
        if (is_from_load(terms, node->arguments[i]))
            return true;
    return node->kind == SPU_TERM_LOAD;
}

/* A scalar is stored by writing the rest of its quadword back. */
static SpuTerm push(SpuProver *prover, SpuTerm memory, SpuTerm address, const SpuTerm *words, SpuTerm happens)
{
    SpuTerms *terms = prover->terms;
    guint changed = ALL_BYTES;
    for (guint word = 0; word < SPU_QUAD_WORDS; word++) {
        SpuTerm was = is_from_load(terms, words[word]) ? spu_memory_load_word(prover, memory, address, word) : 0;
        for (guint i = 0; was && i < 4; i++)
            if (spu_term_extract(terms, was, 24 - 8 * i, 8) == spu_term_extract(terms, words[word], 24 - 8 * i, 8))
                changed &= ~(1u << (4 * word + i));
    }
    return make_store(terms, memory, address, words, happens, changed);
}

static guint64 rank_of(SpuTerms *terms, SpuTerm address)
{
    return (guint64)spu_term_without_offset(terms, address) << 32 | spu_term_offset(terms, address);
}

SpuTerm spu_memory_store(SpuProver *prover, SpuTerm memory, SpuTerm address, const SpuTerm *words, SpuTerm happens)
{
    SpuTerms *terms = prover->terms;
    if (happens == spu_term_constant(terms, 1, 0))
        return memory;
    SpuTerm passed[LONGEST_LOOK], under = memory;
    guint n_passed = 0, n_above = 0;
    for (SpuTerm at = memory; n_passed < LONGEST_LOOK && spu_term_is(terms, at, SPU_TERM_STORE);) {
        SpuTermNode store = spu_term_node(terms, at);
        Overlap kind = overlap(prover, address, store.arguments[1]);
        if (kind == OVERLAP_MAYBE)
            break;
        if (kind == OVERLAP_NONE)
            passed[n_passed++] = at;
        at = store.arguments[0];
        if (kind == OVERLAP_SAME || rank_of(terms, store.arguments[1]) > rank_of(terms, address)) {
            n_above = n_passed;
            under = at;
        }
        if (kind == OVERLAP_SAME) {
            happens = spu_term_or(terms, happens, store.arguments[HAPPENS]);
            break;
        }
    }
    memory = push(prover, under, address, words, happens);
    /* Each of these is at another quadword, so what it leaves unchanged is as before. */
    while (n_above > 0) {
        SpuTermNode store = spu_term_node(terms, passed[--n_above]);
        memory = make_store(terms, memory, store.arguments[1], store.arguments + 2, store.arguments[HAPPENS],
                            store.parameter);
    }
    return memory;
}

SpuTerm spu_memory_store_if(SpuProver *prover, SpuTerm memory, SpuTerm address, const SpuTerm *words, SpuTerm happens)
{
    SpuTerms *terms = prover->terms;
    if (spu_term_is(terms, happens, SPU_TERM_CONSTANT))
        return spu_memory_store(prover, memory, address, words, happens);
    SpuQuadTerm was = spu_memory_load(prover, memory, address), given;
    memcpy(given.words, words, sizeof given.words);
    SpuTerm bytes[SPU_QUAD_BYTES];
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        bytes[i] = spu_term_select(terms, happens, spu_quad_term_element(terms, &given, 8, i),
                                   spu_quad_term_element(terms, &was, 8, i));
    return spu_memory_store(prover, memory, address, spu_quad_term_of_elements(terms, bytes, 8).words, happens);
}

guint spu_memory_count_stores(const SpuTerms *terms, SpuTerm memory)
{
    guint count = 0;
    for (; spu_term_is(terms, memory, SPU_TERM_STORE); memory = terms->nodes[memory].arguments[0])
        count++;
    return count;
}

/* Returns the memory under the stores. */
static SpuTerm probe_stores(SpuProver *prover, SpuTerm memory, SpuTerm probe, SpuQuadTerm *value, SpuTerm *is_stored)
{
    SpuTerms *terms = prover->terms;
    g_autoptr(GArray) stores = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    for (; spu_term_is(terms, memory, SPU_TERM_STORE); memory = spu_term_node(terms, memory).arguments[0])
        g_array_append_val(stores, memory);
    *value = spu_memory_load(prover, memory, probe);
    *is_stored = spu_term_constant(terms, 1, 0);
    for (guint i = stores->len; i > 0; i--) {
        SpuTermNode store = spu_term_node(terms, spu_term_at(stores, i - 1));
        SpuTerm hits = spu_memory_same_quadword(prover, probe, store.arguments[1]);
        *is_stored = spu_term_or(terms, *is_stored, spu_term_and(terms, hits, store.arguments[HAPPENS]));
        for (guint word = 0; word < SPU_QUAD_WORDS; word++)
            value->words[word] = spu_term_select(terms, hits, store.arguments[2 + word], value->words[word]);
    }
    return memory;
}

SpuTerm spu_memory_agree_at(SpuProver *prover, SpuTerm a, SpuTerm b, SpuTerm probe)
{
    SpuQuadTerm in_a, in_b;
    SpuTerm a_stores, b_stores;
    if (probe_stores(prover, a, probe, &in_a, &a_stores) != probe_stores(prover, b, probe, &in_b, &b_stores))
        return SPU_NO_TERM;
    SpuTerm agree = spu_term_equal(prover->terms, a_stores, b_stores);
    for (guint word = 0; word < SPU_QUAD_WORDS; word++)
        agree = spu_term_and(prover->terms, agree, spu_term_equal(prover->terms, in_a.words[word], in_b.words[word]));
    return agree;
}

static bool are_at_one_quadword(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    return spu_words_are_equal(prover, spu_term_extract(prover->terms, a, 4, SPU_ADDRESS_BITS - 4),
                               spu_term_extract(prover->terms, b, 4, SPU_ADDRESS_BITS - 4));
}

/* Whether they store to the same quadwords in the same order, and then whether they store the same. The earliest come
 * first, since later ones may be made from them. */
static bool have_one_shape(SpuProver *prover, SpuTerm a, SpuTerm b, bool *are_equal)
{
    SpuTerms *terms = prover->terms;
    g_autoptr(GArray) stores = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    for (; a != b; a = terms->nodes[a].arguments[0], b = terms->nodes[b].arguments[0]) {
        if (!spu_term_is(terms, a, SPU_TERM_STORE) || !spu_term_is(terms, b, SPU_TERM_STORE))
            return false;
        g_array_append_vals(stores, (SpuTerm[]){a, b}, 2);
    }
    *are_equal = true;
    for (guint i = stores->len; i > 0 && *are_equal; i -= 2) {
        const SpuTerm *one = terms->nodes[spu_term_at(stores, i - 2)].arguments;
        const SpuTerm *other = terms->nodes[spu_term_at(stores, i - 1)].arguments;
        if (!are_at_one_quadword(prover, one[1], other[1]))
            return false;
        for (guint k = 2; k <= HAPPENS && *are_equal; k++)
            *are_equal = spu_words_are_equal(prover, one[k], other[k]);
    }
    return true;
}

static bool differ_in_a_sample(SpuProver *prover, SpuTerm a, SpuTerm b, SpuTerm probes)
{
    for (guint i = 0; i < 8 && spu_term_is(prover->terms, probes, SPU_TERM_STORE); i++) {
        SpuTermNode store = spu_term_node(prover->terms, probes);
        SpuTerm agree = spu_memory_agree_at(prover, a, b, store.arguments[1]);
        if (!agree || !spu_sample(prover, 0, agree))
            return true;
        probes = store.arguments[0];
    }
    return false;
}

bool spu_memory_equal(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    bool are_equal;
    if (have_one_shape(prover, a, b, &are_equal))
        return are_equal;
    if (prover->is_hasty || differ_in_a_sample(prover, a, b, a) || differ_in_a_sample(prover, a, b, b))
        return false;
    SpuTerm agree = spu_memory_agree_at(prover, a, b, spu_prover_fresh(prover, SPU_ADDRESS_BITS, G_MAXUINT64));
    return agree && spu_facts_imply(prover, agree);
}
