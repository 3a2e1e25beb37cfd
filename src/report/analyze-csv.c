#include "report/findings.h"

#include "advice/explain.h"
#include "program/spelling.h"
#include "report/figures.h"

/* Takes @phrase, which may be NULL. */
static void add_phrase(SpuCsv *csv, SpuPhrase *phrase)
{
    g_autofree char *text = phrase ? spu_phrase_word(phrase, SPU_WORDING_ENGLISH) : NULL;
    spu_csv_text(csv, text);
    spu_phrase_free(phrase);
}

static void add_instruction(SpuCsv *csv, const SpuAnalysis *analysis, const SpuTimeline *timeline, guint index)
{
    const SpuEvent *event = &timeline->events[index];
    g_autofree char *text = spu_spell_instruction(analysis->program, event->step.address);
    spu_csv_integer(csv, event->step.address);
    spu_csv_integer(csv, spu_program_line(analysis->program, event->step.address));
    spu_csv_text(csv, text);
    spu_csv_integer(csv, spu_insn_pipe(&event->step.insn));
    spu_csv_integer(csv, event->issue.cycle);
    spu_csv_integer(csv, event->latency);
    spu_csv_integer(csv, spu_issue_stall(&event->issue));
    spu_csv_text(csv, event->dual ? "true" : "false");
    spu_csv_text(csv, spu_issue_stall(&event->issue) ? spu_cycle_kind_key(event->issue.cause) : NULL);
    add_phrase(csv, spu_explain_stall(analysis->program, timeline, index));
    add_phrase(csv, spu_explain_pairing(analysis->program, timeline, index));
    spu_csv_end_row(csv);
}

static void add_instructions(SpuCsv *csv, const SpuFindings *self, SpuSink *sink)
{
    bool as_drawn = self->report->as_drawn;
    g_autoptr(SpuTimeline) timeline =
        as_drawn ? spu_selection_timeline(self->analysis, &self->drawn.selection, spu_findings_view(self))
                 : spu_timeline_ref(self->analysis->straight);
    guint begin = as_drawn ? 0 : self->begin, end = as_drawn ? timeline->n_events : self->end;
    for (guint i = begin; i < end; i++) {
        if (as_drawn ? timeline->events[i].iteration == 0 : spu_findings_lists(self, i))
            add_instruction(csv, self->analysis, timeline, i);
        spu_sink_drain(sink);
    }
}

/* NULL gives the header. */
static void add_entry(SpuCsv *csv, const SpuMeasured *entry)
{
    spu_csv_selection(csv, entry ? &entry->selection : NULL);
    spu_csv_figures(csv, entry ? &entry->figures : NULL, 0, SPU_N_FIGURES);
    spu_csv_end_row(csv);
}

void spu_findings_csv(const SpuFindings *self, SpuSink *sink)
{
    SpuCsv csv = {.out = sink->out};
    if (!self->report->summary) {
        spu_csv_header(&csv, "address,line,text,pipe,issue,latency,stall,dual,cause,stall_reason,pairing_reason");
        add_instructions(&csv, self, sink);
        return;
    }
    add_entry(&csv, NULL);
    for (guint i = 0; i < self->loops->len; i++)
        add_entry(&csv, spu_findings_loop(self, i));
    if (self->loops->len == 0)
        add_entry(&csv, &self->drawn);
}
