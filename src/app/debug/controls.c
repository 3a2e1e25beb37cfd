#include "app/debug/controls.h"

#include "app/support/wording.h"
#include "sim/debug/places.h"

#define SPACING 6
#define MEMO_FORMATS "register-formats"

static const SpuDataType formats[] = {SPU_AS_BYTES, SPU_AS_HALFWORDS, SPU_AS_WORDS,   SPU_AS_U8,  SPU_AS_S16,
                                      SPU_AS_S32,   SPU_AS_FLOATS,    SPU_AS_DOUBLES, SPU_AS_TEXT};
static const char *const format_titles[] = {
    N_("Bytes"),         N_("Halfwords"), N_("Words"),   N_("Decimal bytes"), N_("Decimal halfwords"),
    N_("Decimal words"), N_("Floats"),    N_("Doubles"), N_("Text"),          NULL};

typedef struct {
    SpuSession *session;
    gpointer state;
    GDestroyNotify free_state;
    void (*update)(gpointer state);
} DebugView;

static void view_free(gpointer data)
{
    DebugView *self = data;
    self->free_state(self->state);
    g_object_unref(self->session);
    g_free(self);
}

static void update_cb(GtkWidget *widget)
{
    const DebugView *self = g_object_get_data(G_OBJECT(widget), "view");
    self->update(self->state);
}

GtkBox *spu_debug_view_new(SpuSession *session, gpointer state, GDestroyNotify free_state,
                           void (*update)(gpointer state), GtkBox **bar)
{
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    DebugView view = {g_object_ref(session), state, free_state, update};
    g_object_set_data_full(G_OBJECT(box), "view", g_memdup2(&view, sizeof view), view_free);
    g_signal_connect_object(session, "moved", G_CALLBACK(update_cb), box, G_CONNECT_SWAPPED);
    if (bar) {
        *bar = g_object_new(GTK_TYPE_BOX, "spacing", SPACING, NULL);
        gtk_widget_add_css_class(GTK_WIDGET(*bar), "compact");
        gtk_widget_add_css_class(GTK_WIDGET(*bar), "view-bar");
        gtk_box_append(box, GTK_WIDGET(*bar));
    }
    return box;
}

static gpointer add_control(GtkBox *bar, GtkWidget *control, const char *signal, GCallback callback, gpointer state)
{
    g_signal_connect_swapped(control, signal, callback, state);
    gtk_box_append(bar, control);
    return control;
}

GtkWidget *spu_debug_add_button(GtkBox *bar, const char *label, const char *tooltip, GCallback callback, gpointer state)
{
    return add_control(bar, g_object_new(GTK_TYPE_BUTTON, "label", label, "tooltip-text", tooltip, NULL), "clicked",
                       callback, state);
}

GtkEditable *spu_debug_add_entry(GtkBox *bar, const char *name, const char *text, GCallback callback, gpointer state)
{
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", name, "tooltip-text", name, "text", text,
                                    "width-chars", 4, "max-width-chars", 4, "hexpand", TRUE, NULL);
    spu_widget_take_name(entry, g_strdup(name));
    gtk_widget_set_direction(GTK_WIDGET(gtk_editable_get_delegate(GTK_EDITABLE(entry))), GTK_TEXT_DIR_LTR);
    return add_control(bar, entry, "changed", callback, state);
}

GtkDropDown *spu_debug_add_choice(GtkBox *bar, const char *name, const char *const *choices, GCallback callback,
                                  gpointer state)
{
    GtkStringList *list = gtk_string_list_new(NULL);
    for (; *choices; choices++)
        gtk_string_list_append(list, _(*choices));
    GtkWidget *choice = gtk_drop_down_new(G_LIST_MODEL(list), NULL);
    gtk_widget_set_tooltip_text(choice, name);
    spu_widget_take_name(choice, g_strdup(name));
    return add_control(bar, choice, "notify::selected", callback, state);
}

GtkDropDown *spu_debug_add_space_choice(GtkBox *bar, GCallback callback, gpointer state)
{
    /* Translators: local store and main memory, in as few letters as will do. */
    static const char *const spaces[] = {N_("Local"), N_("Main"), NULL};
    return spu_debug_add_choice(bar, _("Local Store or Main Memory"), spaces, callback, state);
}

GtkDropDown *spu_debug_add_format_choice(GtkBox *bar, GCallback callback, gpointer state)
{
    return spu_debug_add_choice(bar, _("Show Values As"), format_titles, callback, state);
}

SpuDataType spu_format_choice_get(GtkDropDown *choice)
{
    return formats[gtk_drop_down_get_selected(choice)];
}

void spu_format_choice_set(GtkDropDown *choice, SpuDataType type, gpointer state)
{
    g_signal_handlers_block_matched(choice, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, state);
    for (guint i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i] == type)
            gtk_drop_down_set_selected(choice, i);
    g_signal_handlers_unblock_matched(choice, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, state);
}

static guint columns_of(SpuDataType type)
{
    return spu_data_type_width(type) + (type != SPU_AS_TEXT);
}

void spu_row_text_add_values(SpuRowText *row, SpuDataType type, const guint8 *bytes, const guint8 *before, guint length,
                             guint chosen_first, guint chosen_end)
{
    static const guint8 zeros[SPU_QUAD_BYTES];
    guint size = spu_data_type_size(type);
    for (guint at = 0; at + size <= length; at += size) {
        if (at && type != SPU_AS_TEXT)
            g_string_append_c(row->text, ' ');
        gsize start = row->text->len;
        spu_data_print_all(type, bytes + at, size, true, row->text);
        if (memcmp(bytes + at, before + at, size) != 0)
            spu_row_text_mark_changed(row, start);
        else if (memcmp(bytes + at, zeros, size) == 0)
            spu_row_text_dim(row, start);
        if (at < chosen_end && at + size > chosen_first)
            spu_row_text_mark_chosen(row, start);
    }
}

guint spu_row_byte_at_column(SpuDataType type, guint column)
{
    return MIN(column / columns_of(type) * spu_data_type_size(type), SPU_QUAD_BYTES - spu_data_type_size(type));
}

static SpuMemo *memo_of(SpuSession *session)
{
    return spu_page_get_memo(spu_session_get_page(session));
}

SpuDataType spu_register_format(SpuSession *session, guint reg, SpuDataType otherwise)
{
    GVariant *stored = spu_memo_get(memo_of(session), MEMO_FORMATS, "a{sv}");
    g_autofree char *name = g_strdup_printf("%u", reg);
    const char *key;
    SpuDataType type = stored && g_variant_lookup(stored, name, "&s", &key) ? spu_data_type_find(key) : otherwise;
    return type < SPU_N_DATA_TYPES ? type : otherwise;
}

void spu_register_format_set(SpuSession *session, guint reg, SpuDataType type)
{
    g_autoptr(GVariantDict) all = g_variant_dict_new(spu_memo_get(memo_of(session), MEMO_FORMATS, "a{sv}"));
    g_autofree char *name = g_strdup_printf("%u", reg);
    g_variant_dict_insert(all, name, "s", spu_data_type_key(type));
    spu_memo_set(memo_of(session), MEMO_FORMATS, g_variant_dict_end(all));
    g_signal_emit_by_name(session, "moved");
}

char *spu_register_title(const SpuPause *pause, guint reg)
{
    const char *name = pause->names[reg];
    return name ? g_strdup_printf("$%u %s", reg, name + (*name == '$')) : g_strdup_printf("$%u", reg);
}

void spu_debug_show_address(SpuSession *session, guint32 address)
{
    guint line = spu_places_own_line(spu_session_get_pause(session)->launch->program, address);
    if (line)
        spu_page_go_to_line(spu_session_get_page(session), line);
    else
        spu_page_toast(spu_session_get_page(session), _("That line is in another file"));
}
