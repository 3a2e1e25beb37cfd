/* The integer work behind a value, seen as one function that is applied to each lane. */
#pragma once
#include "transform/values/egraph.h"
#include "transform/values/recipes.h"

#define SPU_MAX_CONE_LEAVES 8
#define SPU_MAX_CONE_STEPS 96
#define SPU_MAX_CONE_CONSTANTS 6

typedef struct {
    /* Where it starts: loads, carried values, invariants, and whatever moves bytes by a distance that is not known. */
    guint n_leaves;
    SpuEClass *leaves[SPU_MAX_CONE_LEAVES];
    guint n_steps;
    SpuEClass *steps[SPU_MAX_CONE_STEPS]; /* each after its operands, so the root is last */
    /* Of each step's operands: a step's index, SPU_MAX_CONE_STEPS plus a leaf's, or -1 for a constant. */
    gint8 slots[SPU_MAX_CONE_STEPS][SPU_MAX_READS];
    guint16 reads[SPU_QUAD_BYTES][SPU_MAX_CONE_LEAVES]; /* 1 << byte, for those that each byte of the root depends on */
    bool is_signed;                                     /* it extends signs */

    /* What spu_cone_split() finds. */
    guint lane_bytes, n_inputs, invariants;
    SpuByteMap inputs[SPU_MAX_LANE_INPUTS];
    /* The upper bytes of an invariant that is wider than the lanes. They are taken to be clear, or to be its sign. */
    SpuWords assumed_spare[SPU_MAX_CONE_LEAVES];
    guint n_constants;
    guint32 constants[SPU_MAX_CONE_CONSTANTS];
} SpuCone;

/* Whether a cone looks through @value to its operands. */
bool spu_cone_is_step(const SpuEClass *value);
/* False if it is too large. */
bool spu_cone_init(SpuCone *self, SpuEClass *root);
/* Whether each lane of @lane_bytes depends on a few lanes of the leaves, as many for each. */
bool spu_cone_split(SpuCone *self, guint lane_bytes);
/* Whether the code tests for a case that cannot occur if its invariants fit the lanes, and so expects others. */
bool spu_cone_expects_wide_invariants(SpuCone *self);
/* The bits that samples set in the operand of the root, which has only one. */
SpuWords spu_cone_sample_operand(SpuCone *self);
/* It refers to @self. */
SpuLaneProblem spu_cone_problem(SpuCone *self, guint max_length);
/* narrow.c: a recipe for a split cone that works on lanes of @wide_bytes, from a search for each of its stages. */
bool spu_cone_narrow(SpuCone *self, guint wide_bytes, SpuRecipeBook *book, SpuLaneRecipe *recipe);
