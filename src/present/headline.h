/* A selection's title, and its figures in a line or in a table's row. */
#pragma once
#include "present/figures.h"
#include "present/table.h"

/* As in "list4.s, loop .L4". The caller frees it. */
char *spu_selection_title(const char *path, const SpuSelection *selection);
/* As in "29 cycles · 50 instructions · 0.45 cycles/pixel · …". The caller frees it. */
char *spu_headline(const SpuFigures *figures, SpuView view, const char *unit);
/* Translated: "Straight" or "Steady". */
const char *spu_view_title(SpuView view);

/* The columns from pixels to steady cycles, and a row's cells in them. */
void spu_table_add_figure_columns(SpuTable *table, const char *unit);
void spu_table_add_figures(SpuTable *table, const SpuFigures *figures);
