/* Code that a program reaches by arithmetic on a label, so that no label shows which instruction is meant. */
#pragma once
#include "analysis/analysis.h"

typedef struct {
    guint32 user;        /* the jump, load or store */
    guint32 base;        /* the label that it counts from */
    guint32 first, last; /* what it may reach */
} SpuComputedUse;

/* Of SpuComputedUse. No two reach the same word. */
GArray *spu_computed_uses_find(const SpuAnalysis *analysis);
