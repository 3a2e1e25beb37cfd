/* The source's column of pipes and stalls, tinted by where a run spent its time. */
#pragma once
#include "app/page.h"

#include <gtksourceview/gtksource.h>

#define SPU_TYPE_GUTTER (spu_gutter_get_type())
G_DECLARE_FINAL_TYPE(SpuGutter, spu_gutter, SPU, GUTTER, GtkSourceGutterRendererText)

GtkSourceGutterRenderer *spu_gutter_new(SpuPage *page);
