#include "app/source/source-pane.h"

#include "app/c/c-gutter.h"
#include "app/source/break-gutter.h"
#include "app/source/completion.h"
#include "app/source/gutter.h"
#include "app/source/hover.h"
#include "app/source/mirror.h"
#include "app/source/problems.h"
#include "app/source/search-bar.h"
#include "app/source/text-view.h"
#include "app/support/dialogs.h"
#include "app/support/scrolling.h"
#include "app/support/settings.h"
#include "app/support/soon.h"
#include "app/support/theme.h"
#include "app/support/wording.h"
#include "document/rename.h"

#define LABEL_DEPTH 0.08 /* leaves room for the label above a loop */
#define CURSOR_DEPTH 0.4
#define C_INDENT 4
#define MAX_COLORED_LINES 20000 /* GtkSourceView reads the rest of the file again after each key */

struct _SpuSourcePane {
    AdwBin parent_instance;
    SpuPage *page;
    SpuSearchBar *search_bar;
    GtkWidget *scroller;
    GtkTextView *view;
    SpuProblems *problems;

    GtkTextBuffer *buffer;
    SpuMirror *mirror;
    GtkTextTag *picked;
    GtkTextMark *target; /* of scrolling */
    double target_depth;
    bool awaits_room; /* to scroll in */
    int visible_height;
    guint32 selection_first;
    const SpuProgram *program; /* only to compare with */
    int top_line;              /* before the text was replaced */
    bool is_syncing;
    bool awaits_build; /* to pick what the cursor has moved to */
    SpuSoon cursor_moved, appeared;
};

G_DEFINE_FINAL_TYPE(SpuSourcePane, spu_source_pane, ADW_TYPE_BIN)

void spu_source_pane_find(SpuSourcePane *self, bool replaces)
{
    spu_search_bar_open(self->search_bar, replaces);
}

/* NULL if the file has changed under the question. */
static const SpuSymbol *label_at_cursor(SpuSourcePane *self)
{
    SpuDocument *document = spu_page_get_document(self->page);
    if (!spu_document_is_current(document))
        return NULL;
    return spu_label_at_offset(spu_document_get_revision(document), spu_mirror_get_cursor(self->mirror));
}

static void name_entered_cb(GtkWidget *pane, const char *name)
{
    SpuSourcePane *self = SPU_SOURCE_PANE(pane);
    SpuDocument *document = spu_page_get_document(self->page);
    const SpuSymbol *label = label_at_cursor(self);
    if (!label || g_str_equal(label->name, name))
        return;
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuEdit) edit = spu_rename_label(spu_document_get_revision(document), label, name, messages);
    if (!edit) {
        spu_page_refuse(self->page, messages);
        return;
    }
    g_autoptr(SpuPhrase) text = spu_phrase_new_plural(edit->splices->len, "Renamed %s in %u place.",
                                                      "Renamed %s in %u places.", label->name, edit->splices->len);
    if (label->flags & SPU_SYMBOL_GLOBAL)
        text = spu_phrase_append(text, spu_phrase_new(N_("It is global, so other files may use the old name.")));
    spu_document_edit(document, edit, false);
    spu_page_notify(self->page, &(SpuNotice){SPU_TONE_PLAIN, text, _("Undo"), "win.undo"});
}

void spu_source_pane_rename_label(SpuSourcePane *self)
{
    const SpuSymbol *label = label_at_cursor(self);
    if (!label) {
        spu_page_toast(self->page, _("Put the cursor on a label that this file defines"));
        return;
    }
    g_autofree char *name = g_utf8_make_valid(label->name, -1), *body = spu_text_new(N_("The new name of %s:"), name);
    spu_prompt(GTK_WIDGET(self), _("Rename Label"), body, name, _("_Rename"), name_entered_cb);
}

void spu_source_pane_get_lines(SpuSourcePane *self, guint *first, guint *last)
{
    GtkTextIter begin, end;
    if (gtk_text_buffer_get_selection_bounds(self->buffer, &begin, &end) && gtk_text_iter_starts_line(&end))
        gtk_text_iter_backward_char(&end);
    *first = gtk_text_iter_get_line(&begin) + 1;
    *last = gtk_text_iter_get_line(&end) + 1;
}

static GtkTextIter start_of_line(SpuSourcePane *self, guint line)
{
    GtkTextIter place;
    gtk_text_buffer_get_iter_at_line(self->buffer, &place, (int)MAX(line, 1) - 1);
    return place;
}

static bool has_room(SpuSourcePane *self)
{
    return gtk_widget_get_mapped(GTK_WIDGET(self->view)) && gtk_widget_get_height(GTK_WIDGET(self->view)) > 0;
}

/* @depth is 0 for the top of the view and 1 for its bottom. Aligning a line's start to the right scrolls fully left. */
static void scroll_to(SpuSourcePane *self, guint line, double depth)
{
    GtkTextIter place = start_of_line(self, line);
    gtk_text_buffer_move_mark(self->buffer, self->target, &place);
    self->target_depth = depth;
    self->awaits_room = !has_room(self);
    if (!self->awaits_room)
        gtk_text_view_scroll_to_mark(self->view, self->target, 0, TRUE, 1, depth);
}

/* The view's own scrolling stops short while a view that has just appeared measures its lines. */
static void jump_to_target_cb(gpointer data)
{
    SpuSourcePane *self = data;
    if (!self->awaits_room || !has_room(self))
        return;
    GtkAdjustment *vertical = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));
    GtkTextIter place;
    int y;
    gtk_text_buffer_get_iter_at_mark(self->buffer, &place, self->target);
    gtk_text_view_get_line_yrange(self->view, &place, &y, NULL);
    gtk_adjustment_set_value(vertical, y - self->target_depth * gtk_adjustment_get_page_size(vertical));
    self->awaits_room = false;
}

/* The list of errors grows under the text while the user types, and must not cover the line being typed. */
static void keep_cursor_in_view(SpuSourcePane *self)
{
    GdkRectangle visible, cursor;
    gtk_text_view_get_visible_rect(self->view, &visible);
    gtk_text_view_get_cursor_locations(self->view, NULL, &cursor, NULL);
    bool was_in_view = cursor.y >= visible.y && cursor.y < visible.y + self->visible_height;
    if (was_in_view && visible.height < self->visible_height && gtk_widget_has_focus(GTK_WIDGET(self->view)))
        gtk_text_view_scroll_mark_onscreen(self->view, gtk_text_buffer_get_insert(self->buffer));
    self->visible_height = visible.height;
}

static void extent_changed_cb(SpuSourcePane *self)
{
    keep_cursor_in_view(self);
    if (self->awaits_room)
        spu_soon(&self->appeared, jump_to_target_cb, self);
}

static void place_cursor(SpuSourcePane *self, guint line)
{
    GtkTextIter place = start_of_line(self, line);
    self->is_syncing = true;
    gtk_text_buffer_place_cursor(self->buffer, &place);
    self->is_syncing = false;
    GdkRectangle visible, cursor;
    gtk_text_view_get_visible_rect(self->view, &visible);
    gtk_text_view_get_iter_location(self->view, &place, &cursor);
    if (self->awaits_room || cursor.y < visible.y || cursor.y + cursor.height > visible.y + visible.height)
        scroll_to(self, line, CURSOR_DEPTH);
}

static void picked_cb(SpuSourcePane *self)
{
    SpuDocument *document = spu_page_get_document(self->page);
    SpuPick pick = spu_page_get_pick(self->page);
    GtkTextIter begin, end;
    gtk_text_buffer_get_bounds(self->buffer, &begin, &end);
    gtk_text_buffer_remove_tag(self->buffer, self->picked, &begin, &end);
    if (pick.first == SPU_NO_ADDRESS || !spu_document_is_current(document))
        return;
    begin = start_of_line(self, spu_document_line_of(document, pick.first));
    /* Short of the line break: or GTK 4.8 tints the lines below too, once Return has split this one. */
    end = start_of_line(self, spu_document_line_of(document, pick.last));
    if (!gtk_text_iter_ends_line(&end))
        gtk_text_iter_forward_to_line_end(&end);
    /* A line of C has a colour of its own. */
    if (!spu_document_is_c(document))
        gtk_text_buffer_apply_tag(self->buffer, self->picked, &begin, &end);
    guint first, last, line = spu_document_line_of(document, pick.cursor);
    spu_source_pane_get_lines(self, &first, &last);
    if (line && !self->is_syncing && !spu_page_is_following(self->page) && (line < first || line > last))
        place_cursor(self, line);
}

static void line_wanted_cb(SpuSourcePane *self, guint line)
{
    place_cursor(self, line);
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

/* Editing a function's other lines must not take its loop out of the diagram. */
static void pick_c_line(SpuSourcePane *self, guint line)
{
    SpuDocument *document = spu_page_get_document(self->page);
    const SpuFlow *flow = spu_document_get_revision(document)->analysis->flow;
    if (spu_document_line_of(document, spu_page_get_pick(self->page).cursor) == line)
        return;
    guint32 address = spu_document_address_of_line(document, line);
    const SpuBlock *block = spu_flow_block_at(flow, address);
    const SpuBlock *shown = spu_flow_block_at(flow, spu_document_get_selection(document)->first);
    if (block && shown && block->function == shown->function && block->loop == SPU_NONE)
        spu_page_pick(self->page, address, address);
    else
        spu_page_go_to_address(self->page, address);
}

static void pick_lines_cb(gpointer data)
{
    SpuSourcePane *self = data;
    SpuDocument *document = spu_page_get_document(self->page);
    guint first, last;
    SpuSelection lines;
    self->awaits_build = spu_document_get_state(document) == SPU_DOCUMENT_BUILDING;
    if (!spu_document_is_current(document))
        return;
    spu_source_pane_get_lines(self, &first, &last);
    self->is_syncing = true;
    if (spu_document_is_c(document)) {
        pick_c_line(self, first);
    } else if (spu_selection_of_lines(spu_document_get_revision(document)->analysis, first, last, &lines, NULL)) {
        spu_page_go_to_address(self->page, lines.first);
        spu_page_pick(self->page, lines.first, lines.last);
    } else {
        spu_page_pick(self->page, SPU_NO_ADDRESS, SPU_NO_ADDRESS);
    }
    self->is_syncing = false;
}

static void mark_set_cb(SpuSourcePane *self, GtkTextIter *place, GtkTextMark *mark)
{
    if (mark == gtk_text_buffer_get_insert(self->buffer) && !self->is_syncing && !spu_mirror_is_busy(self->mirror))
        spu_soon(&self->cursor_moved, pick_lines_cb, self);
}

static guint first_line_of(SpuDocument *document, const SpuSelection *selection)
{
    if (!spu_document_is_c(document))
        return selection->first_line;
    guint first = G_MAXUINT;
    for (guint32 at = selection->first; at <= selection->last; at += 4)
        if (spu_document_line_of(document, at))
            first = MIN(first, spu_document_line_of(document, at));
    return first == G_MAXUINT ? 1 : first;
}

static void document_changed_cb(SpuSourcePane *self)
{
    SpuDocument *document = spu_page_get_document(self->page);
    const SpuSelection *selection = spu_document_get_selection(document);
    if (!selection)
        return;
    const SpuProgram *program = spu_document_get_revision(document)->program;
    bool is_other_code = !self->program || (program == self->program && selection->first != self->selection_first);
    self->program = program;
    if (spu_document_has_errors(document))
        picked_cb(self);
    if (self->awaits_build && spu_document_is_current(document))
        spu_soon(&self->cursor_moved, pick_lines_cb, self);
    self->selection_first = selection->first;
    if (is_other_code && !self->is_syncing && !spu_mirror_is_busy(self->mirror))
        scroll_to(self, first_line_of(document, selection), spu_document_is_c(document) ? CURSOR_DEPTH : LABEL_DEPTH);
}

static void remember_top_cb(SpuSourcePane *self)
{
    GdkRectangle visible;
    GtkTextIter top;
    gtk_text_view_get_visible_rect(self->view, &visible);
    gtk_text_view_get_line_at_y(self->view, &top, visible.y, NULL);
    self->top_line = gtk_text_iter_get_line(&top) + 1;
}

/* GTK keeps its place by a mark, which collapses when the lines around it are replaced. */
static void restore_top_cb(SpuSourcePane *self)
{
    if (!spu_mirror_is_busy(self->mirror) && !self->awaits_room)
        scroll_to(self, self->top_line, 0);
}

static void theme_changed_cb(SpuSourcePane *self)
{
    const SpuPalette *palette = spu_palette(spu_theme_current());
    GdkRGBA tint = spu_color_to_rgba(palette->accent, palette->tint);
    const char *scheme = adw_style_manager_get_dark(adw_style_manager_get_default()) ? "Adwaita-dark" : "Adwaita";
    gtk_source_buffer_set_style_scheme(
        GTK_SOURCE_BUFFER(self->buffer),
        gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(), scheme));
    g_object_set(self->picked, "paragraph-background-rgba", &tint, NULL);
}

static void choose_language(SpuSourcePane *self)
{
    bool is_c = spu_document_is_c(spu_page_get_document(self->page));
    GtkSourceLanguage *language =
        gtk_source_language_manager_get_language(gtk_source_language_manager_get_default(), is_c ? "c" : "spu");
    bool is_huge = gtk_text_buffer_get_line_count(self->buffer) > MAX_COLORED_LINES;
    gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(self->buffer), is_huge ? NULL : language);
    if (is_c) {
        g_object_set(self->view, "indent-width", C_INDENT, "insert-spaces-instead-of-tabs", TRUE, NULL);
    } else {
        spu_add_completion(GTK_SOURCE_VIEW(self->view), spu_page_get_document(self->page));
        spu_add_hover(GTK_SOURCE_VIEW(self->view), spu_page_get_document(self->page));
    }
}

void spu_source_pane_set_page(SpuSourcePane *self, SpuPage *page)
{
    SpuDocument *document = spu_page_get_document(page);
    self->page = g_object_ref(page);
    g_signal_connect_object(document, "spliced", G_CALLBACK(remember_top_cb), self, G_CONNECT_SWAPPED);
    self->mirror = spu_mirror_new(document, self->buffer);
    spu_text_view_set_document(SPU_TEXT_VIEW(self->view), document);
    spu_search_bar_set_view(self->search_bar, GTK_SOURCE_VIEW(self->view), self->mirror);
    spu_add_break_gutter(GTK_SOURCE_VIEW(self->view), page, SPU_BREAK_AT_LINE);
    choose_language(self);
    g_signal_connect_object(document, "spliced", G_CALLBACK(restore_top_cb), self, G_CONNECT_SWAPPED);
    spu_document_watch(document, self, G_CALLBACK(document_changed_cb), "state", "selection", NULL);
    g_signal_connect_object(page, "picked", G_CALLBACK(picked_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "line-wanted", G_CALLBACK(line_wanted_cb), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    g_signal_connect_object(self->buffer, "mark-set", G_CALLBACK(mark_set_cb), self, G_CONNECT_SWAPPED);
    gtk_source_gutter_insert(gtk_source_view_get_gutter(GTK_SOURCE_VIEW(self->view), GTK_TEXT_WINDOW_LEFT),
                             spu_document_is_c(document) ? spu_c_gutter_new(page, self->buffer) : spu_gutter_new(page),
                             0);
    spu_problems_set_page(self->problems, page, self->buffer);
    document_changed_cb(self);
}

static gboolean spu_source_pane_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(SPU_SOURCE_PANE(widget)->view));
}

static void spu_source_pane_dispose(GObject *object)
{
    SpuSourcePane *self = SPU_SOURCE_PANE(object);
    spu_soon_cancel(&self->cursor_moved);
    spu_soon_cancel(&self->appeared);
    g_clear_object(&self->mirror);
    g_clear_object(&self->page);
    G_OBJECT_CLASS(spu_source_pane_parent_class)->dispose(object);
}

static void spu_source_pane_class_init(SpuSourcePaneClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = spu_source_pane_dispose;
    widget_class->grab_focus = spu_source_pane_grab_focus;
    g_type_ensure(SPU_TYPE_SEARCH_BAR);
    g_type_ensure(SPU_TYPE_PROBLEMS);
    g_type_ensure(SPU_TYPE_TEXT_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "source-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuSourcePane, search_bar);
    gtk_widget_class_bind_template_child(widget_class, SpuSourcePane, scroller);
    gtk_widget_class_bind_template_child(widget_class, SpuSourcePane, view);
    gtk_widget_class_bind_template_child(widget_class, SpuSourcePane, problems);
}

static void spu_source_pane_init(SpuSourcePane *self)
{
    GtkTextIter start;
    gtk_widget_init_template(GTK_WIDGET(self));
    spu_relay_scrolling(GTK_SCROLLED_WINDOW(self->scroller));
    gtk_widget_set_direction(self->scroller, GTK_TEXT_DIR_LTR);
    gtk_widget_set_direction(GTK_WIDGET(self->view), GTK_TEXT_DIR_LTR);
    self->buffer = gtk_text_view_get_buffer(self->view);
    gtk_text_buffer_get_start_iter(self->buffer, &start);
    self->target = gtk_text_buffer_create_mark(self->buffer, NULL, &start, TRUE);
    self->picked = gtk_text_buffer_create_tag(self->buffer, NULL, NULL);
    g_signal_connect_swapped(self, "map", G_CALLBACK(extent_changed_cb), self);
    g_signal_connect_object(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller)), "changed",
                            G_CALLBACK(extent_changed_cb), self, G_CONNECT_SWAPPED);
    spu_theme_watch(self, G_CALLBACK(theme_changed_cb));
    theme_changed_cb(self);
}
