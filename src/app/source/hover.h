/* Explains the instruction under the pointer. */
#pragma once
#include "document/document.h"

#include <gtksourceview/gtksource.h>

/* @view shows assembly: the document's own, or what it compiles to. */
void spu_add_hover(GtkSourceView *view, SpuDocument *document);
