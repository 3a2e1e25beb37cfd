/* A compiler that does not know a value to be small multiplies it by shifts and sums. Where the range shows that it has
 * 16 bits, each term of such a sum is one mpya. */
#include "transform/values/egraph.h"
#include "transform/values/values.h"

#define MAX_TERMS 6
#define MAX_OPENED 48
#define LEAST_SAVING 2 /* instructions, since a product takes longer than a sum */

/* In every word. */
typedef struct {
    guint n_terms, n_opened;
    SpuEClass *values[MAX_TERMS];
    guint32 factors[MAX_TERMS];
    guint32 constant;
} WeightedSum;

static bool is_number(const SpuEClass *value, guint32 *number)
{
    SpuWords all = spu_words_splat(*number = value->range.ones.words[0]);
    return value->kind == SPU_ECLASS_CONSTANT && spu_words_equal(&all, &value->range.ones);
}

static bool has_16_bits(const SpuEClass *value)
{
    for (guint i = 0; i < SPU_QUAD_WORDS; i++)
        if (value->range.min[i] < G_MININT16 || value->range.max[i] > G_MAXINT16)
            return false;
    return true;
}

static bool add_term(WeightedSum *sum, SpuEClass *value, guint32 factor)
{
    guint at = 0;
    while (at < sum->n_terms && sum->values[at] != value)
        at++;
    if (at == MAX_TERMS)
        return false;
    sum->n_terms = MAX(sum->n_terms, at + 1);
    sum->values[at] = value;
    sum->factors[at] += factor;
    return true;
}

/* An earlier pass may have moved a shift to the odd pipe. */
static const SpuValueWay *find_linear_way(const SpuEClass *value, guint32 *shift)
{
    guint count = value->kind != SPU_ECLASS_PURE ? 0 : value->ways[0].op == SPU_OP_SHLQBI ? value->n_ways : 1;
    for (const SpuValueWay *way = value->ways; way < value->ways + count; way++)
        if (way->op == SPU_OP_A || way->op == SPU_OP_SF ||
            (way->op == SPU_OP_SHL && is_number(way->operands[1], shift) && *shift < 32))
            return way;
    return NULL;
}

static bool add_value(WeightedSum *sum, SpuEClass *value, guint32 factor)
{
    guint32 number;
    value = spu_eclass_find(value);
    if (is_number(value, &number)) {
        sum->constant += factor * number;
        return true;
    }
    const SpuValueWay *way = find_linear_way(value, &number);
    if (!way)
        return add_term(sum, value, factor);
    if (++sum->n_opened > MAX_OPENED)
        return false;
    if (way->op == SPU_OP_SHL)
        return add_value(sum, way->operands[0], factor << number);
    return add_value(sum, way->operands[0], way->op == SPU_OP_SF ? -factor : factor) &&
           add_value(sum, way->operands[1], factor);
}

/* Terms that cancel in part, as in 8 * x - x, lie closer together than the operands of each step show. */
static void narrow_range(SpuEClass *value, const WeightedSum *sum)
{
    SpuValueRange range = spu_range_any();
    for (guint word = 0; word < SPU_QUAD_WORDS; word++) {
        gint64 least = (gint32)sum->constant, most = least;
        for (guint i = 0; i < sum->n_terms; i++) {
            gint64 factor = (gint32)sum->factors[i];
            gint64 a = factor * sum->values[i]->range.min[word], b = factor * sum->values[i]->range.max[word];
            least += MIN(a, b);
            most += MAX(a, b);
        }
        if (least >= G_MININT32 && most <= G_MAXINT32) {
            range.min[word] = (gint32)least;
            range.max[word] = (gint32)most;
        }
    }
    spu_range_narrow(&value->range, &range);
}

void spu_egraph_offer_products(SpuEGraph *self, SpuEClass *value)
{
    WeightedSum sum = {0};
    if (!add_value(&sum, value, 1) || sum.n_terms == 0 || sum.n_opened < sum.n_terms + LEAST_SAVING)
        return;
    for (guint i = 0; i < sum.n_terms; i++)
        if (sum.factors[i] != 1 && (!has_16_bits(sum.values[i]) || (gint16)sum.factors[i] != (gint32)sum.factors[i]))
            return;
    narrow_range(value, &sum);

    /* The products come first, so that a carried sum waits for one addition. */
    SpuEClass *total = sum.constant ? spu_egraph_constant(self, spu_words_splat(sum.constant)) : NULL;
    for (guint is_plain = 0; is_plain < 2; is_plain++) {
        for (guint i = 0; i < sum.n_terms; i++) {
            if ((sum.factors[i] == 1) != is_plain)
                continue;
            SpuEClass *factor = spu_egraph_constant(self, spu_words_splat(sum.factors[i]));
            SpuValueWay way = is_plain ? spu_value_way(SPU_REWRITE_PRODUCT, SPU_OP_A, sum.values[i], total, NULL)
                                       : spu_value_way(SPU_REWRITE_PRODUCT, total ? SPU_OP_MPYA : SPU_OP_MPY,
                                                       sum.values[i], factor, total);
            total = is_plain && !total ? sum.values[i] : spu_egraph_add(self, way);
        }
    }
    spu_egraph_merge(value, total, SPU_REWRITE_PRODUCT);
    self->has_products = true;
}

bool spu_multiply_values(SpuRoutine *routine, const SpuTransformContext *context)
{
    if (!routine->is_loop)
        return false;
    g_autoptr(SpuEGraph) graph = spu_egraph_new(routine, SPU_WAYS_WITH_PRODUCTS);
    return graph->has_products && spu_egraph_apply(graph, routine, context);
}
