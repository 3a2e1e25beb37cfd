/* Calls a function in the simulator twice: as it is, and with a routine evaluated in the place of one of its loops. */
#pragma once
#include "sim/machine.h"
#include "transform/function.h"

/* The function is f(out, a, b, count, number), and its arrays have elements of this @size. */
typedef struct {
    guint32 out, a, b, count, number;
    guint32 mask; /* of each random word of memory */
    guint32 seed;
} FlowCall;

/* Arrays at any alignment that suits the elements, at times overlapping, and counts from 0. */
FlowCall flow_call_random(GRand *random, guint size);
/* Sets up the memory and the registers, and goes to @entry. */
void flow_call_prepare(const FlowCall *self, SpuMachine *machine, guint32 entry);
/* Why two machines that have returned differ, in the result, the saved registers or the arrays; else NULL. Nor may
 * @changed have stored where @original did not. The caller frees it. */
char *flow_find_difference(SpuMachine *original, SpuMachine *changed);

/* Aborts if the runs differ. Returns the trips that whole passes of @routine made. */
guint flow_try_routine(const SpuRoutine *routine, guint32 entry, const FlowCall *call);
