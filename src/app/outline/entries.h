/* What the outline lists, in its order: loops, then functions, then the whole file. */
#pragma once
#include "app/page.h"

typedef enum {
    SPU_SORT_HEAT,
    SPU_SORT_TOTAL,
    SPU_SORT_COST,
    SPU_SORT_SIZE,
    SPU_SORT_ADDRESS,
    SPU_SORT_NAME
} SpuOutlineOrder;

typedef struct {
    const SpuLoop *loop;         /* or NULL */
    const SpuFunction *function; /* that it is, or is in; NULL for the file */
    const SpuLoopHeat *heat;     /* of a loop that a run came to */
    guint64 own_cycles;          /* in a run, without callees and inner loops */
    double key;                  /* private */
} SpuOutlineEntry;

typedef struct {
    const char *text; /* part of a name or of its function's, or an address within it */
    bool has_loops, has_functions;
    SpuOutlineOrder order;
} SpuOutlineQuery;

/* The entries (SpuOutlineEntry) point into @analysis and @heat, which may be NULL. */
GArray *spu_outline_entries_new(const SpuAnalysis *analysis, const SpuHeat *heat, const SpuOutlineQuery *query);
SpuSelection spu_outline_entry_selection(const SpuOutlineEntry *self, const SpuAnalysis *analysis);
