/* The selection's figures, their change since the file was opened, and where the cycles go. */
#pragma once
#include "app/page.h"

#include <adwaita.h>

#define SPU_TYPE_FIGURES_VIEW (spu_figures_view_get_type())
G_DECLARE_FINAL_TYPE(SpuFiguresView, spu_figures_view, SPU, FIGURES_VIEW, AdwBin)

/* Call once. */
void spu_figures_view_set_page(SpuFiguresView *self, SpuPage *page);
