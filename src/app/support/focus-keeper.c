#include "app/support/focus-keeper.h"

#include "app/support/soon.h"

#define KEY "spu-focus-keeper"

typedef struct {
    GtkWindow *window;
    GtkWidget *earlier; /* weak: the last focus outside a popover */
    SpuSoon check;
} FocusKeeper;

static void check_cb(gpointer data)
{
    FocusKeeper *self = data;
    GtkWidget *focus = gtk_window_get_focus(self->window);
    if (!gtk_widget_get_mapped(GTK_WIDGET(self->window)) || (focus && gtk_widget_get_mapped(focus)))
        return;
    if (!self->earlier || !gtk_widget_get_mapped(self->earlier) || !gtk_widget_grab_focus(self->earlier))
        gtk_window_set_focus(self->window, NULL);
}

static void closed_cb(GtkWindow *window)
{
    FocusKeeper *self = g_object_get_data(G_OBJECT(window), KEY);
    spu_soon(&self->check, check_cb, self);
}

static void focus_moved_cb(FocusKeeper *self)
{
    GtkWidget *focus = gtk_window_get_focus(self->window);
    GtkWidget *popover = focus ? gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER) : NULL;
    if (popover && !g_object_get_data(G_OBJECT(popover), KEY)) {
        g_object_set_data(G_OBJECT(popover), KEY, self);
        g_signal_connect_object(popover, "closed", G_CALLBACK(closed_cb), self->window, G_CONNECT_SWAPPED);
    }
    if (focus && !popover)
        g_set_weak_pointer(&self->earlier, focus);
}

static void keeper_free(gpointer data)
{
    FocusKeeper *self = data;
    spu_soon_cancel(&self->check);
    g_clear_weak_pointer(&self->earlier);
    g_free(self);
}

void spu_keep_focus(GtkWindow *window)
{
    FocusKeeper *self = g_new0(FocusKeeper, 1);
    self->window = window;
    g_object_set_data_full(G_OBJECT(window), KEY, self, keeper_free);
    g_signal_connect_swapped(window, "notify::focus-widget", G_CALLBACK(focus_moved_cb), self);
}
