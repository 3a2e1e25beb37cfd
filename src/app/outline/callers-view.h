/* The callers of the function that the selection is in. Choosing one goes there. */
#pragma once
#include "app/page.h"

#include <adwaita.h>

#define SPU_TYPE_CALLERS_VIEW (spu_callers_view_get_type())
G_DECLARE_FINAL_TYPE(SpuCallersView, spu_callers_view, SPU, CALLERS_VIEW, GtkBox)

/* Call once. */
void spu_callers_view_set_page(SpuCallersView *self, SpuPage *page);
