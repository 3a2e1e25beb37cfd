/* The report for people: the loops, the drawn one's figures and diagram, its stalls, and advice. */
#include "report/findings.h"

#include "advice/explain.h"
#include "present/headline.h"
#include "present/table.h"
#include "present/text.h"
#include "report/text-diagram.h"

#define INDENT 2
#define LEAST_PART 0.005 /* in cycles: what shows as more than 0 */

static void write_heading(const SpuTerminal *terminal, const char *heading)
{
    if (terminal->out->len > 0)
        g_string_append_c(terminal->out, '\n');
    spu_terminal_write(terminal, SPU_INK_BOLD, heading);
    g_string_append_c(terminal->out, '\n');
}

/* Takes @phrase. */
static void write_phrase(const SpuTerminal *terminal, const char *ink, SpuPhrase *phrase, guint indent)
{
    g_autofree char *text = spu_phrase_word(phrase, SPU_WORDING_LOCAL);
    spu_terminal_paragraph(terminal, ink, text, indent);
    spu_phrase_free(phrase);
}

static void write_loops(const SpuFindings *self, const SpuTerminal *terminal)
{
    g_autoptr(SpuTable) table = spu_table_new();
    spu_table_add_column(table, _("Loop"), false);
    spu_table_add_column(table, _("Lines"), false);
    spu_table_add_figure_columns(table, self->drawn.selection.unit);
    for (guint i = 0; i < self->loops->len; i++) {
        const SpuMeasured *entry = spu_findings_loop(self, i);
        g_autofree char *lines = g_strdup_printf("%u:%u", entry->selection.first_line, entry->selection.last_line);
        spu_table_add_text(table, entry->selection.label);
        spu_table_add_text(table, lines);
        spu_table_add_figures(table, &entry->figures);
    }
    spu_table_print(table, terminal->out);
}

static void write_named(const SpuTerminal *terminal, const char *name, const char *text)
{
    const char *const names[] = {spu_view_title(SPU_VIEW_STRAIGHT), spu_view_title(SPU_VIEW_STEADY), _("Cycles"),
                                 _("Bounds")};
    guint cells = 0;
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        cells = MAX(cells, spu_text_cells(names[i]));
    spu_terminal_cell(terminal, SPU_INK_DIM, name, cells + INDENT, false);
    g_string_append_printf(terminal->out, "%s\n", text);
}

static void write_figures(const SpuFindings *self, const SpuTerminal *terminal)
{
    const SpuMeasured *drawn = &self->drawn;
    g_autofree char *title = spu_selection_title(self->report->revision->options.path, &drawn->selection);
    write_heading(terminal, title);
    for (SpuView view = SPU_VIEW_STRAIGHT; view <= (drawn->figures.is_loop ? SPU_VIEW_STEADY : 0); view++) {
        g_autofree char *line = spu_headline(&drawn->figures, view, drawn->selection.unit);
        write_named(terminal, spu_view_title(view), line);
    }
}

static void add_part(GString *line, const char *name, double cycles)
{
    g_string_append_printf(line, "%s%s %s", line->len ? " · " : "", name, spu_number(cycles).text);
}

static void write_breakdown(const SpuFigures *figures, const SpuTerminal *terminal)
{
    g_autoptr(GString) parts = g_string_new(NULL), bounds = g_string_new(NULL);
    double cycles[SPU_N_CYCLE_KINDS];
    spu_figures_breakdown(figures, figures->is_loop ? SPU_VIEW_STEADY : SPU_VIEW_STRAIGHT, cycles);
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++)
        if (cycles[kind] >= LEAST_PART)
            add_part(parts, spu_cycle_kind_title(kind), cycles[kind]);
    for (SpuFigure figure = 0; figure < SPU_N_FIGURES; figure++) {
        if (spu_figure_table[figure].flags & SPU_FIGURE_IS_BOUND && spu_figure_applies(figure, figures))
            add_part(bounds, _(spu_figure_table[figure].title), spu_figure_value(figure, figures, SPU_VIEW_STRAIGHT));
    }
    write_named(terminal, _("Cycles"), parts->str);
    write_named(terminal, _("Bounds"), bounds->str);
}

static void write_notes(const SpuFindings *self, const SpuTerminal *terminal)
{
    g_autoptr(GPtrArray) notes = spu_findings_notes(self, SPU_WORDING_LOCAL);
    g_string_append_c(terminal->out, '\n');
    for (guint i = 0; i < notes->len; i++)
        spu_terminal_paragraph(terminal, NULL, notes->pdata[i], 0);
}

static void write_diagram(const SpuFindings *self, const SpuTerminal *terminal)
{
    g_autoptr(SpuLayout) layout = spu_findings_layout(self);
    g_string_append_c(terminal->out, '\n');
    spu_text_diagram(terminal, self->analysis->program, layout);
}

/* A loop's are those of a settled iteration, which has stalls that the straight diagram cannot show. */
static void write_stalls(const SpuFindings *self, const SpuTerminal *terminal)
{
    const SpuProgram *program = self->analysis->program;
    bool is_loop = self->drawn.figures.is_loop, is_first = true;
    g_autoptr(SpuTimeline) timeline =
        spu_selection_timeline(self->analysis, &self->drawn.selection, is_loop ? SPU_VIEW_STEADY : SPU_VIEW_STRAIGHT);
    for (guint i = 0; i < timeline->n_events; i++) {
        const SpuEvent *event = &timeline->events[i];
        SpuPhrase *reason = event->iteration == 0 ? spu_explain_stall(program, timeline, i) : NULL;
        if (!reason)
            continue;
        if (is_first)
            write_heading(terminal, is_loop ? _("Stalls in a settled iteration") : _("Stalls"));
        is_first = false;
        /* Translators: an instruction's name, which a clause such as "waits 4 cycles for $12" follows. */
        SpuPhrase *subject = spu_phrase_new(N_("Line %u: %s"), spu_program_line(program, event->step.origin),
                                            spu_ops[event->step.insn.op].mnemonic);
        write_phrase(terminal, NULL, spu_phrase_append(subject, reason), INDENT);
    }
}

static SpuPhrase *advice_heading(const SpuAdvice *advice)
{
    const char *title = spu_advice_kind_title(advice->kind), *key = spu_advice_kind_key(advice->kind);
    if (advice->c_line)
        return spu_phrase_new(N_("Line %u of the C, loop %s: %s [%s]"), advice->c_line, advice->loop->label, title,
                              key);
    return advice->loop ? spu_phrase_new(N_("Line %u, loop %s: %s [%s]"), advice->line, advice->loop->label, title, key)
                        : spu_phrase_new(N_("Line %u: %s [%s]"), advice->line, title, key);
}

static void write_advice(const SpuFindings *self, const SpuTerminal *terminal, SpuSink *sink)
{
    const GPtrArray *list = self->advice;
    if (list->len > 0)
        write_heading(terminal, _("Advice"));
    for (guint i = 0; i < list->len; i++) {
        write_phrase(terminal, SPU_INK_BOLD, advice_heading(list->pdata[i]), INDENT);
        write_phrase(terminal, NULL, spu_advice_message(list->pdata[i]), 2 * INDENT);
        spu_sink_drain(sink);
    }
}

void spu_findings_text(const SpuFindings *self, SpuSink *sink)
{
    const SpuTerminal terminal = {sink->out, self->report->color};
    if (self->loops->len > 1)
        write_loops(self, &terminal);
    write_figures(self, &terminal);
    if (self->drawn.figures.instructions == 0) {
        g_string_append_printf(sink->out, "\n%s\n", _("This file has no instructions."));
        return;
    }
    write_breakdown(&self->drawn.figures, &terminal);
    write_notes(self, &terminal);
    if (!self->report->summary) {
        write_diagram(self, &terminal);
        write_stalls(self, &terminal);
    }
    write_advice(self, &terminal, sink);
}

void spu_findings_diagram_text(const SpuFindings *self, GString *out)
{
    const SpuTerminal terminal = {out, self->report->color};
    write_figures(self, &terminal);
    write_diagram(self, &terminal);
}
