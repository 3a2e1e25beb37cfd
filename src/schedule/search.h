/* Looks for the shortest schedule of a Graph that its judge accepts. */
#pragma once
#include "schedule/code.h"

typedef struct {
    const SpuGraph *graph;
    const SpuDeadline *deadline;
    /* Takes @code. Returns the cycles that a pass really takes, or INFINITY if the code will not do. */
    double (*judge)(SpuCode *code, gpointer data);
    gpointer data;
    double to_beat; /* cycles a pass; it falls as schedules are found */
    gint32 forgone; /* the shortest period for which registers ran out, or 0 */
    bool timed_out;
} SpuSearch;

/* With the heuristic alone. */
void spu_search_guess(SpuSearch *self);
/* With the solver, until nothing better can exist or time is up. Returns the bound for one pass. */
SpuBound spu_search_solve(SpuSearch *self);
