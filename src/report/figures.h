/* A selection's figures as JSON members and CSV fields, which `analyze` and `compare` share. */
#pragma once
#include "present/figures.h"
#include "report/csv.h"
#include "report/json.h"

/* Into the object that is open. "steady" is null for what is no loop. */
void spu_json_figures(SpuJson *json, const SpuSelection *selection, const SpuFigures *figures);
/* The label and lines, or their keys if @selection is NULL. */
void spu_csv_selection(SpuCsv *csv, const SpuSelection *selection);
/* The figures from @first to before @end, or their keys if @figures is NULL. */
void spu_csv_figures(SpuCsv *csv, const SpuFigures *figures, SpuFigure first, SpuFigure end);
