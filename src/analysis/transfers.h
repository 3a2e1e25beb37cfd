/* Loads that may look at whether a transfer has arrived. */
#pragma once
#include "analysis/analysis.h"

/* Whether the instruction at @address gives the MFC a command that is not known to be a put. */
bool spu_may_start_get(const SpuProgram *program, const SpuFlow *flow, guint32 address);
/* Marks in @is_waiting, by word, each load whose value decides a branch while a get has been started and not waited
 * for. */
void spu_mark_arrival_tests(const SpuAnalysis *analysis, bool *is_waiting);
