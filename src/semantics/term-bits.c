/* Terms that move bits. Cutting goes through whatever was joined, and joining undoes the cut, so a value that has been
 * shuffled back into place is the term that it was. */
#include "semantics/term-private.h"

#define SHORT_SUM_ARGUMENTS 16

static SpuTerm make_extract(SpuTerms *self, SpuTerm term, guint low, guint width)
{
    return spu_term_make(self, SPU_TERM_EXTRACT, width, low, &term, 1);
}

static SpuTerm extract_pieces(SpuTerms *self, const SpuTerm *pieces, guint n_pieces, guint low, guint width)
{
    SpuTerm result = SPU_NO_TERM;
    for (guint i = n_pieces, at = 0; i > 0 && at < low + width; i--) {
        guint end = at + spu_term_width(self, pieces[i - 1]);
        if (end > low) {
            guint from = MAX(at, low);
            SpuTerm part = spu_term_extract(self, pieces[i - 1], from - at, MIN(end, low + width) - from);
            result = result ? spu_term_concat(self, part, result) : part;
        }
        at = end;
    }
    return result;
}

static bool is_multiple(const SpuTerms *self, const SpuTermNode *sum, guint shift)
{
    guint32 factors = sum->parameter;
    for (guint i = 1; i < sum->n_arguments; i += 2)
        factors |= self->nodes[sum->arguments[i]].parameter;
    return (guint)__builtin_ctz(factors) == shift;
}

static SpuTerm low_bits_of_part(SpuTerms *self, SpuTerm part, guint width)
{
    return spu_term_is(self, part, SPU_TERM_SUM) ? make_extract(self, part, 0, width)
                                                 : spu_term_extract(self, part, 0, width);
}

/* The low bits of a sum are the sum of the low bits. Rotating a long sum would list its terms again at every width, so
 * that is done only for whole elements and addresses. */
static SpuTerm extract_of_sum(SpuTerms *self, SpuTerm term, guint low, guint width)
{
    SpuTermNode node = spu_term_node(self, term);
    guint shift = spu_sum_shift(self, &node);
    if (shift && low + width > shift && low) {
        SpuTerm pieces[] = {spu_term_extract(self, node.arguments[0], 0, node.width - shift),
                            spu_term_constant(self, shift, 0)};
        return extract_pieces(self, pieces, 2, low, width);
    }
    guint end = low + width <= 4 ? 4 : low + width;
    if (low && end < node.width && (end == 4 || end == 18))
        return spu_term_extract(self, spu_term_extract(self, term, 0, end), low, width);
    /* A pointer's alignment is left alone. */
    if (low > 4 && low + width == node.width && is_multiple(self, &node, low)) {
        SpuTerm quotient = spu_term_constant(self, width, node.parameter >> low);
        for (guint i = 0; i < node.n_arguments; i += 2)
            quotient = spu_term_add_scaled(self, quotient, low_bits_of_part(self, node.arguments[i], width),
                                           self->nodes[node.arguments[i + 1]].parameter >> low);
        return quotient;
    }
    bool is_element = width == 4 || width == 8 || width == 16 || width == 18;
    if (low || (node.n_arguments > SHORT_SUM_ARGUMENTS && !is_element))
        return make_extract(self, term, low, width);
    SpuTerm arguments[SPU_MAX_TERM_ARGUMENTS] = {0};
    for (guint i = 0; i < node.n_arguments; i += 2)
        arguments[i] = low_bits_of_part(self, node.arguments[i], width);
    return spu_sum_remake(self, &node, arguments);
}

static bool selects_constants(const SpuTerms *self, const SpuTermNode *node)
{
    return node->kind == SPU_TERM_SELECT && spu_term_is(self, node->arguments[1], SPU_TERM_CONSTANT) &&
           spu_term_is(self, node->arguments[2], SPU_TERM_CONSTANT);
}

SpuTerm spu_term_extract(SpuTerms *self, SpuTerm term, guint low, guint width)
{
    SpuTermNode node = spu_term_node(self, term);
    g_assert(width > 0 && low + width <= node.width);
    if (width == node.width)
        return term;
    if (!(~(node.zeros | node.ones) >> low & spu_width_mask(width)))
        return spu_term_constant(self, width, node.ones >> low);
    if (selects_constants(self, &node))
        return spu_term_select(self, node.arguments[0], spu_term_extract(self, node.arguments[1], low, width),
                               spu_term_extract(self, node.arguments[2], low, width));
    switch (node.kind) {
    case SPU_TERM_EXTRACT:
        return spu_term_extract(self, node.arguments[0], node.parameter + low, width);
    case SPU_TERM_CONCAT:
        return extract_pieces(self, node.arguments, node.n_arguments, low, width);
    case SPU_TERM_SPREAD:
        return spu_term_spread(self, node.arguments[0], width);
    case SPU_TERM_NOT:
        return spu_term_not(self, spu_term_extract(self, node.arguments[0], low, width));
    case SPU_TERM_SUM:
        return extract_of_sum(self, term, low, width);
    default:
        return make_extract(self, term, low, width);
    }
}

/* The bit that a term repeats, which for one bit is itself. */
static SpuTerm repeated_bit(const SpuTerms *self, SpuTerm term)
{
    const SpuTermNode *node = &self->nodes[term];
    return node->kind == SPU_TERM_SPREAD ? node->arguments[0] : node->width == 1 ? term : SPU_NO_TERM;
}

/* The high bits of a term, above its low ones or above other constants than those are. */
static SpuTerm fuse_extract(SpuTerms *self, const SpuTermNode *high, SpuTerm low)
{
    SpuTerm whole = high->arguments[0];
    SpuTermNode below = spu_term_node(self, low);
    if (high->parameter < below.width)
        return SPU_NO_TERM;
    guint from = high->parameter - below.width, width = high->width + below.width;
    bool is_sum = spu_term_is(self, whole, SPU_TERM_SUM);
    if (!is_sum && below.kind != SPU_TERM_CONSTANT && (below.kind != SPU_TERM_EXTRACT || below.arguments[0] != whole))
        return SPU_NO_TERM;
    SpuTerm own = spu_term_extract(self, whole, from, below.width);
    guint32 value;
    if (own == low)
        return spu_term_extract(self, whole, from, width);
    if (is_sum && !from && below.kind == SPU_TERM_CONSTANT && spu_term_is_constant(self, own, &value))
        return spu_term_extract(self, spu_term_scale(self, whole, 1, below.parameter - value), 0, width);
    return SPU_NO_TERM;
}

/* One piece for two neighbours, if there is one. */
static SpuTerm fuse(SpuTerms *self, SpuTerm high, SpuTerm low)
{
    SpuTermNode above = spu_term_node(self, high), below = spu_term_node(self, low);
    guint width = above.width + below.width;
    if (above.kind == SPU_TERM_CONSTANT && below.kind == SPU_TERM_CONSTANT)
        return spu_term_constant(self, width, above.parameter << below.width | below.parameter);
    if (repeated_bit(self, high) && repeated_bit(self, high) == repeated_bit(self, low))
        return spu_term_spread(self, repeated_bit(self, high), width);
    if (above.kind == SPU_TERM_NOT && below.kind == SPU_TERM_NOT) {
        SpuTerm plain = fuse(self, above.arguments[0], below.arguments[0]);
        return plain ? spu_term_not(self, plain) : SPU_NO_TERM;
    }
    if (above.kind != SPU_TERM_EXTRACT)
        return SPU_NO_TERM;
    if (!above.parameter && !spu_term_most(self, low) && spu_term_width(self, above.arguments[0]) == width)
        return spu_term_scale(self, above.arguments[0], spu_width_mask(below.width) + 1, 0);
    return fuse_extract(self, &above, low);
}

typedef struct {
    SpuTerm pieces[32]; /* the lowest first */
    guint count;
} Pile;

static void pile_up(SpuTerms *self, Pile *pile, SpuTerm term)
{
    SpuTermNode node = spu_term_node(self, term);
    if (node.kind == SPU_TERM_CONCAT) {
        for (guint i = node.n_arguments; i > 0; i--)
            pile_up(self, pile, node.arguments[i - 1]);
        return;
    }
    SpuTerm fused = pile->count ? fuse(self, term, pile->pieces[pile->count - 1]) : SPU_NO_TERM;
    if (fused && !spu_term_is(self, fused, SPU_TERM_CONCAT)) {
        pile->count--;
        pile_up(self, pile, fused);
    } else {
        pile->pieces[pile->count++] = term;
    }
}

SpuTerm spu_term_concat_all(SpuTerms *self, const SpuTerm *pieces, guint n_pieces)
{
    Pile pile = {.count = 0};
    guint width = 0;
    for (guint i = n_pieces; i > 0; i--) {
        width += spu_term_width(self, pieces[i - 1]);
        g_assert(width <= 32);
        pile_up(self, &pile, pieces[i - 1]);
    }
    if (pile.count == 1)
        return pile.pieces[0];
    SpuTerm arguments[G_N_ELEMENTS(pile.pieces)];
    for (guint i = 0; i < pile.count; i++)
        arguments[i] = pile.pieces[pile.count - 1 - i];
    return spu_term_make(self, SPU_TERM_CONCAT, width, 0, arguments, pile.count);
}

SpuTerm spu_term_concat(SpuTerms *self, SpuTerm high, SpuTerm low)
{
    return spu_term_concat_all(self, (SpuTerm[]){high, low}, 2);
}

SpuTerm spu_term_spread(SpuTerms *self, SpuTerm bit, guint width)
{
    guint32 value;
    bit = spu_term_settle(self, bit);
    if (spu_term_is_constant(self, bit, &value))
        return spu_term_constant(self, width, -value);
    return width == 1 ? bit : spu_term_make(self, SPU_TERM_SPREAD, width, 0, &bit, 1);
}

SpuTerm spu_term_extend(SpuTerms *self, SpuTerm term, guint width, bool is_signed)
{
    guint own = spu_term_width(self, term);
    if (own == width)
        return term;
    SpuTerm fill = is_signed ? spu_term_spread(self, spu_term_extract(self, term, own - 1, 1), width - own)
                             : spu_term_constant(self, width - own, 0);
    return spu_term_concat(self, fill, term);
}

SpuTerm spu_term_shift(SpuTerms *self, SpuTermKind kind, SpuTerm term, SpuTerm count)
{
    guint width = spu_term_width(self, term);
    guint32 bits;
    if (!spu_term_is_constant(self, count, &bits))
        return spu_term_most(self, term) ? spu_term_make_two(self, kind, width, term, count) : term;
    if (kind == SPU_TERM_SHIFT_SIGNED)
        bits = MIN(bits, width - 1);
    if (bits >= width)
        return spu_term_constant(self, width, 0);
    if (kind != SPU_TERM_SHIFT_LEFT)
        return spu_term_extend(self, spu_term_extract(self, term, bits, width - bits), width,
                               kind == SPU_TERM_SHIFT_SIGNED);
    /* As a product, a shifted index can still be added to and compared. */
    bool is_long = spu_term_is(self, term, SPU_TERM_SUM) && self->nodes[term].n_arguments > SHORT_SUM_ARGUMENTS;
    if (!bits || (!spu_term_is(self, term, SPU_TERM_CONCAT) && !is_long))
        return spu_term_scale(self, term, 1u << bits, 0);
    return spu_term_concat(self, spu_term_extract(self, term, 0, width - bits), spu_term_constant(self, bits, 0));
}

SpuTerm spu_term_pick(SpuTerms *self, SpuTerm index, const SpuTerm *words)
{
    SpuTermNode node = spu_term_node(self, index);
    if (node.kind == SPU_TERM_CONSTANT)
        return spu_term_extract(self, words[node.parameter / 4], 24 - 8 * (node.parameter % 4), 8);
    if (selects_constants(self, &node))
        return spu_term_select(self, node.arguments[0], spu_term_pick(self, node.arguments[1], words),
                               spu_term_pick(self, node.arguments[2], words));
    if (node.width == 5 && ((node.zeros | node.ones) & 16 || memcmp(words, words + 4, 4 * sizeof *words) == 0))
        return spu_term_pick(self, spu_term_extract(self, index, 0, 4), node.ones & 16 ? words + 4 : words);
    SpuTerm arguments[9] = {index};
    guint n_words = node.width == 5 ? 8 : 4;
    memcpy(arguments + 1, words, n_words * sizeof *words);
    return spu_term_make(self, SPU_TERM_PICK, 8, 0, arguments, 1 + n_words);
}
