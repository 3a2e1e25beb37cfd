/* GTK 4.8 leaves the focus in a menu that is closed from one of its submenus, where no key reaches the window. */
#pragma once
#include <gtk/gtk.h>

/* Hands it back to where it was before. */
void spu_keep_focus(GtkWindow *window);
