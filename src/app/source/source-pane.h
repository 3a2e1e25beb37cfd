/* The editor beside the diagram. Its cursor and the page's pick follow each other. */
#pragma once
#include "app/page.h"

#include <adwaita.h>

#define SPU_TYPE_SOURCE_PANE (spu_source_pane_get_type())
G_DECLARE_FINAL_TYPE(SpuSourcePane, spu_source_pane, SPU, SOURCE_PANE, AdwBin)

/* Call once. */
void spu_source_pane_set_page(SpuSourcePane *self, SpuPage *page);
void spu_source_pane_find(SpuSourcePane *self, bool replaces);
/* Asks for a new name for the label under the cursor. */
void spu_source_pane_rename_label(SpuSourcePane *self);
/* The lines of the selected text, or twice that of the cursor. */
void spu_source_pane_get_lines(SpuSourcePane *self, guint *first, guint *last);
