/* Offers mnemonics, with their operands, pipe and latency, and channel names while the user types. */
#pragma once
#include "document/document.h"

#include <gtksourceview/gtksource.h>

void spu_add_completion(GtkSourceView *view, SpuDocument *document);
