/* Which pointers an address derives from. This gives the promise of --no-alias its meaning. */
#pragma once
#include "analysis/analysis.h"

/* Sets of origins: registers as the function finds them, symbols, and memory. Two may share a bit, which only makes
 * different pointers look like one. */
typedef struct {
    guint64 pointer; /* what it may be a copy of, give or take an offset */
    guint64 index;   /* what else went into it */
} SpuOrigins;

typedef struct {
    SpuOrigins *of_access; /* by (address - first) / 4, for loads and stores */
    guint64 surely_pointers;
    guint32 first;
    gint32 last_function;
} SpuOriginTrace;

/* Traces the function around the instructions from @first to @last, unless @self already holds it. @self starts as
 * zeros, and the caller frees @of_access. */
void spu_origins_trace(SpuOriginTrace *self, const SpuAnalysis *analysis, guint32 first, guint32 last);
/* The two are addresses of loads or stores. */
bool spu_origins_are_different(const SpuOriginTrace *trace, guint32 access, guint32 other_access);
bool spu_origins_may_be_stack(const SpuOriginTrace *trace, guint32 access);
