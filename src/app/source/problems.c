#include "app/source/problems.h"

#include "app/support/soon.h"
#include "app/support/theme.h"
#include "app/support/wording.h"

#define MOST_HEIGHT 170
#define SPACING 8
#define LINE_TINT 0.12

struct _SpuProblems {
    AdwBin parent_instance;
    SpuPage *page;
    GtkTextBuffer *buffer;
    GtkTextTag *error_line, *error_word, *warning_word;
    GtkListBox *list;
    SpuSoon update;
};

G_DEFINE_FINAL_TYPE(SpuProblems, spu_problems, ADW_TYPE_BIN)

guint spu_message_line_in(const SpuMessage *message, SpuDocument *document)
{
    return g_strcmp0(message->file, spu_document_get_options(document)->path) == 0 ? message->line : 0;
}

/* The column counts bytes of the file, which differ from the buffer's only after a byte that is not UTF-8. */
static void go_to_column(GtkTextIter *place, guint column)
{
    while (!gtk_text_iter_ends_line(place) && ((guint)gtk_text_iter_get_line_index(place) + 1 < column ||
                                               g_unichar_isspace(gtk_text_iter_get_char(place))))
        gtk_text_iter_forward_char(place);
}

static void mark(SpuProblems *self, const SpuMessage *message, guint line)
{
    bool is_error = message->severity == SPU_SEVERITY_ERROR;
    GtkTextIter begin, end;
    gtk_text_buffer_get_iter_at_line(self->buffer, &begin, (int)line - 1);
    /* Short of the line break: or GTK 4.8 tints a later line too, once Return has split this one. */
    end = begin;
    if (!gtk_text_iter_ends_line(&end))
        gtk_text_iter_forward_to_line_end(&end);
    if (is_error)
        gtk_text_buffer_apply_tag(self->buffer, self->error_line, &begin, &end);
    go_to_column(&begin, message->column);
    for (end = begin; !gtk_text_iter_ends_line(&end) && !g_unichar_isspace(gtk_text_iter_get_char(&end));)
        gtk_text_iter_forward_char(&end);
    gtk_text_buffer_apply_tag(self->buffer, is_error ? self->error_word : self->warning_word, &begin, &end);
}

/* Takes @text. */
static void add_row(SpuProblems *self, SpuSeverity severity, char *text, guint line)
{
    static const char *const icons[] = {"dialog-information-symbolic", "dialog-warning-symbolic",
                                        "dialog-error-symbolic"};
    static const SpuTone tones[] = {SPU_TONE_PLAIN, SPU_TONE_WARNING, SPU_TONE_BAD};
    GtkWidget *icon = g_object_new(GTK_TYPE_IMAGE, "icon-name", icons[severity], "valign", GTK_ALIGN_START, NULL);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, SPACING);
    spu_widget_set_tone(icon, tones[severity]);
    gtk_box_append(GTK_BOX(box), icon);
    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                              PANGO_WRAP_WORD_CHAR, NULL));
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", line != 0, NULL);
    g_object_set_data(G_OBJECT(row), "line", GUINT_TO_POINTER(line));
    spu_widget_take_name(row, text);
    gtk_list_box_append(self->list, row);
}

static char *describe(const SpuMessage *message, guint line)
{
    if (!line)
        return spu_describe_message(message);
    return spu_phrase_take_text(
        spu_phrase_append(spu_phrase_new(N_("Line %u:"), line), spu_phrase_copy(message->text)));
}

static void clear(SpuProblems *self)
{
    GtkTextIter begin, end;
    gtk_text_buffer_get_bounds(self->buffer, &begin, &end);
    gtk_text_buffer_remove_tag(self->buffer, self->error_line, &begin, &end);
    gtk_text_buffer_remove_tag(self->buffer, self->error_word, &begin, &end);
    gtk_text_buffer_remove_tag(self->buffer, self->warning_word, &begin, &end);
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
}

static void update_cb(gpointer data)
{
    SpuProblems *self = data;
    SpuDocument *document = spu_page_get_document(self->page);
    const SpuMessages *messages = spu_document_get_messages(document);
    if (gtk_list_box_get_row_at_index(self->list, 0))
        clear(self);
    for (guint i = 0; i < messages->list->len; i++) {
        const SpuMessage *message = messages->list->pdata[i];
        guint line = spu_message_line_in(message, document);
        add_row(self, message->severity, describe(message, line), line);
        if (line && message->severity != SPU_SEVERITY_NOTE)
            mark(self, message, line);
    }
    guint rest = messages->n_errors + messages->n_others - messages->list->len;
    if (rest)
        add_row(self, SPU_SEVERITY_NOTE, spu_phrase_take_text(spu_phrase_of_more(rest)), 0);
    /* That one has a view of its own. */
    gtk_widget_set_visible(GTK_WIDGET(self),
                           messages->list->len > 0 && !spu_messages_find(messages, "missing-compiler"));
}

static void document_changed_cb(SpuProblems *self)
{
    spu_soon(&self->update, update_cb, self);
}

static void row_activated_cb(SpuProblems *self, GObject *row)
{
    spu_page_go_to_source_line(self->page, GPOINTER_TO_UINT(g_object_get_data(row, "line")));
}

static void theme_changed_cb(SpuProblems *self)
{
    const SpuPalette *palette = spu_palette(spu_theme_current());
    GdkRGBA tint = spu_color_to_rgba(palette->stall, LINE_TINT);
    GdkRGBA error = spu_color_to_rgba(palette->stall, 1), warning = spu_color_to_rgba(palette->critical, 1);
    g_object_set(self->error_line, "paragraph-background-rgba", &tint, NULL);
    g_object_set(self->error_word, "underline", PANGO_UNDERLINE_ERROR, "underline-rgba", &error, NULL);
    g_object_set(self->warning_word, "underline", PANGO_UNDERLINE_ERROR, "underline-rgba", &warning, NULL);
}

void spu_problems_set_page(SpuProblems *self, SpuPage *page, GtkTextBuffer *buffer)
{
    self->page = g_object_ref(page);
    self->buffer = g_object_ref(buffer);
    self->error_line = gtk_text_buffer_create_tag(buffer, NULL, NULL);
    self->error_word = gtk_text_buffer_create_tag(buffer, NULL, NULL);
    self->warning_word = gtk_text_buffer_create_tag(buffer, NULL, NULL);
    spu_theme_watch(self, G_CALLBACK(theme_changed_cb));
    theme_changed_cb(self);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(document_changed_cb), "messages", NULL);
    update_cb(self);
}

static void spu_problems_dispose(GObject *object)
{
    SpuProblems *self = SPU_PROBLEMS(object);
    spu_soon_cancel(&self->update);
    g_clear_object(&self->buffer);
    g_clear_object(&self->page);
    G_OBJECT_CLASS(spu_problems_parent_class)->dispose(object);
}

static void spu_problems_class_init(SpuProblemsClass *class)
{
    G_OBJECT_CLASS(class)->dispose = spu_problems_dispose;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "problems");
}

static void spu_problems_init(SpuProblems *self)
{
    self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    spu_widget_take_name(GTK_WIDGET(self->list), g_strdup(_("Errors and warnings")));
    g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(row_activated_cb), self);
    adw_bin_set_child(ADW_BIN(self),
                      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                   "min-content-height", MOST_HEIGHT / 2, "max-content-height", MOST_HEIGHT,
                                   "propagate-natural-height", TRUE, "child", self->list, NULL));
}
