/* Looks for the schedule of a Graph that the judge times best. */
#pragma once
#include "schedule/listing.h"

/* One search may go through several graphs of its passage. */
typedef struct {
    const SpuPassage *passage;
    const SpuDeadline *deadline;
    double to_beat;   /* cycles, as the judge counts them */
    SpuListing *best; /* or NULL; the caller frees it */
    double forgone;   /* the fewest cycles of a schedule that ran out of registers; 0 if none did */
    bool may_alias;   /* the promise of no_alias would have lifted some order */
    bool timed_out;
} SpuSearch;

/* With the heuristic alone. */
void spu_search_guess(SpuSearch *self, const SpuGraph *graph);
/* With the solver, until nothing better can exist or time is up. Returns the bound for one iteration of the original.
 */
SpuBound spu_search_solve(SpuSearch *self, const SpuGraph *graph);

static inline double spu_search_cycles(const SpuSearch *self)
{
    return self->best ? self->best->cycles : self->to_beat;
}
