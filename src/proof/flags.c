/* The FPSCR's flags are sticky, so only which operations have been done counts, and not their order or number. */
#include "proof/prover.h"

static SpuTerm join(SpuTerms *terms, SpuTerm flags, SpuTerm set)
{
    return spu_term_make(terms, SPU_TERM_OPAQUE, 32, SPU_FUNCTION_RAISED, (SpuTerm[]){flags, set}, 2);
}

SpuTerm spu_flags_raise(SpuProver *prover, SpuTerm flags, const SpuQuadTerm *result)
{
    SpuTerm set =
        spu_term_make(prover->terms, SPU_TERM_OPAQUE, 32, SPU_FUNCTION_FLAG_SET, result->words, SPU_QUAD_WORDS);
    return join(prover->terms, flags, set);
}

/* The sets (SpuTerm) in *@flags, in order. Leaves there what they were added to. */
static GArray *take_apart(const SpuTerms *terms, SpuTerm *flags)
{
    GArray *sets = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    while (spu_term_is(terms, *flags, SPU_TERM_OPAQUE) && terms->nodes[*flags].parameter == SPU_FUNCTION_RAISED) {
        g_array_append_vals(sets, &terms->nodes[*flags].arguments[1], 1);
        *flags = terms->nodes[*flags].arguments[0];
    }
    g_array_sort(sets, spu_term_compare);
    return sets;
}

static bool holds(GArray *sets, SpuTerm set)
{
    return g_array_binary_search(sets, &set, spu_term_compare, NULL);
}

SpuTerm spu_flags_rebase(SpuProver *prover, SpuTerm flags, SpuTerm known, SpuTerm base)
{
    g_autoptr(GArray) sets = take_apart(prover->terms, &flags), old = take_apart(prover->terms, &known);
    base = base ? base : flags;
    for (guint i = 0; i < sets->len; i++)
        if ((!i || spu_term_at(sets, i) != spu_term_at(sets, i - 1)) && !holds(old, spu_term_at(sets, i)))
            base = join(prover->terms, base, spu_term_at(sets, i));
    return base;
}

SpuTerm spu_flags_sort(SpuProver *prover, SpuTerm flags)
{
    return spu_flags_rebase(prover, flags, SPU_NO_TERM, SPU_NO_TERM);
}

static bool are_one_operation(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    const SpuTerm *ours = prover->terms->nodes[a].arguments, *theirs = prover->terms->nodes[b].arguments;
    if (prover->terms->nodes[ours[0]].parameter != prover->terms->nodes[theirs[0]].parameter)
        return false;
    for (guint word = 0; word < SPU_QUAD_WORDS; word++)
        if (!spu_words_are_equal(prover, ours[word], theirs[word]))
            return false;
    return true;
}

static bool has_like(SpuProver *prover, const GArray *sets, SpuTerm set)
{
    for (guint is_likely = 2; is_likely-- > 0;)
        for (guint i = 0; i < sets->len && !spu_prover_must_stop(prover); i++)
            if (spu_samples_agree(prover, set, spu_term_at(sets, i)) == is_likely &&
                are_one_operation(prover, set, spu_term_at(sets, i)))
                return true;
    return false;
}

static bool includes(SpuProver *prover, GArray *all, const GArray *some)
{
    for (guint i = 0; i < some->len; i++)
        if (!holds(all, spu_term_at(some, i)) && !has_like(prover, all, spu_term_at(some, i)))
            return false;
    return true;
}

bool spu_flags_equal(SpuProver *prover, SpuTerm a, SpuTerm b)
{
    if (a == b)
        return true;
    g_autoptr(GArray) in_a = take_apart(prover->terms, &a), in_b = take_apart(prover->terms, &b);
    return spu_words_are_equal(prover, a, b) && includes(prover, in_a, in_b) && includes(prover, in_b, in_a);
}
