/* What a pass is. schedule/passes.c lists them in order. */
#pragma once
#include "transform/function.h"

typedef struct {
    const SpuJob *job; /* may be NULL */
    double effort;     /* 1 at the default time limit; a search scales its steps by it */
    /* Cycles for one trip of the original, by the bound that the scheduler would work to on a tidy routine, with
     * its memory and its counters. In an inner loop use spu_routine_estimate(). */
    double (*cost)(const SpuRoutine *routine);
} SpuTransformContext;

/* Changes a tidy routine in place, notes what it did, and returns whether it did anything. The driver tidies the
 * result, and goes back to the routine as it was if the result is slower or cannot be proved. */
typedef bool (*SpuTransform)(SpuRoutine *routine, const SpuTransformContext *context);
