/* Takes a loop over bytes, halfwords or words a quadword at a time:
 *
 *     x = rotqby(lq(a+i), a+i+13)              x = shufb(lq(a+i), lq(a+i+16), by a's alignment)
 *     y = clgtb(x, t)                    ->    y = clgtb(x, t in every byte)
 *     stq(b+i, shufb(y, lq(b+i), cbx))         stq(b+i, y)
 *     i += 1                                   i += 16
 *
 * What cannot go by lanes, such as a recurrence, is computed once for each trip, but still shares the loads and the
 * stores. A lead brings the stored pointer to a quadword's edge, and a trail does what whole passes leave over. */
#pragma once
#include "transform/pass.h"

bool spu_vectorize(SpuRoutine *routine, const SpuTransformContext *context);
