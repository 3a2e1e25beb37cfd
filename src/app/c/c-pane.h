/* What stands under the editor of a C document: the compiler's flags, and its assembly. */
#pragma once
#include "app/page.h"

#include <adwaita.h>

#define SPU_TYPE_C_PANE (spu_c_pane_get_type())
G_DECLARE_FINAL_TYPE(SpuCPane, spu_c_pane, SPU, C_PANE, AdwBin)

/* Call once, with the page of a C document. */
void spu_c_pane_set_page(SpuCPane *self, SpuPage *page);
