/* A source view whose own Undo and Redo, as in its context menu, are the document's. */
#pragma once
#include "document/document.h"

#include <gtksourceview/gtksource.h>

#define SPU_TYPE_TEXT_VIEW (spu_text_view_get_type())
G_DECLARE_FINAL_TYPE(SpuTextView, spu_text_view, SPU, TEXT_VIEW, GtkSourceView)

/* Call once, after the buffer's own undo is off. */
void spu_text_view_set_document(SpuTextView *self, SpuDocument *document);
