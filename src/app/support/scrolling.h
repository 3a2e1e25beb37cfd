/* A text view and the diagram change their adjustments while they are being allocated or drawn. A scrollbar that shares
 * one is then left out of that frame, and GTK warns. */
#pragma once
#include <gtk/gtk.h>

/* Gives the child of @scroller adjustments of its own, which the scrollbars follow between frames. */
void spu_relay_scrolling(GtkScrolledWindow *scroller);
