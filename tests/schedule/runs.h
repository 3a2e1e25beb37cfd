/* Optimizing a function, and running it before and after as a whole program, with no help from the proof. */
#pragma once
#include "schedule/optimize.h"

/* The function `f` gets a target in $3, a source in $4, a count in $5 and a place for results in $6. The other
 * registers and the memory are random. */
typedef struct {
    guint32 count;
    gint32 gap; /* from the source to the target */
} TestCall;

#define TEST_FAR_APART 0x8000
/* Unless the source says this, every register that can hold a result is compared. */
#define TEST_RETURNS_ONE "# spuvis: file returns 1\n"

/* The loop labelled `top`. Aborts on an error. */
SpuOptimization *test_optimize(const char *source, SpuOptimizeOptions options);
/* Both versions store the same to the same places, send the same mail and return the same. */
void test_runs_alike(const SpuOptimization *result, TestCall call);
/* For every count from 1 to @most. */
void test_every_count(const SpuOptimization *result, guint most, gint32 gap);
/* Of one call, with the buffers far apart. */
gint64 test_cycles(const SpuRevision *revision, guint count);
/* Whether the kernel is reached, rather than the original loop alone. */
bool test_reaches_kernel(const SpuOptimization *result, guint count);
char *test_source_of(const SpuRevision *revision);
