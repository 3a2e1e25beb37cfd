/* When a path runs, as a truth table over the few branches that are open, and the masks that say the same. */
#pragma once
#include "transform/flow/builder.h"

#define SPU_MAX_OPEN_BRANCHES 6
#define SPU_ALWAYS G_MAXUINT64

/* Bit n: whether it holds when the binary digits of n say which of the tested values are not zero. */
typedef guint64 SpuTruth;

typedef struct {
    SpuBuilder *builder;
    SpuCondition tests[SPU_MAX_OPEN_BRANCHES];
    guint n_tests;
} SpuPredicates;

/* The last @bits of the preferred word of @value are all ones if it holds, and else zeros; or the other way round. */
typedef struct {
    SpuRef value;
    guint bits;
    bool is_inverted;
} SpuMask;

/* False if too many branches are open. */
bool spu_predicates_add(SpuPredicates *self, SpuCondition condition, SpuTruth *truth);
/* A mask that agrees with @truth wherever @care holds. */
SpuMask spu_predicates_mask(SpuPredicates *self, SpuTruth truth, SpuTruth care);

SpuMask spu_mask_of_condition(SpuBuilder *builder, SpuCondition condition);
SpuCondition spu_mask_condition(SpuBuilder *builder, SpuMask mask);
SpuMask spu_mask_both(SpuBuilder *builder, SpuMask a, SpuMask b);
SpuMask spu_mask_either(SpuBuilder *builder, SpuMask a, SpuMask b);
/* @yes where @mask holds, and else @no: all 128 bits, or just the preferred word, which takes less. */
SpuRef spu_mask_select(SpuBuilder *builder, SpuMask mask, SpuRef yes, SpuRef no);
SpuRef spu_mask_select_word(SpuBuilder *builder, SpuMask mask, SpuRef yes, SpuRef no);

static inline SpuMask spu_mask_not(SpuMask self)
{
    return (SpuMask){self.value, self.bits, !self.is_inverted};
}
