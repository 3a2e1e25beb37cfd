#include "app/versions/version-table.h"

#include "app/support/dialogs.h"
#include "app/support/flat-button.h"
#include "app/support/numbers.h"
#include "app/support/wording.h"

#define VERSION "spu-version"
#define COLUMN_GAP 14
#define NAME_CHARACTERS 28
#define PIXELS_CHARACTERS 4

/* The first of spu_versions_table()'s columns. */
enum { COLUMN_NAME, COLUMN_LOOP, COLUMN_PIXELS };
/* The grid's columns for a row's buttons. They follow the name, since a narrow window cuts off the table's end. */
enum { PLACE_RENAME = 1, PLACE_RESTORE, PLACE_UP, PLACE_REMOVE };

struct _SpuVersionTable {
    AdwBin parent_instance;
    GtkGrid *grid;
    guint n_columns;
    GPtrArray *versions;
    GHashTable *snapshots; /* by version */
    SpuVersion *renamed;   /* that the user is being asked about */
    SpuVersion *ticked[2]; /* the later one first */
};

static guint changed_signal, restore_signal;

G_DEFINE_FINAL_TYPE(SpuVersionTable, spu_version_table, ADW_TYPE_BIN)

static void rebuild(SpuVersionTable *self);

static SpuVersion *version_at(SpuVersionTable *self, guint index)
{
    return self->versions->pdata[index];
}

static guint index_of(SpuVersionTable *self, GtkWidget *control)
{
    guint index = 0;
    g_ptr_array_find(self->versions, g_object_get_data(G_OBJECT(control), VERSION), &index);
    return index;
}

static int place_of(guint column)
{
    return column == COLUMN_NAME ? 0 : (int)column + PLACE_REMOVE;
}

static GtkWidget *cell_at(SpuVersionTable *self, guint column, guint index)
{
    return gtk_grid_get_child_at(self->grid, place_of(column), (int)index + 1);
}

static bool is_ticked(SpuVersionTable *self, const SpuVersion *version)
{
    return version == self->ticked[0] || version == self->ticked[1];
}

static void set_ticked(SpuVersionTable *self, SpuVersion *version, bool ticked)
{
    if (ticked) {
        self->ticked[1] = self->ticked[0];
        self->ticked[0] = version;
    } else if (is_ticked(self, version)) {
        self->ticked[0] = self->ticked[version == self->ticked[0]];
        self->ticked[1] = NULL;
    }
}

/* Leaves the widgets in place, since one of them has the focus. */
static void update(SpuVersionTable *self)
{
    g_autoptr(SpuTable) table = self->versions->len ? spu_versions_table(self->versions) : NULL;
    for (guint i = 0; i < self->versions->len; i++) {
        gtk_check_button_set_active(GTK_CHECK_BUTTON(cell_at(self, COLUMN_NAME, i)),
                                    is_ticked(self, version_at(self, i)));
        for (guint column = COLUMN_LOOP; column < self->n_columns; column++)
            if (column != COLUMN_PIXELS)
                gtk_label_set_text(GTK_LABEL(cell_at(self, column, i)), spu_table_cell(table, i + 1, column));
    }
    g_signal_emit(self, changed_signal, 0);
}

static void toggled_cb(SpuVersionTable *self, GtkCheckButton *tick)
{
    SpuVersion *version = version_at(self, index_of(self, GTK_WIDGET(tick)));
    if (is_ticked(self, version) == (bool)gtk_check_button_get_active(tick))
        return;
    set_ticked(self, version, gtk_check_button_get_active(tick));
    update(self);
}

static void pixels_changed_cb(SpuVersionTable *self, GtkWidget *entry)
{
    SpuVersion *version = version_at(self, index_of(self, entry));
    double pixels = spu_parse_pixels(gtk_editable_get_text(GTK_EDITABLE(entry)));
    spu_widget_set_tone(entry, pixels > 0 ? SPU_TONE_PLAIN : SPU_TONE_BAD);
    if (pixels <= 0)
        return;
    version->selection.pixels = version->figures.pixels = pixels;
    update(self);
}

static void focus_row(SpuVersionTable *self, guint index)
{
    if (self->versions->len > 0)
        gtk_widget_grab_focus(cell_at(self, COLUMN_NAME, MIN(index, self->versions->len - 1)));
}

static void move_up_cb(SpuVersionTable *self, GtkWidget *button)
{
    guint index = index_of(self, button);
    g_ptr_array_insert(self->versions, (int)index - 1, g_ptr_array_steal_index(self->versions, index));
    rebuild(self);
    focus_row(self, index - 1);
}

static void remove_row(SpuVersionTable *self, guint index)
{
    set_ticked(self, version_at(self, index), false);
    g_hash_table_remove(self->snapshots, version_at(self, index));
    g_ptr_array_remove_index(self->versions, index);
}

static gboolean has_name(gconstpointer version, gconstpointer name)
{
    return g_str_equal(((const SpuVersion *)version)->name, name);
}

static void set_name(SpuVersionTable *self, SpuVersion *version, const char *stem)
{
    char *name = g_strdup(stem);
    for (guint number = 2; g_ptr_array_find_with_equal_func(self->versions, name, has_name, NULL); number++) {
        g_free(name);
        name = g_strdup_printf("%s #%u", stem, number);
    }
    g_free(version->name);
    version->name = name;
}

static void name_entered_cb(GtkWidget *table, const char *name)
{
    SpuVersionTable *self = SPU_VERSION_TABLE(table);
    guint index;
    if (!*name || !g_ptr_array_find(self->versions, self->renamed, &index) || has_name(self->renamed, name))
        return;
    set_name(self, self->renamed, name);
    rebuild(self);
    focus_row(self, index);
}

static void rename_cb(SpuVersionTable *self, GtkWidget *button)
{
    self->renamed = version_at(self, index_of(self, button));
    spu_prompt(GTK_WIDGET(self), _("Name the Version"), NULL, self->renamed->name, _("_Rename"), name_entered_cb);
}

static void restore_cb(SpuVersionTable *self, GtkWidget *button)
{
    g_signal_emit(self, restore_signal, 0, version_at(self, index_of(self, button)));
}

static void remove_cb(SpuVersionTable *self, GtkWidget *button)
{
    guint index = index_of(self, button);
    remove_row(self, index);
    rebuild(self);
    focus_row(self, index);
}

/* Takes @name, which is what a screen reader calls it. */
static GtkWidget *add_control(SpuVersionTable *self, GtkWidget *control, int place, guint index, const char *signal,
                              GCallback callback, char *name)
{
    g_object_set_data(G_OBJECT(control), VERSION, version_at(self, index));
    g_signal_connect_object(control, signal, callback, self, G_CONNECT_SWAPPED);
    gtk_widget_set_tooltip_text(control, name);
    spu_widget_take_name(control, name);
    gtk_grid_attach(self->grid, control, place, (int)index + 1, 1, 1);
    return control;
}

static GtkWidget *add_label(SpuVersionTable *self, const SpuTable *table, guint column, guint row, const char *style)
{
    GtkWidget *label = gtk_label_new(spu_table_cell(table, row, column));
    gtk_label_set_xalign(GTK_LABEL(label), g_array_index(table->is_number, bool, column));
    gtk_widget_set_margin_end(label, COLUMN_GAP);
    gtk_widget_set_hexpand(label, TRUE);
    gtk_widget_add_css_class(label, style);
    gtk_grid_attach(self->grid, label, place_of(column), (int)row, 1, 1);
    return label;
}

static void add_row(SpuVersionTable *self, const SpuTable *table, guint index)
{
    const char *name = version_at(self, index)->name;
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "xalign", 0.0,
                                    "width-chars", (int)MIN(g_utf8_strlen(name, -1), NAME_CHARACTERS / 2),
                                    "max-width-chars", NAME_CHARACTERS, "margin-start", 4, NULL);
    GtkWidget *tick = g_object_new(GTK_TYPE_CHECK_BUTTON, "child", label, "margin-end", COLUMN_GAP, NULL);
    GtkWidget *pixels = g_object_new(GTK_TYPE_ENTRY, "text", spu_table_cell(table, index + 1, COLUMN_PIXELS), "xalign",
                                     1.0, "width-chars", PIXELS_CHARACTERS, "max-width-chars", PIXELS_CHARACTERS,
                                     "halign", GTK_ALIGN_END, "margin-end", COLUMN_GAP, NULL);
    add_control(self, tick, place_of(COLUMN_NAME), index, "toggled", G_CALLBACK(toggled_cb),
                spu_text_new(N_("Show %s side by side"), name));
    add_control(self, pixels, place_of(COLUMN_PIXELS), index, "changed", G_CALLBACK(pixels_changed_cb),
                spu_text_new(N_("Pixels per iteration of %s"), name));
    for (guint column = COLUMN_LOOP; column < self->n_columns; column++)
        if (column != COLUMN_PIXELS)
            add_label(self, table, column, index + 1, "numeric");
    add_control(self, spu_flat_button_new("document-edit-symbolic", NULL), PLACE_RENAME, index, "clicked",
                G_CALLBACK(rename_cb), spu_text_new(N_("Rename %s"), name));
    if (spu_version_table_get_snapshot(self, version_at(self, index))->is_own)
        add_control(self, spu_flat_button_new("document-revert-symbolic", NULL), PLACE_RESTORE, index, "clicked",
                    G_CALLBACK(restore_cb), spu_text_new(N_("Restore %s"), name));
    if (index > 0)
        add_control(self, spu_flat_button_new("go-up-symbolic", NULL), PLACE_UP, index, "clicked",
                    G_CALLBACK(move_up_cb), spu_text_new(N_("Move %s up"), name));
    add_control(self, spu_flat_button_new("list-remove-symbolic", NULL), PLACE_REMOVE, index, "clicked",
                G_CALLBACK(remove_cb), spu_text_new(N_("Remove %s"), name));
}

static void fill_grid(SpuVersionTable *self)
{
    g_autoptr(SpuTable) table = spu_versions_table(self->versions);
    self->n_columns = table->is_number->len;
    for (guint column = 0; column < self->n_columns; column++)
        gtk_widget_add_css_class(add_label(self, table, column, 0, "caption"), "dim-label");
    for (guint i = 0; i < self->versions->len; i++)
        add_row(self, table, i);
}

static void rebuild(SpuVersionTable *self)
{
    self->grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 2, NULL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->grid));
    if (self->versions->len > 0)
        fill_grid(self);
    update(self);
}

const GPtrArray *spu_version_table_get_versions(SpuVersionTable *self)
{
    return self->versions;
}

const SpuSnapshot *spu_version_table_get_snapshot(SpuVersionTable *self, const SpuVersion *version)
{
    return g_hash_table_lookup(self->snapshots, version);
}

void spu_version_table_add(SpuVersionTable *self, SpuVersion *version, SpuSnapshot *snapshot)
{
    set_name(self, version, version->name);
    g_ptr_array_add(self->versions, version);
    g_hash_table_insert(self->snapshots, version, snapshot);
    set_ticked(self, version, true);
    rebuild(self);
}

void spu_version_table_remove_page(SpuVersionTable *self, SpuPage *page)
{
    for (guint i = self->versions->len; i-- > 0;)
        if (spu_version_table_get_snapshot(self, version_at(self, i))->page == page)
            remove_row(self, i);
    rebuild(self);
}

void spu_version_table_note_run(SpuVersionTable *self, GBytes *source, const SpuCpu *cpu, double microseconds)
{
    bool has_changed = false;
    for (guint i = 0; i < self->versions->len; i++) {
        SpuVersion *version = version_at(self, i);
        if (version->revision->analysis->model.cpu == cpu && g_bytes_equal(version->revision->source, source)) {
            version->microseconds = microseconds;
            has_changed = true;
        }
    }
    if (has_changed)
        rebuild(self);
}

guint spu_version_table_get_ticked(SpuVersionTable *self, const SpuVersion *pair[2])
{
    guint count = 0;
    for (guint i = 0; i < self->versions->len; i++)
        if (is_ticked(self, version_at(self, i)))
            pair[count++] = version_at(self, i);
    return count;
}

static void spu_version_table_finalize(GObject *object)
{
    g_ptr_array_unref(SPU_VERSION_TABLE(object)->versions);
    g_hash_table_unref(SPU_VERSION_TABLE(object)->snapshots);
    G_OBJECT_CLASS(spu_version_table_parent_class)->finalize(object);
}

static void spu_version_table_class_init(SpuVersionTableClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_version_table_finalize;
    restore_signal = g_signal_new("restore", SPU_TYPE_VERSION_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_POINTER);
    changed_signal =
        g_signal_new("changed", SPU_TYPE_VERSION_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void spu_version_table_init(SpuVersionTable *self)
{
    self->versions = g_ptr_array_new_with_free_func((GDestroyNotify)spu_version_free);
    self->snapshots = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)spu_snapshot_free);
}
