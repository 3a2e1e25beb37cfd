/* Bitwise operations, choices and comparisons. The SPU's comparisons give masks, so these turn masks back into the
 * conditions that they came from. */
#include "semantics/term-private.h"

#define MOST_PIECES 4u /* that an operation is cut into */
#define MOST_OPENED 48u

static SpuTerm truth(SpuTerms *self, bool value)
{
    return spu_term_constant(self, 1, value);
}

static bool is_all_ones(const SpuTerms *self, SpuTerm term)
{
    return self->nodes[term].ones == spu_width_mask(self->nodes[term].width);
}

/* The condition of a term that is all zeros or all ones. */
static SpuTerm mask_condition(SpuTerms *self, SpuTerm term)
{
    if (spu_term_is(self, term, SPU_TERM_SPREAD))
        return self->nodes[term].arguments[0];
    if (!spu_term_most(self, term) || is_all_ones(self, term))
        return truth(self, is_all_ones(self, term));
    return SPU_NO_TERM;
}

/* The width of the lowest piece of a term that is made of a few, else 0. A constant's pieces are its runs. */
static guint first_piece(const SpuTerms *self, SpuTerm term)
{
    const SpuTermNode *node = &self->nodes[term];
    if (node->kind == SPU_TERM_CONCAT)
        return node->n_arguments <= MOST_PIECES ? spu_term_width(self, node->arguments[node->n_arguments - 1]) : 0;
    guint32 edges = (node->parameter ^ node->parameter >> 1) & spu_width_mask(node->width - 1u);
    if (node->kind != SPU_TERM_CONSTANT || !edges || (guint)__builtin_popcount(edges) >= MOST_PIECES)
        return 0;
    return (guint)__builtin_ctz(edges) + 1;
}

static SpuTerm above(SpuTerms *self, SpuTerm term, guint low)
{
    return spu_term_extract(self, term, low, spu_term_width(self, term) - low);
}

SpuTerm spu_term_not(SpuTerms *self, SpuTerm term)
{
    SpuTermNode node = spu_term_node(self, term = spu_term_settle(self, term));
    SpuTerm pieces[32];
    switch (node.kind) {
    case SPU_TERM_CONSTANT:
        return spu_term_constant(self, node.width, ~node.parameter);
    case SPU_TERM_NOT:
        return node.arguments[0];
    case SPU_TERM_SPREAD:
        return spu_term_spread(self, spu_term_not(self, node.arguments[0]), node.width);
    case SPU_TERM_CONCAT:
        for (guint i = 0; i < node.n_arguments; i++)
            pieces[i] = spu_term_not(self, node.arguments[i]);
        return spu_term_concat_all(self, pieces, node.n_arguments);
    default:
        return spu_term_make(self, SPU_TERM_NOT, node.width, 0, &term, 1);
    }
}

typedef struct {
    SpuTermKind kind;
    SpuTerm terms[2 * MOST_OPENED + 1];
    guint count;
    guint32 constant;
} List;

static guint32 combine(SpuTermKind kind, guint32 a, guint32 b)
{
    return kind == SPU_TERM_AND ? a & b : kind == SPU_TERM_OR ? a | b : a ^ b;
}

static void list_one(const SpuTerms *self, List *list, SpuTerm term)
{
    guint32 value;
    if (spu_term_is_constant(self, term, &value)) {
        list->constant = combine(list->kind, list->constant, value);
        return;
    }
    guint at = list->count;
    while (at > 0 && list->terms[at - 1] > term)
        at--;
    gsize later = (list->count - at) * sizeof(SpuTerm);
    if (!at || list->terms[at - 1] != term) {
        memmove(&list->terms[at + 1], &list->terms[at], later);
        list->terms[at] = term;
        list->count++;
    } else if (list->kind == SPU_TERM_XOR) {
        memmove(&list->terms[at - 1], &list->terms[at], later);
        list->count--;
    }
}

static void list_all(const SpuTerms *self, List *list, SpuTerm term)
{
    const SpuTermNode *node = &self->nodes[term];
    if (list->kind == SPU_TERM_XOR && node->kind == SPU_TERM_NOT) {
        list->constant = ~list->constant;
        list_all(self, list, node->arguments[0]);
    } else if (node->kind == list->kind && node->n_arguments <= MOST_OPENED) {
        for (guint i = 0; i < node->n_arguments; i++)
            list_one(self, list, node->arguments[i]);
    } else {
        list_one(self, list, term);
    }
}

static bool has_opposites(const SpuTerms *self, const List *list)
{
    for (guint i = 0; i < list->count; i++) {
        const SpuTermNode *node = &self->nodes[list->terms[i]];
        for (guint j = 0; j < i && node->kind == SPU_TERM_NOT; j++)
            if (list->terms[j] == node->arguments[0])
                return true;
    }
    return false;
}

static SpuTerm make_list(SpuTerms *self, SpuTermKind kind, SpuTerm a, SpuTerm b)
{
    guint width = spu_term_width(self, a);
    const guint32 mask = spu_width_mask(width), neutral = kind == SPU_TERM_AND ? mask : 0;
    List list = {.kind = kind, .constant = neutral};
    list_all(self, &list, a);
    list_all(self, &list, b);
    list.constant &= mask;
    if (kind != SPU_TERM_XOR && has_opposites(self, &list))
        return spu_term_constant(self, width, ~neutral);
    bool negates = kind == SPU_TERM_XOR && list.constant == mask;
    if (!list.count)
        return spu_term_constant(self, width, list.constant);
    if (list.constant != neutral && !negates)
        list.terms[list.count++] = spu_term_constant(self, width, list.constant);
    SpuTerm term = list.count == 1 ? list.terms[0] : spu_term_make(self, kind, width, 0, list.terms, list.count);
    return negates ? spu_term_not(self, term) : term;
}

static SpuTerm apply_mask(SpuTerms *self, SpuTermKind kind, SpuTerm condition, SpuTerm other)
{
    SpuTerm second = mask_condition(self, other);
    if (second)
        return spu_term_spread(self, spu_term_logic(self, kind, condition, second), spu_term_width(self, other));
    if (kind == SPU_TERM_AND)
        return spu_term_select(self, condition, other, spu_term_like(self, other, 0));
    SpuTerm then = kind == SPU_TERM_OR ? spu_term_like(self, other, G_MAXUINT32) : spu_term_not(self, other);
    return spu_term_select(self, condition, then, other);
}

SpuTerm spu_term_logic(SpuTerms *self, SpuTermKind kind, SpuTerm a, SpuTerm b)
{
    a = spu_term_settle(self, a);
    b = spu_term_settle(self, b);
    if (spu_term_is(self, a, SPU_TERM_CONSTANT) && !spu_term_is(self, b, SPU_TERM_CONSTANT))
        return spu_term_logic(self, kind, b, a);
    if (!spu_term_most(self, b))
        return kind == SPU_TERM_AND ? b : a;
    if (is_all_ones(self, b))
        return kind == SPU_TERM_AND ? a : kind == SPU_TERM_OR ? b : spu_term_not(self, a);
    if (a == b || spu_term_is(self, a, SPU_TERM_CONSTANT))
        return make_list(self, kind, a, b);
    if (kind == SPU_TERM_AND && spu_term_is(self, b, SPU_TERM_CONSTANT) &&
        !(spu_term_most(self, a) & ~spu_term_most(self, b)))
        return a;

    guint cut_a = first_piece(self, a), cut_b = first_piece(self, b);
    guint cut = cut_a && cut_b ? MIN(cut_a, cut_b) : MAX(cut_a, cut_b);
    /* Nothing drops out of a piece of an XOR, and a hash's shifts would cut it to single bits. */
    if (cut && (kind != SPU_TERM_XOR || cut % 8 == 0)) {
        SpuTerm low = spu_term_logic(self, kind, spu_term_extract(self, a, 0, cut), spu_term_extract(self, b, 0, cut));
        return spu_term_concat(self, spu_term_logic(self, kind, above(self, a, cut), above(self, b, cut)), low);
    }
    if (spu_term_is(self, a, SPU_TERM_SPREAD))
        return apply_mask(self, kind, self->nodes[a].arguments[0], b);
    if (spu_term_is(self, b, SPU_TERM_SPREAD))
        return apply_mask(self, kind, self->nodes[b].arguments[0], a);
    /* A select whose mask was not known when it was made is an OR of two such. */
    SpuTermNode one = spu_term_node(self, a), other = spu_term_node(self, b);
    if (kind == SPU_TERM_OR && one.kind == SPU_TERM_SELECT && other.kind == SPU_TERM_SELECT &&
        one.arguments[0] == other.arguments[0])
        return spu_term_select(self, one.arguments[0], spu_term_or(self, one.arguments[1], other.arguments[1]),
                               spu_term_or(self, one.arguments[2], other.arguments[2]));
    return make_list(self, kind, a, b);
}

/* What @term is where @condition has that value. */
static SpuTerm given(const SpuTerms *self, SpuTerm term, SpuTerm condition, bool value)
{
    const SpuTermNode *node = &self->nodes[term];
    return node->kind == SPU_TERM_SELECT && node->arguments[0] == condition ? node->arguments[value ? 1 : 2] : term;
}

SpuTerm spu_term_select(SpuTerms *self, SpuTerm condition, SpuTerm then, SpuTerm otherwise)
{
    SpuTermNode test = spu_term_node(self, condition = spu_term_settle(self, condition));
    if (test.kind == SPU_TERM_CONSTANT)
        return test.parameter ? then : otherwise;
    if (test.kind == SPU_TERM_NOT)
        return spu_term_select(self, test.arguments[0], otherwise, then);
    then = given(self, then, condition, true);
    otherwise = given(self, otherwise, condition, false);
    guint width = spu_term_width(self, then);
    if (then == otherwise)
        return then;
    if (width == 1)
        return spu_term_or(self, spu_term_and(self, condition, then),
                           spu_term_and(self, spu_term_not(self, condition), otherwise));
    SpuTerm if_so = mask_condition(self, then), if_not = mask_condition(self, otherwise);
    if (if_so && if_not)
        return spu_term_spread(self, spu_term_select(self, condition, if_so, if_not), width);
    /* A count of the times that something holds is a sum, in whatever order it is made. */
    guint32 step;
    if ((spu_term_is(self, then, SPU_TERM_SUM) || spu_term_is(self, otherwise, SPU_TERM_SUM)) &&
        spu_term_is_constant(self, spu_term_subtract(self, then, otherwise), &step))
        return spu_term_add_scaled(self, otherwise, spu_term_extend(self, condition, width, false), step);
    return spu_term_make(self, SPU_TERM_SELECT, width, 0, (SpuTerm[]){condition, then, otherwise}, 3);
}

SpuTerm spu_term_blend(SpuTerms *self, SpuTerm mask, SpuTerm then, SpuTerm otherwise)
{
    if (then == otherwise)
        return then;
    SpuTerm condition = mask_condition(self, mask);
    if (condition)
        return spu_term_select(self, condition, then, otherwise);
    guint cut = first_piece(self, mask);
    if (!cut)
        return spu_term_or(self, spu_term_and(self, then, mask),
                           spu_term_and(self, otherwise, spu_term_not(self, mask)));
    SpuTerm low = spu_term_blend(self, spu_term_extract(self, mask, 0, cut), spu_term_extract(self, then, 0, cut),
                                 spu_term_extract(self, otherwise, 0, cut));
    SpuTerm high = spu_term_blend(self, above(self, mask, cut), above(self, then, cut), above(self, otherwise, cut));
    return spu_term_concat(self, high, low);
}

static SpuTerm equal_by_pieces(SpuTerms *self, const SpuTermNode *joined, SpuTerm other)
{
    SpuTerm all = truth(self, true);
    for (guint i = 0, end = joined->width; i < joined->n_arguments; i++) {
        guint width = spu_term_width(self, joined->arguments[i]);
        end -= width;
        all = spu_term_and(self, all,
                           spu_term_equal(self, joined->arguments[i], spu_term_extract(self, other, end, width)));
    }
    return all;
}

static SpuTerm make_equal(SpuTerms *self, SpuTerm a, SpuTerm b)
{
    return spu_term_make_two(self, SPU_TERM_EQUAL, 1, a, b);
}

static SpuTerm equal_to_constant(SpuTerms *self, SpuTerm term, SpuTerm constant)
{
    SpuTermNode node = spu_term_node(self, term);
    bool is_zero = !spu_term_most(self, constant), is_ones = is_all_ones(self, constant);
    if (node.kind == SPU_TERM_CONCAT)
        return equal_by_pieces(self, &node, constant);
    if (node.kind == SPU_TERM_SPREAD)
        return is_ones ? node.arguments[0] : is_zero ? spu_term_not(self, node.arguments[0]) : truth(self, false);
    if (node.kind == SPU_TERM_NOT)
        return spu_term_equal(self, node.arguments[0], spu_term_not(self, constant));
    if (node.kind == SPU_TERM_EXTRACT && is_zero &&
        node.parameter + node.width == spu_term_width(self, node.arguments[0]) &&
        spu_term_is(self, node.arguments[0], SPU_TERM_SUM))
        return spu_term_below(self, node.arguments[0], spu_term_like(self, node.arguments[0], 1u << node.parameter));
    if (node.kind == SPU_TERM_XOR && node.n_arguments == 2 && is_zero)
        return spu_term_equal(self, node.arguments[0], node.arguments[1]);
    /* Not through a chain of choices, which may be as long as the code. */
    if (node.kind == SPU_TERM_SELECT && !spu_term_is(self, node.arguments[1], SPU_TERM_SELECT) &&
        !spu_term_is(self, node.arguments[2], SPU_TERM_SELECT) && node.depth < 16 &&
        (spu_term_is(self, node.arguments[1], SPU_TERM_CONSTANT) ||
         spu_term_is(self, node.arguments[2], SPU_TERM_CONSTANT)))
        return spu_term_select(self, node.arguments[0], spu_term_equal(self, node.arguments[1], constant),
                               spu_term_equal(self, node.arguments[2], constant));
    if (((node.kind == SPU_TERM_OR && is_zero) || (node.kind == SPU_TERM_AND && is_ones)) && node.depth < 16) {
        SpuTerm all = truth(self, true);
        for (guint i = 0; i < node.n_arguments; i++)
            all = spu_term_and(self, all, spu_term_equal(self, node.arguments[i], constant));
        return all;
    }
    return make_equal(self, term, constant);
}

/* Of all the ways to write that a difference is zero, the one with the constant alone and a positive first factor. */
static SpuTerm equal_sums(SpuTerms *self, SpuTerm a, SpuTerm b)
{
    SpuTerm difference = spu_term_subtract(self, a, b);
    SpuTermNode node = spu_term_node(self, difference);
    if (node.kind == SPU_TERM_SUM && self->nodes[node.arguments[1]].parameter > spu_width_mask(node.width) / 2)
        difference = spu_term_scale(self, difference, G_MAXUINT32, 0);
    SpuTerm rest = spu_term_without_offset(self, difference);
    SpuTerm constant = spu_term_like(self, a, -spu_term_offset(self, difference));
    node = spu_term_node(self, rest);
    if (node.kind != SPU_TERM_SUM)
        return spu_term_equal(self, rest, constant);
    if (node.n_arguments == 4 && !spu_term_most(self, constant) && self->nodes[node.arguments[1]].parameter == 1 &&
        is_all_ones(self, node.arguments[3]))
        return make_equal(self, node.arguments[0], node.arguments[2]);
    return make_equal(self, rest, constant);
}

/* The width that is left of two terms that are both extended with zeros, or 0. */
static guint common_narrow_width(const SpuTerms *self, SpuTerm a, SpuTerm b)
{
    guint width = 1;
    for (guint i = 0; i < 2; i++) {
        const SpuTermNode *node = &self->nodes[i ? a : b];
        if (node->kind == SPU_TERM_CONCAT && !spu_term_most(self, node->arguments[0]))
            width = MAX(width, node->width - spu_term_width(self, node->arguments[0]));
        else if (node->kind == SPU_TERM_CONSTANT)
            width = MAX(width, g_bit_storage(node->parameter));
        else
            return 0;
    }
    return width < spu_term_width(self, a) ? width : 0;
}

SpuTerm spu_term_equal(SpuTerms *self, SpuTerm a, SpuTerm b)
{
    SpuTermNode left = spu_term_node(self, a), right = spu_term_node(self, b);
    if (a == b || (left.zeros & right.ones) || (left.ones & right.zeros))
        return truth(self, a == b);
    if (left.width == 1)
        return spu_term_not(self, spu_term_logic(self, SPU_TERM_XOR, a, b));
    if (left.kind == SPU_TERM_SUM || right.kind == SPU_TERM_SUM)
        return equal_sums(self, a, b);
    if (left.kind == SPU_TERM_CONSTANT)
        return equal_to_constant(self, b, a);
    if (right.kind == SPU_TERM_CONSTANT)
        return equal_to_constant(self, a, b);
    guint width = common_narrow_width(self, a, b);
    if (width)
        return spu_term_equal(self, spu_term_extract(self, a, 0, width), spu_term_extract(self, b, 0, width));
    return make_equal(self, MIN(a, b), MAX(a, b));
}

/* A constant always stands on the left. */
SpuTerm spu_term_below(SpuTerms *self, SpuTerm a, SpuTerm b)
{
    if (a == b || self->nodes[a].ones >= spu_term_most(self, b))
        return truth(self, false);
    if (spu_term_most(self, a) < self->nodes[b].ones)
        return truth(self, true);
    guint32 limit;
    if (spu_term_is_constant(self, b, &limit))
        return spu_term_not(self, spu_term_below(self, spu_term_like(self, b, limit - 1), a));
    if (!spu_term_most(self, a))
        return spu_term_not(self, spu_term_equal(self, b, a));
    guint width = common_narrow_width(self, a, b);
    if (width)
        return spu_term_below(self, spu_term_extract(self, a, 0, width), spu_term_extract(self, b, 0, width));
    return spu_term_make_two(self, SPU_TERM_BELOW, 1, a, b);
}

SpuTerm spu_term_less(SpuTerms *self, SpuTerm a, SpuTerm b)
{
    SpuTermNode left = spu_term_node(self, a), right = spu_term_node(self, b);
    guint32 sign = 1u << (left.width - 1);
    if (a == b || (left.zeros & right.zeros & sign) || (left.ones & right.ones & sign))
        return spu_term_below(self, a, b);
    if ((left.zeros | left.ones) & (right.zeros | right.ones) & sign)
        return truth(self, left.ones & sign);
    if (right.kind != SPU_TERM_CONSTANT)
        return spu_term_make_two(self, SPU_TERM_LESS, 1, a, b);
    if (right.parameter == sign)
        return truth(self, false);
    return spu_term_not(self, spu_term_less(self, spu_term_like(self, b, right.parameter - 1), a));
}
