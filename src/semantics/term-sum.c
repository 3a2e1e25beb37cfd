/* Sums in normal form: each term once, in order, with its factor. Any order of additions gives one term. */
#include "semantics/term-private.h"

/* A longer sum counts as one term in the next, or a hash function's rounds would each list all before them. */
#define MOST_OPENED 48u
#define MOST_TERMS (SPU_MAX_TERM_ARGUMENTS / 2)

typedef struct {
    SpuTerms *terms;
    guint width, count;
    guint32 offset;
    struct {
        SpuTerm term;
        guint32 factor;
    } parts[MOST_TERMS];
} Sum;

static void begin(Sum *sum, SpuTerms *terms, guint width, guint32 offset)
{
    sum->terms = terms;
    sum->width = width;
    sum->count = 0;
    sum->offset = offset;
}

static SpuTerm finish(const Sum *sum)
{
    const guint32 mask = spu_width_mask(sum->width);
    SpuTerm arguments[2 * MOST_TERMS];
    guint count = 0;
    for (guint i = 0; i < sum->count; i++) {
        guint32 factor = sum->parts[i].factor & mask;
        if (!(factor * spu_term_most(sum->terms, sum->parts[i].term) & mask))
            continue;
        arguments[count++] = sum->parts[i].term;
        arguments[count++] = spu_term_constant(sum->terms, sum->width, factor);
    }
    if (!count)
        return spu_term_constant(sum->terms, sum->width, sum->offset);
    if (count == 2 && !(sum->offset & mask)) {
        guint32 factor = sum->terms->nodes[arguments[1]].parameter;
        if (factor == 1)
            return arguments[0];
        if (factor == mask && spu_term_most(sum->terms, arguments[0]) == 1)
            return spu_term_spread(sum->terms, spu_term_extract(sum->terms, arguments[0], 0, 1), sum->width);
    }
    return spu_term_make(sum->terms, SPU_TERM_SUM, sum->width, sum->offset & mask, arguments, count);
}

static void add_whole(Sum *sum, SpuTerm term, guint32 factor)
{
    if (sum->count == MOST_TERMS) {
        SpuTerm so_far = finish(sum);
        begin(sum, sum->terms, sum->width, 0);
        add_whole(sum, so_far, 1);
    }
    guint at = sum->count;
    while (at > 0 && sum->parts[at - 1].term > term)
        at--;
    if (at > 0 && sum->parts[at - 1].term == term) {
        sum->parts[at - 1].factor += factor;
        return;
    }
    memmove(&sum->parts[at + 1], &sum->parts[at], (sum->count++ - at) * sizeof sum->parts[0]);
    sum->parts[at].term = term;
    sum->parts[at].factor = factor;
}

static void add(Sum *sum, SpuTerm term, guint32 factor);

/* Terms narrower than @sum are extended with zeros. */
static void add_parts(Sum *sum, const SpuTermNode *node, const SpuTerm *arguments, guint32 factor)
{
    sum->offset += factor * node->parameter;
    for (guint i = 0; i < node->n_arguments; i += 2)
        add(sum, spu_term_extend(sum->terms, arguments[i], sum->width, false),
            factor * sum->terms->nodes[node->arguments[i + 1]].parameter);
}

static void add_bit(Sum *sum, SpuTerm bit, guint32 factor)
{
    SpuTermNode node = spu_term_node(sum->terms, bit);
    if (node.kind == SPU_TERM_NOT) {
        sum->offset += factor;
        add(sum, spu_term_extend(sum->terms, node.arguments[0], sum->width, false), -factor);
    } else {
        add_whole(sum, spu_term_extend(sum->terms, bit, sum->width, false), factor);
    }
}

/* A narrow sum that cannot wrap is the same sum when it is wide. */
static void add_extended(Sum *sum, SpuTerm term, SpuTerm narrow, guint32 factor)
{
    SpuTermNode node = spu_term_node(sum->terms, narrow);
    if (node.width == 1)
        add_bit(sum, narrow, factor);
    else if (node.kind == SPU_TERM_SUM && node.n_arguments <= 2 * MOST_OPENED &&
             spu_sum_most(sum->terms, &node) <= spu_width_mask(node.width))
        add_parts(sum, &node, node.arguments, factor);
    else
        add_whole(sum, term, factor);
}

static void add(Sum *sum, SpuTerm term, guint32 factor)
{
    SpuTerms *terms = sum->terms;
    SpuTermNode node = spu_term_node(terms, term);
    guint32 then, otherwise;
    if (node.kind == SPU_TERM_CONSTANT) {
        sum->offset += factor * node.parameter;
    } else if (node.kind == SPU_TERM_SUM && node.n_arguments <= 2 * MOST_OPENED) {
        sum->offset += factor * node.parameter;
        for (guint i = 0; i < node.n_arguments; i += 2)
            add_whole(sum, node.arguments[i], factor * terms->nodes[node.arguments[i + 1]].parameter);
    } else if (node.kind == SPU_TERM_NOT) {
        sum->offset -= factor;
        add(sum, node.arguments[0], -factor);
    } else if (node.kind == SPU_TERM_SPREAD) {
        add_bit(sum, node.arguments[0], -factor);
    } else if (node.kind == SPU_TERM_SELECT && spu_term_is_constant(terms, node.arguments[1], &then) &&
               spu_term_is_constant(terms, node.arguments[2], &otherwise)) {
        sum->offset += factor * otherwise;
        add_bit(sum, node.arguments[0], factor * (then - otherwise));
    } else if (node.kind == SPU_TERM_CONCAT && node.n_arguments == 2 && !spu_term_most(terms, node.arguments[0])) {
        add_extended(sum, term, node.arguments[1], factor);
    } else if (node.kind == SPU_TERM_CONCAT && node.n_arguments == 3 && !spu_term_most(terms, node.arguments[0]) &&
               !spu_term_most(terms, node.arguments[2])) {
        /* An element that has been widened and shifted. */
        add(sum, spu_term_extend(terms, node.arguments[1], sum->width, false),
            factor << spu_term_width(terms, node.arguments[2]));
    } else {
        add_whole(sum, term, factor);
    }
}

SpuTerm spu_term_add_scaled(SpuTerms *self, SpuTerm a, SpuTerm b, guint32 factor)
{
    if (!spu_term_most(self, b))
        return a;
    if (!spu_term_most(self, a) && factor == 1)
        return b;
    Sum sum;
    begin(&sum, self, spu_term_width(self, a), 0);
    add(&sum, a, 1);
    add(&sum, b, factor);
    return finish(&sum);
}

SpuTerm spu_term_scale(SpuTerms *self, SpuTerm term, guint32 factor, guint32 offset)
{
    return spu_term_add_scaled(self, spu_term_like(self, term, offset), term, factor);
}

SpuTerm spu_sum_remake(SpuTerms *self, const SpuTermNode *node, const SpuTerm *arguments)
{
    Sum sum;
    begin(&sum, self, spu_term_width(self, arguments[0]), 0);
    add_parts(&sum, node, arguments, 1);
    return finish(&sum);
}

guint spu_sum_shift(const SpuTerms *self, const SpuTermNode *sum)
{
    if (sum->kind != SPU_TERM_SUM || sum->n_arguments != 2 || sum->parameter)
        return 0;
    guint32 factor = self->nodes[sum->arguments[1]].parameter;
    return factor & (factor - 1) ? 0 : (guint)__builtin_ctz(factor);
}

SpuTerm spu_term_multiply(SpuTerms *self, SpuTerm a, SpuTerm b)
{
    guint32 factor;
    if (spu_term_is_constant(self, a, &factor))
        return spu_term_scale(self, b, factor, 0);
    if (spu_term_is_constant(self, b, &factor))
        return spu_term_scale(self, a, factor, 0);
    return spu_term_make_two(self, SPU_TERM_PRODUCT, spu_term_width(self, a), MIN(a, b), MAX(a, b));
}

guint32 spu_term_offset(const SpuTerms *self, SpuTerm term)
{
    const SpuTermNode *node = &self->nodes[term];
    return node->kind == SPU_TERM_SUM || node->kind == SPU_TERM_CONSTANT ? node->parameter : 0;
}

guint32 spu_term_highest(const SpuTerms *self, SpuTerm term)
{
    const SpuTermNode *node = &self->nodes[term];
    if (node->kind != SPU_TERM_SUM)
        return spu_term_most(self, term);
    gint64 low = node->parameter, high = low;
    for (guint i = 0; i < node->n_arguments && high - low <= G_MAXINT32; i += 2) {
        gint64 reach =
            (gint64)(gint32)self->nodes[node->arguments[i + 1]].parameter * spu_term_most(self, node->arguments[i]);
        *(reach < 0 ? &low : &high) += CLAMP(reach, -(gint64)G_MAXUINT32, (gint64)G_MAXUINT32);
    }
    bool is_exact = low >= 0 && high - low <= G_MAXINT32 && high <= spu_width_mask(node->width);
    return is_exact ? (guint32)high : spu_term_most(self, term);
}

SpuTerm spu_term_without_offset(SpuTerms *self, SpuTerm term)
{
    return spu_term_scale(self, term, 1, -spu_term_offset(self, term));
}
