#include "app/debug/row-list.h"

#include "app/support/theme.h"
#include "app/support/wording.h"

#define DIM_OPACITY 0.55
#define CHOSEN_OPACITY 0.25
#define COLOR_SCALE 0x101 /* from 8 bits to Pango's 16 */

/* A model of blank items, which only counts. */
#define SPU_TYPE_ROW_COUNT (spu_row_count_get_type())
G_DECLARE_FINAL_TYPE(SpuRowCount, spu_row_count, SPU, ROW_COUNT, GObject)

struct _SpuRowCount {
    GObject parent_instance;
    guint count;
};

static GType get_item_type(GListModel *model)
{
    return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model)
{
    return SPU_ROW_COUNT(model)->count;
}

static gpointer get_item(GListModel *model, guint position)
{
    return position < get_n_items(model) ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void list_model_init(GListModelInterface *model)
{
    model->get_item_type = get_item_type;
    model->get_n_items = get_n_items;
    model->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(SpuRowCount, spu_row_count, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static void spu_row_count_class_init(SpuRowCountClass *class)
{
}

static void spu_row_count_init(SpuRowCount *self)
{
}

struct _SpuRowList {
    AdwBin parent_instance;
    SpuRowListFlags flags;
    SpuRowFill fill;
    gpointer owner;
    SpuRowCount *model;
    guint count;    /* which the model gets only while the list is on the screen */
    guint revealed; /* likewise; or GTK_INVALID_LIST_POSITION */
    GtkListView *view;
    GtkWidget *nothing;
    GHashTable *bound; /* GtkListItem */
};

enum { ACTIVATED, CLICKED, SELECTED, N_SIGNALS };
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(SpuRowList, spu_row_list, ADW_TYPE_BIN)

static void add_attribute(SpuRowText *self, gsize start, PangoAttribute *attribute)
{
    attribute->start_index = start;
    attribute->end_index = self->text->len;
    pango_attr_list_insert(self->attributes, attribute);
}

static PangoAttribute *color_attribute(PangoAttribute *(*make)(guint16, guint16, guint16), SpuColor color)
{
    return make((color >> 16) * COLOR_SCALE, (color >> 8 & 0xff) * COLOR_SCALE, (color & 0xff) * COLOR_SCALE);
}

void spu_row_text_dim(SpuRowText *self, gsize start)
{
    add_attribute(self, start, pango_attr_foreground_alpha_new((guint16)(DIM_OPACITY * G_MAXUINT16)));
}

void spu_row_text_mark_changed(SpuRowText *self, gsize start)
{
    add_attribute(self, start, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    add_attribute(self, start, color_attribute(pango_attr_foreground_new, spu_palette(spu_theme_current())->stall));
}

void spu_row_text_mark_chosen(SpuRowText *self, gsize start)
{
    add_attribute(self, start, color_attribute(pango_attr_background_new, spu_palette(spu_theme_current())->accent));
    add_attribute(self, start, pango_attr_background_alpha_new((guint16)(CHOSEN_OPACITY * G_MAXUINT16)));
}

/* A label that is set lays out its text again, even the same. */
static void fill_item(SpuRowList *self, GtkListItem *item)
{
    GtkLabel *label = GTK_LABEL(gtk_list_item_get_child(item));
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    if (gtk_list_item_get_position(item) < self->count)
        self->fill(self->owner, gtk_list_item_get_position(item), &(SpuRowText){text, attributes});
    if (!g_str_equal(text->str, gtk_label_get_text(label)))
        gtk_label_set_text(label, text->str);
    if (!pango_attr_list_equal(attributes, gtk_label_get_attributes(label)))
        gtk_label_set_attributes(label, attributes);
}

static void pressed_cb(GtkGesture *gesture, int n_presses, double x, double y, GtkListItem *item)
{
    GtkLabel *label = GTK_LABEL(gtk_list_item_get_child(item));
    int left, index;
    gtk_label_get_layout_offsets(label, &left, NULL);
    pango_layout_xy_to_index(gtk_label_get_layout(label), (int)((x - left) * PANGO_SCALE), 0, &index, NULL);
    g_signal_emit(gtk_widget_get_ancestor(GTK_WIDGET(label), SPU_TYPE_ROW_LIST), signals[CLICKED], 0,
                  gtk_list_item_get_position(item), (guint)index);
}

static void setup_cb(SpuRowList *self, GtkListItem *item)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL);
    GtkGesture *click = gtk_gesture_click_new();
    if (self->flags & SPU_ROWS_OF_CODE)
        gtk_widget_set_direction(label, GTK_TEXT_DIR_LTR);
    else
        g_object_set(label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
    g_signal_connect_object(click, "pressed", G_CALLBACK(pressed_cb), item, G_CONNECT_DEFAULT);
    gtk_widget_add_controller(label, GTK_EVENT_CONTROLLER(click));
    gtk_list_item_set_child(item, label);
}

static void bind_cb(SpuRowList *self, GtkListItem *item)
{
    g_hash_table_add(self->bound, item);
    fill_item(self, item);
}

static void unbind_cb(SpuRowList *self, GtkListItem *item)
{
    g_hash_table_remove(self->bound, item);
}

static void update(SpuRowList *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    guint before = self->model->count, kept = MIN(before, self->count);
    self->model->count = self->count;
    if (before != self->count)
        g_list_model_items_changed(G_LIST_MODEL(self->model), kept, before - kept, self->count - kept);
    GHashTableIter each;
    g_hash_table_iter_init(&each, self->bound);
    for (gpointer item; g_hash_table_iter_next(&each, &item, NULL);)
        fill_item(self, item);
    if (self->nothing)
        gtk_widget_set_visible(self->nothing, self->count == 0);
    spu_row_list_reveal(self, self->revealed);
}

void spu_row_list_show(SpuRowList *self, guint count)
{
    self->count = count;
    update(self);
}

void spu_row_list_reveal(SpuRowList *self, guint position)
{
    bool is_shown = gtk_widget_get_mapped(GTK_WIDGET(self));
    self->revealed = is_shown ? GTK_INVALID_LIST_POSITION : position;
    if (is_shown && position < self->count)
        gtk_widget_activate_action(GTK_WIDGET(self->view), "list.scroll-to-item", "u", position);
}

guint spu_row_list_get_selected(SpuRowList *self)
{
    return gtk_single_selection_get_selected(GTK_SINGLE_SELECTION(gtk_list_view_get_model(self->view)));
}

static void activated_cb(SpuRowList *self, guint position)
{
    if (position < self->count)
        g_signal_emit(self, signals[ACTIVATED], 0, position);
}

static void selected_cb(SpuRowList *self)
{
    g_signal_emit(self, signals[SELECTED], 0, spu_row_list_get_selected(self));
}

static GtkWidget *frame_view(SpuRowList *self, const char *nothing)
{
    bool is_code = self->flags & SPU_ROWS_OF_CODE;
    if (is_code) {
        gtk_widget_add_css_class(GTK_WIDGET(self->view), "monospace");
        gtk_widget_set_direction(GTK_WIDGET(self->view), GTK_TEXT_DIR_LTR);
    }
    if (self->flags & SPU_ROWS_UNSCROLLED)
        return GTK_WIDGET(self->view);
    GtkWidget *scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "vexpand", TRUE,
                                       "hscrollbar-policy", is_code ? GTK_POLICY_AUTOMATIC : GTK_POLICY_NEVER, NULL);
    GtkWidget *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", scroller, NULL);
    if (is_code)
        gtk_widget_set_direction(scroller, GTK_TEXT_DIR_LTR);
    if (nothing) {
        self->nothing = g_object_new(GTK_TYPE_LABEL, "label", nothing, "wrap", TRUE, "justify", GTK_JUSTIFY_CENTER,
                                     "margin-start", 12, "margin-end", 12, NULL);
        gtk_widget_add_css_class(self->nothing, "dim-label");
        gtk_overlay_add_overlay(GTK_OVERLAY(overlay), self->nothing);
    }
    return overlay;
}

SpuRowList *spu_row_list_new(const char *name, const char *nothing, SpuRowListFlags flags, SpuRowFill fill,
                             gpointer owner)
{
    SpuRowList *self = g_object_new(SPU_TYPE_ROW_LIST, NULL);
    self->flags = flags;
    self->fill = fill;
    self->owner = owner;
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_object(factory, "setup", G_CALLBACK(setup_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(factory, "bind", G_CALLBACK(bind_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(factory, "unbind", G_CALLBACK(unbind_cb), self, G_CONNECT_SWAPPED);
    GtkSelectionModel *selection =
        g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "model", self->model, NULL);
    self->view = GTK_LIST_VIEW(gtk_list_view_new(selection, factory));
    gtk_widget_add_css_class(GTK_WIDGET(self->view), "rows");
    spu_widget_take_name(GTK_WIDGET(self->view), g_strdup(name));
    g_signal_connect_object(self->view, "activate", G_CALLBACK(activated_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(selection, "notify::selected", G_CALLBACK(selected_cb), self, G_CONNECT_SWAPPED);
    adw_bin_set_child(ADW_BIN(self), frame_view(self, nothing));
    return self;
}

static void spu_row_list_finalize(GObject *object)
{
    g_hash_table_unref(SPU_ROW_LIST(object)->bound);
    g_object_unref(SPU_ROW_LIST(object)->model);
    G_OBJECT_CLASS(spu_row_list_parent_class)->finalize(object);
}

static void spu_row_list_class_init(SpuRowListClass *class)
{
    static const char *const names[] = {"activated", "clicked", "selected"};
    G_OBJECT_CLASS(class)->finalize = spu_row_list_finalize;
    for (guint i = 0; i < N_SIGNALS; i++)
        signals[i] = g_signal_new(names[i], SPU_TYPE_ROW_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                  1 + (i == CLICKED), G_TYPE_UINT, G_TYPE_UINT);
}

static void spu_row_list_init(SpuRowList *self)
{
    self->model = g_object_new(SPU_TYPE_ROW_COUNT, NULL);
    self->bound = g_hash_table_new(NULL, NULL);
    self->revealed = GTK_INVALID_LIST_POSITION;
    g_signal_connect_after(self, "map", G_CALLBACK(update), NULL);
    spu_theme_watch(self, G_CALLBACK(update));
}
