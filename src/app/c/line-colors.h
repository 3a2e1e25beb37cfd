/* Tints a buffer's lines with the colours that C lines have in the diagram. */
#pragma once
#include <gtk/gtk.h>
#include <stdbool.h>

#define SPU_TYPE_LINE_COLORS (spu_line_colors_get_type())
G_DECLARE_FINAL_TYPE(SpuLineColors, spu_line_colors, SPU, LINE_COLORS, GObject)

/* Any other tag of @buffer shows over these. */
SpuLineColors *spu_line_colors_new(GtkTextBuffer *buffer);
void spu_line_colors_clear(SpuLineColors *self);
void spu_line_colors_add(SpuLineColors *self, guint line, guint c_line, bool is_picked);
