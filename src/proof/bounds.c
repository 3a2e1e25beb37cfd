/* A count of passes could wrap like any other number. These are the facts that say it has not, as the loop's own test
 * suggests them. */
#include "proof/invariant.h"

static SpuTerm at_pass(SpuInvariant *self, SpuTerm term, SpuTerm pass)
{
    g_autoptr(GHashTable) table = g_hash_table_new(NULL, NULL);
    spu_term_insert(table, self->passes, pass);
    spu_prover_substitute(self->prover, table, &term, 1);
    return term;
}

/* What each pass adds to @term, or 0. */
static gint32 slope_of(SpuInvariant *self, SpuTerm term)
{
    SpuTerms *terms = self->prover->terms;
    SpuTerm next = at_pass(self, term, spu_term_scale(terms, self->passes, 1, 1));
    guint32 slope, spare = 32 - spu_term_width(terms, term);
    return spu_term_is_constant(terms, spu_term_subtract(terms, next, term), &slope) ? (gint32)(slope << spare) >> spare
                                                                                     : 0;
}

static void guess_at_most(SpuInvariant *self, SpuTerm a, SpuTerm b)
{
    SpuTerms *terms = self->prover->terms;
    SpuTerm fact = spu_term_not(terms, spu_term_below(terms, spu_term_extend(terms, b, 32, false), a));
    if (!spu_term_is(terms, fact, SPU_TERM_CONSTANT))
        g_array_append_val(self->facts, fact);
}

static guint32 size_of(gint32 slope)
{
    return slope < 0 ? -(guint32)slope : (guint32)slope;
}

static void guess_no_wrap(SpuInvariant *self, SpuTerm counter, gint32 slope)
{
    SpuTerms *terms = self->prover->terms;
    guess_at_most(self, self->passes,
                  spu_term_constant(terms, 32, spu_width_mask(spu_term_width(terms, counter)) / size_of(slope)));
}

/* The loop goes on until @counter is zero. */
static void guess_countdown(SpuInvariant *self, SpuTerm counter, gint32 slope)
{
    SpuTerms *terms = self->prover->terms;
    SpuTerm first = at_pass(self, counter, spu_term_constant(terms, 32, 0));
    SpuTerm distance = spu_term_scale(terms, first, slope < 0 ? 1 : G_MAXUINT32, 0);
    guint32 step = size_of(slope), shift = (guint32)__builtin_ctz(step);
    if (step == 1u << shift) {
        guess_at_most(self, self->passes,
                      spu_term_extract(terms, distance, shift, spu_term_width(terms, distance) - shift));
    } else {
        guess_at_most(self, spu_term_scale(terms, self->passes, step, 0), distance);
        guess_no_wrap(self, counter, slope);
    }
}

static void guess_monotonic(SpuInvariant *self, SpuTermKind kind, SpuTerm counter, gint32 slope)
{
    SpuTerms *terms = self->prover->terms;
    SpuTerm first = at_pass(self, counter, spu_term_constant(terms, 32, 0));
    first = spu_term_scale(terms, first, 1, -(guint32)slope);
    counter = spu_term_scale(terms, counter, 1, -(guint32)slope);
    SpuTerm low = slope > 0 ? first : counter, high = slope > 0 ? counter : first;
    SpuTerm fact = spu_term_not(terms, (kind == SPU_TERM_LESS ? spu_term_less : spu_term_below)(terms, high, low));
    g_array_append_val(self->facts, fact);
    guess_no_wrap(self, counter, slope);
}

void spu_guess_bounds(SpuInvariant *self, SpuTerm condition)
{
    SpuTerms *terms = self->prover->terms;
    SpuTermNode node = spu_term_node(terms, condition);
    if (node.kind == SPU_TERM_NOT)
        node = spu_term_node(terms, node.arguments[0]);
    if (node.kind == SPU_TERM_EQUAL) {
        SpuTerm counter = spu_term_subtract(terms, node.arguments[0], node.arguments[1]);
        gint32 slope = slope_of(self, counter);
        if (slope)
            guess_countdown(self, counter, slope);
    }
    for (guint side = 0; side < 2 && (node.kind == SPU_TERM_BELOW || node.kind == SPU_TERM_LESS); side++) {
        gint32 slope = slope_of(self, node.arguments[side]);
        if (slope)
            guess_monotonic(self, node.kind, node.arguments[side], slope);
    }
}
