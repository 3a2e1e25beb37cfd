#include "app/run/profile-view.h"

#include "render/run/summary.h"

#define MOST_ROWS 100 /* the exported profile has them all */

struct _SpuProfileView {
    AdwBin parent_instance;
    SpuPage *page;
    const SpuRun *run;
    SpuProfileKind kind;
    bool is_stale;
};

G_DEFINE_FINAL_TYPE(SpuProfileView, spu_profile_view, ADW_TYPE_BIN)

static void activated_cb(SpuProfileView *self, guint position)
{
    const SpuProfileRow *row = spu_profile_row(self->run->profile, self->kind, position);
    if (g_strcmp0(row->file, self->run->launch->program->files->pdata[0]) == 0)
        spu_page_go_to_line(self->page, row->line);
    else
        spu_page_toast(self->page, _("That line is in another file"));
}

/* An item is a row's cells with tabs between them. */
static void bind_cb(GtkListItemFactory *factory, GtkListItem *item, gpointer column)
{
    g_auto(GStrv) cells = g_strsplit(gtk_string_object_get_string(gtk_list_item_get_item(item)), "\t", 0);
    bool is_number = GPOINTER_TO_UINT(column) >= SPU_PROFILE_TEXT_COLUMNS;
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", cells[GPOINTER_TO_UINT(column)], "xalign", is_number ? 1.0 : 0.0, NULL);
    gtk_widget_add_css_class(label, is_number ? "numeric" : "monospace");
    gtk_list_item_set_child(item, label);
}

static GtkSelectionModel *model_of(const SpuTable *table)
{
    GtkStringList *list = gtk_string_list_new(NULL);
    for (guint row = 1; row < spu_table_count_rows(table); row++) {
        GString *cells = g_string_new(NULL);
        for (guint column = 0; column < table->is_number->len; column++)
            g_string_append_printf(cells, "%s\t", spu_table_cell(table, row, column));
        gtk_string_list_take(list, g_string_free(cells, FALSE));
    }
    return GTK_SELECTION_MODEL(gtk_no_selection_new(G_LIST_MODEL(list)));
}

static void update(SpuProfileView *self)
{
    if (!self->is_stale || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    g_autoptr(SpuTable) table = spu_run_profile_table(self->run, self->kind, MOST_ROWS);
    GtkWidget *view = gtk_column_view_new(model_of(table));
    for (guint i = 0; i < table->is_number->len; i++) {
        GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
        g_signal_connect(factory, "bind", G_CALLBACK(bind_cb), GUINT_TO_POINTER(i));
        g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(spu_table_cell(table, 0, i), factory);
        gtk_column_view_append_column(GTK_COLUMN_VIEW(view), column);
    }
    /* Without this, GTK 4.8 keeps a mirrored table on the left, and shades the spare room as if scrolled past. */
    g_autoptr(GtkColumnViewColumn) spare = g_object_new(GTK_TYPE_COLUMN_VIEW_COLUMN, "expand", TRUE, NULL);
    gtk_column_view_append_column(GTK_COLUMN_VIEW(view), spare);
    g_object_set(view, "single-click-activate", TRUE, "reorderable", FALSE, NULL);
    gtk_widget_add_css_class(view, "data-table");
    gtk_widget_add_css_class(view, "profile");
    g_signal_connect_object(view, "activate", G_CALLBACK(activated_cb), self, G_CONNECT_SWAPPED);
    adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL));
    self->is_stale = false;
}

void spu_profile_view_show(SpuProfileView *self, SpuPage *page, const SpuRun *run, SpuProfileKind kind)
{
    self->page = page;
    self->run = run;
    self->kind = kind;
    self->is_stale = true;
    update(self);
}

static void spu_profile_view_class_init(SpuProfileViewClass *class)
{
}

static void spu_profile_view_init(SpuProfileView *self)
{
    g_signal_connect_after(self, "map", G_CALLBACK(update), NULL);
}
