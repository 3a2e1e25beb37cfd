/* A selection's figures as JSON members and CSV fields, which `analyze` and `compare` share. */
#pragma once
#include "analysis/figures.h"
#include "report/csv.h"
#include "report/json.h"

#define SPU_FIGURES_COLUMNS                                                                                            \
    "label,first_line,last_line,pixels,cycles,instructions,nops,cycles_per_pixel,instructions_per_pixel,ipc,"          \
    "ipc_without_nops,steady_cycles,steady_cycles_per_pixel,even_bound,odd_bound,recurrence_bound,registers"

/* Into the object that is open. "steady" is null for what is no loop. */
void spu_json_figures(SpuJson *json, const SpuSelection *selection, const SpuFigures *figures);
/* The fields of SPU_FIGURES_COLUMNS. */
void spu_csv_figures(SpuCsv *csv, const SpuSelection *selection, const SpuFigures *figures);
