/* Where a run has spent its cycles, by function, loop and line. A row counts its own instructions, and those of the
 * loops within it. */
#pragma once
#include "analysis/flow.h"
#include "sim/machine.h"

typedef enum { SPU_PROFILE_FUNCTION, SPU_PROFILE_LOOP, SPU_PROFILE_LINE, SPU_N_PROFILE_KINDS } SpuProfileKind;

typedef struct {
    const char *name; /* of a line, its text */
    const char *file; /* NULL for code that the program has made itself */
    guint line;
    SpuPosition written; /* the same, but in C it is the line of the C, not that of its assembly */
    guint32 address;
    guint64 cycles, stalls, instructions;
    guint64 total;      /* its cycles and those of the functions that it calls, other than by recursion */
    guint64 entries;    /* times that it was called, entered or executed */
    guint64 iterations; /* of a loop, over all its entries */
    guint64 taken;      /* times that its instructions branched */
} SpuProfileRow;

typedef struct {
    GArray *rows[SPU_N_PROFILE_KINDS]; /* SpuProfileRow, of what was executed, the hottest first */
    GPtrArray *texts;                  /* private: the names of code that has no source */
} SpuProfile;

/* Borrows its texts from @flow and the timed @machine's program. */
SpuProfile *spu_profile_new(const SpuMachine *machine, const SpuFlow *flow);
void spu_profile_free(SpuProfile *self);

/* The total cycles of a loop's iteration, or else of an entry. */
double spu_profile_row_cost(const SpuProfileRow *self);

static inline const SpuProfileRow *spu_profile_row(const SpuProfile *self, SpuProfileKind kind, guint index)
{
    return &g_array_index(self->rows[kind], SpuProfileRow, index);
}
