/* The C's column of cycles, tinted by where a run spent its time. It also colours the lines that have cycles. */
#pragma once
#include "app/page.h"

#include <gtksourceview/gtksource.h>

#define SPU_TYPE_C_GUTTER (spu_c_gutter_get_type())
G_DECLARE_FINAL_TYPE(SpuCGutter, spu_c_gutter, SPU, C_GUTTER, GtkSourceGutterRendererText)

/* @buffer mirrors the page's document. */
GtkSourceGutterRenderer *spu_c_gutter_new(SpuPage *page, GtkTextBuffer *buffer);
