/* What a loop costs once it has settled. */
#pragma once
#include "timing/timeline.h"

/* One pass round a loop, as executed: after the last step comes the first. */
typedef struct {
    const SpuStep *steps;
    guint n_steps;
    /* The hint in force on entry, or SPU_NO_ADDRESS for its branch. */
    guint32 hint_branch, hint_target;
} SpuPass;

typedef struct {
    double cycles; /* the mean of passes 21 to 80 */
    double breakdown[SPU_N_CYCLE_KINDS];
} SpuSteady;

SpuSteady spu_steady_measure(const SpuCpu *cpu, const SpuPass *pass);
/* A settled iteration, whose first issue is in cycle 0, between its two neighbours. Unless @steady is NULL it gets
 * what spu_steady_measure() returns, which then seldom takes a step more. */
SpuTimeline *spu_steady_record(const SpuCpu *cpu, const SpuPass *pass, SpuSteady *steady);
