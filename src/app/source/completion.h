/* Offers mnemonics and channel names while the user types. */
#pragma once
#include <gtksourceview/gtksource.h>

void spu_add_completion(GtkSourceView *view);
