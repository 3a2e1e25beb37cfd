/* A text's column of breakpoints, which a click sets and clears, with an arrow where the run has paused. */
#pragma once
#include "app/page.h"

#include <gtksourceview/gtksource.h>

#define SPU_TYPE_BREAK_GUTTER (spu_break_gutter_get_type())
G_DECLARE_FINAL_TYPE(SpuBreakGutter, spu_break_gutter, SPU, BREAK_GUTTER, GtkSourceGutterRenderer)

/* @kind says which text @view shows. A click on its line numbers counts too. */
void spu_add_break_gutter(GtkSourceView *view, SpuPage *page, SpuBreakKind kind);
