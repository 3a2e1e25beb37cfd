/* From a loop to the routines that may be scheduled for it. */
#pragma once
#include "schedule/options.h"
#include "transform/function.h"

/* Untidied; NULL if one trip of @loop cannot be made straight code at the level that is asked for. */
SpuRoutine *spu_passes_lift(const SpuAnalysis *analysis, const SpuLoop *loop, const SpuOptimizeOptions *options);
/* The versions (SpuRoutine) of @lifted: first only tidied and counted, and then after each pass that has gained. */
GPtrArray *spu_passes_run(const SpuRoutine *lifted, const SpuOptimizeOptions *options, const SpuJob *job);
/* @factor passes of @routine in one. With @rewrites, the passes that can gain by that run again. */
SpuRoutine *spu_passes_unroll(const SpuRoutine *routine, guint factor, bool rewrites, const SpuOptimizeOptions *options,
                              const SpuJob *job);
