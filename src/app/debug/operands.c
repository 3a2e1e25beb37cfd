#include "advice/explain.h"
#include "app/debug/controls.h"
#include "app/debug/views.h"
#include "app/support/chart-area.h"
#include "app/support/wording.h"
#include "program/spelling.h"
#include "render/run/shuffle.h"
#include "semantics/facts.h"
#include "sim/debug/bytes.h"
#include "sim/debug/places.h"

#define MARGIN 12
#define SPACING 4

typedef struct {
    SpuSession *session;
    GtkLabel *heading, *effect, *operation;
    SpuRowList *list;
    SpuChartArea *picture;
    SpuShuffle shuffle;
    guint8 registers[SPU_MAX_READS + 1]; /* those that it reads, each once, and then the one that it writes */
    char *titles[SPU_MAX_READS + 1];
    guint n_read, count;
    int title_width;
} OperandsView;

static SpuDataType natural_format(const SpuInsn *insn)
{
    if (insn->unit == SPU_UNIT_SP)
        return SPU_AS_FLOATS;
    return insn->unit == SPU_UNIT_DP ? SPU_AS_DOUBLES : SPU_AS_WORDS;
}

static void fill(gpointer owner, guint position, SpuRowText *row)
{
    OperandsView *self = owner;
    const SpuPause *pause = spu_session_get_pause(self->session);
    SpuInsn insn = spu_machine_instruction(pause->machine);
    guint reg = self->registers[position];
    bool is_result = position >= self->n_read;
    SpuQuad now = spu_machine_register(pause->machine, reg);
    g_string_append_printf(row->text, "%s%*s%s ", self->titles[position],
                           self->title_width - (int)g_utf8_strlen(self->titles[position], -1) + 1, "",
                           is_result ? "←" : "=");
    spu_row_text_add_values(row, spu_register_format(self->session, reg, natural_format(&insn)),
                            is_result ? pause->outlook.result.bytes : now.bytes, now.bytes, SPU_QUAD_BYTES, 0, 0);
}

static char *name_address(const SpuProgram *program, guint32 address)
{
    g_autofree char *name = spu_places_name_address(program, address);
    return name ? g_strdup_printf("0x%x (%s)", address, name) : g_strdup_printf("0x%x", address);
}

static SpuPhrase *describe_access(const SpuPause *pause, const SpuInsn *insn)
{
    const SpuProgram *program = pause->launch->program;
    guint32 site = spu_machine_address(pause->machine);
    const SpuStatement *statement = spu_program_statement(program, site);
    SpuLinear form = spu_linear_address(insn, site);
    guint32 address = form.constant;
    for (guint i = 0; i < form.n_terms; i++)
        address += form.terms[i].factor * spu_quad_word(spu_machine_register(pause->machine, form.terms[i].reg), 0);
    address %= SPU_LOCAL_STORE_SIZE;
    guint past = address % SPU_QUAD_BYTES + (statement ? statement->dropped_offset : 0);
    g_autofree char *name = name_address(program, address - address % SPU_QUAD_BYTES);
    SpuPhrase *phrase = insn->flags & SPU_IS_LOAD ? spu_phrase_new(N_("Loads the quadword at %s."), name)
                                                  : spu_phrase_new(N_("Stores into the quadword at %s."), name);
    if (!past)
        return phrase;
    return spu_phrase_append(phrase, spu_phrase_new_plural(past, "The address as written is %u byte further on.",
                                                           "The address as written is %u bytes further on.", past));
}

static SpuPhrase *describe_effect(const SpuPause *pause, const SpuInsn *insn)
{
    if (insn->flags & (SPU_IS_LOAD | SPU_IS_STORE))
        return describe_access(pause, insn);
    if (!(insn->flags & SPU_IS_BRANCH) || !pause->outlook.executes)
        return NULL;
    if (pause->outlook.next == spu_machine_address(pause->machine) + 4)
        return spu_phrase_new(N_("It falls through."));
    guint32 target = spu_quad_word(spu_machine_register(pause->machine, insn->ra), 0) & SPU_ADDRESS_MASK;
    if (insn->flags & SPU_IS_INDIRECT && target == SPU_RETURN_ADDRESS)
        return spu_phrase_new(N_("It returns, which ends the run."));
    g_autofree char *name = name_address(pause->launch->program, pause->outlook.next);
    return spu_phrase_new(N_("It goes to %s."), name);
}

static void add_register(OperandsView *self, const SpuPause *pause, guint reg)
{
    self->registers[self->count] = reg;
    self->titles[self->count] = spu_register_title(pause, reg);
    self->title_width = MAX(self->title_width, (int)g_utf8_strlen(self->titles[self->count], -1));
    self->count++;
}

static void forget_registers(OperandsView *self)
{
    for (; self->count; self->count--)
        g_free(self->titles[self->count - 1]);
    self->title_width = 0;
}

static const char *title_of(const OperandsView *self, guint reg)
{
    return self->titles[(const guint8 *)memchr(self->registers, (int)reg, self->count) - self->registers];
}

static void trace_shuffle(OperandsView *self, const SpuPause *pause, const SpuInsn *insn)
{
    SpuShuffle *shuffle = &self->shuffle;
    shuffle->n_suppliers = spu_trace_bytes(pause->machine, shuffle->sources);
    shuffle->result = pause->outlook.result;
    for (guint i = 0; i < shuffle->n_suppliers; i++) {
        shuffle->suppliers[i] = spu_machine_register(pause->machine, insn->reads[i]);
        shuffle->names[i] = title_of(self, insn->reads[i]);
        shuffle->result_name = title_of(self, insn->write);
    }
}

static void show_instruction(OperandsView *self, const SpuPause *pause)
{
    const SpuProgram *program = pause->launch->program;
    guint32 address = spu_machine_address(pause->machine);
    SpuStep step = {.insn = spu_machine_instruction(pause->machine), .address = address, .origin = address};
    g_autoptr(GString) printed = g_string_new(NULL);
    spu_insn_print(&step.insn, printed);
    bool is_written =
        spu_program_is_code(program, address) && spu_program_insn(program, address)->word == step.insn.word;
    g_autofree char *text = is_written ? spu_spell_instruction(program, address) : g_strdup(printed->str);
    g_autofree char *place = spu_places_name_instruction(program, address);
    spu_label_take_text(self->heading, g_strdup_printf("%s  %s", place, text));
    spu_label_take_phrase(self->effect, describe_effect(pause, &step.insn));
    spu_label_take_phrase(self->operation,
                          step.insn.op == SPU_OP_INVALID ? NULL : spu_explain_operation(program, &step));
    for (guint i = 0; i < SPU_MAX_READS && step.insn.reads[i] != SPU_NO_REGISTER; i++)
        if (!memchr(self->registers, step.insn.reads[i], self->count))
            add_register(self, pause, step.insn.reads[i]);
    self->n_read = self->count;
    if (step.insn.write != SPU_NO_REGISTER && pause->outlook.executes) {
        add_register(self, pause, step.insn.write);
        trace_shuffle(self, pause, &step.insn);
    }
}

static void update(gpointer state)
{
    OperandsView *self = state;
    const SpuPause *pause = spu_session_get_pause(self->session);
    forget_registers(self);
    self->shuffle.n_suppliers = 0;
    if (pause && spu_machine_status(pause->machine) != SPU_STATUS_RETURNED) {
        show_instruction(self, pause);
    } else {
        spu_label_take_text(self->heading, NULL);
        spu_label_take_text(self->effect, NULL);
        spu_label_take_phrase(self->operation, pause ? spu_pause_explain(pause) : NULL);
    }
    spu_row_list_show(self->list, self->count);
    spu_chart_area_show(self->picture, self->shuffle.n_suppliers ? spu_shuffle_draw : NULL, &self->shuffle);
    gtk_widget_set_visible(GTK_WIDGET(self->picture), self->shuffle.n_suppliers > 0);
}

static void activated_cb(OperandsView *self, guint position)
{
    spu_session_go(self->session, SPU_GO_TO_REGISTER_WRITER, self->registers[position]);
}

static gpointer add_indented(GtkBox *column, GtkWidget *widget)
{
    gtk_widget_set_margin_start(widget, MARGIN);
    gtk_widget_set_margin_end(widget, MARGIN);
    gtk_box_append(column, widget);
    return widget;
}

static GtkLabel *add_label(GtkBox *column, const char *style)
{
    return add_indented(column, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                             PANGO_WRAP_WORD_CHAR, "css-classes", (const char *[]){style, NULL}, NULL));
}

static void view_free(gpointer state)
{
    forget_registers(state);
    g_free(state);
}

GtkWidget *spu_operands_view_new(SpuSession *session)
{
    OperandsView *self = g_new0(OperandsView, 1);
    GtkBox *view = spu_debug_view_new(session, self, view_free, update, NULL);
    gtk_box_set_spacing(view, SPACING);
    self->session = session;
    self->heading = add_label(view, "current-instruction");
    gtk_widget_set_direction(GTK_WIDGET(self->heading), GTK_TEXT_DIR_LTR);
    self->picture = add_indented(view, g_object_new(SPU_TYPE_CHART_AREA, NULL));
    spu_widget_take_name(GTK_WIDGET(self->picture), g_strdup(_("Which bytes go where")));
    self->list = spu_row_list_new(_("Operands and result"), NULL, SPU_ROWS_OF_CODE | SPU_ROWS_UNSCROLLED, fill, self);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->list), _("Double-click a register to go back to what wrote it"));
    g_signal_connect_swapped(self->list, "activated", G_CALLBACK(activated_cb), self);
    gtk_box_append(view, GTK_WIDGET(self->list));
    self->effect = add_label(view, NULL);
    self->operation = add_label(view, "dim-label");
    update(self);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL);
}
