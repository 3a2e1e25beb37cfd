#include "proof/prover.h"

static guint32 mix(guint32 a, guint32 b)
{
    guint64 hash = ((guint64)a << 32 | b) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return (guint32)((hash ^ hash >> 31) * G_GUINT64_CONSTANT(0xbf58476d1ce4e5b9) >> 32);
}

/* Random words seldom pass a guard, so the later samples are like counts, like pointers, and like flags. */
static guint32 make_up(guint sample, guint32 seed)
{
    static const guint32 masks[SPU_N_SAMPLES] = {G_MAXUINT32, 0x7f, 0x3fff0, 1};
    return mix(seed, sample) & masks[sample];
}

static guint32 load(const SpuTerms *terms, guint sample, const SpuTermNode *node, const guint32 *values)
{
    guint32 quadword = values[node->arguments[1]] / SPU_QUAD_BYTES;
    SpuTerm memory = node->arguments[0];
    for (; spu_term_is(terms, memory, SPU_TERM_STORE); memory = terms->nodes[memory].arguments[0])
        if (values[terms->nodes[memory].arguments[1]] / SPU_QUAD_BYTES == quadword)
            return values[terms->nodes[memory].arguments[2 + node->parameter]];
    return make_up(sample, mix(values[memory], SPU_QUAD_WORDS * quadword + node->parameter));
}

static guint32 evaluate(const SpuTerms *terms, guint sample, SpuTerm term, const guint32 *values)
{
    const SpuTermNode *node = &terms->nodes[term];
    guint32 hash = node->parameter, mask = spu_width_mask(node->width ? node->width : 32);
    switch (node->kind) {
    case SPU_TERM_SYMBOL:
        return make_up(sample, hash) & mask;
    case SPU_TERM_LOAD:
        return load(terms, sample, node, values);
    case SPU_TERM_OPAQUE:
    case SPU_TERM_STORE:
        for (guint i = 0; i < node->n_arguments; i++)
            hash = mix(hash, values[node->arguments[i]]);
        return hash & mask;
    default:
        return spu_term_compute(terms, term, values);
    }
}

guint32 spu_sample(SpuProver *prover, guint sample, SpuTerm term)
{
    GArray *values = prover->samples[sample];
    guint known = MAX(values->len, 1);
    g_array_set_size(values, MAX(known, term + 1));
    guint32 *all = &g_array_index(values, guint32, 0);
    for (SpuTerm next = known; next <= term; next++)
        all[next] = evaluate(prover->terms, sample, next, all);
    return all[term];
}

bool spu_samples_agree(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    return a == b || (spu_sample(prover, 0, a) == spu_sample(prover, 0, b) &&
                      spu_sample(prover, 1, a) == spu_sample(prover, 1, b));
}
