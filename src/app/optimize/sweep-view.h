/* What each unroll factor gains and costs: two plots, and a list to choose from. */
#pragma once
#include "schedule/optimize.h"

#include <adwaita.h>

/* Signal: "chosen" (const SpuOptimization *) */
#define SPU_TYPE_SWEEP_VIEW (spu_sweep_view_get_type())
G_DECLARE_FINAL_TYPE(SpuSweepView, spu_sweep_view, SPU, SWEEP_VIEW, AdwBin)

/* @results is from spu_optimize_sweep(). The smallest of the fastest is chosen at once. */
void spu_sweep_view_show(SpuSweepView *self, GPtrArray *results);
