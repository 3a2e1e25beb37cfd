#include "app/support/scrolling.h"

typedef struct {
    GtkAdjustment *view, *bar; /* the first owns the relay */
    guint pending;
} Relay;

static void relay_free(gpointer data)
{
    Relay *self = data;
    g_clear_handle_id(&self->pending, g_source_remove);
    g_object_unref(self->bar);
    g_free(self);
}

static gboolean update_bar_cb(gpointer data)
{
    Relay *self = data;
    GtkAdjustment *view = self->view;
    self->pending = 0;
    gtk_adjustment_configure(self->bar, gtk_adjustment_get_value(view), gtk_adjustment_get_lower(view),
                             gtk_adjustment_get_upper(view), gtk_adjustment_get_step_increment(view),
                             gtk_adjustment_get_page_increment(view), gtk_adjustment_get_page_size(view));
    return G_SOURCE_REMOVE;
}

/* At a lower priority the bar would wait until the view has measured all its lines. */
static void view_changed_cb(Relay *self)
{
    if (!self->pending)
        self->pending = g_idle_add_full(G_PRIORITY_HIGH_IDLE, update_bar_cb, self, NULL);
}

static void bar_moved_cb(GtkAdjustment *bar, GtkAdjustment *view)
{
    gtk_adjustment_set_value(view, gtk_adjustment_get_value(bar));
}

/* Returns a floating reference. */
static GtkAdjustment *relay_to(GtkAdjustment *bar)
{
    Relay *self = g_new(Relay, 1);
    *self = (Relay){.view = gtk_adjustment_new(0, 0, 0, 0, 0, 0), .bar = g_object_ref(bar)};
    g_object_set_data_full(G_OBJECT(self->view), "relay", self, relay_free);
    g_signal_connect_swapped(self->view, "changed", G_CALLBACK(view_changed_cb), self);
    g_signal_connect_swapped(self->view, "value-changed", G_CALLBACK(view_changed_cb), self);
    g_signal_connect_object(bar, "value-changed", G_CALLBACK(bar_moved_cb), self->view, 0);
    return self->view;
}

void spu_relay_scrolling(GtkScrolledWindow *scroller)
{
    GtkScrollable *view = GTK_SCROLLABLE(gtk_scrolled_window_get_child(scroller));
    gtk_scrollable_set_hadjustment(view, relay_to(gtk_scrolled_window_get_hadjustment(scroller)));
    gtk_scrollable_set_vadjustment(view, relay_to(gtk_scrolled_window_get_vadjustment(scroller)));
}
