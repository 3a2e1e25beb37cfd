/* Questions on their way to the solver. Most never get there: a sample refutes them, or the same question has been
 * answered about other symbols, as happens for each byte of a vector. */
#include "proof/prover.h"

#define PLACEHOLDER_NAMES (1u << 28) /* above those of the prover's own symbols */
#define HARD_WORK 8u                 /* for one question, where there is a limit */
#define MOST_TRIPS_AHEAD 128u
#define LARGE_QUESTION 300 /* terms */

bool spu_facts_is_conjunction(const SpuTerms *terms, SpuTerm condition)
{
    const SpuTermNode *node = &terms->nodes[condition];
    return node->kind == SPU_TERM_AND ||
           (node->kind == SPU_TERM_NOT && spu_term_is(terms, node->arguments[0], SPU_TERM_OR));
}

bool spu_facts_add(SpuTerms *terms, GArray *facts, SpuTerm condition)
{
    SpuTermNode node = spu_term_node(terms, condition);
    if (node.kind == SPU_TERM_CONSTANT)
        return node.parameter;
    for (guint i = 0; i < facts->len; i++) {
        if (spu_term_at(facts, i) == condition)
            return true;
        if (spu_term_at(facts, i) == spu_term_not(terms, condition))
            return false;
    }
    g_array_append_val(facts, condition);
    if (!spu_facts_is_conjunction(terms, condition))
        return true;
    SpuTermNode list = node.kind == SPU_TERM_AND ? node : spu_term_node(terms, node.arguments[0]);
    for (guint i = 0; i < list.n_arguments; i++)
        if (!spu_facts_add(terms, facts,
                           node.kind == SPU_TERM_AND ? list.arguments[i] : spu_term_not(terms, list.arguments[i])))
            return false;
    return true;
}

void spu_prover_assume(SpuProver *self, GArray *facts)
{
    if (facts == self->facts)
        return;
    for (guint i = 0; self->facts && i < self->facts->len; i++)
        spu_term_assume(self->terms, spu_term_at(self->facts, i), false);
    facts = facts ? g_array_ref(facts) : NULL;
    g_clear_pointer(&self->facts, g_array_unref);
    self->facts = facts;
    for (guint i = 0; facts && i < facts->len; i++)
        spu_term_assume(self->terms, spu_term_at(facts, i), true);
    g_hash_table_remove_all(self->overlaps);
    g_hash_table_remove_all(self->equals);
    g_array_set_size(self->lemmas, 0);
    self->last_excluded = SPU_NO_TERM;
}

SpuTerm spu_term_load_of(const SpuTerms *terms, SpuTerm term)
{
    SpuTerm whole = spu_term_is(terms, term, SPU_TERM_EXTRACT) ? terms->nodes[term].arguments[0] : term;
    return spu_term_is(terms, whole, SPU_TERM_LOAD) ? whole : SPU_NO_TERM;
}

static bool is_leaf(const SpuTerms *terms, SpuTerm term, gpointer more)
{
    return spu_term_is(terms, term, SPU_TERM_SYMBOL) || spu_term_is(terms, term, SPU_TERM_OPAQUE) ||
           spu_term_load_of(terms, term) || (more && g_hash_table_contains(more, spu_term_key(term)));
}

/* A byte from an unknown place is no concern of the facts about that place, and is any byte to a rough question. */
static bool is_rough_leaf(const SpuTerms *terms, SpuTerm term, gpointer more)
{
    return is_leaf(terms, term, more) || spu_term_is(terms, term, SPU_TERM_PICK);
}

/* Each byte of a load is a leaf of its own. Gives the bytes of a leaf, from the right, and returns the first's key. */
static guint32 keys_of_leaf(const SpuTerms *terms, SpuTerm leaf, guint *first, guint *last)
{
    const SpuTermNode *node = &terms->nodes[leaf];
    SpuTerm load = spu_term_load_of(terms, leaf);
    guint low = load && load != leaf ? node->parameter : 0;
    *first = low / 8;
    *last = load ? (low + node->width - 1) / 8 : 0;
    return 4 * (load ? load : leaf);
}

/* The keys (guint32) of the leaves of @term. */
static const GArray *leaves_of(SpuProver *prover, SpuTerm term)
{
    GArray *keys = g_hash_table_lookup(prover->leaves, spu_term_key(term));
    if (keys)
        return keys;
    keys = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) reached = spu_terms_reach(prover->terms, &term, 1, is_rough_leaf, NULL);
    for (guint i = 0, byte, last; i < reached->len; i++) {
        if (!is_rough_leaf(prover->terms, spu_term_at(reached, i), NULL))
            continue;
        for (guint32 base = keys_of_leaf(prover->terms, spu_term_at(reached, i), &byte, &last); byte <= last; byte++) {
            guint32 key = base + byte;
            g_array_append_val(keys, key);
        }
    }
    g_hash_table_insert(prover->leaves, spu_term_key(term), keys);
    return keys;
}

static void add_keys(GHashTable *set, const GArray *keys)
{
    for (guint i = 0; i < keys->len; i++)
        g_hash_table_add(set, spu_term_key(spu_term_at(keys, i)));
}

static guint count_among(GHashTable *set, const GArray *keys)
{
    guint count = 0;
    for (guint i = 0; i < keys->len; i++)
        count += g_hash_table_contains(set, spu_term_key(spu_term_at(keys, i)));
    return count;
}

/* The facts about the leaves of @goal alone; or with @is_closed all that have a bearing on it, however remote. */
static GArray *select_facts(SpuProver *prover, SpuTerm goal, bool is_closed, bool takes_guards)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    guint n_facts = prover->facts ? prover->facts->len : 0;
    g_autofree bool *is_chosen = g_new0(bool, n_facts + 1);
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    if (n_facts)
        add_keys(keys, leaves_of(prover, goal));
    for (bool grows = true; grows;) {
        grows = false;
        for (guint i = 0; i < n_facts; i++) {
            SpuTerm fact = spu_term_at(prover->facts, i);
            if (is_chosen[i] || spu_facts_is_conjunction(prover->terms, fact) ||
                (!takes_guards && spu_fact_is_guard(prover->terms, fact)))
                continue;
            const GArray *own = leaves_of(prover, fact);
            if (count_among(keys, own) < (is_closed ? 1 : own->len))
                continue;
            is_chosen[i] = true;
            g_array_append_val(chosen, fact);
            add_keys(keys, own);
            grows = is_closed;
        }
    }
    return chosen;
}

/* Guards bear only on overlaps, and are slow for the solver. */
static GArray *facts_about(SpuProver *prover, SpuTerm goal, bool is_closed)
{
    return select_facts(prover, goal, is_closed, false);
}

bool spu_facts_mention_all_of(SpuProver *prover, SpuTerm term)
{
    if (!prover->facts || !prover->facts->len)
        return false;
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < prover->facts->len; i++)
        add_keys(keys, leaves_of(prover, spu_term_at(prover->facts, i)));
    const GArray *own = leaves_of(prover, term);
    /* An index that has been loaded is bounded by its width, and needs no fact. */
    for (guint i = 0; i < own->len; i++)
        if (spu_term_is(prover->terms, spu_term_at(own, i) / 4, SPU_TERM_SYMBOL) &&
            !spu_term_lookup(keys, spu_term_at(own, i)))
            return false;
    return count_among(keys, own);
}

static SpuTerm placeholder(SpuTerms *terms, GHashTable *named, guint32 key, guint width)
{
    if (!spu_term_lookup(named, key))
        spu_term_insert(named, key, spu_term_symbol(terms, width, PLACEHOLDER_NAMES + g_hash_table_size(named)));
    return spu_term_lookup(named, key);
}

static SpuTerm stand_in(SpuTerms *terms, GHashTable *named, SpuTerm leaf)
{
    SpuTermNode node = spu_term_node(terms, leaf);
    guint first, last;
    guint32 key = keys_of_leaf(terms, leaf, &first, &last);
    if (!spu_term_load_of(terms, leaf)) {
        SpuTerm free = spu_term_and(terms, placeholder(terms, named, key, node.width),
                                    spu_term_constant(terms, node.width, ~node.zeros));
        return spu_term_or(terms, free, spu_term_constant(terms, node.width, node.ones));
    }
    SpuTerm bytes[4] = {0};
    for (guint byte = first; byte <= last; byte++)
        bytes[last - byte] = placeholder(terms, named, key + byte, 8);
    guint low = node.kind == SPU_TERM_EXTRACT ? node.parameter % 8 : 0;
    return spu_term_extract(terms, spu_term_concat_all(terms, bytes, last - first + 1), low, node.width);
}

typedef enum { EFFORT_IF_A_FACT_BEARS, EFFORT_ROUGH, EFFORT_SMALL, EFFORT_ALL } Effort;

typedef struct {
    SpuTerm term;
    GHashTable *symbols; /* what stands for each of the prover's own */
    bool is_exact;       /* nothing was lost */
} Question;

/* All @conditions as one, with their leaves and the terms in @more made into symbols that are numbered as they come.
 * It holds whenever they do. */
static Question generalize(SpuProver *prover, const GArray *conditions, GHashTable *more, Effort effort)
{
    SpuTerms *terms = prover->terms;
    SpuTermTest stands = effort <= EFFORT_ROUGH ? is_rough_leaf : is_leaf;
    g_autoptr(GArray) reached =
        spu_terms_reach(terms, &g_array_index(conditions, SpuTerm, 0), conditions->len, stands, more);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL), remade = g_hash_table_new(NULL, NULL);
    Question question = {spu_term_constant(terms, 1, 1), g_hash_table_new(NULL, NULL), true};
    for (guint i = 0; i < reached->len; i++) {
        SpuTerm term = spu_term_at(reached, i);
        bool stands_alone = stands(terms, term, more), is_symbol = spu_term_is(terms, term, SPU_TERM_SYMBOL);
        question.is_exact &= !stands_alone || is_symbol;
        SpuTerm general = stands_alone ? stand_in(terms, named, term) : spu_prover_remake(prover, term, remade);
        spu_term_insert(remade, term, general);
        if (is_symbol)
            spu_term_insert(question.symbols, term, general);
    }
    for (guint i = 0; i < conditions->len; i++)
        question.term = spu_term_and(terms, question.term, spu_term_lookup(remade, spu_term_at(conditions, i)));
    return question;
}

static SpuSolverAnswer ask(SpuProver *prover, const SpuTerm *conditions, guint count, bool is_thorough)
{
    gint64 start = g_get_monotonic_time();
    if (spu_prover_must_stop(prover))
        return SPU_SOLVER_UNKNOWN;
    SpuSolverAnswer answer = spu_solver_ask(prover->solver, conditions, count, 1, prover->deadline);
    if (answer == SPU_SOLVER_UNKNOWN && is_thorough)
        answer =
            spu_solver_ask(prover->solver, conditions, count, prover->work_limit ? HARD_WORK : 0, prover->deadline);
    spu_proof_log("solver: %s in %.1f ms, at %u", (const char *[]){"", "unknown", "possible", "impossible"}[answer],
                  (double)(g_get_monotonic_time() - start) / 1000, spu_prover_work(prover));
    return answer;
}

static void keep_example(SpuProver *prover, const Question *question)
{
    g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, question->symbols);
    for (gpointer symbol, general; g_hash_table_iter_next(&each, &symbol, &general);)
        g_hash_table_insert(given, symbol,
                            GUINT_TO_POINTER(spu_solver_value(prover->solver, GPOINTER_TO_UINT(general))));
    if (g_hash_table_size(given) && !prover->keeps_samples)
        spu_samples_add(prover->samples, given);
}

static SpuSolverAnswer ask_in_general(SpuProver *prover, const GArray *conditions, GHashTable *more, Effort effort,
                                      bool *is_exact)
{
    Question question = generalize(prover, conditions, more, effort);
    bool is_thorough = effort == EFFORT_ALL;
    g_autoptr(GHashTable) symbols = question.symbols;
    *is_exact = question.is_exact;
    guint32 value;
    if (spu_term_is_constant(prover->terms, question.term, &value))
        return value ? SPU_SOLVER_POSSIBLE : SPU_SOLVER_IMPOSSIBLE;
    SpuSolverAnswer answer = spu_term_lookup(prover->answers, question.term);
    for (guint sample = 0; !answer && !question.is_exact && sample < 2; sample++)
        answer = spu_sample(prover, sample, question.term) ? SPU_SOLVER_POSSIBLE : answer;
    if (!answer || (answer == SPU_SOLVER_UNKNOWN && is_thorough)) {
        answer = ask(prover, &question.term, 1, is_thorough);
        if (!spu_prover_must_stop(prover))
            spu_term_insert(prover->answers, question.term, answer);
        if (answer == SPU_SOLVER_POSSIBLE && question.is_exact)
            keep_example(prover, &question);
    }
    return answer;
}

static bool is_about_registers(SpuProver *prover, SpuTerm fact)
{
    const GArray *keys = leaves_of(prover, fact);
    for (guint i = 0; i < keys->len; i++)
        if (!spu_term_is(prover->terms, spu_term_at(keys, i) / 4, SPU_TERM_SYMBOL))
            return false;
    return !spu_facts_is_conjunction(prover->terms, fact);
}

static GArray *facts_about_registers(SpuProver *prover)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    for (guint i = 0; prover->facts && i < prover->facts->len; i++)
        if (is_about_registers(prover, spu_term_at(prover->facts, i)))
            g_array_append_vals(chosen, &g_array_index(prover->facts, SpuTerm, i), 1);
    return chosen;
}

guint spu_facts_find_samples(SpuProver *prover, SpuTerm also)
{
    g_autoptr(GArray) conditions = facts_about_registers(prover);
    if (also)
        g_array_append_val(conditions, also);
    guint samples = spu_samples_satisfying(prover, conditions);
    if (samples)
        return samples;
    Question question = generalize(prover, conditions, NULL, EFFORT_SMALL);
    g_autoptr(GHashTable) symbols = question.symbols;
    if (!question.is_exact || g_hash_table_contains(prover->unsampled, spu_term_key(question.term)))
        return 0;
    if (ask(prover, &question.term, 1, false) == SPU_SOLVER_POSSIBLE)
        keep_example(prover, &question);
    else
        g_hash_table_add(prover->unsampled, spu_term_key(question.term));
    return spu_samples_satisfying(prover, conditions);
}

guint spu_facts_make_samples(SpuProver *prover)
{
    guint found = spu_facts_find_samples(prover, SPU_NO_TERM);
    g_autoptr(GArray) facts = facts_about_registers(prover);
    g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);
    for (guint i = 0; found && i < facts->len; i++) {
        const GArray *keys = leaves_of(prover, spu_term_at(facts, i));
        for (guint k = 0; k < keys->len; k++)
            spu_term_insert(given, spu_term_at(keys, k) / 4,
                            spu_sample(prover, (guint)__builtin_ctz(found), spu_term_at(keys, k) / 4));
    }
    return found | spu_samples_fill(prover->samples, given);
}

bool spu_facts_are_refuted_in(SpuProver *prover, guint samples, SpuTerm condition)
{
    g_autoptr(GArray) denied = facts_about(prover, condition, true);
    SpuTerm denial = spu_term_not(prover->terms, condition);
    return samples & spu_samples_satisfying(prover, g_array_append_val(denied, denial));
}

guint32 spu_term_first_loaded_byte(SpuProver *prover, SpuTerm term)
{
    const GArray *keys = leaves_of(prover, term);
    guint32 first = G_MAXUINT32;
    for (guint i = 0; i < keys->len; i++)
        if (!spu_term_is(prover->terms, spu_term_at(keys, i) / 4, SPU_TERM_SYMBOL))
            first = MIN(first, spu_term_at(keys, i));
    return first;
}

bool spu_term_picks(SpuTerms *terms, SpuTerm term)
{
    g_autoptr(GArray) reached = spu_terms_reach(terms, &term, 1, is_rough_leaf, NULL);
    for (guint i = 0; i < reached->len; i++)
        if (spu_term_is(terms, spu_term_at(reached, i), SPU_TERM_PICK))
            return true;
    return false;
}

bool spu_is_large_question(SpuProver *prover, SpuTerm term, GHashTable *opaque)
{
    g_autoptr(GArray) reached = spu_terms_reach(prover->terms, &term, 1, is_leaf, opaque);
    return reached->len > LARGE_QUESTION;
}

static bool follows(SpuProver *prover, SpuTerm goal, Effort effort, GHashTable *more)
{
    guint32 value;
    if (spu_term_is_constant(prover->terms, goal = spu_term_settle(prover->terms, goal), &value))
        return value;
    g_autoptr(GArray) all = facts_about(prover, goal, true);
    if (!all->len && effort == EFFORT_IF_A_FACT_BEARS)
        return false;
    SpuTerm denial = spu_term_not(prover->terms, goal);
    if (spu_intervals_meet(prover->terms, all, denial) == SPU_SOLVER_IMPOSSIBLE)
        return true;
    guint refuting = spu_samples_satisfying(prover, g_array_append_val(all, denial));
    /* Facts about addresses say which loads are one. */
    bool needs_all_facts = effort == EFFORT_ALL && !is_about_registers(prover, goal);
    if (refuting && (!needs_all_facts || refuting & spu_facts_find_samples(prover, SPU_NO_TERM)))
        return false;
    g_autoptr(GArray) near = facts_about(prover, goal, false);
    g_array_append_val(near, denial);
    bool is_exact = false;
    if (!refuting && near->len < all->len && (near->len > 1 || effort != EFFORT_IF_A_FACT_BEARS) &&
        ask_in_general(prover, near, more, MIN(effort, EFFORT_SMALL), &is_exact) == SPU_SOLVER_IMPOSSIBLE)
        return true;
    SpuSolverAnswer answer = refuting ? SPU_SOLVER_POSSIBLE : ask_in_general(prover, all, more, effort, &is_exact);
    if (answer == SPU_SOLVER_POSSIBLE && effort == EFFORT_ALL && !is_exact) {
        g_array_append_vals(all, prover->facts->data, prover->facts->len);
        answer = ask(prover, &g_array_index(all, SpuTerm, 0), all->len, false);
    }
    return answer == SPU_SOLVER_IMPOSSIBLE;
}

/* Each trip of a loop asks about the next value of its counter, so a second such question is asked of many at once. */
bool spu_facts_suggest(SpuProver *prover, SpuTerm condition)
{
    SpuTerm denial = spu_term_not(prover->terms, condition), earlier = prover->last_excluded;
    bool is_known = spu_intervals_meet(prover->terms, prover->lemmas, denial) == SPU_SOLVER_IMPOSSIBLE;
    if (!is_known && !follows(prover, condition, EFFORT_IF_A_FACT_BEARS, NULL))
        return false;
    prover->last_excluded = denial;
    for (guint steps = MOST_TRIPS_AHEAD; !is_known && steps > 4; steps /= 2) {
        SpuTerm range = spu_interval_extrapolate(prover->terms, earlier, denial, steps - 3);
        SpuTerm lemma = range ? spu_term_not(prover->terms, range) : SPU_NO_TERM;
        if ((is_known = lemma && follows(prover, lemma, EFFORT_IF_A_FACT_BEARS, NULL)))
            g_array_append_val(prover->lemmas, lemma);
    }
    return true;
}

SpuSolverAnswer spu_facts_allow_range(SpuProver *prover, SpuTerm condition)
{
    g_autoptr(GArray) near = select_facts(prover, condition, false, true);
    return spu_intervals_meet(prover->terms, near, condition);
}

bool spu_facts_imply_roughly(SpuProver *prover, SpuTerm condition)
{
    return follows(prover, condition, EFFORT_ROUGH, NULL);
}

bool spu_facts_imply(SpuProver *prover, SpuTerm condition)
{
    return follows(prover, condition, prover->is_hasty ? EFFORT_SMALL : EFFORT_ALL, NULL);
}

bool spu_facts_imply_nearby(SpuProver *prover, SpuTerm condition, GHashTable *opaque)
{
    return follows(prover, condition, EFFORT_SMALL, opaque);
}

bool spu_facts_are_contradictory(SpuProver *prover)
{
    bool is_exact;
    return prover->facts->len && !spu_samples_satisfying(prover, prover->facts) &&
           ask_in_general(prover, prover->facts, NULL, prover->is_hasty ? EFFORT_SMALL : EFFORT_ALL, &is_exact) ==
               SPU_SOLVER_IMPOSSIBLE;
}
