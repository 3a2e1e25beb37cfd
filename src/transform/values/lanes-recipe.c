/* Puts recipes together. */
#include "transform/values/lanes-private.h"

SpuWords spu_lane_value_compute(const SpuLaneValue *self, const SpuWords *values)
{
    if (self->kind == SPU_LANE_CONSTANT)
        return self->constant;
    return spu_op_apply(self->op,
                        (SpuWords[]){values[self->operands[0]], values[self->operands[1]], values[self->operands[2]]});
}

static bool is_same(const SpuLaneValue *a, const SpuLaneValue *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind != SPU_LANE_STEP)
        return a->kind == SPU_LANE_INPUT ? a->input == b->input : spu_words_equal(&a->constant, &b->constant);
    return a->op == b->op && memcmp(a->operands, b->operands, spu_op_count_reads(a->op)) == 0;
}

int spu_lane_recipe_append(SpuLaneRecipe *self, SpuLaneValue value)
{
    for (guint i = 0; i < self->n_values; i++)
        if (is_same(&self->values[i], &value))
            return (int)i;
    if (self->n_values == SPU_MAX_LANE_VALUES)
        return -1;
    self->length += value.kind == SPU_LANE_STEP && !value.is_invariant;
    self->values[self->n_values] = value;
    return (int)self->n_values++;
}

static int copy_value(SpuLaneRecipe *self, const SpuLaneRecipe *other, guint index, const int *inputs)
{
    SpuLaneValue value = other->values[index];
    if (value.kind == SPU_LANE_INPUT && inputs)
        return inputs[value.input];
    for (guint i = 0; value.kind == SPU_LANE_STEP && i < spu_op_count_reads(value.op); i++) {
        int operand = copy_value(self, other, value.operands[i], inputs);
        if (operand < 0)
            return operand;
        value.operands[i] = (guint8)operand;
    }
    return spu_lane_recipe_append(self, value);
}

int spu_lane_recipe_include(SpuLaneRecipe *self, const SpuLaneRecipe *other, const int *inputs)
{
    return copy_value(self, other, other->n_values - 1, inputs);
}

SpuLaneRecipe spu_lane_recipe_part(const SpuLaneRecipe *self, guint result)
{
    SpuLaneRecipe part = {0};
    copy_value(&part, self, result, NULL);
    return part;
}
