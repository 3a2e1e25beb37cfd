#include "app/c/c-pane.h"

#include "app/c/line-colors.h"
#include "app/source/break-gutter.h"
#include "app/source/gutter.h"
#include "app/source/hover.h"
#include "app/support/scrolling.h"
#include "app/support/settings.h"
#include "app/support/soon.h"
#include "app/support/theme.h"
#include "rewrite/lines.h"

#define MOST_COLORED_LINES 20000 /* GtkSourceView reads the rest of the text again after each change */
#define MARGIN_LINES 200
#define FAINT_OPACITY 0.5
#define LINE_DEPTH 0.3
#define LABEL_DEPTH 0.1

struct _SpuCPane {
    AdwBin parent_instance;
    SpuPage *page;
    GtkEditable *flags;
    GtkSpinner *spinner;
    GtkWidget *scroller;
    GtkTextView *view;

    GtkTextBuffer *buffer;
    SpuLineColors *colors;
    GtkTextTag *faint;
    GtkTextMark *target;
    GBytes *shown;
    guint32 selection_first;
    bool is_syncing, follows_pick;
    double target_depth;
    SpuSoon update, cursor_moved, settle;
};

G_DEFINE_FINAL_TYPE(SpuCPane, spu_c_pane, ADW_TYPE_BIN)

static SpuDocument *document_of(SpuCPane *self)
{
    return spu_page_get_document(self->page);
}

static void scroll_to_target_cb(gpointer data)
{
    SpuCPane *self = data;
    gtk_text_view_scroll_to_mark(self->view, self->target, 0, TRUE, 1, self->target_depth);
}

/* The view stops short while it measures new lines, so it is sent again once it has. */
static void settle_cb(SpuCPane *self)
{
    spu_soon_cancel(&self->settle); /* one that is already due would come too early */
    spu_soon(&self->settle, scroll_to_target_cb, self);
}

static void scroll_to(SpuCPane *self, guint line, double depth)
{
    GtkTextIter place;
    gtk_text_buffer_get_iter_at_line(self->buffer, &place, (int)MAX(line, 1) - 1);
    gtk_text_buffer_move_mark(self->buffer, self->target, &place);
    self->target_depth = depth;
    scroll_to_target_cb(self);
    settle_cb(self);
}

static bool is_in_view(SpuCPane *self, guint line)
{
    GtkTextIter place;
    GdkRectangle visible, area;
    gtk_text_buffer_get_iter_at_line(self->buffer, &place, (int)line - 1);
    gtk_text_view_get_visible_rect(self->view, &visible);
    gtk_text_view_get_iter_location(self->view, &place, &area);
    return area.y >= visible.y && area.y + area.height <= visible.y + visible.height;
}

/* Only the lines that differ are replaced, so the view keeps its place and its measurements. */
static void show_text(SpuCPane *self, GBytes *source)
{
    gsize length;
    const char *bytes = g_bytes_get_data(source, &length);
    char *valid = g_utf8_make_valid(length ? bytes : "", (gssize)length);
    g_autoptr(GBytes) old = self->shown;
    self->shown = g_bytes_new_take(valid, strlen(valid));
    g_autoptr(SpuEdit) edit = spu_edit_between(old, self->shown);
    if (!edit->splices->len)
        return;
    gsize begin = spu_line_start(old, g_array_index(edit->splices, SpuSplice, 0).begin);
    gsize end = spu_line_end(old, g_array_index(edit->splices, SpuSplice, 0).end), kept = g_bytes_get_size(old) - end;
    GtkTextIter first, last;
    gtk_text_buffer_get_iter_at_line(self->buffer, &first, (int)spu_line_number(old, begin) - 1);
    gtk_text_buffer_get_iter_at_line(self->buffer, &last, (int)spu_line_number(old, end) - 1);
    if (!kept)
        gtk_text_buffer_get_end_iter(self->buffer, &last);
    self->is_syncing = true;
    gtk_text_buffer_delete(self->buffer, &first, &last);
    gtk_text_buffer_insert(self->buffer, &first, valid + begin, (int)(g_bytes_get_size(self->shown) - kept - begin));
    self->is_syncing = false;
}

/* The colours say the same, and these are nearly half of the lines. */
static void dim_locations(SpuCPane *self, const SpuSelection *selection)
{
    GtkTextIter place, begin, end, limit;
    gtk_text_buffer_get_iter_at_line(self->buffer, &place, MAX((int)selection->first_line - MARGIN_LINES, 0));
    gtk_text_buffer_get_iter_at_line(self->buffer, &limit, (int)selection->last_line + MARGIN_LINES);
    for (; gtk_text_iter_forward_search(&place, "\t.loc\t", 0, &begin, &end, &limit); place = end) {
        gtk_text_iter_forward_to_line_end(&end);
        gtk_text_buffer_apply_tag(self->buffer, self->faint, &begin, &end);
    }
}

static void color_lines(SpuCPane *self, const SpuRevision *revision, const SpuSelection *selection)
{
    guint picked = spu_document_line_of(document_of(self), spu_page_get_pick(self->page).cursor);
    spu_line_colors_clear(self->colors);
    for (guint32 at = selection->first; at <= selection->last; at += 4) {
        guint line = spu_document_line_of(document_of(self), at);
        if (line && spu_selection_has(revision->analysis, selection, at))
            spu_line_colors_add(self->colors, spu_program_line(revision->program, at), line, line == picked);
    }
}

static void update_cb(gpointer data)
{
    SpuCPane *self = data;
    const SpuRevision *revision = spu_document_get_revision(document_of(self));
    const SpuSelection *selection = spu_document_get_selection(document_of(self));
    if (!revision)
        return;
    bool is_new = !g_bytes_equal(self->shown, revision->source);
    if (is_new)
        show_text(self, revision->source);
    gtk_source_buffer_set_highlight_syntax(GTK_SOURCE_BUFFER(self->buffer),
                                           gtk_text_buffer_get_line_count(self->buffer) <= MOST_COLORED_LINES);
    color_lines(self, revision, selection);
    if (is_new || selection->first != self->selection_first)
        dim_locations(self, selection);

    guint32 cursor = spu_page_get_pick(self->page).cursor;
    guint line = cursor == SPU_NO_ADDRESS ? 0 : spu_program_line(revision->program, cursor);
    if (line && (is_new || (self->follows_pick && !is_in_view(self, line))))
        scroll_to(self, line, LINE_DEPTH);
    else if (!line && (is_new || selection->first != self->selection_first))
        scroll_to(self, selection->first_line, LABEL_DEPTH);
    self->selection_first = selection->first;
    self->follows_pick = false;
}

static void changed_cb(SpuCPane *self)
{
    spu_soon(&self->update, update_cb, self);
}

static void picked_cb(SpuCPane *self)
{
    self->follows_pick = true;
    changed_cb(self);
}

static void state_changed_cb(SpuCPane *self)
{
    gtk_spinner_set_spinning(self->spinner, spu_document_get_state(document_of(self)) == SPU_DOCUMENT_BUILDING);
    gtk_widget_set_sensitive(self->scroller, !spu_document_has_errors(document_of(self)));
}

static void pick_line_cb(gpointer data)
{
    SpuCPane *self = data;
    GtkTextIter place;
    if (!spu_document_is_current(document_of(self)))
        return;
    gtk_text_buffer_get_iter_at_mark(self->buffer, &place, gtk_text_buffer_get_insert(self->buffer));
    spu_page_go_to_address(self->page,
                           spu_program_address_of_line(spu_document_get_revision(document_of(self))->program,
                                                       (guint)gtk_text_iter_get_line(&place) + 1));
}

static void mark_set_cb(SpuCPane *self, GtkTextIter *place, GtkTextMark *mark)
{
    if (mark == gtk_text_buffer_get_insert(self->buffer) && !self->is_syncing)
        spu_soon(&self->cursor_moved, pick_line_cb, self);
}

static const char *flags_of(const SpuAsmOptions *options)
{
    return options->compiler_flags ? options->compiler_flags : SPU_DEFAULT_COMPILER_FLAGS;
}

/* Not at every key: half a flag may be another, and some write files. */
static void flags_entered_cb(SpuCPane *self)
{
    if (!self->page)
        return;
    SpuAsmOptions options = *spu_document_get_options(document_of(self));
    if (g_str_equal(flags_of(&options), gtk_editable_get_text(self->flags)))
        return;
    options.compiler_flags = gtk_editable_get_text(self->flags);
    spu_memo_set(spu_page_get_memo(self->page), SPU_MEMO_COMPILER_FLAGS, g_variant_new_string(options.compiler_flags));
    spu_document_set_options(document_of(self), &options);
}

static void theme_changed_cb(SpuCPane *self)
{
    const char *scheme = adw_style_manager_get_dark(adw_style_manager_get_default()) ? "Adwaita-dark" : "Adwaita";
    GdkRGBA faint = spu_color_to_rgba(spu_palette(spu_theme_current())->dim, FAINT_OPACITY);
    g_object_set(self->faint, "foreground-rgba", &faint, NULL);
    gtk_source_buffer_set_style_scheme(
        GTK_SOURCE_BUFFER(self->buffer),
        gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(), scheme));
}

void spu_c_pane_set_page(SpuCPane *self, SpuPage *page)
{
    GtkTextIter start;
    self->page = g_object_ref(page);
    self->buffer = gtk_text_view_get_buffer(self->view);
    self->colors = spu_line_colors_new(self->buffer);
    self->faint = gtk_text_buffer_create_tag(self->buffer, NULL, NULL);
    gtk_text_buffer_set_enable_undo(self->buffer, FALSE);
    gtk_text_buffer_get_start_iter(self->buffer, &start);
    self->target = gtk_text_buffer_create_mark(self->buffer, NULL, &start, TRUE);
    gtk_source_buffer_set_highlight_matching_brackets(GTK_SOURCE_BUFFER(self->buffer), FALSE);
    gtk_source_buffer_set_language(
        GTK_SOURCE_BUFFER(self->buffer),
        gtk_source_language_manager_get_language(gtk_source_language_manager_get_default(), "spu"));
    gtk_source_gutter_insert(gtk_source_view_get_gutter(GTK_SOURCE_VIEW(self->view), GTK_TEXT_WINDOW_LEFT),
                             spu_gutter_new(page), 0);
    spu_add_break_gutter(GTK_SOURCE_VIEW(self->view), page, SPU_BREAK_AT_COMPILED_LINE);
    spu_add_hover(GTK_SOURCE_VIEW(self->view), document_of(self));
    gtk_editable_set_text(self->flags, flags_of(spu_document_get_options(document_of(self))));

    spu_document_watch(document_of(self), self, G_CALLBACK(changed_cb), "selection", NULL);
    spu_document_watch(document_of(self), self, G_CALLBACK(state_changed_cb), "state", NULL);
    g_signal_connect_object(page, "picked", G_CALLBACK(picked_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->buffer, "mark-set", G_CALLBACK(mark_set_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect(self, "map", G_CALLBACK(settle_cb), NULL);
    spu_theme_watch(self, G_CALLBACK(theme_changed_cb));
    theme_changed_cb(self);
    state_changed_cb(self);
    changed_cb(self);
}

static void spu_c_pane_dispose(GObject *object)
{
    SpuCPane *self = SPU_C_PANE(object);
    spu_soon_cancel(&self->update);
    spu_soon_cancel(&self->settle);
    spu_soon_cancel(&self->cursor_moved);
    g_clear_object(&self->colors);
    g_clear_object(&self->page);
    g_clear_pointer(&self->shown, g_bytes_unref);
    G_OBJECT_CLASS(spu_c_pane_parent_class)->dispose(object);
}

static void spu_c_pane_class_init(SpuCPaneClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = spu_c_pane_dispose;
    g_type_ensure(GTK_SOURCE_TYPE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "c-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuCPane, flags);
    gtk_widget_class_bind_template_child(widget_class, SpuCPane, spinner);
    gtk_widget_class_bind_template_child(widget_class, SpuCPane, scroller);
    gtk_widget_class_bind_template_child(widget_class, SpuCPane, view);
    gtk_widget_class_bind_template_callback(widget_class, flags_entered_cb);
}

static void spu_c_pane_init(SpuCPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->shown = g_bytes_new_static("", 0);
    spu_relay_scrolling(GTK_SCROLLED_WINDOW(self->scroller));
    gtk_widget_set_direction(self->scroller, GTK_TEXT_DIR_LTR);
    gtk_widget_set_direction(GTK_WIDGET(self->view), GTK_TEXT_DIR_LTR);
    gtk_widget_set_direction(GTK_WIDGET(self->flags), GTK_TEXT_DIR_LTR);
}
