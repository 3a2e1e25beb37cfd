#include "app/tab/exporting.h"

#include "app/support/dialogs.h"
#include "app/support/settings.h"
#include "app/support/theme.h"
#include "app/support/wording.h"
#include "app/tab/export-task.h"

#define FORMAT "spu-export-format"
#define REPLACED "spu-replaced-content" /* what we had on the clipboard when a picture was asked for */

static SpuReport report_of(SpuTab *self)
{
    SpuDocument *document = spu_tab_get_document(self);
    return (SpuReport){
        .revision = spu_document_get_revision(document),
        .selection = *spu_document_get_selection(document),
        .view = spu_document_get_view(document),
        .layout = spu_canvas_get_options(spu_tab_get_canvas(self)),
        .theme = spu_theme_current(),
        .critical_path = g_settings_get_boolean(spu_settings(), "critical-path"),
        .as_drawn = true,
    };
}

static void exported_cb(GtkWidget *tab, const char *path, GBytes *png, const SpuMessages *messages)
{
    const SpuMessage *split = spu_messages_find(messages, "split");
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *text = spu_text_new(N_("Exported %s"), name);
    if (split)
        spu_page_notify(spu_tab_get_page(SPU_TAB(tab)), &(SpuNotice){SPU_TONE_PLAIN, split->text, NULL, NULL});
    else
        spu_page_toast(spu_tab_get_page(SPU_TAB(tab)), text);
}

static void path_chosen_cb(GtkWidget *tab, const char *path)
{
    SpuReport report = report_of(SPU_TAB(tab));
    SpuFormat format = spu_format_of_path(path);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    if (!spu_document_spares(spu_tab_get_document(SPU_TAB(tab)), path, messages)) {
        spu_show_errors(tab, _("Cannot Export"), messages);
        return;
    }
    if (format == SPU_N_FORMATS || format == SPU_FORMAT_HEX)
        format = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(tab), FORMAT));
    spu_export_start(tab, &report, format, path, _("Cannot Export"), exported_cb);
}

void spu_tab_export(SpuTab *self, const char *format)
{
    const char *path = spu_document_get_path(spu_tab_get_document(self));
    g_autofree char *suffix = g_strconcat(".", format, NULL);
    g_autofree char *name = spu_name_with_suffix(path, suffix);
    if (spu_format_find(format) == SPU_N_FORMATS)
        return;
    g_object_set_data(G_OBJECT(self), FORMAT, GUINT_TO_POINTER(spu_format_find(format)));
    spu_choose_file_to_save(GTK_WIDGET(self), _("Export"), path, name, path_chosen_cb);
}

static void drawn_cb(GtkWidget *tab, const char *path, GBytes *png, const SpuMessages *messages)
{
    GdkClipboard *clipboard = gtk_widget_get_clipboard(tab);
    GdkContentProvider *current = gdk_clipboard_get_content(clipboard);
    /* Text that was copied while the picture was being drawn is the later wish. */
    if (current && current != g_object_get_data(G_OBJECT(tab), REPLACED) &&
        !gdk_content_formats_contain_mime_type(gdk_clipboard_get_formats(clipboard), "image/png"))
        return;
    g_autoptr(GdkContentProvider) content = gdk_content_provider_new_for_bytes("image/png", png);
    gdk_clipboard_set_content(clipboard, content);
    spu_page_toast(spu_tab_get_page(SPU_TAB(tab)), _("Copied the diagram as a picture"));
}

void spu_tab_copy_picture(SpuTab *self)
{
    SpuReport report = report_of(self);
    GdkContentProvider *current = gdk_clipboard_get_content(gtk_widget_get_clipboard(GTK_WIDGET(self)));
    g_object_set_data_full(G_OBJECT(self), REPLACED, current ? g_object_ref(current) : NULL, g_object_unref);
    spu_export_start(GTK_WIDGET(self), &report, SPU_FORMAT_PNG, NULL, _("Cannot Copy the Picture"), drawn_cb);
}

void spu_tab_copy_text(SpuTab *self)
{
    SpuReport report = report_of(self);
    g_autofree char *text = spu_report_diagram_text(&report);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), text);
    spu_page_toast(spu_tab_get_page(self), _("Copied the diagram as text"));
}
