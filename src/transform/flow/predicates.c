#include "transform/flow/predicates.h"

#define MAX_MASK_DEPTH 4

static const SpuTruth test_truths[SPU_MAX_OPEN_BRANCHES] = {
    0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
    0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
};

bool spu_predicates_add(SpuPredicates *self, SpuCondition condition, SpuTruth *truth)
{
    guint index = 0;
    while (index < self->n_tests &&
           (self->tests[index].value != condition.value || self->tests[index].bits != condition.bits))
        index++;
    if (index == SPU_MAX_OPEN_BRANCHES)
        return false;
    if (index == self->n_tests) {
        self->tests[self->n_tests++] = condition;
        self->tests[index].when_zero = false;
    }
    *truth = condition.when_zero ? ~test_truths[index] : test_truths[index];
    return true;
}

/* How many of the preferred word's last bits are sure to be alike: 0, 8, 16 or 32. */
static guint uniform_bits(const SpuRoutine *routine, SpuRef value, guint depth)
{
    const SpuNode *node = spu_routine_at(routine, value);
    if (node->kind != SPU_NODE_OPERATION || depth == MAX_MASK_DEPTH)
        return 0;
    switch (node->op) {
    case SPU_OP_CEQ:
    case SPU_OP_CEQI:
    case SPU_OP_CGT:
    case SPU_OP_CGTI:
    case SPU_OP_CLGT:
    case SPU_OP_CLGTI:
    case SPU_OP_FCEQ:
    case SPU_OP_FCGT:
    case SPU_OP_FCMEQ:
    case SPU_OP_FCMGT:
        return 32;
    case SPU_OP_CEQH:
    case SPU_OP_CEQHI:
    case SPU_OP_CGTH:
    case SPU_OP_CGTHI:
    case SPU_OP_CLGTH:
    case SPU_OP_CLGTHI:
        return 16;
    case SPU_OP_CEQB:
    case SPU_OP_CEQBI:
    case SPU_OP_CGTB:
    case SPU_OP_CGTBI:
    case SPU_OP_CLGTB:
    case SPU_OP_CLGTBI:
        return 8;
    case SPU_OP_XSBH:
        return uniform_bits(routine, node->args[0], depth + 1) >= 8 ? 16 : 0;
    case SPU_OP_XSHW:
        return uniform_bits(routine, node->args[0], depth + 1) >= 16 ? 32 : 0;
    case SPU_OP_AND:
    case SPU_OP_ANDC:
    case SPU_OP_OR:
    case SPU_OP_ORC:
    case SPU_OP_XOR:
    case SPU_OP_NAND:
    case SPU_OP_NOR:
    case SPU_OP_EQV: {
        guint left = uniform_bits(routine, node->args[0], depth + 1);
        guint right = uniform_bits(routine, node->args[1], depth + 1);
        return MIN(left, right);
    }
    default:
        return 0;
    }
}

SpuMask spu_mask_of_condition(SpuBuilder *builder, SpuCondition condition)
{
    guint bits = uniform_bits(builder->routine, condition.value, 0);
    if (bits < condition.bits) {
        SpuOp op = condition.bits == 16 ? SPU_OP_CEQHI : SPU_OP_CEQI;
        return (SpuMask){spu_build_unary(builder, op, condition.value, 0), condition.bits, !condition.when_zero};
    }
    /* A mask needs none of the widening that a branch did. */
    SpuRef value = condition.value;
    for (const SpuNode *node = spu_routine_at(builder->routine, value);
         spu_node_is(node, SPU_OP_XSBH) || spu_node_is(node, SPU_OP_XSHW);
         node = spu_routine_at(builder->routine, value))
        value = node->args[0];
    return (SpuMask){value, uniform_bits(builder->routine, value, 0), condition.when_zero};
}

static SpuRef widen(SpuBuilder *builder, SpuMask mask, guint bits)
{
    SpuRef value = mask.bits < 16 ? spu_build_unary(builder, SPU_OP_XSBH, mask.value, 0) : mask.value;
    return mask.bits < 32 && bits == 32 ? spu_build_unary(builder, SPU_OP_XSHW, value, 0) : value;
}

SpuCondition spu_mask_condition(SpuBuilder *builder, SpuMask mask)
{
    return (SpuCondition){widen(builder, mask, 16), (guint8)MAX(mask.bits, 16), mask.is_inverted, SPU_NO_ADDRESS, NULL};
}

SpuMask spu_mask_both(SpuBuilder *builder, SpuMask a, SpuMask b)
{
    if (a.is_inverted && !b.is_inverted)
        return spu_mask_both(builder, b, a);
    SpuOp op = a.is_inverted ? SPU_OP_OR : b.is_inverted ? SPU_OP_ANDC : SPU_OP_AND;
    return (SpuMask){spu_build_binary(builder, op, a.value, b.value), MIN(a.bits, b.bits), a.is_inverted};
}

SpuMask spu_mask_either(SpuBuilder *builder, SpuMask a, SpuMask b)
{
    return spu_mask_not(spu_mask_both(builder, spu_mask_not(a), spu_mask_not(b)));
}

SpuRef spu_mask_select(SpuBuilder *builder, SpuMask mask, SpuRef yes, SpuRef no)
{
    if (yes == no)
        return yes;
    SpuRef whole = spu_build_unary(builder, SPU_OP_FSM, mask.value, 0);
    return mask.is_inverted ? spu_build_select(builder, whole, no, yes) : spu_build_select(builder, whole, yes, no);
}

SpuRef spu_mask_select_word(SpuBuilder *builder, SpuMask mask, SpuRef yes, SpuRef no)
{
    if (yes == no)
        return yes;
    SpuRef word = widen(builder, mask, 32);
    return mask.is_inverted ? spu_build_select(builder, word, no, yes) : spu_build_select(builder, word, yes, no);
}

/* The part of @truth where test @index comes out as @outcome, made independent of that test. */
static SpuTruth restrict_to(SpuTruth truth, guint index, bool outcome)
{
    guint shift = 1u << index;
    SpuTruth half = outcome ? (truth & test_truths[index]) >> shift : truth & ~test_truths[index];
    return half | half << shift;
}

/* Shannon's expansion, from test @index on. @truth is neither always nor never true within @care. */
static SpuMask expand(SpuPredicates *self, SpuTruth truth, SpuTruth care, guint index)
{
    SpuTruth truths[2], cares[2];
    for (guint side = 0; side < 2; side++) {
        cares[side] = restrict_to(care, index, side);
        truths[side] = restrict_to(truth & care, index, side);
    }
    if (!((truths[0] ^ truths[1]) & cares[0] & cares[1]))
        return expand(self, truths[0] | truths[1], cares[0] | cares[1], index + 1);

    SpuBuilder *builder = self->builder;
    SpuMask test = spu_mask_of_condition(builder, self->tests[index]);
    SpuMask sides[2] = {spu_mask_not(test), test};
    for (guint side = 0; side < 2; side++) {
        guint other = !side;
        if (!truths[side] && truths[other] == cares[other])
            return sides[other];
    }
    for (guint side = 0; side < 2; side++) {
        guint other = !side;
        if (!truths[side])
            return spu_mask_both(builder, sides[other], expand(self, truths[other], cares[other], index + 1));
        if (truths[side] == cares[side])
            return spu_mask_either(builder, sides[side], expand(self, truths[other], cares[other], index + 1));
    }
    for (guint side = 0; side < 2; side++)
        sides[side] = spu_mask_both(builder, sides[side], expand(self, truths[side], cares[side], index + 1));
    return spu_mask_either(builder, sides[0], sides[1]);
}

SpuMask spu_predicates_mask(SpuPredicates *self, SpuTruth truth, SpuTruth care)
{
    if (!(truth & care) || !(~truth & care))
        return (SpuMask){spu_build_splat(self->builder, 0, 32), 32, (truth & care) != 0};
    for (guint index = 0; index < self->n_tests; index++) {
        SpuTruth differs = (truth ^ test_truths[index]) & care;
        if (!differs || differs == care) {
            SpuMask mask = spu_mask_of_condition(self->builder, self->tests[index]);
            return differs ? spu_mask_not(mask) : mask;
        }
    }
    return expand(self, truth, care, 0);
}
