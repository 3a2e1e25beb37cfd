/* The two checks that every rewritten loop or block must pass. docs/optimizing.md says what they cannot see. */
#pragma once
#include "base/job.h"
#include "rewrite/change.h"

/* Whether the program after @change computes what the one before it does. @selection is of change->before, and holds
 * the instructions that were reordered or rewritten; code that the edit adds around it, such as a prologue, is found
 * from the edit. With @no_alias, accesses through different pointers are taken never to overlap.
 *
 * Both versions are followed symbolically, and then run in the simulator, over a range of trip counts. A difference is
 * an error of the kind "proof-failed", and so is a check that could not compare anything. Cancelling gives an error
 * of the kind "cancelled". @job may be NULL. */
bool spu_prove(const SpuChange *change, const SpuSelection *selection, bool no_alias, const SpuJob *job,
               SpuMessages *messages);
