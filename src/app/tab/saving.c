#include "app/tab/saving.h"

#include "app/support/dialogs.h"
#include "app/support/settings.h"
#include "app/support/wording.h"
#include "base/file.h"

#define CLOSES "spu-closes-when-saved"

static void emit_finished_cb(gpointer data)
{
    g_autoptr(SpuTab) self = data;
    g_signal_emit_by_name(self, "finished");
}

/* Not at once: the window may close in answer, and GTK needs it to outlive the dialog that is calling. */
static void finish(SpuTab *self)
{
    g_idle_add_once(emit_finished_cb, g_object_ref(self));
}

static void write_source(SpuTab *self, const char *path)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    if (!spu_storage_save(spu_tab_get_storage(self), path, messages)) {
        spu_show_errors(GTK_WIDGET(self), _("Cannot Save the File"), messages);
        return;
    }
    spu_session_note_saved(spu_tab_get_session(self));
    spu_settings_add_recent(spu_storage_get_file(spu_tab_get_storage(self)));
    if (g_object_get_data(G_OBJECT(self), CLOSES))
        finish(self);
}

static void path_chosen_cb(GtkWidget *tab, const char *path)
{
    write_source(SPU_TAB(tab), path);
}

static void choose_path(SpuTab *self)
{
    SpuDocument *document = spu_tab_get_document(self);
    const char *path = spu_document_get_path(document);
    g_autofree char *name =
        spu_document_needs_path(document) ? spu_name_with_suffix(path, ".s") : g_filename_display_basename(path);
    spu_choose_file_to_save(GTK_WIDGET(self), _("Save As"), spu_storage_get_file(spu_tab_get_storage(self)), name,
                            path_chosen_cb);
}

static void overwrite_answered_cb(GtkWidget *tab, const char *response)
{
    SpuTab *self = SPU_TAB(tab);
    g_autofree char *path = g_strdup(spu_storage_get_file(spu_tab_get_storage(self)));
    if (g_str_equal(response, "overwrite"))
        write_source(self, path);
    else if (g_str_equal(response, "save-as"))
        choose_path(self);
}

static void ask_before_overwriting(SpuTab *self)
{
    g_autofree char *name = spu_storage_dup_name(spu_tab_get_storage(self));
    g_autofree char *body = spu_text_new(N_("Another program has changed %s. Saving would discard its changes."), name);
    AdwMessageDialog *dialog =
        spu_question_new(GTK_WIDGET(self), _("Overwrite the Newer File?"), body, overwrite_answered_cb);
    adw_message_dialog_add_responses(dialog, "save-as", _("Save _As…"), "overwrite", _("_Overwrite"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "overwrite", ADW_RESPONSE_DESTRUCTIVE);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void save(SpuTab *self, bool closes)
{
    SpuStorage *storage = spu_tab_get_storage(self);
    g_autofree char *path = g_strdup(spu_storage_get_file(storage));
    g_object_set_data(G_OBJECT(self), CLOSES, GINT_TO_POINTER(closes));
    if (spu_storage_needs_path(storage))
        choose_path(self);
    else if (spu_storage_is_outdated(storage))
        ask_before_overwriting(self);
    else
        write_source(self, path);
}

void spu_tab_save(SpuTab *self)
{
    save(self, false);
}

void spu_tab_save_as(SpuTab *self)
{
    g_object_set_data(G_OBJECT(self), CLOSES, NULL);
    choose_path(self);
}

static GBytes *patch(SpuTab *self, SpuMessages *messages)
{
    SpuDocument *document = spu_tab_get_document(self);
    return spu_input_patch(spu_document_get_input(document), spu_document_get_revision(document)->program, messages);
}

static bool write_patched(SpuTab *self, const char *path, SpuMessages *messages)
{
    if (spu_file_is_same(path, spu_document_get_input(spu_tab_get_document(self))->path))
        return spu_error(messages, "unwritable", NULL, N_("This is the binary that was opened. Choose another name."));
    g_autoptr(GBytes) bytes =
        spu_document_spares(spu_tab_get_document(self), path, messages) ? patch(self, messages) : NULL;
    return bytes && spu_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), messages);
}

static void patched_path_chosen_cb(GtkWidget *tab, const char *path)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    if (write_patched(SPU_TAB(tab), path, messages))
        spu_page_toast(spu_tab_get_page(SPU_TAB(tab)), _("Saved the patched copy"));
    else
        spu_show_errors(tab, _("Cannot Save a Patched Copy"), messages);
}

void spu_tab_save_patched(SpuTab *self)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(GBytes) bytes = patch(self, messages);
    if (!bytes) {
        spu_show_errors(GTK_WIDGET(self), _("Cannot Save a Patched Copy"), messages);
        return;
    }
    const char *path = spu_document_get_input(spu_tab_get_document(self))->path;
    g_autofree char *binary = g_filename_display_basename(path);
    g_autofree char *name = g_strconcat("patched-", binary, NULL);
    spu_choose_file_to_save(GTK_WIDGET(self), _("Save Patched Copy"), path, name, patched_path_chosen_cb);
}

static void closing_answered_cb(GtkWidget *tab, const char *response)
{
    SpuTab *self = SPU_TAB(tab);
    if (g_str_equal(response, "save")) {
        save(self, true);
    } else if (g_str_equal(response, "discard")) {
        spu_storage_discard(spu_tab_get_storage(self));
        finish(self);
    }
}

void spu_tab_ask_before_closing(SpuTab *self)
{
    g_autofree char *name = spu_storage_dup_name(spu_tab_get_storage(self));
    g_autofree char *body = spu_text_new(N_("%s has unsaved edits. They will be lost unless you save them."), name);
    AdwMessageDialog *dialog = spu_question_new(GTK_WIDGET(self), _("Save Changes?"), body, closing_answered_cb);
    adw_message_dialog_add_responses(dialog, "discard", _("_Discard"), "save", _("_Save"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "save");
    gtk_window_present(GTK_WINDOW(dialog));
}
