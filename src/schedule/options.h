/* What the user asks of the optimizer. docs/optimizing.md describes the levels. */
#pragma once
#include "analysis/promises.h"
#include "schedule/level.h"
#include "transform/flow/likelihoods.h"

#define SPU_MAX_UNROLL 32u
#define SPU_MAX_SCHEDULED 1024u /* instructions in a kernel; a longer loop is scheduled piece by piece */
#define SPU_DEFAULT_SEARCH_SECONDS 5.0
#define SPU_MAX_SEARCH_SECONDS 86400.0

typedef struct {
    SpuLevel level;
    guint unroll; /* up to SPU_MAX_UNROLL; 0 leaves it to the optimizer */
    SpuPromises promises;
    double seconds;                    /* for the searches; with 0, only the heuristics run */
    const SpuLikelihoods *likelihoods; /* of the Program that is optimized, or NULL */
    GString *trace;                    /* if not NULL, it gets the code after each pass */
} SpuOptimizeOptions;

/* What a promise would gain, if the loop were optimized again with it. */
typedef struct {
    SpuPromises promise;
    double cycles;   /* an iteration */
    double overhead; /* each time that the loop is entered */
} SpuProspect;
