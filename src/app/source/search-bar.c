#include "app/source/search-bar.h"

#include "app/support/settings.h"
#include "app/support/wording.h"

#define SCROLL_MARGIN 0.2

struct _SpuSearchBar {
    AdwBin parent_instance;
    GtkSearchBar *bar;
    GtkWidget *entry;
    GtkLabel *count;
    GtkToggleButton *replacing;
    GtkWidget *exact, *replacement;
    GtkTextView *view;
    SpuMirror *mirror;
    GtkTextMark *target;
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

/* The view stays at the left, unless the match would be out of sight there. */
static void reveal(SpuSearchBar *self, GtkTextIter begin, const GtkTextIter *end)
{
    GdkRectangle visible, match;
    gtk_text_view_get_visible_rect(self->view, &visible);
    gtk_text_view_get_iter_location(self->view, end, &match);
    if (match.x < visible.width)
        gtk_text_iter_set_line_offset(&begin, 0);
    else
        begin = *end;
    gtk_text_buffer_move_mark(gtk_text_view_get_buffer(self->view), self->target, &begin);
    gtk_text_view_scroll_to_mark(self->view, self->target, SCROLL_MARGIN, FALSE, 0, 0);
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
        reveal(self, begin, &end);
    }
    show_count(self);
}

static void text_changed_cb(SpuSearchBar *self)
{
    if (!self->search)
        return;
    gboolean is_exact = gtk_check_button_get_active(GTK_CHECK_BUTTON(self->exact));
    g_object_set(gtk_source_search_context_get_settings(self->search), "case-sensitive", is_exact, "search-text",
                 gtk_editable_get_text(GTK_EDITABLE(self->entry)), NULL);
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

/* Replaces the match that is selected, if one is, and goes on to the next. */
static void replace_cb(SpuSearchBar *self)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
    GtkTextIter from, to, begin, end;
    if (gtk_text_buffer_get_selection_bounds(buffer, &from, &to) &&
        gtk_source_search_context_forward(self->search, &from, &begin, &end, NULL) &&
        gtk_text_iter_equal(&from, &begin) && gtk_text_iter_equal(&to, &end)) {
        gtk_source_search_context_replace(self->search, &begin, &end,
                                          gtk_editable_get_text(GTK_EDITABLE(self->replacement)), -1, NULL);
        gtk_text_buffer_place_cursor(buffer, &end);
    }
    find(self, 0);
}

static void replace_all_cb(SpuSearchBar *self)
{
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(GtkTextIter));
    GtkTextIter from, match[2];
    gboolean has_wrapped = FALSE;
    gtk_text_buffer_get_start_iter(gtk_text_view_get_buffer(self->view), &from);
    while (gtk_source_search_context_forward(self->search, &from, &match[0], &match[1], &has_wrapped) && !has_wrapped) {
        g_array_append_vals(ends, match, 2);
        from = match[1];
    }
    spu_mirror_replace(self->mirror, ends, gtk_editable_get_text(GTK_EDITABLE(self->replacement)));
}

void spu_search_bar_open(SpuSearchBar *self, bool replaces)
{
    gtk_toggle_button_set_active(self->replacing, replaces);
    gtk_search_bar_set_search_mode(self->bar, TRUE);
    gtk_widget_grab_focus(self->entry);
    gtk_editable_select_region(GTK_EDITABLE(self->entry), 0, -1);
}

void spu_search_bar_set_view(SpuSearchBar *self, GtkSourceView *view, SpuMirror *mirror)
{
    GtkTextIter start;
    gtk_text_buffer_get_start_iter(gtk_text_view_get_buffer(GTK_TEXT_VIEW(view)), &start);
    self->target = gtk_text_buffer_create_mark(gtk_text_iter_get_buffer(&start), NULL, &start, TRUE);
    self->mirror = mirror;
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
    gtk_widget_class_bind_template_child(widget_class, SpuSearchBar, replacing);
    gtk_widget_class_bind_template_child(widget_class, SpuSearchBar, exact);
    gtk_widget_class_bind_template_child(widget_class, SpuSearchBar, replacement);
    gtk_widget_class_bind_template_callback(widget_class, replace_cb);
    gtk_widget_class_bind_template_callback(widget_class, replace_all_cb);
    gtk_widget_class_bind_template_callback(widget_class, next_cb);
    gtk_widget_class_bind_template_callback(widget_class, previous_cb);
    gtk_widget_class_bind_template_callback(widget_class, stop_cb);
}

static void spu_search_bar_init(SpuSearchBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_search_bar_connect_entry(self->bar, GTK_EDITABLE(self->entry));
}
