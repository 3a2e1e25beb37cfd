/* A text view changes its extent while it is being allocated and while it is being drawn. A scrollbar that shares its
 * adjustment is then left out of that frame, and GTK warns. */
#pragma once
#include <gtk/gtk.h>

/* Gives the child of @scroller adjustments of its own, which the scrollbars follow between frames. */
void spu_relay_scrolling(GtkScrolledWindow *scroller);
