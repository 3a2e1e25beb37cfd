/* Loops whose trip count follows from their registers on entry. */
#pragma once
#include "schedule/body.h"

/* Iteration n, from 0, tests the value of @reg on entry plus @offset plus n times @step against a limit. The loop
 * goes on at least as long as that value has not reached the limit. */
typedef struct {
    guint reg;
    gint32 offset, step;
    guint limit_reg; /* or SPU_NO_REGISTER, */
    gint32 limit;    /* and then the limit is this */
    bool is_signed;
    bool passes_limit; /* it also goes on when the two are equal */
    bool needs_match;  /* only equality ends it */
    guint32 compare;   /* its address; SPU_NO_ADDRESS if the branch tests the value itself */
    SpuOperand field;  /* by which the compare or branch reads the value */
} SpuCounter;

/* For a loop of one block. */
bool spu_counter_find(const SpuAnalysis *analysis, guint32 first, guint32 last, SpuCounter *counter);
/* Whether the limit can be moved back by all but one of @unroll steps. */
bool spu_counter_can_unroll(const SpuCounter *self, guint unroll);
/* The use of that moved limit. */
SpuUse spu_counter_early_limit(const SpuCounter *self, guint unroll);
/* Sets @rt to whether the value in @value has not reached that in @limit. */
SpuInsn spu_counter_compare(const SpuCounter *self, guint rt, guint value, guint limit);
/* Replaces the exits of an unrolled @body by one, which is taken unless all its copies can run once more. */
void spu_counter_merge_exits(const SpuCounter *self, SpuBody *body);
