/* What a C document shows in the diagram's place while there is no compiler: the offer to build one. */
#pragma once
#include "document/document.h"

#include <adwaita.h>

#define SPU_TYPE_TOOLCHAIN_VIEW (spu_toolchain_view_get_type())
G_DECLARE_FINAL_TYPE(SpuToolchainView, spu_toolchain_view, SPU, TOOLCHAIN_VIEW, AdwBin)

/* Call once. The view is visible only while it is needed. */
void spu_toolchain_view_set_document(SpuToolchainView *self, SpuDocument *document);
