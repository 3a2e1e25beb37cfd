/* Which functions may be copied into their callers. */
#pragma once
#include "analysis/analysis.h"

/* Another definition may take the place of the one that such a branch names. */
bool spu_names_weak_symbol(const SpuProgram *program, guint32 branch);
/* The function that @call goes to, if it is short, has no loop and no call, and uses its link only to return. */
const SpuFunction *spu_small_leaf(const SpuAnalysis *analysis, guint32 call);
/* The last word of @function that is not a no-op. */
guint32 spu_last_instruction(const SpuProgram *program, const SpuFunction *function);
