#include "app/outline/rows.h"

#include "app/support/wording.h"

GtkWidget *spu_titled_row_new(void)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *title = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
    GtkWidget *detail = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                     "css-classes", (const char *[]){"caption", "dim-label", "numeric", NULL}, NULL);
    /* The list keeps the width that it is given. */
    gtk_label_set_max_width_chars(GTK_LABEL(title), 1);
    gtk_label_set_max_width_chars(GTK_LABEL(detail), 1);
    gtk_widget_set_valign(box, GTK_ALIGN_CENTER);
    gtk_box_append(GTK_BOX(box), title);
    gtk_box_append(GTK_BOX(box), detail);
    return box;
}

void spu_titled_row_take(GtkWidget *row, char *title, char *detail)
{
    gtk_widget_set_tooltip_text(row, detail ? title : NULL);
    spu_label_take_text(GTK_LABEL(gtk_widget_get_first_child(row)), title);
    spu_label_take_text(GTK_LABEL(gtk_widget_get_last_child(row)), detail);
}

void spu_placeholders_resize(GtkStringList *rows, guint count)
{
    guint before = g_list_model_get_n_items(G_LIST_MODEL(rows)), kept = MIN(before, count);
    g_autofree const char **added = g_new0(const char *, count - kept + 1);
    for (guint i = 0; i < count - kept; i++)
        added[i] = "";
    gtk_string_list_splice(rows, kept, before - kept, added);
}
