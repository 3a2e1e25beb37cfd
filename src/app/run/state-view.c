#include "app/run/state-view.h"

#include "app/support/settings.h"
#include "app/support/wording.h"
#include "render/run/quad-text.h"
#include "sim/values.h"

#define SHOWN_QUADS 64
#define N_QUADS (SPU_LOCAL_STORE_SIZE / SPU_QUAD_BYTES)

typedef struct {
    SpuQuad registers[SPU_N_REGISTERS], fpscr;
    SpuQuad store[N_QUADS];
} State;

struct _SpuStateView {
    AdwBin parent_instance;
    SpuProgram *program;
    State *now, *before;
    GtkDropDown *style;
    GtkEditable *address;
    GtkLabel *registers, *store;
};

G_DEFINE_FINAL_TYPE(SpuStateView, spu_state_view, ADW_TYPE_BIN)

static bool is_same(SpuQuad a, SpuQuad b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static void add_line(GString *markup, const char *name, SpuQuad now, SpuQuad before, SpuDataType style)
{
    g_string_append_printf(markup, "%s<span weight='%s'>%-8s", markup->len ? "\n" : "",
                           is_same(now, before) ? "normal" : "bold", name);
    spu_data_print_all(style > SPU_AS_WORDS ? style - SPU_AS_U8 + SPU_AS_FLOATS : style, now.bytes, sizeof now.bytes,
                       true, markup);
    g_string_append(markup, "</span>");
}

static void show_registers(SpuStateView *self, SpuDataType style)
{
    g_autoptr(GString) markup = g_string_new(NULL);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        g_autofree char *name = g_strdup_printf("$%u", reg);
        SpuQuad now = self->now->registers[reg], before = self->before->registers[reg];
        if (!is_same(now, (SpuQuad){{0}}) || !is_same(now, before))
            add_line(markup, name, now, before, style);
    }
    add_line(markup, "FPSCR", self->now->fpscr, self->before->fpscr, SPU_AS_WORDS);
    gtk_label_set_markup(self->registers, markup->str);
}

static void show_store(SpuStateView *self, SpuDataType style)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->address)));
    guint64 address = 0;
    bool is_address =
        !*text || (spu_values_read_integer(&(SpuValueReader){self->program, "", text, NULL}, text, 32, &address) &&
                   address < SPU_LOCAL_STORE_SIZE);
    spu_widget_set_tone(GTK_WIDGET(self->address), is_address ? SPU_TONE_PLAIN : SPU_TONE_BAD);
    g_autoptr(GString) markup = g_string_new(NULL);
    for (guint i = 0, quad = address / SPU_QUAD_BYTES; is_address && i < SHOWN_QUADS && quad < N_QUADS; i++, quad++) {
        g_autofree char *name = g_strdup_printf("0x%05x ", quad * SPU_QUAD_BYTES);
        add_line(markup, name, self->now->store[quad], self->before->store[quad], style);
    }
    gtk_label_set_markup(self->store, markup->str);
}

static void update(SpuStateView *self)
{
    if (!self->now)
        return;
    show_registers(self, gtk_drop_down_get_selected(self->style));
    show_store(self, gtk_drop_down_get_selected(self->style));
}

void spu_state_view_show(SpuStateView *self, const SpuMachine *machine, bool marks_changes)
{
    State *now = g_new(State, 1);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        now->registers[reg] = spu_machine_register(machine, reg);
    now->fpscr = spu_machine_fpscr(machine);
    spu_machine_read(machine, 0, now->store, sizeof now->store);
    g_free(self->before);
    self->before = g_memdup2(marks_changes && self->now ? self->now : now, sizeof *now);
    g_free(self->now);
    self->now = now;
    g_clear_pointer(&self->program, spu_program_unref);
    self->program = spu_program_ref(spu_machine_program(machine));
    update(self);
}

static void spu_state_view_finalize(GObject *object)
{
    SpuStateView *self = SPU_STATE_VIEW(object);
    g_clear_pointer(&self->program, spu_program_unref);
    g_free(self->now);
    g_free(self->before);
    G_OBJECT_CLASS(spu_state_view_parent_class)->finalize(object);
}

static void spu_state_view_class_init(SpuStateViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = spu_state_view_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "run-state.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuStateView, style);
    gtk_widget_class_bind_template_child(widget_class, SpuStateView, address);
    gtk_widget_class_bind_template_child(widget_class, SpuStateView, registers);
    gtk_widget_class_bind_template_child(widget_class, SpuStateView, store);
    gtk_widget_class_bind_template_callback(widget_class, update);
}

static void spu_state_view_init(SpuStateView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_direction(GTK_WIDGET(self->registers), GTK_TEXT_DIR_LTR);
    gtk_widget_set_direction(GTK_WIDGET(self->store), GTK_TEXT_DIR_LTR);
}
