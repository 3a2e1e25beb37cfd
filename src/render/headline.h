/* A selection's title, and its figures in a line or in a table's row. */
#pragma once
#include "analysis/figures.h"
#include "render/table.h"

/* As in "list4.s, loop .L4". The caller frees it. */
char *spu_selection_title(const char *path, const SpuSelection *selection);
/* What a pixel is called: @unit, or the translated word. */
const char *spu_unit_word(const char *unit);
/* As in "29 cycles · 50 instructions · 0.45 cycles/pixel · …". The caller frees it. */
char *spu_headline(const SpuFigures *figures, SpuView view, const char *unit);
/* Translated: "Straight" or "Steady". */
const char *spu_view_title(SpuView view);
/* Cycles by kind, in either view. */
void spu_figures_breakdown(const SpuFigures *figures, SpuView view, double cycles[SPU_N_CYCLE_KINDS]);

/* As in "Cycles/pixel". The caller frees it. */
char *spu_rate_title(const char *unit);
/* The columns from pixels to steady cycles, and a row's cells in them. */
void spu_table_add_figure_columns(SpuTable *table, const char *unit);
void spu_table_add_figures(SpuTable *table, const SpuFigures *figures);
