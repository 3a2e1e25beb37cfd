/* Two diagrams side by side, each under its title and figures. They share one scale and scroll together. */
#pragma once
#include "analysis/figures.h"
#include "rewrite/change.h"

#include <adwaita.h>

#define SPU_TYPE_DIAGRAM_PAIR (spu_diagram_pair_get_type())
G_DECLARE_FINAL_TYPE(SpuDiagramPair, spu_diagram_pair, SPU, DIAGRAM_PAIR, AdwBin)

/* @side is 0 or 1. @title is plain text. Borrows nothing. */
void spu_diagram_pair_show(SpuDiagramPair *self, guint side, const char *title, SpuRevision *revision,
                           const SpuSelection *selection, SpuView view);
