/* Terms on made-up inputs, which tell unequal ones apart at no cost. Few such inputs pass a guard, so the solver's
 * examples are kept as samples too. */
#include "proof/prover.h"

#define N_FIXED 5u

typedef struct {
    GHashTable *given; /* values of symbols, or NULL */
    guint32 seed, symbol_mask, load_mask;
    GArray *values; /* guint64, by term: the seed that it was made with, and the value */
} Sample;

typedef struct SpuSamples {
    Sample of[SPU_N_SAMPLES];
    guint n_examples;
} SpuSamples;

/* After random words come some like counts, like pointers that overlap, like flags and like halfwords. */
SpuSamples *spu_samples_new(void)
{
    static const guint32 masks[N_FIXED][2] = {
        {G_MAXUINT32, G_MAXUINT32}, {0x7f, 0x7f}, {0x30, G_MAXUINT32}, {1, 1}, {0xffff, G_MAXUINT32}};
    SpuSamples *self = g_new0(SpuSamples, 1);
    for (guint i = 0; i < SPU_N_SAMPLES; i++)
        self->of[i] = (Sample){NULL, i + 1, masks[i < N_FIXED ? i : 0][0], masks[i < N_FIXED ? i : 0][1],
                               g_array_new(FALSE, TRUE, sizeof(guint64))};
    return self;
}

void spu_samples_free(SpuSamples *self)
{
    for (guint i = 0; i < SPU_N_SAMPLES; i++) {
        g_clear_pointer(&self->of[i].given, g_hash_table_unref);
        g_array_unref(self->of[i].values);
    }
    g_free(self);
}

void spu_samples_add(SpuSamples *self, GHashTable *given)
{
    for (guint twice = 0; twice < 2; twice++) {
        Sample *sample = &self->of[N_FIXED + self->n_examples % (SPU_N_SAMPLES - N_FIXED)];
        g_clear_pointer(&sample->given, g_hash_table_unref);
        sample->given = g_hash_table_ref(given);
        sample->seed = SPU_N_SAMPLES + ++self->n_examples;
    }
}

guint spu_samples_fill(SpuSamples *self, GHashTable *given)
{
    for (guint i = N_FIXED; i < SPU_N_SAMPLES; i += 2)
        spu_samples_add(self, given);
    return (1u << SPU_N_SAMPLES) - (1u << N_FIXED);
}

guint spu_samples_count(const SpuSamples *self)
{
    return MIN(N_FIXED + self->n_examples, SPU_N_SAMPLES);
}

static guint32 mix(guint32 a, guint32 b)
{
    guint64 hash = ((guint64)a << 32 | b) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return (guint32)((hash ^ hash >> 31) * G_GUINT64_CONSTANT(0xbf58476d1ce4e5b9) >> 32);
}

static guint32 value_of(const Sample *self, SpuTerm term)
{
    return (guint32)g_array_index(self->values, guint64, term);
}

static guint32 load(const SpuTerms *terms, const Sample *self, const SpuTermNode *node)
{
    guint32 quadword = value_of(self, node->arguments[1]) / SPU_QUAD_BYTES;
    SpuTerm memory = node->arguments[0];
    for (; spu_term_is(terms, memory, SPU_TERM_STORE); memory = terms->nodes[memory].arguments[0])
        if (value_of(self, terms->nodes[memory].arguments[1]) / SPU_QUAD_BYTES == quadword)
            return value_of(self, terms->nodes[memory].arguments[2 + node->parameter]);
    return mix(mix(value_of(self, memory), SPU_QUAD_WORDS * quadword + node->parameter), self->seed) & self->load_mask;
}

static guint32 evaluate(const SpuTerms *terms, const Sample *self, SpuTerm term)
{
    const SpuTermNode *node = &terms->nodes[term];
    guint32 hash = node->parameter, mask = spu_width_mask(node->width ? node->width : 32);
    guint32 arguments[SPU_MAX_TERM_ARGUMENTS];
    gpointer given;
    switch (node->kind) {
    case SPU_TERM_SYMBOL:
        if (self->given && g_hash_table_lookup_extended(self->given, spu_term_key(term), NULL, &given))
            return GPOINTER_TO_UINT(given);
        return mix(hash, self->seed) & mask & (node->width ? self->symbol_mask : mask);
    case SPU_TERM_LOAD:
        return load(terms, self, node);
    case SPU_TERM_OPAQUE:
    case SPU_TERM_STORE:
        for (guint i = 0; i < node->n_arguments; i++)
            hash = mix(hash, value_of(self, node->arguments[i]));
        return hash & mask;
    default:
        for (guint i = 0; i < node->n_arguments; i++)
            arguments[i] = value_of(self, node->arguments[i]);
        return spu_term_apply(terms, term, arguments);
    }
}

static bool is_known(const SpuTerms *terms, SpuTerm term, gpointer sample)
{
    return g_array_index(((Sample *)sample)->values, guint64, term) >> 32 == ((Sample *)sample)->seed;
}

guint32 spu_sample(SpuProver *prover, guint sample, SpuTerm term)
{
    Sample *self = &prover->samples->of[sample];
    if (self->values->len <= term)
        g_array_set_size(self->values, term + 1);
    if (!is_known(prover->terms, term, self)) {
        g_autoptr(GArray) reached = spu_terms_reach(prover->terms, &term, 1, is_known, self);
        for (guint i = 0; i < reached->len; i++)
            if (!is_known(prover->terms, spu_term_at(reached, i), self))
                g_array_index(self->values, guint64, spu_term_at(reached, i)) =
                    (guint64)self->seed << 32 | evaluate(prover->terms, self, spu_term_at(reached, i));
    }
    return value_of(self, term);
}

guint spu_samples_satisfying(SpuProver *prover, const GArray *conditions)
{
    guint satisfying = 0;
    for (guint sample = 0; sample < spu_samples_count(prover->samples); sample++) {
        guint i = conditions->len;
        while (i > 0 && spu_sample(prover, sample, spu_term_at(conditions, i - 1)))
            i--;
        satisfying |= (guint)!i << sample;
    }
    return satisfying;
}

bool spu_samples_agree(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    return a == b || (spu_sample(prover, 0, a) == spu_sample(prover, 0, b) &&
                      spu_sample(prover, 1, a) == spu_sample(prover, 1, b));
}
