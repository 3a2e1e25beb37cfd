/* How much the optimizer may change, and what keeps it from doing better. */
#pragma once

typedef enum { SPU_LEVEL_REORDER, SPU_LEVEL_RENAME, SPU_LEVEL_PIPELINE, SPU_LEVEL_REWRITE, SPU_N_LEVELS } SpuLevel;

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

/* Cycles that no schedule of some instructions can beat, and what sets them. */
typedef struct {
    double cycles;
    SpuLimit limit;
} SpuBound;

/* As --level spells it. */
const char *spu_level_name(SpuLevel level);
