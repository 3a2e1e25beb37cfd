/* A run at a glance: how it ended, its warnings, the breakdown and the strip. It emits "cycle-chosen" (guint64) when
 * the strip is clicked. */
#pragma once
#include "app/run/trial.h"

#include <adwaita.h>

#define SPU_TYPE_RUN_OVERVIEW (spu_run_overview_get_type())
G_DECLARE_FINAL_TYPE(SpuRunOverview, spu_run_overview, SPU, RUN_OVERVIEW, AdwBin)

/* Borrows @trial, which has a run. A warning leads to its line in @page. */
void spu_run_overview_show(SpuRunOverview *self, SpuPage *page, const SpuRunTrial *trial);
/* Marks @cycle in the strip, or nothing for -1. */
void spu_run_overview_mark(SpuRunOverview *self, gint64 cycle);
