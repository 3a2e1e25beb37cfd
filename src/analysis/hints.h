/* Which hint is in force when a loop is entered. */
#pragma once
#include "analysis/analysis.h"

/* A hint outside @loop that names a branch in it, and that on some path into it is the last one executed. One that
 * names @closing_branch is preferred. SPU_NO_ADDRESS if there is none. */
guint32 spu_find_entry_hint(const SpuAnalysis *analysis, const SpuLoop *loop, guint32 closing_branch);
