/* The list of a document's loops, hottest first, and of its functions, with the selection's callers below. Choosing one
 * selects it. */
#pragma once
#include "app/page.h"

#include <adwaita.h>

#define SPU_TYPE_OUTLINE (spu_outline_get_type())
G_DECLARE_FINAL_TYPE(SpuOutline, spu_outline, SPU, OUTLINE, AdwBin)

/* Call once. */
void spu_outline_set_page(SpuOutline *self, SpuPage *page);
/* Selects the entry @step places further down the list. */
void spu_outline_step(SpuOutline *self, int step);
void spu_outline_focus_filter(SpuOutline *self);
