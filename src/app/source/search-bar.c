#include "app/source/search-bar.h"

#include "app/support/settings.h"
#include "app/support/wording.h"

#define SCROLL_MARGIN 0.2

struct _SpuSearchBar {
    AdwBin parent_instance;
    GtkSearchBar *bar;
    GtkWidget *entry;
    GtkLabel *count;
    GtkTextView *view;
    GtkSourceSearchContext *search;
};

G_DEFINE_FINAL_TYPE(SpuSearchBar, spu_search_bar, ADW_TYPE_BIN)

static void show_count(SpuSearchBar *self)
{
    GtkTextIter begin, end;
    gtk_text_buffer_get_selection_bounds(gtk_text_view_get_buffer(self->view), &begin, &end);
    int count = gtk_source_search_context_get_occurrences_count(self->search);
    int position = gtk_source_search_context_get_occurrence_position(self->search, &begin, &end);
    bool is_searching = *gtk_editable_get_text(GTK_EDITABLE(self->entry)) && count >= 0;
    spu_label_take_text(self->count, is_searching ? spu_text_new(N_("%d of %d"), MAX(position, 0), count) : NULL);
    spu_widget_set_tone(self->entry, is_searching && count == 0 ? SPU_TONE_BAD : SPU_TONE_PLAIN);
}

/* With a @step of 0, a match that starts where the selection does will do. */
static void find(SpuSearchBar *self, int step)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
    GtkTextIter from, to, begin, end;
    gtk_text_buffer_get_selection_bounds(buffer, &from, &to);
    if (step < 0 ? gtk_source_search_context_backward(self->search, &from, &begin, &end, NULL)
                 : gtk_source_search_context_forward(self->search, step ? &to : &from, &begin, &end, NULL)) {
        gtk_text_buffer_select_range(buffer, &begin, &end);
        gtk_text_view_scroll_to_mark(self->view, gtk_text_buffer_get_insert(buffer), SCROLL_MARGIN, FALSE, 0, 0);
    }
    show_count(self);
}

static void text_changed_cb(SpuSearchBar *self)
{
    if (!self->search)
        return;
    gtk_source_search_settings_set_search_text(gtk_source_search_context_get_settings(self->search),
                                               gtk_editable_get_text(GTK_EDITABLE(self->entry)));
    find(self, 0);
}

static void next_cb(SpuSearchBar *self)
{
    find(self, 1);
}

static void previous_cb(SpuSearchBar *self)
{
    find(self, -1);
}

static void stop_cb(SpuSearchBar *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

void spu_search_bar_open(SpuSearchBar *self)
{
    gtk_search_bar_set_search_mode(self->bar, TRUE);
    gtk_widget_grab_focus(self->entry);
    gtk_editable_select_region(GTK_EDITABLE(self->entry), 0, -1);
}

void spu_search_bar_set_view(SpuSearchBar *self, GtkSourceView *view)
{
    self->view = GTK_TEXT_VIEW(view);
    self->search = gtk_source_search_context_new(GTK_SOURCE_BUFFER(gtk_text_view_get_buffer(self->view)), NULL);
    gtk_source_search_settings_set_wrap_around(gtk_source_search_context_get_settings(self->search), TRUE);
    g_signal_connect_object(self->search, "notify::occurrences-count", G_CALLBACK(show_count), self, G_CONNECT_SWAPPED);
}

static void spu_search_bar_dispose(GObject *object)
{
    g_clear_object(&SPU_SEARCH_BAR(object)->search);
    G_OBJECT_CLASS(spu_search_bar_parent_class)->dispose(object);
}

static void spu_search_bar_class_init(SpuSearchBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = spu_search_bar_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "search-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuSearchBar, bar);
    gtk_widget_class_bind_template_child(widget_class, SpuSearchBar, entry);
    gtk_widget_class_bind_template_child(widget_class, SpuSearchBar, count);
    gtk_widget_class_bind_template_callback(widget_class, text_changed_cb);
    gtk_widget_class_bind_template_callback(widget_class, next_cb);
    gtk_widget_class_bind_template_callback(widget_class, previous_cb);
    gtk_widget_class_bind_template_callback(widget_class, stop_cb);
}

static void spu_search_bar_init(SpuSearchBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_search_bar_connect_entry(self->bar, GTK_EDITABLE(self->entry));
}
