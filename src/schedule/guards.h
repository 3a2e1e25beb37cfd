/* A prologue lengthens the runs that lead into its loop, and one that is hinted may then need its two hbrp. */
#pragma once
#include "rewrite/change.h"

/* The edit that guards those which reach @prologue within SPU_HANG_RUN instructions, but not the end of @kernel; it may
 * be empty. Adds a note (SpuPhrase) if it is not. */
SpuEdit *spu_guard_runs_into(const SpuRevision *revision, guint32 prologue, const SpuSelection *kernel,
                             GPtrArray *notes);
/* How many hints name a target whose run lacks the guards that it needs. */
guint spu_count_unguarded_runs(const SpuProgram *program);
