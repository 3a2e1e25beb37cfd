/* Optimizes every function of a file, the hottest first, within a budget of bytes. */
#pragma once
#include "schedule/optimize.h"

/* What a row's cycles are of. */
typedef enum {
    SPU_MEASURE_NONE,
    SPU_MEASURE_BLOCKS,    /* the blocks that have changed, each on its own */
    SPU_MEASURE_CALL,      /* a call, on average over sampled paths */
    SPU_MEASURE_ITERATION, /* a steady iteration of the hottest loop that has changed */
} SpuRowMeasure;

typedef struct {
    char *name;
    SpuRowMeasure measure; /* NONE if the function is left alone */
    double before, after;
    gint32 growth;     /* bytes */
    GPtrArray *tricks; /* SpuPhrase */
    SpuPhrase *reason; /* why it, or a loop of it, is left alone; or NULL */
} SpuFunctionRow;

typedef struct {
    SpuChange *change;           /* proved; NULL if nothing faster was found */
    SpuRevision *before, *after; /* the same, without a change */
    GArray *rows;                /* SpuFunctionRow, the hottest first */
    gint32 budget;               /* bytes */
} SpuOverhaul;

/* With @names, which NULL ends, only those functions. Fails with the kind "cancelled". */
SpuOverhaul *spu_optimize_all(SpuRevision *revision, const SpuOptimizeOptions *options, const char *const *names,
                              const SpuJob *job, SpuMessages *messages);
void spu_overhaul_free(SpuOverhaul *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuOverhaul, spu_overhaul_free)
