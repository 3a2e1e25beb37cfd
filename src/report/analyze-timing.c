/* spu_timing's listing: the source, with each instruction's pipe, pairing and chart before its line. */
#include "report/findings.h"

#include "present/text.h"
#include "program/spelling.h"
#include "report/timing-chart.h"
#include "rewrite/lines.h"

#define PREFIX_CELLS (3 + SPU_CHART_CELLS + 1)

typedef struct {
    guint line, event;
} Placed;

static int compare_places(gconstpointer a, gconstpointer b)
{
    guint first = ((const Placed *)a)->line, second = ((const Placed *)b)->line;
    return (first > second) - (first < second);
}

/* Sections can make the order of addresses differ from that of lines. */
static GArray *place_events(const SpuFindings *findings)
{
    const SpuAnalysis *analysis = findings->analysis;
    GArray *places = g_array_sized_new(FALSE, FALSE, sizeof(Placed), findings->end - findings->begin);
    for (guint i = findings->begin; i < findings->end; i++) {
        Placed place = {spu_program_line(analysis->program, analysis->straight->events[i].step.address), i};
        g_array_append_val(places, place);
    }
    g_array_sort(places, compare_places);
    return places;
}

/* "d" marks a pair whose second was not ready. */
static char pair_mark(const SpuTimeline *timeline, guint index)
{
    const SpuEvent *event = &timeline->events[index];
    if (event->dual)
        return 'D';
    return event->issue.can_pair || (index + 1 < timeline->n_events && event[1].issue.can_pair) ? 'd' : ' ';
}

static void append_prefix(GString *out, const SpuTimeline *timeline, guint index)
{
    const SpuEvent *event = &timeline->events[index];
    g_string_append_c(out, '0' + spu_insn_pipe(&event->step.insn));
    g_string_append_c(out, pair_mark(timeline, index));
    g_string_append_c(out, ' ');
    g_string_append(out, spu_timing_chart(event).cells);
    g_string_append_c(out, ' ');
}

static bool is_written_out(const SpuAnalysis *analysis, guint event)
{
    const SpuStatement *statement =
        spu_program_statement(analysis->program, analysis->straight->events[event].step.address);
    return statement->kind == SPU_STATEMENT_INSTRUCTION && statement->parent == SPU_NONE;
}

/* A line that is not just one instruction is followed by those that it makes. */
static void append_line(GString *out, const SpuAnalysis *analysis, const char *text, gsize length, const Placed *places,
                        guint count)
{
    bool is_plain = count == 1 && is_written_out(analysis, places->event);
    while (length > 0 && (text[length - 1] == '\n' || text[length - 1] == '\r'))
        length--;
    if (is_plain)
        append_prefix(out, analysis->straight, places->event);
    else if (length > 0)
        spu_text_append_spaces(out, PREFIX_CELLS);
    g_string_append_len(out, text, (gssize)length);
    g_string_append_c(out, '\n');

    for (guint i = 0; !is_plain && i < count; i++) {
        guint32 address = analysis->straight->events[places[i].event].step.address;
        g_autofree char *made = spu_spell_instruction(analysis->program, address);
        append_prefix(out, analysis->straight, places[i].event);
        g_string_append_printf(out, "\t+ %s\n", made);
    }
}

void spu_findings_timing(const SpuFindings *self, SpuSink *sink)
{
    GBytes *source = self->report->revision->source;
    gsize size;
    const char *text = g_bytes_get_data(source, &size);
    g_autoptr(GArray) array = place_events(self);
    const Placed *places = (const Placed *)(void *)array->data;
    guint line = 1, last_line = G_MAXUINT;
    if (!self->report->whole_file && array->len > 0) {
        line = MIN(places[0].line, self->drawn.selection.first_line);
        last_line = places[array->len - 1].line;
    }

    guint next = 0;
    for (gsize begin = spu_line_offset(source, line); begin < size && line <= last_line; line++) {
        gsize end = spu_line_end(source, begin);
        guint first = next;
        while (next < array->len && places[next].line <= line)
            next++;
        append_line(sink->out, self->analysis, text + begin, end - begin, next > first ? &places[first] : NULL,
                    next - first);
        spu_sink_drain(sink);
        begin = end;
    }
}
