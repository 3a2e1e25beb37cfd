/* Finding and replacing text in the source. */
#pragma once
#include "app/source/mirror.h"

#include <adwaita.h>
#include <gtksourceview/gtksource.h>

#define SPU_TYPE_SEARCH_BAR (spu_search_bar_get_type())
G_DECLARE_FINAL_TYPE(SpuSearchBar, spu_search_bar, SPU, SEARCH_BAR, AdwBin)

/* Call once. @view and @mirror must live as long. */
void spu_search_bar_set_view(SpuSearchBar *self, GtkSourceView *view, SpuMirror *mirror);
void spu_search_bar_open(SpuSearchBar *self, bool replaces);
