/* A guess at what the instructions just ahead of a loop make its pointers of. It takes no branches into account, so
 * what is built on it needs a test. */
#pragma once
#include "transform/loop.h"

/* Gives @sum, as it is in the first pass, as a sum of registers further back. False unless it is made of inputs and
 * counters. */
bool spu_sum_follow_ahead(const SpuRoutine *routine, const SpuSum *sum, SpuSum *registers);
