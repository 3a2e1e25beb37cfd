#include "app/source/text-view.h"

#include <glib/gi18n-lib.h>

struct _SpuTextView {
    GtkSourceView parent_instance;
    SpuDocument *document;
};

G_DEFINE_FINAL_TYPE(SpuTextView, spu_text_view, GTK_SOURCE_TYPE_VIEW)

static void update(SpuTextView *self)
{
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "text.undo", spu_document_can_undo(self->document));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "text.redo", spu_document_can_redo(self->document));
}

static void undo(GtkWidget *widget, const char *action, GVariant *parameter)
{
    spu_document_undo(SPU_TEXT_VIEW(widget)->document);
}

static void redo(GtkWidget *widget, const char *action, GVariant *parameter)
{
    spu_document_redo(SPU_TEXT_VIEW(widget)->document);
}

void spu_text_view_set_document(SpuTextView *self, SpuDocument *document)
{
    g_autoptr(GMenu) menu = g_menu_new();
    if (!spu_document_is_c(document))
        g_menu_append(menu, _("Re_name Label…"), "win.rename-label");
    g_menu_append(menu, _("Toggle _Breakpoint"), "win.toggle-breakpoint");
    g_menu_append(menu, _("Run to _Line"), "win.run-to-line");
    gtk_text_view_set_extra_menu(GTK_TEXT_VIEW(self), G_MENU_MODEL(menu));
    self->document = g_object_ref(document);
    spu_document_watch(document, self, G_CALLBACK(update), "source", NULL);
    update(self);
}

static void spu_text_view_finalize(GObject *object)
{
    g_clear_object(&SPU_TEXT_VIEW(object)->document);
    G_OBJECT_CLASS(spu_text_view_parent_class)->finalize(object);
}

static void spu_text_view_class_init(SpuTextViewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_text_view_finalize;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "text.undo", NULL, undo);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "text.redo", NULL, redo);
}

static void spu_text_view_init(SpuTextView *self)
{
}
