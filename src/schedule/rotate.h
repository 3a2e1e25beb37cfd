/* A loop that tests at its top or in its middle, and jumps back from its end, becomes one that its test closes:
 *
 *     top: A; brz $n,out; B; br top    ->    top: A; brz $n,out; body: B; A; brnz $n,body; br out
 *
 * Only then can its iterations overlap. */
#pragma once
#include "rewrite/change.h"

/* The change, not yet proven, with its new loop in @rotated. NULL if @selection is no such loop, or cannot be
 * rewritten. */
SpuChange *spu_rotate_loop(SpuRevision *revision, const SpuSelection *selection, SpuSelection *rotated);
