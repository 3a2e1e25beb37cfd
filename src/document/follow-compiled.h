/* A compiler numbers its labels afresh each time, so a loop of C is known by its function and its place in that. */
#pragma once
#include "analysis/selection.h"

/* Such as "brighten 0" for that function's first loop. NULL for what is neither a loop nor a function. */
char *spu_compiled_selection_name(const SpuAnalysis *analysis, const SpuSelection *selection);
/* False if its function has gone, or has lost its loops. */
bool spu_compiled_selection_follow(const SpuSelection *selection, const SpuAnalysis *before, const SpuAnalysis *after,
                                   SpuSelection *followed);
