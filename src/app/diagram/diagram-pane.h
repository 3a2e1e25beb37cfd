/* The canvas with what surrounds it: the switches above, the strip of stalls beside, the legend and notice below. */
#pragma once
#include "app/diagram/canvas.h"

#include <adwaita.h>

#define SPU_TYPE_DIAGRAM_PANE (spu_diagram_pane_get_type())
G_DECLARE_FINAL_TYPE(SpuDiagramPane, spu_diagram_pane, SPU, DIAGRAM_PANE, AdwBin)

/* Call once. */
void spu_diagram_pane_set_page(SpuDiagramPane *self, SpuPage *page);
SpuCanvas *spu_diagram_pane_get_canvas(SpuDiagramPane *self);
/* The control-flow graph takes the diagram's place, or gives it back. */
void spu_diagram_pane_toggle_graph(SpuDiagramPane *self);
