/* Loads that may look at whether a transfer has arrived. */
#pragma once
#include "analysis/analysis.h"

/* Marks in @is_waiting, by word, each load whose value decides a branch while a get has been started and not waited
 * for. */
void spu_mark_arrival_tests(const SpuAnalysis *analysis, bool *is_waiting);
