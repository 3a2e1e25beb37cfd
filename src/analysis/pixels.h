/* How much work an iteration does, where nobody has said. */
#pragma once
#include "analysis/figures.h"

/* Whether @figures' stride stands in for the pixels of @selection: it has one, and no note gives them. */
bool spu_pixels_can_be_inferred(const SpuAnalysis *analysis, const SpuSelection *selection, const SpuFigures *figures);
/* If so, sets them in both, and returns true. */
bool spu_pixels_infer(const SpuAnalysis *analysis, SpuSelection *selection, SpuFigures *figures);
