/* The parts of the search by lanes: samples of the function, a bank of short expressions, and the deduction of longer
 * ones from the goal. */
#pragma once
#include "transform/values/forms.h"
#include "transform/values/lanes.h"

#define SPU_SIGNATURE_SAMPLES 6
#define SPU_NO_EXPRESSION G_MAXUINT32
/* A bank lists its binary ops in this order: logic and sums, compares, and the rest. */
#define SPU_FIRST_COMPARE 10
#define SPU_N_COMPARES 3

typedef struct {
    SpuWords inputs[SPU_MAX_LANE_INPUTS], result;
} SpuLaneSample;

/* An expression's values on the samples. Expressions that agree in this are taken for one. */
typedef struct {
    SpuWords on[SPU_SIGNATURE_SAMPLES];
} SpuSignature;

typedef struct {
    SpuSignature signature;
    guint32 operands[SPU_MAX_READS];
    guint8 kind, op, input; /* SpuLaneValueKind and SpuOp */
    guint8 length;
    bool is_invariant;
    bool is_mask; /* fit to steer a selb */
} SpuLaneExpression;

/* Every different expression of up to two steps, shortest first; then those of the candidate that is being tried. */
typedef struct {
    guint lane_bytes;
    GArray *expressions;
    guint first_leaf; /* shift counts lie before it */
    guint ends[3];    /* of those with each length */
    guint32 *slots;   /* a hash table of them, by signature */
    const guint8 *binary_ops;
    guint n_binary_ops;
} SpuLaneBank;

SpuLaneSample spu_lane_sample_random(const SpuLaneProblem *problem, GRand *random);
/* False if the recipe is wrong, with a sample that shows it. */
bool spu_lane_recipe_check(const SpuLaneRecipe *recipe, const SpuLaneProblem *problem, SpuLaneSample *failure);

/* Of a constant, or of a step on @values. */
SpuWords spu_lane_value_compute(const SpuLaneValue *self, const SpuWords *values);
/* These two return the index of the value, which the recipe may have had already, or -1 if it is full. */
int spu_lane_recipe_append(SpuLaneRecipe *self, SpuLaneValue value);
int spu_lane_recipe_include(SpuLaneRecipe *self, const SpuLaneRecipe *other, const int *inputs);
/* What it takes to compute the value @result. */
SpuLaneRecipe spu_lane_recipe_part(const SpuLaneRecipe *self, guint result);

/* Whether each lane is all ones or all zeros. */
bool spu_signature_is_mask(const SpuSignature *signature, guint lane_bytes);

SpuLaneBank *spu_lane_bank_new(const SpuLaneProblem *problem, const SpuLaneSample samples[SPU_SIGNATURE_SAMPLES]);
void spu_lane_bank_free(SpuLaneBank *self);
guint32 spu_lane_bank_find(const SpuLaneBank *self, const SpuSignature *signature);
/* These two append an expression that no search finds, until the array is cut back. */
guint32 spu_lane_bank_push(SpuLaneBank *self, SpuOp op, guint32 a, guint32 b, guint32 c);
guint32 spu_lane_bank_push_constant(SpuLaneBank *self, SpuWords constant);

static inline SpuLaneExpression *spu_lane_bank_at(const SpuLaneBank *self, guint32 index)
{
    return &g_array_index(self->expressions, SpuLaneExpression, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuLaneBank, spu_lane_bank_free)
