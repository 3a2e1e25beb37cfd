/* The table of terms, with what is known of each one's bits. */
#include "semantics/term-private.h"

#define FIRST_NODES 1024u
#define CHUNK_ARGUMENTS 16384u

enum { NOT_ASSUMED, ASSUMED_FALSE, ASSUMED_TRUE };

SpuTerms *spu_terms_new(void)
{
    SpuTerms *self = g_new0(SpuTerms, 1);
    self->n_allocated = FIRST_NODES;
    self->nodes = g_new0(SpuTermNode, self->n_allocated);
    self->nodes[SPU_NO_TERM].kind = SPU_TERM_SYMBOL;
    self->n_nodes = 1;
    self->n_buckets = 2 * self->n_allocated;
    self->buckets = g_new0(SpuTerm, self->n_buckets);
    self->chunks = g_ptr_array_new_with_free_func(g_free);
    self->marks = g_array_new(FALSE, TRUE, sizeof(guint32));
    return self;
}

void spu_terms_free(SpuTerms *self)
{
    g_free(self->nodes);
    g_free(self->buckets);
    g_ptr_array_unref(self->chunks);
    g_array_unref(self->marks);
    g_free(self);
}

static void grow(SpuTerms *self)
{
    self->n_allocated *= 2;
    self->nodes = g_renew(SpuTermNode, self->nodes, self->n_allocated);
    g_free(self->buckets);
    self->n_buckets = 2 * self->n_allocated;
    self->buckets = g_new0(SpuTerm, self->n_buckets);
    for (SpuTerm term = 1; term < self->n_nodes; term++) {
        guint bucket = self->nodes[term].hash;
        while (self->buckets[bucket &= self->n_buckets - 1])
            bucket++;
        self->buckets[bucket] = term;
    }
}

static const SpuTerm *keep_arguments(SpuTerms *self, const SpuTerm *arguments, guint count)
{
    if (!count)
        return NULL;
    if (self->n_spare < count) {
        self->n_spare = CHUNK_ARGUMENTS;
        self->spare = g_new(SpuTerm, CHUNK_ARGUMENTS);
        g_ptr_array_add(self->chunks, self->spare);
    }
    SpuTerm *kept = memcpy(self->spare, arguments, count * sizeof(SpuTerm));
    self->spare += count;
    self->n_spare -= count;
    return kept;
}

guint64 spu_sum_most(const SpuTerms *self, const SpuTermNode *sum)
{
    guint64 most = sum->parameter;
    for (guint i = 0; i < sum->n_arguments && most <= G_MAXUINT32; i += 2)
        most += (guint64)spu_term_most(self, sum->arguments[i]) * self->nodes[sum->arguments[i + 1]].parameter;
    return most;
}

static guint32 zeros_above(guint64 most)
{
    return most > G_MAXUINT32 ? 0 : ~spu_width_mask(g_bit_storage((gulong)most));
}

static guint trailing_zeros(const SpuTerms *self, SpuTerm term)
{
    guint32 most = spu_term_most(self, term);
    return most ? (guint)__builtin_ctz(most) : 32;
}

static void learn_bits_of_sum(const SpuTerms *self, SpuTermNode *node)
{
    guint settled = 32;
    for (guint i = 0; i < node->n_arguments; i += 2)
        settled = MIN(settled, trailing_zeros(self, node->arguments[i]) + trailing_zeros(self, node->arguments[i + 1]));
    node->zeros = zeros_above(spu_sum_most(self, node)) | (~node->parameter & spu_width_mask(settled));
    node->ones = node->parameter & spu_width_mask(settled);
}

static void learn_bits_of_list(const SpuTerms *self, SpuTermNode *node)
{
    node->zeros = self->nodes[node->arguments[0]].zeros;
    node->ones = self->nodes[node->arguments[0]].ones;
    for (guint i = 1; i < node->n_arguments; i++) {
        const SpuTermNode *next = &self->nodes[node->arguments[i]];
        guint32 zeros = node->zeros, ones = node->ones;
        if (node->kind == SPU_TERM_CONCAT) {
            node->zeros = zeros << next->width | next->zeros;
            node->ones = ones << next->width | next->ones;
        } else if (node->kind == SPU_TERM_XOR) {
            node->zeros = (zeros & next->zeros) | (ones & next->ones);
            node->ones = (zeros & next->ones) | (ones & next->zeros);
        } else {
            node->zeros = node->kind == SPU_TERM_AND ? zeros | next->zeros : zeros & next->zeros;
            node->ones = node->kind == SPU_TERM_AND ? ones & next->ones : ones | next->ones;
        }
    }
}

static void learn_bits(const SpuTerms *self, SpuTermNode *node)
{
    const SpuTerm *arguments = node->arguments;
    switch (node->kind) {
    case SPU_TERM_CONSTANT:
        node->zeros = ~node->parameter;
        node->ones = node->parameter;
        break;
    case SPU_TERM_EXTRACT:
        node->zeros = self->nodes[arguments[0]].zeros >> node->parameter;
        node->ones = self->nodes[arguments[0]].ones >> node->parameter;
        break;
    case SPU_TERM_NOT:
        node->zeros = self->nodes[arguments[0]].ones;
        node->ones = self->nodes[arguments[0]].zeros;
        break;
    case SPU_TERM_SELECT:
        node->zeros = self->nodes[arguments[1]].zeros & self->nodes[arguments[2]].zeros;
        node->ones = self->nodes[arguments[1]].ones & self->nodes[arguments[2]].ones;
        break;
    case SPU_TERM_PRODUCT:
        node->zeros = zeros_above((guint64)spu_term_most(self, arguments[0]) * spu_term_most(self, arguments[1]));
        break;
    case SPU_TERM_SHIFT_RIGHT:
        node->zeros = zeros_above(spu_term_most(self, arguments[0]));
        break;
    case SPU_TERM_SUM:
        learn_bits_of_sum(self, node);
        break;
    case SPU_TERM_CONCAT:
    case SPU_TERM_AND:
    case SPU_TERM_OR:
    case SPU_TERM_XOR:
        learn_bits_of_list(self, node);
        break;
    default:
        break;
    }
    node->zeros &= spu_width_mask(node->width);
    node->ones &= spu_width_mask(node->width);
}

static bool is_node(const SpuTermNode *a, const SpuTermNode *b)
{
    return a->hash == b->hash && a->kind == b->kind && a->width == b->width && a->parameter == b->parameter &&
           a->n_arguments == b->n_arguments &&
           (!a->n_arguments || memcmp(a->arguments, b->arguments, a->n_arguments * sizeof(SpuTerm)) == 0);
}

SpuTerm spu_term_make(SpuTerms *self, SpuTermKind kind, guint width, guint32 parameter, const SpuTerm *arguments,
                      guint n_arguments)
{
    g_assert(n_arguments <= SPU_MAX_TERM_ARGUMENTS && width <= 32);
    self->n_made++;
    const guint64 mixer = G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    guint64 hash = ((guint64)parameter << 16 | kind << 8 | width) * mixer;
    for (guint i = 0; i < n_arguments; i++)
        hash = (hash ^ hash >> 29 ^ arguments[i]) * mixer;
    SpuTermNode node = {.arguments = arguments,
                        .parameter = parameter,
                        .hash = (guint32)(hash >> 32),
                        .kind = kind,
                        .width = width,
                        .n_arguments = n_arguments};
    guint bucket = node.hash;
    for (SpuTerm term; (term = self->buckets[bucket &= self->n_buckets - 1]); bucket++)
        if (is_node(&self->nodes[term], &node))
            return spu_term_settle(self, term);

    learn_bits(self, &node);
    if (kind != SPU_TERM_CONSTANT && width && (node.zeros | node.ones) == spu_width_mask(width))
        return spu_term_constant(self, width, node.ones);
    for (guint i = 0; i < n_arguments; i++)
        node.depth = MAX(node.depth, MIN(self->nodes[arguments[i]].depth + 1, G_MAXUINT16));
    node.arguments = keep_arguments(self, arguments, n_arguments);
    SpuTerm term = self->buckets[bucket] = self->n_nodes++;
    self->nodes[term] = node;
    if (self->n_nodes == self->n_allocated)
        grow(self);
    return term;
}

SpuTerm spu_term_constant(SpuTerms *self, guint width, guint32 value)
{
    return spu_term_make(self, SPU_TERM_CONSTANT, width, value & spu_width_mask(width), NULL, 0);
}

SpuTerm spu_term_symbol(SpuTerms *self, guint width, guint32 name)
{
    return spu_term_make(self, SPU_TERM_SYMBOL, width, name, NULL, 0);
}

void spu_term_assume(SpuTerms *self, SpuTerm condition, bool is_assumed)
{
    SpuTermNode *node = &self->nodes[condition];
    if (node->kind == SPU_TERM_NOT)
        self->nodes[node->arguments[0]].assumed = is_assumed ? ASSUMED_FALSE : NOT_ASSUMED;
    else if (node->kind != SPU_TERM_CONSTANT)
        node->assumed = is_assumed ? ASSUMED_TRUE : NOT_ASSUMED;
}

SpuTerm spu_term_settle(SpuTerms *self, SpuTerm condition)
{
    const SpuTermNode *node = &self->nodes[condition];
    bool is_negated = node->kind == SPU_TERM_NOT;
    guint assumed = is_negated ? self->nodes[node->arguments[0]].assumed : node->assumed;
    return assumed ? spu_term_constant(self, 1, (assumed == ASSUMED_TRUE) != is_negated) : condition;
}

SpuTerm spu_term_remake(SpuTerms *self, SpuTerm term, const SpuTerm *arguments)
{
    SpuTermNode node = self->nodes[term];
    switch (node.kind) {
    case SPU_TERM_EXTRACT:
        return spu_term_extract(self, arguments[0], node.parameter, node.width);
    case SPU_TERM_CONCAT:
        return spu_term_concat_all(self, arguments, node.n_arguments);
    case SPU_TERM_SPREAD:
        return spu_term_spread(self, arguments[0], node.width);
    case SPU_TERM_SUM:
        return spu_sum_remake(self, &node, arguments);
    case SPU_TERM_PRODUCT:
        return spu_term_multiply(self, arguments[0], arguments[1]);
    case SPU_TERM_NOT:
        return spu_term_not(self, arguments[0]);
    case SPU_TERM_AND:
    case SPU_TERM_OR:
    case SPU_TERM_XOR:
        term = arguments[0];
        for (guint i = 1; i < node.n_arguments; i++)
            term = spu_term_logic(self, node.kind, term, arguments[i]);
        return term;
    case SPU_TERM_EQUAL:
        return spu_term_equal(self, arguments[0], arguments[1]);
    case SPU_TERM_BELOW:
        return spu_term_below(self, arguments[0], arguments[1]);
    case SPU_TERM_LESS:
        return spu_term_less(self, arguments[0], arguments[1]);
    case SPU_TERM_SELECT:
        return spu_term_select(self, arguments[0], arguments[1], arguments[2]);
    case SPU_TERM_SHIFT_LEFT:
    case SPU_TERM_SHIFT_RIGHT:
    case SPU_TERM_SHIFT_SIGNED:
        return spu_term_shift(self, node.kind, arguments[0], arguments[1]);
    case SPU_TERM_PICK:
        return spu_term_pick(self, arguments[0], arguments + 1);
    default:
        return spu_term_make(self, node.kind, node.width, node.parameter, arguments, node.n_arguments);
    }
}

static guint32 compute_list(const SpuTerms *self, const SpuTermNode *node, const guint32 *values)
{
    guint32 result = values[0];
    for (guint i = 1; i < node->n_arguments; i++) {
        guint32 next = values[i];
        result = node->kind == SPU_TERM_CONCAT ? result << spu_term_width(self, node->arguments[i]) | next
                 : node->kind == SPU_TERM_AND  ? result & next
                 : node->kind == SPU_TERM_OR   ? result | next
                                               : result ^ next;
    }
    return result;
}

static guint32 compute(const SpuTerms *self, const SpuTermNode *node, const guint32 *values)
{
    if (node->kind == SPU_TERM_CONSTANT)
        return node->parameter;
    guint32 a = values[0], b = node->n_arguments > 1 ? values[1] : 0;
    guint width = spu_term_width(self, node->arguments[0]);
    switch (node->kind) {
    case SPU_TERM_EXTRACT:
        return a >> node->parameter;
    case SPU_TERM_SPREAD:
        return -a;
    case SPU_TERM_SUM:
        a = node->parameter;
        for (guint i = 0; i < node->n_arguments; i += 2)
            a += values[i] * values[i + 1];
        return a;
    case SPU_TERM_PRODUCT:
        return a * b;
    case SPU_TERM_NOT:
        return ~a;
    case SPU_TERM_EQUAL:
        return a == b;
    case SPU_TERM_BELOW:
        return a < b;
    case SPU_TERM_LESS:
        return spu_signed_value(a, width) < spu_signed_value(b, width);
    case SPU_TERM_SELECT:
        return a ? b : values[2];
    case SPU_TERM_SHIFT_LEFT:
        return b < width ? a << b : 0;
    case SPU_TERM_SHIFT_RIGHT:
        return b < width ? a >> b : 0;
    case SPU_TERM_SHIFT_SIGNED:
        return (guint32)(spu_signed_value(a, width) >> MIN(b, 31));
    case SPU_TERM_PICK:
        return values[1 + a / 4] >> (24 - 8 * (a % 4));
    default:
        return compute_list(self, node, values);
    }
}

guint32 spu_term_apply(const SpuTerms *self, SpuTerm term, const guint32 *values)
{
    return compute(self, &self->nodes[term], values) & spu_width_mask(self->nodes[term].width);
}

gint spu_term_compare(gconstpointer a, gconstpointer b)
{
    return (*(const SpuTerm *)a > *(const SpuTerm *)b) - (*(const SpuTerm *)a < *(const SpuTerm *)b);
}

static void add_unmarked(SpuTerms *self, GArray *reached, const SpuTerm *terms, guint count)
{
    for (guint i = 0; i < count; i++) {
        guint32 *mark = &g_array_index(self->marks, guint32, terms[i]);
        if (terms[i] != SPU_NO_TERM && *mark != self->mark)
            g_array_append_val(reached, terms[i]);
        *mark = self->mark;
    }
}

GArray *spu_terms_reach(SpuTerms *self, const SpuTerm *roots, guint n_roots, SpuTermTest is_leaf, gpointer data)
{
    GArray *reached = g_array_new(FALSE, FALSE, sizeof(SpuTerm));
    g_array_set_size(self->marks, self->n_nodes);
    self->mark++;
    add_unmarked(self, reached, roots, n_roots);
    for (guint i = 0; i < reached->len; i++) {
        SpuTerm term = g_array_index(reached, SpuTerm, i);
        if (!is_leaf || !is_leaf(self, term, data))
            add_unmarked(self, reached, self->nodes[term].arguments, self->nodes[term].n_arguments);
    }
    g_array_sort(reached, spu_term_compare);
    return reached;
}
