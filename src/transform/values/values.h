/* The passes that choose other instructions for a loop's values. docs/rewrites.md describes them. */
#pragma once
#include "transform/pass.h"

/* Fixes the place of each field in records that the loop stores to, behind a test of their alignment. */
bool spu_align_records(SpuRoutine *routine, const SpuTransformContext *context);
/* These two take a value from a register where the loop loads it again, or computes it again, in the same pass or the
 * next. */
bool spu_reuse_memory(SpuRoutine *routine, const SpuTransformContext *context);
bool spu_reuse_values(SpuRoutine *routine, const SpuTransformContext *context);
/* Replaces what treats each lane alone by the shortest sequence that a search finds. */
bool spu_shorten_lanes(SpuRoutine *routine, const SpuTransformContext *context);
/* Applies the rules and composes moves of bytes, and keeps the ways that schedule best. */
bool spu_rewrite_values(SpuRoutine *routine, const SpuTransformContext *context);
/* Makes products of shifts and sums. These are the hardest to prove, so the rest does not depend on them. */
bool spu_multiply_values(SpuRoutine *routine, const SpuTransformContext *context);

/* Adds @op, in its form with an immediate if its second argument is a constant that fits. */
SpuRef spu_routine_add_shortest(SpuRoutine *self, SpuOp op, const SpuRef args[SPU_MAX_READS]);
