#include "app/debug/controls.h"
#include "app/debug/views.h"

#define MOST_TITLE_CHARACTERS 16

typedef struct {
    SpuSession *session;
    SpuRowList *list; /* the registers, then the FPSCR */
    GtkDropDown *format;
    GtkWidget *writer;
    int title_width;
    const SpuPause *revealed; /* only to compare with */
} RegistersView;

static SpuQuad value_of(const SpuPause *pause, guint row)
{
    return row < SPU_N_REGISTERS ? spu_machine_register(pause->machine, row) : spu_machine_fpscr(pause->machine);
}

static bool has_changed(RegistersView *self, guint row)
{
    return memcmp(value_of(spu_session_get_pause(self->session), row).bytes,
                  value_of(spu_session_get_previous_pause(self->session), row).bytes, SPU_QUAD_BYTES) != 0;
}

static void fill(gpointer owner, guint reg, SpuRowText *row)
{
    RegistersView *self = owner;
    const SpuPause *pause = spu_session_get_pause(self->session);
    g_autofree char *title = reg < SPU_N_REGISTERS ? spu_register_title(pause, reg) : g_strdup("FPSCR");
    g_string_append(row->text, title);
    if (has_changed(self, reg))
        spu_row_text_mark_changed(row, 0);
    g_string_append_printf(row->text, "%*s", MAX(self->title_width - (int)g_utf8_strlen(title, -1), 0) + 1, "");
    spu_row_text_add_values(row, spu_register_format(self->session, reg, SPU_AS_WORDS), value_of(pause, reg).bytes,
                            value_of(spu_session_get_previous_pause(self->session), reg).bytes, SPU_QUAD_BYTES, 0, 0);
}

static void selected_cb(RegistersView *self)
{
    guint reg = spu_row_list_get_selected(self->list);
    gtk_widget_set_sensitive(GTK_WIDGET(self->format), reg < SPU_N_REGISTERS);
    gtk_widget_set_sensitive(self->writer, reg < SPU_N_REGISTERS);
    spu_format_choice_set(self->format, spu_register_format(self->session, reg, SPU_AS_WORDS), self);
}

static void update(gpointer state)
{
    RegistersView *self = state;
    const SpuPause *pause = spu_session_get_pause(self->session);
    self->title_width = (int)strlen("FPSCR");
    for (guint reg = 0; pause && reg < SPU_N_REGISTERS; reg++) {
        g_autofree char *title = spu_register_title(pause, reg);
        self->title_width = CLAMP((int)g_utf8_strlen(title, -1), self->title_width, MOST_TITLE_CHARACTERS);
    }
    spu_row_list_show(self->list, pause ? SPU_N_REGISTERS + 1 : 0);
    /* The list comes to rest on the first, with as many of the others as fit. */
    for (guint reg = SPU_N_REGISTERS; pause && pause != self->revealed && reg-- > 0;)
        if (has_changed(self, reg))
            spu_row_list_reveal(self->list, reg);
    self->revealed = pause;
    selected_cb(self);
}

static void format_chosen_cb(RegistersView *self)
{
    spu_register_format_set(self->session, spu_row_list_get_selected(self->list), spu_format_choice_get(self->format));
}

static void go_to_writer(RegistersView *self)
{
    guint reg = spu_row_list_get_selected(self->list);
    if (reg < SPU_N_REGISTERS)
        spu_session_go(self->session, SPU_GO_TO_REGISTER_WRITER, reg);
}

GtkWidget *spu_registers_view_new(SpuSession *session)
{
    RegistersView *self = g_new0(RegistersView, 1);
    GtkBox *bar, *view = spu_debug_view_new(session, self, g_free, update, &bar);
    self->session = session;
    self->list = spu_row_list_new(_("Register values"), NULL, SPU_ROWS_OF_CODE, fill, self);
    self->format = spu_debug_add_format_choice(bar, G_CALLBACK(format_chosen_cb), self);
    self->writer =
        spu_debug_add_button(bar, _("What Wrote This"), _("Go Back to What Last Wrote the Selected Register"),
                             G_CALLBACK(go_to_writer), self);
    g_signal_connect_swapped(self->list, "selected", G_CALLBACK(selected_cb), self);
    g_signal_connect_swapped(self->list, "activated", G_CALLBACK(go_to_writer), self);
    gtk_box_append(view, GTK_WIDGET(self->list));
    update(self);
    return GTK_WIDGET(view);
}
