/* A switch for each promise about the whole file. Each is kept as a note in the text. */
#pragma once
#include "document/document.h"

#include <adwaita.h>

#define SPU_TYPE_PROMISES_VIEW (spu_promises_view_get_type())
G_DECLARE_FINAL_TYPE(SpuPromisesView, spu_promises_view, SPU, PROMISES_VIEW, AdwBin)

/* Call once. */
void spu_promises_view_set_document(SpuPromisesView *self, SpuDocument *document);
