/* The way from a loop's end round an enclosing loop to its head again. A fast path that has a copy of that way stays in
 * its own code from row to row, so it saves registers, and computes what no row changes, once for the whole nest. */
#pragma once
#include "analysis/analysis.h"
#include "isa/registers.h"

#define SPU_MAX_NEST_WORDS 48

typedef struct {
    guint32 way[SPU_MAX_NEST_WORDS + 1]; /* the addresses that are executed, and then the head */
    guint length;
    SpuRegisters written, mentioned; /* on the way */
} SpuNest;

/* False unless one short way without calls leads from @done to @head, through the loop that encloses @loop alone. */
bool spu_nest_find(SpuNest *self, const SpuAnalysis *analysis, const SpuLoop *loop, guint32 head, guint32 done);
/* The cycles from its first instruction to the head's, in the original. */
double spu_nest_cycles(const SpuNest *self, const SpuAnalysis *analysis);
