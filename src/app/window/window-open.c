/* The ways in: dialog, recent files, drop, paste and the examples. */
#include "app/window/window-private.h"

#include "app/support/dialogs.h"
#include "app/support/numbers.h"
#include "app/support/settings.h"
#include "app/support/wording.h"
#include "asm/c-text.h"

static void report_failure(SpuWindow *self, const SpuMessages *messages)
{
    spu_show_errors(GTK_WIDGET(self), _("Cannot Open the File"), messages);
}

static bool open_path(SpuWindow *self, const char *path, const SpuInputOptions *options, SpuMessages *messages)
{
    SpuStorage *storage = spu_storage_open(path, options, messages);
    if (!storage)
        return false;
    spu_window_add_tab(self, storage);
    if (!options || !options->raw)
        spu_settings_add_recent(path);
    return true;
}

static void open_or_report(SpuWindow *self, const char *path, const SpuInputOptions *options)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    if (!open_path(self, path, options, messages))
        report_failure(self, messages);
}

typedef struct {
    SpuWindow *window;
    char *path;
    GPtrArray *members; /* SpuMember * */
} Choice;

static void choice_free(gpointer data, GClosure *closure)
{
    Choice *choice = data;
    g_free(choice->path);
    g_ptr_array_unref(choice->members);
    g_free(choice);
}

static void member_chosen_cb(GtkListBox *list, GtkListBoxRow *row, Choice *choice)
{
    const SpuMember *member = choice->members->pdata[gtk_list_box_row_get_index(row)];
    open_or_report(choice->window, choice->path, &(SpuInputOptions){.member = member->name});
    gtk_window_close(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(list))));
}

static GtkWidget *member_row_new(const SpuMember *member)
{
    guint32 number;
    g_autofree char *name = spu_parse_number(member->name, &number) ? spu_text_new(N_("SPU Image %u"), number)
                                                                    : g_utf8_make_valid(member->name, -1);
    g_autofree char *description = g_utf8_make_valid(member->description, -1);
    g_autofree char *title = g_markup_escape_text(name, -1);
    g_autofree char *subtitle = g_markup_escape_text(description, -1);
    return g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "activatable", TRUE, NULL);
}

/* Takes @members. */
static void choose_member(SpuWindow *self, const char *path, GPtrArray *members)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(SPU_RESOURCES "members.ui");
    GtkWindow *dialog = GTK_WINDOW(gtk_builder_get_object(builder, "dialog"));
    GtkListBox *list = GTK_LIST_BOX(gtk_builder_get_object(builder, "list"));
    Choice *choice = g_new(Choice, 1);
    *choice = (Choice){self, g_strdup(path), members};
    for (guint i = 0; i < members->len; i++)
        gtk_list_box_append(list, member_row_new(members->pdata[i]));
    g_signal_connect_data(list, "row-activated", G_CALLBACK(member_chosen_cb), choice, choice_free, G_CONNECT_DEFAULT);
    gtk_window_set_transient_for(dialog, GTK_WINDOW(self));
    gtk_window_present(dialog);
}

static bool show_if_open(SpuWindow *self, const char *path)
{
    for (int i = 0; i < adw_tab_view_get_n_pages(self->tabs); i++) {
        SpuTab *tab = spu_window_tab_at(self, i);
        SpuDocument *document = spu_page_get_document(spu_tab_get_page(tab));
        bool is_member = spu_document_needs_path(document) && spu_document_get_input(document)->member;
        if (!is_member && g_strcmp0(spu_storage_get_file(spu_tab_get_storage(tab)), path) == 0) {
            adw_tab_view_set_selected_page(self->tabs, adw_tab_view_get_nth_page(self->tabs, i));
            return true;
        }
    }
    return false;
}

static void base_entered_cb(AdwMessageDialog *dialog, const char *response, SpuWindow *self)
{
    GtkEditable *entry = GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog));
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    SpuInputOptions options = {.raw = true};
    if (spu_parse_address(text, &options.base))
        open_or_report(self, g_object_get_data(G_OBJECT(dialog), "path"), &options);
    else
        spu_window_toast(self, _("That is no address in the local store"));
}

static void ask_for_base(SpuWindow *self, const char *path, const char *question)
{
    AdwMessageDialog *dialog =
        spu_prompt(GTK_WIDGET(self), _("Address of the Dump"), question, "0x0", _("_Open"), NULL);
    g_object_set_data_full(G_OBJECT(dialog), "path", g_strdup(path), g_free);
    g_signal_connect_object(dialog, "response::accept", G_CALLBACK(base_entered_cb), self, G_CONNECT_DEFAULT);
}

static void offer_as_dump(SpuWindow *self, const char *path)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *question = spu_text_new(N_("%s is neither text nor an ELF file. If it is a dump of local store, "
                                                "give the address of its first byte:"),
                                             name);
    ask_for_base(self, path, question);
}

static void open_chosen_cb(GtkWidget *window, const char *path)
{
    SpuWindow *self = SPU_WINDOW(window);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    if (show_if_open(self, path) || open_path(self, path, NULL, messages))
        return;
    GPtrArray *members = spu_messages_find(messages, "choose-member") ? spu_input_list_members(path, NULL) : NULL;
    if (members)
        choose_member(self, path, members);
    else if (spu_messages_find(messages, "maybe-dump"))
        offer_as_dump(self, path);
    else
        report_failure(self, messages);
}

void spu_window_open_file(SpuWindow *self, GFile *file)
{
    g_autofree char *path = g_file_get_path(file);
    g_autofree char *uri = g_file_get_uri(file);
    open_chosen_cb(GTK_WIDGET(self), path ? path : uri);
}

void spu_window_show_recent(SpuWindow *self)
{
    adw_split_button_popup(self->open_button);
}

void spu_window_choose_files(SpuWindow *self)
{
    spu_choose_file_to_open(GTK_WIDGET(self), _("Open"), true, open_chosen_cb);
}

static void dump_chosen_cb(GtkWidget *window, const char *path)
{
    ask_for_base(SPU_WINDOW(window), path, _("Where the file’s first byte lies in the local store:"));
}

void spu_window_choose_dump(SpuWindow *self)
{
    spu_choose_file_to_open(GTK_WIDGET(self), _("Open Local-Store Dump"), false, dump_chosen_cb);
}

static void open_draft(SpuWindow *self, GBytes *bytes, const char *name, bool is_precious)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    SpuStorage *storage = spu_storage_new_draft(bytes, name, is_precious, messages);
    if (storage)
        spu_window_add_tab(self, storage);
    else
        report_failure(self, messages);
}

void spu_window_open_draft(SpuWindow *self, const char *name, GBytes *text)
{
    open_draft(self, text, name, true);
}

static void pasted_cb(GObject *clipboard, GAsyncResult *result, gpointer data)
{
    g_autoptr(SpuWindow) self = data;
    g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    if (!gtk_widget_get_realized(GTK_WIDGET(self)))
        return;
    if (!text || !*text) {
        spu_window_toast(self, _("The clipboard holds no text"));
        return;
    }
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    guint line;
    bool is_c = spu_looks_like_c(text, strlen(text), &line);
    g_autofree char *name = g_strdup_printf("pasted-%u.%s", ++self->n_pasted, is_c ? "c" : "s");
    spu_window_open_draft(self, name, bytes);
}

void spu_window_paste(SpuWindow *self)
{
    gdk_clipboard_read_text_async(gtk_widget_get_clipboard(GTK_WIDGET(self)), NULL, pasted_cb, g_object_ref(self));
}

void spu_window_new_file(SpuWindow *self, const char *template)
{
    g_autofree char *resource = g_strconcat(SPU_RESOURCES "templates/", template, NULL);
    g_autoptr(GBytes) bytes =
        *template ? g_resources_lookup_data(resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL) : g_bytes_new_static("", 0);
    if (!bytes)
        return;
    g_autofree char *name = g_strdup_printf("new-%u.%s", ++self->n_new, spu_path_is_c(template) ? "c" : "s");
    open_draft(self, bytes, name, false);
    spu_window_show_source(self, true);
    gtk_widget_grab_focus(GTK_WIDGET(spu_tab_get_source_pane(self->front)));
}

void spu_window_open_example(SpuWindow *self, const char *name)
{
    g_autofree char *resource = g_strconcat(SPU_RESOURCES "examples/", name, NULL);
    g_autofree char *title = g_path_get_basename(name);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    if (bytes)
        open_draft(self, bytes, title, false);
}

static gboolean dropped_cb(SpuWindow *self, const GValue *value)
{
    for (GSList *each = g_value_get_boxed(value); each; each = each->next)
        spu_window_open_file(self, each->data);
    return TRUE;
}

static void update_recent_menu(SpuWindow *self)
{
    g_auto(GStrv) paths = spu_settings_dup_recent();
    g_menu_remove_all(self->recent_menu);
    for (char **path = paths; *path; path++) {
        g_autofree char *name = g_filename_display_basename(*path);
        g_autoptr(GString) label = g_string_new(name);
        g_string_replace(label, "_", "__", 0); /* else it marks a mnemonic */
        g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
        g_menu_item_set_action_and_target_value(item, "win.open-recent", g_variant_new_bytestring(*path));
        g_menu_append_item(self->recent_menu, item);
    }
}

void spu_window_init_opening(SpuWindow *self)
{
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(dropped_cb), self);
    /* Ahead of the editor, which would take the file's name as text. */
    gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(target), GTK_PHASE_CAPTURE);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
    g_signal_connect_object(spu_settings(), "changed::recent-files", G_CALLBACK(update_recent_menu), self,
                            G_CONNECT_SWAPPED);
    update_recent_menu(self);
}
