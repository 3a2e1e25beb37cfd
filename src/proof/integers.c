#include "proof/integers.h"

#define LEAST_WIDTH 14
#define MOST_TERMS 600u

typedef struct {
    Z3_ast value; /* a truth for one bit, else a number */
    Z3_ast definition;
} Meaning;

struct SpuIntegers {
    SpuTerms *terms;
    Z3_context z3;
    Z3_sort sort;
    GHashTable *meanings; /* by term */
};

SpuIntegers *spu_integers_new(SpuTerms *terms, Z3_context z3)
{
    SpuIntegers *self = g_new(SpuIntegers, 1);
    *self = (SpuIntegers){terms, z3, Z3_mk_int_sort(z3), g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return self;
}

void spu_integers_free(SpuIntegers *self)
{
    g_hash_table_unref(self->meanings);
    g_free(self);
}

static bool is_not_linear(const SpuTerms *terms, SpuTerm term, gpointer data)
{
    const SpuTermNode *node = &terms->nodes[term];
    bool is_logic = node->kind == SPU_TERM_AND || node->kind == SPU_TERM_OR || node->kind == SPU_TERM_XOR;
    return node->kind == SPU_TERM_PRODUCT || node->kind > SPU_TERM_SELECT || (is_logic && node->width > 1);
}

GArray *spu_integers_gather(SpuTerms *terms, const SpuTerm *conditions, guint count, bool *is_exact)
{
    g_autoptr(GArray) reached = spu_terms_reach(terms, conditions, count, is_not_linear, NULL);
    bool is_wide = false;
    *is_exact = true;
    for (guint i = 0; i < reached->len; i++) {
        const SpuTermNode *node = &terms->nodes[g_array_index(reached, SpuTerm, i)];
        *is_exact &= !is_not_linear(terms, g_array_index(reached, SpuTerm, i), NULL);
        is_wide |= (node->kind == SPU_TERM_BELOW || node->kind == SPU_TERM_LESS) &&
                   spu_term_width(terms, node->arguments[0]) >= LEAST_WIDTH;
    }
    return is_wide && reached->len <= MOST_TERMS ? g_steal_pointer(&reached) : NULL;
}

static Z3_ast constant(const SpuIntegers *self, gint64 value)
{
    return Z3_mk_int64(self->z3, value, self->sort);
}

static gint64 power(guint bits)
{
    return G_GINT64_CONSTANT(1) << bits;
}

static Z3_ast add_scaled(const SpuIntegers *self, Z3_ast a, Z3_ast b, gint64 factor)
{
    Z3_ast product = Z3_mk_mul(self->z3, 2, (Z3_ast[]){constant(self, factor), b});
    return Z3_mk_add(self->z3, 2, (Z3_ast[]){a, product});
}

static Z3_ast value_of(const SpuIntegers *self, SpuTerm term)
{
    return ((const Meaning *)g_hash_table_lookup(self->meanings, GUINT_TO_POINTER(term)))->value;
}

Z3_ast spu_integers_truth(SpuIntegers *self, SpuTerm term)
{
    return value_of(self, term);
}

Z3_ast spu_integers_number(SpuIntegers *self, SpuTerm term)
{
    if (!g_hash_table_contains(self->meanings, GUINT_TO_POINTER(term)))
        return constant(self, 0);
    Z3_ast value = value_of(self, term);
    return spu_term_width(self->terms, term) > 1 ? value
                                                 : Z3_mk_ite(self->z3, value, constant(self, 1), constant(self, 0));
}

static void require(const SpuIntegers *self, Meaning *meaning, Z3_ast condition)
{
    meaning->definition =
        meaning->definition ? Z3_mk_and(self->z3, 2, (Z3_ast[]){meaning->definition, condition}) : condition;
}

static Z3_ast unknown(const SpuIntegers *self, Meaning *meaning, gint64 least, gint64 most)
{
    if (least == most)
        return constant(self, least);
    Z3_ast value = Z3_mk_fresh_const(self->z3, "n", self->sort);
    require(self, meaning, Z3_mk_ge(self->z3, value, constant(self, least)));
    require(self, meaning, Z3_mk_le(self->z3, value, constant(self, most)));
    return value;
}

static Z3_ast sum(SpuIntegers *self, Meaning *meaning, const SpuTermNode *node)
{
    const gint64 modulus = power(node->width);
    Z3_ast total = constant(self, node->parameter);
    gint64 least_wraps = 0, most_wraps = 0;
    for (guint i = 0; i < node->n_arguments; i += 2) {
        gint64 factor = self->terms->nodes[node->arguments[i + 1]].parameter;
        factor -= factor > modulus / 2 ? modulus : 0;
        total = add_scaled(self, total, spu_integers_number(self, node->arguments[i]), factor);
        *(factor < 0 ? &least_wraps : &most_wraps) += factor;
    }
    Z3_ast value = add_scaled(self, total, unknown(self, meaning, least_wraps, most_wraps), -modulus);
    require(self, meaning, Z3_mk_ge(self->z3, value, constant(self, 0)));
    require(self, meaning, Z3_mk_lt(self->z3, value, constant(self, modulus)));
    return value;
}

static Z3_ast extract(SpuIntegers *self, Meaning *meaning, const SpuTermNode *node)
{
    guint low = node->parameter, high = low + node->width, whole = spu_term_width(self->terms, node->arguments[0]);
    Z3_ast value = unknown(self, meaning, 0, power(node->width) - 1);
    Z3_ast joined = add_scaled(self, unknown(self, meaning, 0, power(low) - 1), value, power(low));
    joined = add_scaled(self, joined, unknown(self, meaning, 0, power(whole - high) - 1), power(high));
    require(self, meaning, Z3_mk_eq(self->z3, joined, spu_integers_number(self, node->arguments[0])));
    return value;
}

static Z3_ast as_signed(SpuIntegers *self, SpuTerm term)
{
    gint64 modulus = power(spu_term_width(self->terms, term));
    Z3_ast value = spu_integers_number(self, term);
    return Z3_mk_ite(self->z3, Z3_mk_lt(self->z3, value, constant(self, modulus / 2)), value,
                     add_scaled(self, value, constant(self, modulus), -1));
}

/* NULL for a bit that is best made from its number. */
static Z3_ast make_truth(SpuIntegers *self, const SpuTermNode *node)
{
    Z3_context z3 = self->z3;
    const SpuTerm *arguments = node->arguments;
    switch (node->kind) {
    case SPU_TERM_NOT:
        return Z3_mk_not(z3, value_of(self, arguments[0]));
    case SPU_TERM_EQUAL:
        return Z3_mk_eq(z3, spu_integers_number(self, arguments[0]), spu_integers_number(self, arguments[1]));
    case SPU_TERM_BELOW:
        return Z3_mk_lt(z3, spu_integers_number(self, arguments[0]), spu_integers_number(self, arguments[1]));
    case SPU_TERM_LESS:
        return Z3_mk_lt(z3, as_signed(self, arguments[0]), as_signed(self, arguments[1]));
    case SPU_TERM_AND:
    case SPU_TERM_OR:
    case SPU_TERM_XOR:
        break;
    default:
        return NULL;
    }
    Z3_ast all = value_of(self, arguments[0]);
    for (guint i = 1; i < node->n_arguments; i++) {
        const Z3_ast two[] = {all, value_of(self, arguments[i])};
        all = node->kind == SPU_TERM_XOR ? Z3_mk_xor(z3, two[0], two[1])
                                         : (node->kind == SPU_TERM_AND ? Z3_mk_and : Z3_mk_or)(z3, 2, two);
    }
    return all;
}

static Z3_ast make_number(SpuIntegers *self, Meaning *meaning, const SpuTermNode *node)
{
    const SpuTerm *arguments = node->arguments;
    const gint64 ones = power(node->width) - 1;
    Z3_ast joined = constant(self, 0);
    switch (node->kind) {
    case SPU_TERM_CONSTANT:
        return constant(self, node->parameter);
    case SPU_TERM_EXTRACT:
        return extract(self, meaning, node);
    case SPU_TERM_CONCAT:
        for (guint i = 0, end = node->width; i < node->n_arguments; i++)
            joined = add_scaled(self, joined, spu_integers_number(self, arguments[i]),
                                power(end -= spu_term_width(self->terms, arguments[i])));
        return joined;
    case SPU_TERM_SPREAD:
        return Z3_mk_ite(self->z3, value_of(self, arguments[0]), constant(self, ones), constant(self, 0));
    case SPU_TERM_SUM:
        return sum(self, meaning, node);
    case SPU_TERM_NOT:
        return add_scaled(self, constant(self, ones), value_of(self, arguments[0]), -1);
    case SPU_TERM_SELECT:
        return Z3_mk_ite(self->z3, value_of(self, arguments[0]), spu_integers_number(self, arguments[1]),
                         spu_integers_number(self, arguments[2]));
    default:
        return unknown(self, meaning, node->ones, ones & ~node->zeros);
    }
}

static const Meaning *meaning_of(SpuIntegers *self, SpuTerm term)
{
    Meaning *meaning = g_hash_table_lookup(self->meanings, GUINT_TO_POINTER(term));
    if (meaning)
        return meaning;
    meaning = g_new0(Meaning, 1);
    SpuTermNode node = spu_term_node(self->terms, term);
    if (node.width > 1)
        meaning->value = make_number(self, meaning, &node);
    else if (!(meaning->value = make_truth(self, &node)))
        meaning->value = Z3_mk_eq(self->z3, make_number(self, meaning, &node), constant(self, 1));
    g_hash_table_insert(self->meanings, GUINT_TO_POINTER(term), meaning);
    return meaning;
}

void spu_integers_define(SpuIntegers *self, Z3_solver solver, const GArray *reached)
{
    for (guint i = 0; i < reached->len; i++) {
        const Meaning *meaning = meaning_of(self, g_array_index(reached, SpuTerm, i));
        if (meaning->definition)
            Z3_solver_assert(self->z3, solver, meaning->definition);
    }
}
