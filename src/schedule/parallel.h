/* Independent work on every core. */
#pragma once
#include "base/job.h"

/* Calls @work for each of @count items, starting them in order, and returns when all are done. @job hears of progress
 * from @from to @to, on the caller's thread. */
void spu_work_in_parallel(gpointer *items, guint count, GFunc work, gpointer data, const SpuJob *job, double from,
                          double to);
