/* What `optimize` and the window say about a result. */
#pragma once
#include "schedule/optimize.h"

/* The caller frees each of these. */
/* What was gained, and at which level. */
SpuPhrase *spu_optimization_headline(const SpuOptimization *self);
/* The bound, what sets it, and how near the result is. */
SpuPhrase *spu_optimization_verdict(const SpuOptimization *self);
/* What it costs in bytes and registers; NULL if nothing has changed. */
SpuPhrase *spu_optimization_cost(const SpuOptimization *self);
/* SpuPhrase: each rewrite with what it has gained, and each promise with what it would. */
GPtrArray *spu_optimization_tricks(const SpuOptimization *self);
GPtrArray *spu_optimization_prospects(const SpuOptimization *self);

void spu_optimization_print(const SpuOptimization *self, GString *out);
void spu_optimization_json(const SpuOptimization *self, GString *out);
