/* Schedules a loop or block for the user, and proves the result. docs/optimizing.md describes the levels. */
#pragma once
#include "base/job.h"
#include "rewrite/change.h"

#define SPU_MAX_UNROLL 32u
#define SPU_MAX_SCHEDULED 1024u /* instructions in one block, or in a loop once it is unrolled */
#define SPU_DEFAULT_SEARCH_SECONDS 5.0
#define SPU_MAX_SEARCH_SECONDS 86400.0

typedef enum { SPU_LEVEL_REORDER, SPU_LEVEL_RENAME, SPU_LEVEL_PIPELINE, SPU_N_LEVELS } SpuLevel;

typedef struct {
    SpuLevel level;
    guint unroll; /* 1 to SPU_MAX_UNROLL */
    bool no_alias;
    double seconds; /* for the solver; with 0, only the heuristic runs */
} SpuOptimizeOptions;

typedef enum {
    SPU_LIMIT_EVEN_PIPE,
    SPU_LIMIT_ODD_PIPE,
    SPU_LIMIT_DOUBLE_PRECISION,
    SPU_LIMIT_RECURRENCE, /* registers carried round the loop */
    SPU_LIMIT_ORDER,      /* a recurrence through memory or channels */
    SPU_LIMIT_ALIAS,      /* one through pointers that may overlap */
    SPU_LIMIT_CHAIN,      /* the longest chain within an iteration, at a level that overlaps none */
    SPU_LIMIT_SEARCH,     /* the solver has refuted every shorter schedule */
} SpuLimit;

/* Cycles that no schedule at a level can beat, and what sets them. */
typedef struct {
    double cycles;
    SpuLimit limit;
} SpuBound;

/* One version of the code. Cycles are steady ones per iteration of the original loop, else straight ones. */
typedef struct {
    SpuRevision *revision;
    SpuSelection selection;
    double cycles;
    guint32 code_bytes; /* with any prologue and epilogue */
    guint registers;
} SpuOutcome;

typedef struct {
    SpuChange *change; /* proven; NULL if nothing faster was found, and then @after is as @before */
    SpuOutcome before, after;
    SpuBound bound; /* at the level that was asked for */
    SpuLevel level; /* that gave the result */
    guint unroll;
    guint stages;     /* iterations of the unrolled loop that are in flight at once */
    guint iterations; /* of the original loop, in one pass of the kernel */
    bool optimal;
    bool timed_out;
    GPtrArray *notes; /* SpuPhrase: why a level did not apply, and what the user could change */
} SpuOptimization;

/* Errors have the kinds "cannot-optimize", "cancelled" and "proof-failed", which is a fault of spuvis. Progress is
 * the fraction of the time that has passed. @job may be NULL. */
SpuOptimization *spu_optimize(SpuRevision *revision, const SpuSelection *selection, const SpuOptimizeOptions *options,
                              const SpuJob *job, SpuMessages *messages);
void spu_optimization_free(SpuOptimization *self);

/* The results (SpuOptimization *) for each unroll factor from 1 to @options->unroll that is a power of two, three
 * times one, or the last. Factors that cannot be used are left out. Each has an equal share of the time. */
GPtrArray *spu_optimize_sweep(SpuRevision *revision, const SpuSelection *selection, const SpuOptimizeOptions *options,
                              const SpuJob *job, SpuMessages *messages);

/* As --level spells it. */
const char *spu_level_name(SpuLevel level);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuOptimization, spu_optimization_free)
