/* What the outline's lists are made of. */
#pragma once
#include <gtk/gtk.h>

/* A title over a dim detail. */
GtkWidget *spu_titled_row_new(void);
/* Frees both. A NULL @detail is hidden. */
void spu_titled_row_take(GtkWidget *row, char *title, char *detail);
/* For a model whose items say nothing, since the rows go by their position. */
void spu_placeholders_resize(GtkStringList *rows, guint count);
