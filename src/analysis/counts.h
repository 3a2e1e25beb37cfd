/* What a run counted on each line of a Program's own file, and the path that this shows it to have taken. */
#pragma once
#include "analysis/analysis.h"

typedef struct {
    guint64 executions; /* of the line's first instruction */
    guint64 taken, cycles;
} SpuLineCount;

/* @counts (SpuLineCount) is indexed by line, and may end early. */
SpuLineCount spu_count_at(const GArray *counts, const SpuProgram *program, guint32 address);
guint64 spu_count_cycles(const GArray *counts, const SpuProgram *program, guint32 first, guint32 last);
/* The lines (guint) for a model that goes the way that the run went most. Where it never came, @analysis's stay. */
GArray *spu_count_taken_lines(const GArray *counts, const SpuAnalysis *analysis);
