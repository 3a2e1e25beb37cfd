#include "app/debug/controls.h"
#include "app/debug/views.h"
#include "app/support/flat-button.h"
#include "app/support/wording.h"

#define SPACING 6
#define COUNT_CHARACTERS 7
#define CONDITION_CHARACTERS 12
#define TITLE_CHARACTERS 8

typedef struct {
    SpuSession *session;
    SpuBreakList *breaks;
    GtkDropDown *kind;
    GtkEditable *where;
    GtkWidget *add;
    GtkListBox *list;
    bool is_editing; /* the rows stay in place, since one of them has the focus */
} BreaksView;

typedef struct {
    BreaksView *view;
    guint index;
    GtkCheckButton *tick;
    GtkEditable *count, *condition; /* NULL for a watchpoint */
} BreakRow;

static const SpuBreak *break_of(const BreakRow *row)
{
    return spu_break_list_get_all(row->view->breaks)->pdata[row->index];
}

/* Only a run's program has the symbols of every file. */
static void check(const BreakRow *row)
{
    const SpuPause *pause = spu_session_get_pause(row->view->session);
    const SpuRevision *revision =
        spu_document_get_revision(spu_page_get_document(spu_session_get_page(row->view->session)));
    const SpuProgram *program = pause ? pause->launch->program : revision ? revision->program : NULL;
    g_autoptr(GArray) breakpoints = g_array_new(FALSE, FALSE, sizeof(SpuBreakpoint));
    g_autoptr(GArray) watchpoints = g_array_new(FALSE, FALSE, sizeof(SpuWatchpoint));
    g_autoptr(SpuMessages) messages = spu_messages_new();
    bool is_wrong = program && !spu_break_resolve(break_of(row), program, breakpoints, watchpoints, messages) &&
                    (pause || g_str_equal(spu_messages_first_error(messages)->kind, "usage"));
    g_autofree char *why = is_wrong ? spu_phrase_as_sentence(spu_messages_first_error(messages)->text) : NULL;
    GtkWidget *box = gtk_widget_get_parent(GTK_WIDGET(row->tick));
    spu_widget_set_tone(box, is_wrong ? SPU_TONE_BAD : SPU_TONE_PLAIN);
    gtk_widget_set_tooltip_text(box, why);
}

static void edited_cb(BreakRow *row)
{
    guint64 count = 0;
    const char *text = row->count ? gtk_editable_get_text(row->count) : "";
    bool is_count = !*text || g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT64, &count, NULL);
    if (row->count)
        spu_widget_set_tone(GTK_WIDGET(row->count), is_count ? SPU_TONE_PLAIN : SPU_TONE_BAD);
    row->view->is_editing = true;
    spu_break_list_change(row->view->breaks, row->index, gtk_check_button_get_active(row->tick), count,
                          row->condition ? gtk_editable_get_text(row->condition) : "");
    row->view->is_editing = false;
    check(row);
}

static void remove_cb(BreakRow *row)
{
    gtk_widget_grab_focus(GTK_WIDGET(row->view->where));
    spu_break_list_remove(row->view->breaks, row->index);
}

static char *describe(const SpuBreak *each)
{
    g_autoptr(GRegex) blanks = g_regex_new("\\s+", 0, 0, NULL);
    g_autofree char *code = g_regex_replace_literal(blanks, each->where, -1, 0, " ", 0, NULL);
    switch (each->kind) {
    case SPU_BREAK_AT_LINE:
        return spu_text_new(N_("Line %u: %s"), each->line, code);
    case SPU_BREAK_AT_COMPILED_LINE:
        return spu_text_new(N_("Assembly line %u: %s"), each->line, code);
    case SPU_BREAK_AT_PLACE:
        return spu_text_new(N_("At %s"), code);
    case SPU_BREAK_ON_LOCAL:
        return spu_text_new(N_("When %s changes"), code);
    default:
        return spu_text_new(N_("When %s changes in main memory"), code);
    }
}

static GtkEditable *add_entry(GtkBox *box, BreakRow *row, const char *name, const char *hint, const char *text,
                              int width)
{
    GtkEditable *entry = spu_debug_add_entry(box, name, text, G_CALLBACK(edited_cb), row);
    g_object_set(entry, "placeholder-text", hint, "hexpand", FALSE, "width-chars", width, "max-width-chars", width,
                 NULL);
    return entry;
}

static GtkWidget *row_new(BreaksView *self, guint index)
{
    BreakRow *row = g_new0(BreakRow, 1);
    GtkBox *box =
        g_object_new(GTK_TYPE_BOX, "spacing", SPACING, "css-classes", (const char *[]){"compact", NULL}, NULL);
    g_object_set_data_full(G_OBJECT(box), "row", row, g_free);
    *row = (BreakRow){.view = self, .index = index};
    const SpuBreak *each = break_of(row);
    g_autofree char *title = describe(each);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", title, "ellipsize", PANGO_ELLIPSIZE_END, "xalign", 0.0,
                                    "width-chars", TITLE_CHARACTERS, "margin-start", 4, NULL);
    row->tick = g_object_new(GTK_TYPE_CHECK_BUTTON, "child", label, "active", each->is_enabled, "hexpand", TRUE, NULL);
    spu_widget_take_name(GTK_WIDGET(row->tick), g_strdup(title));
    g_signal_connect_swapped(row->tick, "toggled", G_CALLBACK(edited_cb), row);
    gtk_box_append(box, GTK_WIDGET(row->tick));
    if (each->kind < SPU_BREAK_ON_LOCAL) {
        g_autofree char *count = each->count ? g_strdup_printf("%" G_GUINT64_FORMAT, each->count) : g_strdup("");
        row->count = add_entry(box, row, _("Pause from this execution on"), _("Count"), count, COUNT_CHARACTERS);
        row->condition = add_entry(box, row, _("Pause only on a condition, such as $3==16"), _("Condition"),
                                   each->condition, CONDITION_CHARACTERS);
    }
    GtkWidget *remove = spu_flat_button_new("list-remove-symbolic", _("Remove"));
    g_signal_connect_swapped(remove, "clicked", G_CALLBACK(remove_cb), row);
    gtk_box_append(box, remove);
    spu_widget_take_name(remove, spu_text_new(N_("Remove %s"), title));
    check(row);
    return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", FALSE, "focusable", FALSE, NULL);
}

static void rebuild(GtkWidget *list)
{
    BreaksView *self = g_object_get_data(G_OBJECT(list), "state");
    if (self->is_editing)
        return;
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    for (guint i = 0; i < spu_break_list_get_all(self->breaks)->len; i++)
        gtk_list_box_append(self->list, row_new(self, i));
}

static void update(gpointer state)
{
    BreaksView *self = state;
    GtkListBoxRow *row;
    for (int i = 0; (row = gtk_list_box_get_row_at_index(self->list, i)); i++) {
        const BreakRow *parts = g_object_get_data(G_OBJECT(gtk_list_box_row_get_child(row)), "row");
        if (parts->index < spu_break_list_get_all(self->breaks)->len)
            check(parts);
    }
}

static void typed_cb(BreaksView *self)
{
    bool is_watch = gtk_drop_down_get_selected(self->kind) > 0;
    gtk_entry_set_placeholder_text(GTK_ENTRY(self->where),
                                   is_watch ? _("Address:length") : _("Label, address or file:line"));
    gtk_widget_set_sensitive(self->add, *gtk_editable_get_text(self->where) != '\0');
}

static void add_cb(BreaksView *self)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->where)));
    SpuBreakKind kind = SPU_BREAK_AT_PLACE + gtk_drop_down_get_selected(self->kind);
    g_autofree char *where =
        kind == SPU_BREAK_AT_PLACE || strchr(text, ':') ? g_strdup(text) : g_strconcat(text, ":16", NULL);
    if (*text)
        spu_break_list_add(self->breaks, kind, where);
    gtk_editable_set_text(self->where, "");
}

GtkWidget *spu_breaks_view_new(SpuSession *session)
{
    static const char *const kinds[] = {N_("Break at"), N_("Watch local"), N_("Watch main"), NULL};
    BreaksView *self = g_new0(BreaksView, 1);
    GtkBox *bar, *view = spu_debug_view_new(session, self, g_free, update, &bar);
    self->session = session;
    self->breaks = spu_page_get_breaks(spu_session_get_page(session));
    self->kind = spu_debug_add_choice(bar, _("What to Add"), kinds, G_CALLBACK(typed_cb), self);
    self->where = spu_debug_add_entry(bar, _("Where to pause"), "", G_CALLBACK(typed_cb), self);
    g_signal_connect_swapped(self->where, "activate", G_CALLBACK(add_cb), self);
    self->add = spu_debug_add_button(bar, _("Add"), NULL, G_CALLBACK(add_cb), self);

    self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "css-classes",
                              (const char *[]){"breaks", NULL}, NULL);
    spu_widget_take_name(GTK_WIDGET(self->list), g_strdup(_("Breakpoints and watchpoints")));
    gtk_list_box_set_placeholder(
        self->list, g_object_new(GTK_TYPE_LABEL, "label", _("Click beside a line or an instruction to pause there."),
                                 "wrap", TRUE, "css-classes", (const char *[]){"dim-label", NULL}, NULL));
    g_object_set_data(G_OBJECT(self->list), "state", self);
    g_signal_connect_object(self->breaks, "changed", G_CALLBACK(rebuild), self->list, G_CONNECT_SWAPPED);
    gtk_box_append(view, g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "vexpand", TRUE,
                                      "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
    typed_cb(self);
    rebuild(GTK_WIDGET(self->list));
    return GTK_WIDGET(view);
}
