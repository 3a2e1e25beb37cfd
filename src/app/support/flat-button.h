/* The button of a row in a list or table: an icon without a frame. */
#pragma once
#include <gtk/gtk.h>

/* @tooltip may be NULL. */
static inline GtkWidget *spu_flat_button_new(const char *icon, const char *tooltip)
{
    return g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", tooltip, "has-frame", FALSE, NULL);
}
