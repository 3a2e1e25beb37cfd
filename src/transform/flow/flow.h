/* Passes over control flow. docs/ordinary-code.md says what they do for a user. */
#pragma once
#include "transform/flow/likelihoods.h"
#include "transform/function.h"

/* One trip of @loop as straight code: its branches become selects and exits, the functions that it calls are inlined,
 * and inner loops of a few, fixed trips are unrolled. The head is where the loop is entered, which need not be its
 * first instruction. A way that the run of @likelihoods never went is left to the original. NULL if that cannot be
 * done. */
SpuRoutine *spu_lift_branchy(const SpuAnalysis *analysis, const SpuPromises *promises,
                             const SpuLikelihoods *likelihoods, const SpuLoop *loop);
