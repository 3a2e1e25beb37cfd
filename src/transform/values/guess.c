/* What random inputs suggest about the values of a graph, where known bits fall short. */
#include "semantics/facts.h"
#include "transform/values/egraph.h"

#define GUESSING_SAMPLES 64

/* An invariant is likely to be small. */
static SpuWords draw(const SpuEClass *value, const SpuWords *drawn, GRand *random)
{
    SpuWords words[SPU_MAX_READS] = {0};
    if (value->kind == SPU_ECLASS_PURE) {
        for (guint i = 0; i < SPU_MAX_READS && value->ways[0].operands[i]; i++)
            words[i] = drawn[value->ways[0].operands[i]->index];
        return spu_op_apply(value->ways[0].op, words);
    }
    for (guint i = 0; i < SPU_QUAD_WORDS; i++) {
        guint32 any = g_rand_int(random) & (value->kind == SPU_ECLASS_INVARIANT ? G_MAXUINT8 : G_MAXUINT32);
        words[0].words[i] = (any & value->range.maybe.words[i]) | value->range.ones.words[i];
    }
    return words[0];
}

/* Known bits lose track of a clamp, which logic makes from a mask. A result that is seldom anything but 0 is none. */
static void clear_upper_bytes(SpuEClass *value, SpuWords seen)
{
    const SpuValueWay *way = &value->ways[0];
    bool has_mask = false;
    for (guint i = 0; i < SPU_MAX_READS && way->operands[i]; i++) {
        SpuInsn insn = {.op = (guint8)way->operands[i]->ways[0].op};
        has_mask |= way->operands[i]->kind == SPU_ECLASS_PURE && spu_is_comparison(&insn);
    }
    SpuValueRange range = spu_value_way_range(way);
    for (guint i = 0; has_mask && spu_op_is_bitwise(way->op) && i < SPU_QUAD_BYTES; i++)
        if (!spu_words_byte(&seen, i) && spu_words_byte(&seen, i | 3))
            spu_words_set_byte(&range.maybe, i, spu_words_byte(&range.ones, i));
    spu_range_narrow(&value->range, &range);
    spu_eclass_trace_bytes(value);
}

void spu_egraph_guess_clear_bytes(SpuEGraph *self)
{
    SpuEClass **classes = (SpuEClass **)self->classes->pdata;
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    g_autofree SpuWords *drawn = g_new0(SpuWords, self->classes->len), *seen = g_new0(SpuWords, self->classes->len);
    for (guint round = 0; round < GUESSING_SAMPLES; round++) {
        for (guint i = 0; i < self->classes->len; i++) {
            drawn[i] = draw(classes[i], drawn, random);
            seen[i] = spu_op_apply(SPU_OP_OR, (SpuWords[SPU_MAX_READS]){seen[i], drawn[i]});
        }
    }
    for (guint i = 0; i < self->classes->len; i++)
        if (classes[i]->kind == SPU_ECLASS_PURE)
            clear_upper_bytes(classes[i], seen[i]);
}
