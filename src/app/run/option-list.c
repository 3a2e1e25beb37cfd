#include "app/run/option-list.h"

#include "app/support/dialogs.h"
#include "app/support/flat-button.h"
#include "app/support/wording.h"

#define WHERE_CHARS 17
#define SPACING 6

typedef struct {
    GtkWidget *widget;
    GtkEditable *where, *what;
} OptionRow;

struct _SpuOptionList {
    AdwPreferencesGroup parent_instance;
    const SpuOptionForm *form;
    GArray *rows; /* OptionRow */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(SpuOptionList, spu_option_list, ADW_TYPE_PREFERENCES_GROUP)

static void emit_changed(SpuOptionList *self)
{
    g_signal_emit(self, changed_signal, 0);
}

static guint row_of(SpuOptionList *self, GtkWidget *part)
{
    guint index = 0;
    while (!gtk_widget_is_ancestor(part, g_array_index(self->rows, OptionRow, index).widget))
        index++;
    return index;
}

static void remove_cb(SpuOptionList *self, GtkWidget *button)
{
    guint index = row_of(self, button);
    gtk_widget_grab_focus(adw_preferences_group_get_header_suffix(ADW_PREFERENCES_GROUP(self)));
    adw_preferences_group_remove(ADW_PREFERENCES_GROUP(self), g_array_index(self->rows, OptionRow, index).widget);
    g_array_remove_index(self->rows, index);
    emit_changed(self);
}

static void set_text(GtkWidget *entry, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    gtk_editable_set_text(GTK_EDITABLE(entry), valid);
}

static void browse_cb(SpuOptionList *self, GtkWidget *button)
{
    GtkWidget *entry = GTK_WIDGET(g_array_index(self->rows, OptionRow, row_of(self, button)).what);
    if (self->form->browse == SPU_BROWSE_OPEN)
        spu_choose_file_to_open(entry, _("Choose a File"), false, set_text);
    else
        spu_choose_file_to_save(entry, _("Choose a File"), NULL, "result.raw", set_text);
}

static GtkEditable *add_entry(SpuOptionList *self, GtkBox *box, const char *name, const char *text)
{
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", _(name), "activates-default", TRUE, NULL);
    set_text(entry, text);
    spu_widget_take_name(entry, g_strdup(_(name)));
    gtk_widget_set_direction(GTK_WIDGET(gtk_editable_get_delegate(GTK_EDITABLE(entry))), GTK_TEXT_DIR_LTR);
    g_signal_connect_object(entry, "changed", G_CALLBACK(emit_changed), self, G_CONNECT_SWAPPED);
    gtk_box_append(box, entry);
    return GTK_EDITABLE(entry);
}

static GtkWidget *button_new(SpuOptionList *self, const char *icon, const char *name, GCallback clicked)
{
    GtkWidget *button = spu_flat_button_new(icon, name);
    gtk_widget_set_valign(button, GTK_ALIGN_CENTER);
    spu_widget_take_name(button, g_strdup(name));
    g_signal_connect_object(button, "clicked", clicked, self, G_CONNECT_SWAPPED);
    return button;
}

static OptionRow add_row(SpuOptionList *self, const char *value)
{
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, SPACING));
    OptionRow row = {GTK_WIDGET(box), NULL, NULL};
    gtk_widget_set_margin_bottom(row.widget, SPACING);
    if (self->form->where) {
        g_autofree char *where = g_strndup(value, strcspn(value, "="));
        value += MIN(strlen(where) + 1, strlen(value));
        row.where = add_entry(self, box, self->form->where, where);
        gtk_editable_set_max_width_chars(row.where, WHERE_CHARS);
    }
    row.what = add_entry(self, box, self->form->what, value);
    gtk_widget_set_hexpand(GTK_WIDGET(row.what), TRUE);
    if (self->form->browse != SPU_BROWSE_NONE)
        gtk_box_append(box, button_new(self, "document-open-symbolic", _("Choose a File"), G_CALLBACK(browse_cb)));
    gtk_box_append(box, button_new(self, "list-remove-symbolic", _("Remove"), G_CALLBACK(remove_cb)));
    adw_preferences_group_add(ADW_PREFERENCES_GROUP(self), row.widget);
    g_array_append_val(self->rows, row);
    return row;
}

static void add_cb(SpuOptionList *self)
{
    OptionRow row = add_row(self, "");
    gtk_widget_grab_focus(GTK_WIDGET(row.where ? row.where : row.what));
}

void spu_option_list_fill(SpuOptionList *self, const SpuOptionForm *form, char **values)
{
    self->form = form;
    adw_preferences_group_set_header_suffix(ADW_PREFERENCES_GROUP(self),
                                            button_new(self, "list-add-symbolic", _(form->add), G_CALLBACK(add_cb)));
    for (; values && *values; values++)
        add_row(self, *values);
}

char **spu_option_list_dup_values(SpuOptionList *self)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < self->rows->len; i++) {
        const OptionRow *row = &g_array_index(self->rows, OptionRow, i);
        const char *where = row->where ? gtk_editable_get_text(row->where) : "",
                   *what = gtk_editable_get_text(row->what);
        g_autofree char *value = g_strconcat(where, row->where && *what ? "=" : "", what, NULL);
        if (*value)
            g_strv_builder_add(builder, value);
    }
    g_auto(GStrv) values = g_strv_builder_end(builder);
    return *values ? g_steal_pointer(&values) : NULL;
}

static void spu_option_list_finalize(GObject *object)
{
    g_array_unref(SPU_OPTION_LIST(object)->rows);
    G_OBJECT_CLASS(spu_option_list_parent_class)->finalize(object);
}

static void spu_option_list_class_init(SpuOptionListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_option_list_finalize;
    changed_signal =
        g_signal_new("changed", SPU_TYPE_OPTION_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void spu_option_list_init(SpuOptionList *self)
{
    self->rows = g_array_new(FALSE, FALSE, sizeof(OptionRow));
}
