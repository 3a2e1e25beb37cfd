#include "proof/prover.h"

#define TERMS_PER_WORK 4000000u

static guint hash_pair(gconstpointer pair)
{
    return ((const SpuPair *)pair)->at[SPU_OLD] * 65599u + ((const SpuPair *)pair)->at[SPU_NEW];
}

static gboolean equal_pairs(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(SpuPair)) == 0;
}

GHashTable *spu_pair_set_new(void)
{
    return g_hash_table_new_full(hash_pair, equal_pairs, g_free, NULL);
}

bool spu_pair_set_add(GHashTable *set, SpuPair pair)
{
    return !g_hash_table_contains(set, &pair) && g_hash_table_add(set, g_memdup2(&pair, sizeof pair));
}

SpuProver *spu_prover_new(const SpuAnalysis *before, const SpuAnalysis *after, const SpuClaim *claim, const SpuJob *job)
{
    SpuProver *self = g_new0(SpuProver, 1);
    spu_subject_init(&self->versions[SPU_OLD], before, &claim->promises);
    spu_subject_init(&self->versions[SPU_NEW], after, &claim->promises);
    self->job = job;
    self->terms = spu_terms_new();
    self->unknowns = g_array_new(FALSE, FALSE, sizeof(SpuUnknown));
    self->load_offset = spu_prover_fresh(self, 32, 0);
    self->roots = g_array_new(FALSE, FALSE, sizeof(SpuPair));
    self->rooted = spu_pair_set_new();
    self->unchanged = spu_pair_set_new();
    self->held = spu_pair_set_new();
    self->overlaps = spu_pair_set_new();
    self->solver = spu_solver_new(self->terms, job);
    self->answers = g_hash_table_new(NULL, NULL);
    self->leaves = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    self->equals = g_hash_table_new(NULL, NULL);
    self->lemmas = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    self->unsampled = g_hash_table_new(NULL, NULL);
    self->samples = spu_samples_new();
    self->places = spu_places_new(self);
    spu_find_cuts(self, claim);
    return self;
}

void spu_prover_free(SpuProver *self)
{
    spu_places_free(self->places);
    g_clear_pointer(&self->provenance, spu_provenance_free);
    spu_solver_free(self->solver);
    spu_terms_free(self->terms);
    spu_subject_clear(&self->versions[SPU_OLD]);
    spu_subject_clear(&self->versions[SPU_NEW]);
    g_clear_pointer(&self->reason, spu_phrase_free);
    g_array_unref(self->unknowns);
    g_free(self->cuts[SPU_OLD]);
    g_free(self->cuts[SPU_NEW]);
    g_array_unref(self->roots);
    g_hash_table_unref(self->rooted);
    g_hash_table_unref(self->unchanged);
    g_hash_table_unref(self->held);
    g_clear_pointer(&self->facts, g_array_unref);
    g_hash_table_unref(self->overlaps);
    g_hash_table_unref(self->answers);
    g_hash_table_unref(self->leaves);
    g_hash_table_unref(self->equals);
    g_array_unref(self->lemmas);
    g_hash_table_unref(self->unsampled);
    spu_samples_free(self->samples);
    g_free(self);
}

guint spu_prover_work(const SpuProver *self)
{
    return spu_solver_work(self->solver) + (guint)(self->terms->n_made / TERMS_PER_WORK);
}

bool spu_prover_must_stop(const SpuProver *self)
{
    return g_get_monotonic_time() >= self->deadline ||
           (self->work_limit && spu_prover_work(self) >= self->work_limit) || spu_job_is_cancelled(self->job);
}

bool spu_prover_fail(SpuProver *self, const char *format, ...)
{
    if (self->is_doomed)
        return false;
    g_clear_pointer(&self->reason, spu_phrase_free);
    va_list arguments;
    va_start(arguments, format);
    self->reason = spu_phrase_new_valist(format, arguments);
    va_end(arguments);
    g_autofree char *text = spu_phrase_word(self->reason, SPU_WORDING_ENGLISH);
    spu_proof_log("failed: %s", text);
    return false;
}

guint spu_prover_line(const SpuProver *self, guint version, guint32 address)
{
    const SpuProgram *program = self->versions[version].program;
    guint line = spu_program_line(program, address);
    /* Control that has run off the end was last at the last instruction. */
    for (guint word = program->n_words; !line && word > 0; word--)
        line = spu_program_line(program, 4 * (word - 1));
    return line;
}

SpuTerm spu_prover_fresh(SpuProver *self, guint width, guint64 origins)
{
    SpuUnknown unknown = {origins, SPU_NO_ADDRESS, 0};
    g_array_append_val(self->unknowns, unknown);
    return spu_term_symbol(self->terms, width, self->unknowns->len - 1);
}

const SpuUnknown *spu_prover_unknown(const SpuProver *self, SpuTerm symbol)
{
    return &g_array_index(self->unknowns, SpuUnknown, spu_term_node(self->terms, symbol).parameter);
}

SpuPair spu_prover_settle_pair(const SpuProver *self, SpuPair pair)
{
    for (guint version = 0; version < SPU_N_VERSIONS; version++)
        pair.at[version] = spu_subject_skip_idle(&self->versions[version], pair.at[version]);
    return pair;
}

void spu_prover_add_root(SpuProver *self, SpuPair pair)
{
    pair = spu_prover_settle_pair(self, pair);
    if (spu_pair_set_add(self->rooted, pair))
        g_array_append_val(self->roots, pair);
}

SpuTerm spu_prover_remake(SpuProver *self, SpuTerm term, GHashTable *remade)
{
    SpuTermNode node = spu_term_node(self->terms, term);
    SpuTerm arguments[SPU_MAX_TERM_ARGUMENTS];
    bool changes = false;
    for (guint i = 0; i < node.n_arguments; i++) {
        SpuTerm other = spu_term_lookup(remade, node.arguments[i]);
        arguments[i] = other ? other : node.arguments[i];
        changes |= arguments[i] != node.arguments[i];
    }
    if (!changes)
        return term;
    if (node.kind == SPU_TERM_LOAD && node.n_arguments == 2)
        return spu_memory_load_word(self, arguments[0], spu_memory_address(self, arguments[1]), node.parameter);
    if (node.kind == SPU_TERM_STORE && node.n_arguments > 2 + SPU_QUAD_WORDS)
        return spu_memory_store(self, arguments[0], spu_memory_address(self, arguments[1]), arguments + 2,
                                arguments[2 + SPU_QUAD_WORDS]);
    return spu_term_remake(self->terms, term, arguments);
}

static bool is_replaced(const SpuTerms *terms, SpuTerm term, gpointer replacements)
{
    return g_hash_table_contains(replacements, spu_term_key(term));
}

void spu_prover_substitute(SpuProver *self, GHashTable *replacements, SpuTerm *terms, guint count)
{
    if (!g_hash_table_size(replacements))
        return;
    g_autoptr(GArray) reached = spu_terms_reach(self->terms, terms, count, is_replaced, replacements);
    g_autoptr(GHashTable) remade = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < reached->len; i++) {
        SpuTerm term = spu_term_at(reached, i), other = spu_term_lookup(replacements, term);
        other = other ? other : spu_prover_remake(self, term, remade);
        if (other != term)
            spu_term_insert(remade, term, other);
    }
    for (guint i = 0; i < count; i++) {
        SpuTerm other = spu_term_lookup(remade, terms[i]);
        terms[i] = other ? other : terms[i];
    }
}
