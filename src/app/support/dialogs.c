#include "app/support/dialogs.h"

#include "app/support/wording.h"

#define MAX_ERRORS_SHOWN 6

typedef struct {
    GtkWidget *owner;
    SpuTextCallback callback;
    GtkEditable *entry;
} Reply;

static void reply_free(gpointer data, GClosure *closure)
{
    Reply *reply = data;
    g_object_unref(reply->owner);
    g_free(reply);
}

static Reply *connect_reply(gpointer dialog, GCallback handler, GtkWidget *owner, SpuTextCallback callback)
{
    Reply *reply = g_new(Reply, 1);
    *reply = (Reply){g_object_ref(owner), callback, NULL};
    g_signal_connect_data(dialog, "response", handler, reply, reply_free, G_CONNECT_DEFAULT);
    return reply;
}

static GtkWindow *window_of(GtkWidget *widget)
{
    return GTK_WINDOW(gtk_widget_get_root(widget));
}

static void chosen_cb(GtkFileChooser *chooser, int response, Reply *reply)
{
    g_autoptr(GListModel) files = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files(chooser) : NULL;
    for (guint i = 0; files && i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);
        g_autofree char *path = g_file_get_path(file);
        g_autofree char *uri = g_file_get_uri(file);
        reply->callback(reply->owner, path ? path : uri);
    }
    g_object_unref(chooser);
}

static GtkFileChooser *chooser_new(GtkWidget *owner, const char *title, GtkFileChooserAction action,
                                   SpuTextCallback chosen)
{
    GtkFileChooserNative *chooser = gtk_file_chooser_native_new(title, window_of(owner), action, NULL, NULL);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    connect_reply(chooser, G_CALLBACK(chosen_cb), owner, chosen);
    return GTK_FILE_CHOOSER(chooser);
}

void spu_choose_file_to_open(GtkWidget *owner, const char *title, bool many, SpuTextCallback chosen)
{
    GtkFileChooser *chooser = chooser_new(owner, title, GTK_FILE_CHOOSER_ACTION_OPEN, chosen);
    gtk_file_chooser_set_select_multiple(chooser, many);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void spu_choose_file_to_save(GtkWidget *owner, const char *title, const char *beside, const char *name,
                             SpuTextCallback chosen)
{
    GtkFileChooser *chooser = chooser_new(owner, title, GTK_FILE_CHOOSER_ACTION_SAVE, chosen);
    if (beside && g_path_is_absolute(beside)) {
        g_autofree char *path = g_path_get_dirname(beside);
        g_autoptr(GFile) folder = g_file_new_for_path(path);
        gtk_file_chooser_set_current_folder(chooser, folder, NULL);
    }
    gtk_file_chooser_set_current_name(chooser, name);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

char *spu_name_with_suffix(const char *path, const char *suffix)
{
    g_autofree char *name = g_filename_display_basename(path);
    char *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return g_strconcat(name, suffix, NULL);
}

static AdwMessageDialog *dialog_new(GtkWidget *owner, const char *heading, const char *body, const char *dismiss)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(window_of(owner), heading, body));
    adw_message_dialog_add_response(dialog, "cancel", dismiss);
    adw_message_dialog_set_close_response(dialog, "cancel");
    adw_message_dialog_set_default_response(dialog, "cancel");
    gtk_window_set_title(GTK_WINDOW(dialog), heading);
    return dialog;
}

static void entered_cb(AdwMessageDialog *dialog, const char *response, Reply *reply)
{
    if (!g_str_equal(response, "accept"))
        return;
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(reply->entry)));
    reply->callback(reply->owner, text);
}

AdwMessageDialog *spu_prompt(GtkWidget *owner, const char *heading, const char *body, const char *initial,
                             const char *accept, SpuTextCallback entered)
{
    AdwMessageDialog *dialog = dialog_new(owner, heading, body, _("_Cancel"));
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", initial, "activates-default", TRUE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL, heading, -1);
    gtk_widget_add_css_class(entry, "monospace");
    adw_message_dialog_set_extra_child(dialog, entry);
    adw_message_dialog_add_response(dialog, "accept", accept);
    adw_message_dialog_set_response_appearance(dialog, "accept", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "accept");
    if (entered)
        connect_reply(dialog, G_CALLBACK(entered_cb), owner, entered)->entry = GTK_EDITABLE(entry);
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(entry);
    return dialog;
}

static void answered_cb(AdwMessageDialog *dialog, const char *response, Reply *reply)
{
    reply->callback(reply->owner, response);
}

AdwMessageDialog *spu_question_new(GtkWidget *owner, const char *heading, const char *body, SpuTextCallback answered)
{
    AdwMessageDialog *dialog = dialog_new(owner, heading, body, _("_Cancel"));
    if (answered)
        connect_reply(dialog, G_CALLBACK(answered_cb), owner, answered);
    return dialog;
}

/* Takes @text. */
static void append_paragraph(GString *body, char *text)
{
    g_string_append_printf(body, "%s%s", body->len ? "\n\n" : "", text);
    g_free(text);
}

void spu_show_errors(GtkWidget *owner, const char *heading, const SpuMessages *messages)
{
    g_autoptr(GString) body = g_string_new(NULL);
    guint shown = 0;
    for (guint i = 0; i < messages->list->len && shown < MAX_ERRORS_SHOWN; i++) {
        const SpuMessage *message = messages->list->pdata[i];
        if (message->severity == SPU_SEVERITY_ERROR) {
            append_paragraph(body, spu_describe_message(message));
            shown++;
        }
    }
    guint rest = messages->n_errors - shown;
    if (rest)
        append_paragraph(body, spu_phrase_take_text(spu_phrase_of_more(rest)));
    gtk_window_present(GTK_WINDOW(dialog_new(owner, heading, body->str, _("_Close"))));
}
