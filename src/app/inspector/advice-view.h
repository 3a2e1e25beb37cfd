/* What to do about the selection's lost cycles: the best single move, and advice with its remedies. */
#pragma once
#include "app/page.h"

#include <adwaita.h>

#define SPU_TYPE_ADVICE_VIEW (spu_advice_view_get_type())
G_DECLARE_FINAL_TYPE(SpuAdviceView, spu_advice_view, SPU, ADVICE_VIEW, AdwBin)

/* Call once. */
void spu_advice_view_set_page(SpuAdviceView *self, SpuPage *page);
