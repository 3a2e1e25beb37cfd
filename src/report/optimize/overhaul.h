/* What `optimize --all` and the window say about a whole file. */
#pragma once
#include "schedule/all.h"

/* The caller frees these. */
SpuPhrase *spu_overhaul_headline(const SpuOverhaul *self);
/* What was done to the function, and why anything was left alone. */
char *spu_function_row_remark(const SpuFunctionRow *self, SpuWording wording);
/* What its cycles are of, translated; empty if it has none. */
const char *spu_row_measure_title(SpuRowMeasure measure);

void spu_overhaul_print(const SpuOverhaul *self, GString *out);
void spu_overhaul_json(const SpuOverhaul *self, GString *out);
