/* One table of a run's profile, whose rows lead to their lines. */
#pragma once
#include "app/page.h"
#include "sim/run.h"

#include <adwaita.h>

#define SPU_TYPE_PROFILE_VIEW (spu_profile_view_get_type())
G_DECLARE_FINAL_TYPE(SpuProfileView, spu_profile_view, SPU, PROFILE_VIEW, AdwBin)

/* Borrows @page and @run. */
void spu_profile_view_show(SpuProfileView *self, SpuPage *page, const SpuRun *run, SpuProfileKind kind);
