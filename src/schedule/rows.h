/* Scheduled instructions as a row for each cycle, and the words that make the processor issue them so. */
#pragma once
#include "schedule/code.h"

typedef struct {
    SpuItem items[2]; /* by SpuPipe */
    bool has[2];
    bool is_alone; /* double precision, which nothing joins */
} SpuRow;

/* The rows (SpuRow) of @items, without the cycles that double precision blocks. */
GArray *spu_rows_new(const GArray *items, const SpuCpu *cpu);

/* Puts in the two hbrp that a long hinted run needs: in free slots, or else in cycles of their own. Returns a
 * row that comes after both. */
guint spu_rows_guard(GArray *rows);
/* Likewise a hint for the branch in the last row. */
void spu_rows_hint(GArray *rows, SpuItem hint);
/* A copy with an hbrp in a new row wherever, from row @first on, loads and stores go on for more than @longest_run. */
GArray *spu_rows_with_prefetches(GArray *rows, guint first, guint longest_run);

/* The items from @address on, with the fewest no-ops that align every pair. Unless @end is SPU_NO_ADDRESS, they end
 * with its parity. */
GArray *spu_rows_pad(const GArray *rows, guint32 address, guint32 end);
/* Adds no-ops, where they cost least, until @items that start at @address are @count. */
void spu_items_lengthen(GArray *items, guint32 address, guint count);
