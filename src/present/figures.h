/* The one table of a selection's figures. Text, CSV, JSON, pictures and the window take each figure's key, title and
 * value from it, so a new figure is a name here and a row in figures.c. */
#pragma once
#include "analysis/figures.h"
#include "present/text.h"

#include <math.h>

/* CSV gives the figures in this order, so a new one goes last. */
typedef enum {
    SPU_FIGURE_PIXELS,
    SPU_FIGURE_CYCLES,
    SPU_FIGURE_INSTRUCTIONS,
    SPU_FIGURE_NOPS,
    SPU_FIGURE_CYCLES_PER_PIXEL,
    SPU_FIGURE_INSTRUCTIONS_PER_PIXEL,
    SPU_FIGURE_IPC,
    SPU_FIGURE_IPC_WITHOUT_NOPS,
    SPU_FIGURE_STEADY_CYCLES,
    SPU_FIGURE_STEADY_CYCLES_PER_PIXEL,
    SPU_FIGURE_EVEN_BOUND,
    SPU_FIGURE_ODD_BOUND,
    SPU_FIGURE_RECURRENCE_BOUND,
    SPU_FIGURE_REGISTERS,
    SPU_FIGURE_MEMORY_BOUND,
    SPU_FIGURE_STRIDE,
    SPU_N_FIGURES,
} SpuFigure;

typedef enum {
    SPU_FIGURE_IN_EACH_VIEW = 1 << 0, /* JSON has it again under "steady", and the window in both columns */
    SPU_FIGURE_IS_BOUND = 1 << 1,     /* JSON has it under "bounds", and the charts as a bar */
    SPU_FIGURE_IS_RATE = 1 << 2,      /* people see two decimals */
    SPU_FIGURE_NEEDS_LOOP = 1 << 3,   /* tables leave it empty for what is no loop */
    SPU_FIGURE_IS_FLAT = 1 << 4,      /* only for rows, which cannot nest a view */
} SpuFigureFlags;

typedef struct {
    const char *key;   /* in JSON, and in CSV, where a bound's has "_bound" after it */
    const char *title; /* untranslated; %s stands for the name of a pixel */
    guint flags;       /* SpuFigureFlags */
    double (*get)(const SpuFigures *figures, SpuView view); /* NAN where it is not known, which JSON calls null */
} SpuFigureInfo;

extern const SpuFigureInfo spu_figure_table[SPU_N_FIGURES];

static inline double spu_figure_value(SpuFigure figure, const SpuFigures *figures, SpuView view)
{
    return spu_figure_table[figure].get(figures, view);
}

bool spu_figure_applies(SpuFigure figure, const SpuFigures *figures);
/* As people see it: a dash where it does not apply. */
SpuNumber spu_figure_text(SpuFigure figure, const SpuFigures *figures, SpuView view);
/* Translated, as in "Cycles/pixel". @unit may be NULL. The caller frees the result. */
char *spu_figure_title(SpuFigure figure, const char *unit);
/* What a pixel is called: @unit, or the translated word. */
const char *spu_unit_word(const char *unit);
/* Cycles by kind, in either view. */
void spu_figures_breakdown(const SpuFigures *figures, SpuView view, double by_kind[SPU_N_CYCLE_KINDS]);
