#include "report/text-diagram.h"

#include "present/text.h"
#include "report/timing-chart.h"

#define ADDRESS_CELLS 15 /* "3fffc 40200000 " */
#define HEAD "█"
#define TAIL "│"

typedef struct {
    gint64 until; /* the cycle after the last of the bar in this lane */
    const char *ink;
} Lane;

typedef struct {
    const SpuTerminal *terminal;
    GString *out;
    const SpuProgram *program;
    const SpuLayout *layout;
    const SpuEvent *events;
    SpuWidths widths;
    guint line_cells, address_cells;
    bool is_v;
    Lane lanes[2 * SPU_LANES];
} Diagram;

static const char *ink_of(const Diagram *self, gint32 event)
{
    return self->events[event].iteration ? SPU_INK_DIM
                                         : spu_family_ink(spu_unit_family(self->events[event].step.insn.unit));
}

static guint slot_cells(const Diagram *self, SpuPipe pipe)
{
    const SpuWidths *widths = &self->widths;
    return self->line_cells + 1 + self->address_cells + widths->mnemonic[pipe] + 1 + widths->operands[pipe] + 1 +
           (widths->compiled_line ? widths->compiled_line + 1 : 0);
}

static void write_gutter(const Diagram *self, const char *label, const SpuBracket *brackets, const char *cycle)
{
    static const char *const strokes[] = {[SPU_BRACKET_NONE] = " ",
                                          [SPU_BRACKET_THROUGH] = "│",
                                          [SPU_BRACKET_OPENS] = "┌",
                                          [SPU_BRACKET_CLOSES] = "└",
                                          [SPU_BRACKET_BOTH] = "["};
    g_autofree char *printable = spu_text_printable(label ? label : "");
    spu_terminal_cell(self->terminal, SPU_INK_BOLD, printable, self->widths.label, true);
    spu_text_append_spaces(self->out, self->widths.label > 0);
    for (guint i = 0; i < self->widths.loops; i++)
        g_string_append(self->out, strokes[brackets ? brackets[i] : SPU_BRACKET_NONE]);
    spu_terminal_cell(self->terminal, SPU_INK_DIM, cycle, self->widths.cycle, true);
    spu_text_append_spaces(self->out, 2);
}

static void write_line_number(const Diagram *self, gint32 event)
{
    guint line = spu_program_line(self->program, self->events[event].step.origin);
    spu_terminal_cell(self->terminal, SPU_INK_DIM, line ? spu_number(line).text : "", self->line_cells, true);
    g_string_append_c(self->out, ' ');
}

static void write_instruction(const Diagram *self, gint32 event, SpuPipe pipe)
{
    const SpuStep *step = &self->events[event].step;
    const SpuWidths *widths = &self->widths;
    g_autofree char *mnemonic = spu_layout_spell(self->layout, event);
    g_autofree char *compiled = widths->compiled_line ? spu_layout_compiled_line(self->layout, event) : NULL;
    const char *operands = spu_text_split_word(mnemonic);
    bool is_faint = self->events[event].iteration || spu_insn_is_nop(&step->insn);
    write_line_number(self, event);
    if (self->address_cells)
        g_string_append_printf(self->out, "%05x %08x ", step->address, step->insn.word);
    spu_terminal_cell(self->terminal, ink_of(self, event), mnemonic, widths->mnemonic[pipe], false);
    g_string_append_c(self->out, ' ');
    spu_terminal_cell(self->terminal, is_faint ? SPU_INK_DIM : NULL, operands, widths->operands[pipe], false);
    g_string_append_c(self->out, ' ');
    if (widths->compiled_line)
        spu_terminal_cell(self->terminal, SPU_INK_DIM, compiled ? compiled : "", widths->compiled_line + 1, false);
}

static void write_slot(const Diagram *self, const SpuRow *row, SpuPipe pipe)
{
    if (row->slots[pipe] != SPU_NONE) {
        write_instruction(self, row->slots[pipe], pipe);
        return;
    }
    spu_text_append_spaces(self->out, self->line_cells + 1);
    spu_terminal_cell(self->terminal, SPU_INK_STALL, row->kind == SPU_ROW_STALL ? "-" : "",
                      slot_cells(self, pipe) - self->line_cells - 1, false);
}

static void write_lanes(Diagram *self, const SpuRow *row)
{
    for (guint i = 0; i < G_N_ELEMENTS(self->lanes); i++) {
        SpuPipe pipe = i < SPU_LANES ? SPU_PIPE_EVEN : SPU_PIPE_ODD;
        gint32 event = spu_layout_lane(row->cycle, pipe) == i ? row->slots[pipe] : SPU_NONE;
        Lane *lane = &self->lanes[i];
        if (event != SPU_NONE)
            *lane = (Lane){row->cycle + self->events[event].latency, ink_of(self, event)};
        if (row->cycle < lane->until)
            spu_terminal_write(self->terminal, lane->ink, event != SPU_NONE ? HEAD : TAIL);
        else
            g_string_append_c(self->out, ' ');
    }
    g_string_append_c(self->out, ' ');
}

static void write_reason(const Diagram *self, gint32 event)
{
    g_autofree char *reason = spu_layout_stall_label(self->layout, event, SPU_STALL_IN_FULL, SPU_WORDING_LOCAL);
    spu_terminal_write(self->terminal, self->events[event].iteration ? SPU_INK_DIM : SPU_INK_STALL, reason);
}

static void write_v_row(Diagram *self, const SpuRow *row)
{
    write_slot(self, row, SPU_PIPE_EVEN);
    write_lanes(self, row);
    if (row->starts_stall) {
        spu_text_append_spaces(self->out, self->line_cells + 1);
        write_reason(self, row->first);
    } else if (row->n_cycles > 1) {
        g_autofree char *summary = spu_layout_summary(row);
        spu_text_append_spaces(self->out, self->line_cells + 1);
        spu_terminal_write(self->terminal, SPU_INK_STALL, summary);
    } else {
        write_slot(self, row, SPU_PIPE_ODD);
    }
}

static void write_timeline_row(const Diagram *self, const SpuRow *row)
{
    const SpuEvent *event = &self->events[row->first];
    write_instruction(self, row->first, SPU_PIPE_EVEN);
    spu_terminal_write(self->terminal, ink_of(self, row->first), spu_timing_chart(event).cells);
    g_string_append_c(self->out, ' ');
    if (spu_issue_stall(&event->issue) > 0)
        write_reason(self, row->first);
}

static void write_call(const Diagram *self, const SpuRow *row)
{
    g_autofree char *call = spu_text_printable(spu_layout_call(self->layout, row->first)->text);
    g_autofree char *summary = spu_layout_summary(row);
    write_line_number(self, row->first);
    spu_terminal_write(self->terminal, SPU_INK_BOLD, call);
    g_string_append_printf(self->out, "  (%s)", summary);
}

static void write_row(Diagram *self, const SpuRow *row)
{
    SpuBracket brackets[SPU_MAX_BRACKETS];
    spu_layout_brackets(self->layout, row, brackets);
    write_gutter(self, spu_layout_label(self->layout, row), brackets,
                 row->kind == SPU_ROW_DRAIN ? "" : spu_number((double)row->cycle).text);
    if (row->kind == SPU_ROW_CALL)
        write_call(self, row);
    else if (self->is_v)
        write_v_row(self, row);
    else
        write_timeline_row(self, row);
    spu_text_end_line(self->out);
}

static void write_title(const Diagram *self, const char *title, guint cells)
{
    spu_terminal_cell(self->terminal, SPU_INK_DIM, _("line"), self->line_cells, true);
    g_string_append_c(self->out, ' ');
    spu_terminal_cell(self->terminal, SPU_INK_DIM, title, cells ? cells - self->line_cells - 1 : spu_text_cells(title),
                      false);
}

static void write_header(const Diagram *self)
{
    write_gutter(self, NULL, NULL, _("cycle"));
    if (self->is_v)
        write_title(self, _("even pipe"), slot_cells(self, SPU_PIPE_EVEN) + 2 * SPU_LANES + 1);
    write_title(self, self->is_v ? _("odd pipe") : _("instruction"), 0);
    spu_text_end_line(self->out);
}

static void write_boundary(const Diagram *self, gint8 iteration)
{
    g_autofree char *text = g_strdup_printf("── %s ──", iteration < 0   ? _("previous iteration")
                                                        : iteration > 0 ? _("next iteration")
                                                                        : _("settled iteration"));
    write_gutter(self, NULL, NULL, "");
    spu_terminal_write(self->terminal, SPU_INK_DIM, text);
    spu_text_end_line(self->out);
}

static void measure(Diagram *self)
{
    SpuWidths *widths = &self->widths;
    guint last_line = 0;
    for (guint i = 0; i < spu_layout_get_timeline(self->layout)->n_events; i++) {
        guint line = spu_program_line(self->program, self->events[i].step.origin);
        last_line = MAX(last_line, line);
    }
    self->line_cells = MAX(spu_text_cells(spu_number(last_line).text), spu_text_cells(_("line")));
    self->address_cells = spu_layout_get_options(self->layout)->addresses ? ADDRESS_CELLS : 0;
    widths->cycle = MAX(widths->cycle, spu_text_cells(_("cycle")));
    if (!self->is_v) {
        widths->mnemonic[SPU_PIPE_EVEN] = MAX(widths->mnemonic[SPU_PIPE_EVEN], widths->mnemonic[SPU_PIPE_ODD]);
        widths->operands[SPU_PIPE_EVEN] = MAX(widths->operands[SPU_PIPE_EVEN], widths->operands[SPU_PIPE_ODD]);
    }
}

void spu_text_diagram(const SpuTerminal *terminal, const SpuProgram *program, const SpuLayout *layout)
{
    Diagram self = {.terminal = terminal,
                    .out = terminal->out,
                    .program = program,
                    .layout = layout,
                    .events = spu_layout_get_timeline(layout)->events,
                    .widths = *spu_layout_get_widths(layout),
                    .is_v = spu_layout_get_options(layout)->kind == SPU_DIAGRAM_V};
    gint8 iteration = 0;
    for (guint i = 0; i < G_N_ELEMENTS(self.lanes); i++)
        self.lanes[i].until = G_MININT64;
    measure(&self);
    write_header(&self);
    for (guint i = 0; i < spu_layout_count_rows(layout); i++) {
        SpuRow row = spu_layout_row(layout, i);
        if (row.iteration != iteration)
            write_boundary(&self, row.iteration);
        iteration = row.iteration;
        write_row(&self, &row);
    }
}
