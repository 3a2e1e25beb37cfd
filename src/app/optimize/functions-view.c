#include "app/optimize/functions-view.h"

#include "present/text.h"
#include "report/optimize/overhaul.h"

#define NAME_CHARACTERS 28

typedef enum {
    COLUMN_NAME,
    COLUMN_BEFORE,
    COLUMN_AFTER,
    COLUMN_MEASURE,
    COLUMN_BYTES,
    COLUMN_REMARK,
    N_COLUMNS
} Column;

typedef struct {
    SpuFunctionsView *view;
    Column column;
} Cells;

struct _SpuFunctionsView {
    AdwBin parent_instance;
    GtkStringList *names;
    Cells cells[N_COLUMNS];
    GArray *rows;      /* or NULL */
    bool *is_left_out; /* by row */
};

G_DEFINE_FINAL_TYPE(SpuFunctionsView, spu_functions_view, ADW_TYPE_BIN)

static guint toggled_signal;

static const SpuFunctionRow *row_at(const SpuFunctionsView *self, guint index)
{
    return &g_array_index(self->rows, SpuFunctionRow, index);
}

static void toggled_cb(GtkCheckButton *box, GtkListItem *item)
{
    SpuFunctionsView *self = g_object_get_data(G_OBJECT(item), "view");
    self->is_left_out[gtk_list_item_get_position(item)] = !gtk_check_button_get_active(box);
    g_signal_emit(self, toggled_signal, 0);
}

static void setup_cb(const Cells *cells, GtkListItem *item)
{
    bool is_number = cells->column == COLUMN_BEFORE || cells->column == COLUMN_AFTER || cells->column == COLUMN_BYTES;
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "xalign", is_number ? 1.0 : 0.0, "wrap", cells->column == COLUMN_REMARK, NULL);
    gtk_list_item_set_activatable(item, FALSE);
    if (is_number)
        gtk_widget_add_css_class(label, "numeric");
    if (cells->column != COLUMN_NAME) {
        gtk_list_item_set_child(item, label);
        return;
    }
    GtkWidget *box = g_object_new(GTK_TYPE_CHECK_BUTTON, "child", label, NULL);
    g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", NAME_CHARACTERS, NULL);
    g_object_set_data(G_OBJECT(item), "view", cells->view);
    g_signal_connect(box, "toggled", G_CALLBACK(toggled_cb), item);
    gtk_list_item_set_child(item, box);
}

static char *text_of(const SpuFunctionRow *row, Column column)
{
    if (column == COLUMN_NAME || column == COLUMN_REMARK)
        return column == COLUMN_NAME ? g_utf8_make_valid(row->name, -1)
                                     : spu_function_row_remark(row, SPU_WORDING_ISOLATED);
    if (column == COLUMN_MEASURE || row->measure == SPU_MEASURE_NONE)
        return g_strdup(spu_row_measure_title(row->measure));
    if (column == COLUMN_BYTES)
        return g_strdup_printf("%+d", row->growth);
    return g_strdup(spu_number(column == COLUMN_BEFORE ? row->before : row->after).text);
}

static void bind_cb(const Cells *cells, GtkListItem *item)
{
    guint index = gtk_list_item_get_position(item);
    const SpuFunctionRow *row = row_at(cells->view, index);
    GtkWidget *child = gtk_list_item_get_child(item);
    g_autofree char *text = text_of(row, cells->column);
    if (cells->column == COLUMN_NAME) {
        g_signal_handlers_block_by_func(child, toggled_cb, item);
        gtk_check_button_set_active(GTK_CHECK_BUTTON(child),
                                    row->measure != SPU_MEASURE_NONE && !cells->view->is_left_out[index]);
        g_signal_handlers_unblock_by_func(child, toggled_cb, item);
        gtk_widget_set_sensitive(child, row->measure != SPU_MEASURE_NONE);
        gtk_accessible_update_property(GTK_ACCESSIBLE(child), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
        child = gtk_check_button_get_child(GTK_CHECK_BUTTON(child));
    }
    gtk_label_set_text(GTK_LABEL(child), text);
}

void spu_functions_view_show(SpuFunctionsView *self, GArray *rows)
{
    g_autofree const char **names = g_new0(const char *, rows->len + 1);
    gtk_string_list_splice(self->names, 0, g_list_model_get_n_items(G_LIST_MODEL(self->names)), NULL);
    g_clear_pointer(&self->rows, g_array_unref);
    g_free(self->is_left_out);
    self->rows = g_array_ref(rows);
    self->is_left_out = g_new0(bool, rows->len + 1);
    for (guint i = 0; i < rows->len; i++)
        names[i] = row_at(self, i)->name;
    gtk_string_list_splice(self->names, 0, 0, names);
}

GStrv spu_functions_view_list_chosen(SpuFunctionsView *self, bool *are_all)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    *are_all = true;
    for (guint i = 0; self->rows && i < self->rows->len; i++) {
        *are_all &= !self->is_left_out[i];
        if (row_at(self, i)->measure != SPU_MEASURE_NONE && !self->is_left_out[i])
            g_strv_builder_add(names, row_at(self, i)->name);
    }
    return g_strv_builder_end(names);
}

static void spu_functions_view_finalize(GObject *object)
{
    SpuFunctionsView *self = SPU_FUNCTIONS_VIEW(object);
    g_clear_pointer(&self->rows, g_array_unref);
    g_free(self->is_left_out);
    G_OBJECT_CLASS(spu_functions_view_parent_class)->finalize(object);
}

static void spu_functions_view_class_init(SpuFunctionsViewClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = spu_functions_view_finalize;
    toggled_signal =
        g_signal_new("toggled", SPU_TYPE_FUNCTIONS_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void spu_functions_view_init(SpuFunctionsView *self)
{
    const char *titles[N_COLUMNS] = {_("Function"),  _("Before"), _("After"),
                                     _("Cycles of"), _("Bytes"),  _("How, or why not")};
    self->names = gtk_string_list_new(NULL);
    GtkWidget *table = gtk_column_view_new(GTK_SELECTION_MODEL(gtk_no_selection_new(G_LIST_MODEL(self->names))));
    gtk_column_view_set_reorderable(GTK_COLUMN_VIEW(table), FALSE);
    gtk_column_view_set_show_row_separators(GTK_COLUMN_VIEW(table), TRUE);
    gtk_accessible_update_property(GTK_ACCESSIBLE(table), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Functions"), -1);
    for (Column column = 0; column < N_COLUMNS; column++) {
        GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
        self->cells[column] = (Cells){self, column};
        g_signal_connect_swapped(factory, "setup", G_CALLBACK(setup_cb), &self->cells[column]);
        g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_cb), &self->cells[column]);
        GtkColumnViewColumn *added = gtk_column_view_column_new(titles[column], factory);
        gtk_column_view_column_set_expand(added, column == COLUMN_REMARK);
        gtk_column_view_append_column(GTK_COLUMN_VIEW(table), added);
        g_object_unref(added);
    }
    adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                                  "child", table, NULL));
}
