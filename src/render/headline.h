/* A selection's figures in a line, for the head of a picture or a report. */
#pragma once
#include "analysis/figures.h"

/* What a pixel is called: @unit, or the translated word. */
const char *spu_unit_word(const char *unit);
/* As in "29 cycles · 50 instructions · 0.45 cycles/pixel · …". The caller frees it. */
char *spu_headline(const SpuFigures *figures, SpuView view, const char *unit);
/* Translated: "Straight" or "Steady". */
const char *spu_view_title(SpuView view);
/* Cycles by kind, in either view. */
void spu_figures_breakdown(const SpuFigures *figures, SpuView view, double cycles[SPU_N_CYCLE_KINDS]);
