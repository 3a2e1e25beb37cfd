#pragma once
#include <gtk/gtk.h>

/* Shows the lines in which two texts differ, in a window over @owner's. The names are plain text. */
void spu_show_differences(GtkWidget *owner, const char *old_name, GBytes *old_text, const char *new_name,
                          GBytes *new_text);
