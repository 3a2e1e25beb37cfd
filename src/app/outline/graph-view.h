/* The control-flow graph of the function that the selection is in. */
#pragma once
#include "app/page.h"

#include <adwaita.h>

/* Signal "left" (): a click has gone to a block. It is the child of a viewport. */
#define SPU_TYPE_GRAPH_VIEW (spu_graph_view_get_type())
G_DECLARE_FINAL_TYPE(SpuGraphView, spu_graph_view, SPU, GRAPH_VIEW, GtkFixed)

/* Call once. */
void spu_graph_view_set_page(SpuGraphView *self, SpuPage *page);
/* What the graph shows, in a sentence or two; NULL if there is no code. The caller frees it. */
SpuPhrase *spu_graph_view_explain(SpuGraphView *self);
