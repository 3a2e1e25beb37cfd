#include "report/findings.h"

#include "advice/explain.h"

static void add_loops(SpuFindings *self)
{
    const SpuFlow *flow = self->analysis->flow;
    for (const SpuLoop *loop = flow->loops; loop < flow->loops + flow->n_loops; loop++) {
        SpuMeasured entry = self->drawn;
        if (loop != entry.selection.loop) {
            entry.selection = spu_selection_of_loop(self->analysis, loop);
            if (self->report->pixels > 0)
                entry.selection.pixels = self->report->pixels;
            entry.figures = spu_figures_measure(self->analysis, &entry.selection);
        }
        g_array_append_val(self->loops, entry);
    }
}

SpuFindings spu_findings_gather(const SpuReport *report, bool with_advice)
{
    const SpuAnalysis *analysis = report->revision->analysis;
    const SpuSelection *selection = &report->selection;
    /* Advice comes first, since it finds the loops' figures on its way. */
    GPtrArray *advice = with_advice ? spu_advice_list(report->revision, report->whole_file ? NULL : selection) : NULL;
    SpuFindings self = {.report = report,
                        .analysis = analysis,
                        .drawn = {*selection, spu_figures_measure(analysis, selection)},
                        .loops = g_array_new(FALSE, FALSE, sizeof(SpuMeasured)),
                        .advice = advice};
    if (report->whole_file) {
        add_loops(&self);
        self.end = analysis->straight->n_events;
        return self;
    }
    g_array_append_val(self.loops, self.drawn);
    if (selection->first <= selection->last) {
        self.begin = spu_analysis_event_at(analysis, selection->first);
        self.end = spu_analysis_event_at(
            analysis, (spu_selection_is_range(selection) ? selection->last : selection->loop->furthest) + 4);
    }
    return self;
}

void spu_findings_clear(SpuFindings *self)
{
    g_array_unref(self->loops);
    g_clear_pointer(&self->advice, g_ptr_array_unref);
}

/* Takes @phrase, which may be NULL. */
static void add_note(GPtrArray *notes, SpuPhrase *phrase, SpuWording wording)
{
    if (phrase)
        g_ptr_array_add(notes, spu_phrase_word(phrase, wording));
    spu_phrase_free(phrase);
}

GPtrArray *spu_findings_notes(const SpuFindings *self, SpuWording wording)
{
    GPtrArray *notes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    guint assumptions = self->drawn.figures.assumptions;
    for (guint i = 0; i < self->loops->len; i++)
        assumptions |= spu_findings_loop(self, i)->figures.assumptions;
    add_note(notes, spu_explain_bottleneck(&self->drawn.figures), wording);
    if (self->drawn.figures.is_loop)
        add_note(notes, spu_explain_path(self->analysis, &self->drawn.selection), wording);
    add_note(notes, spu_explain_assumptions(assumptions), wording);
    return notes;
}

SpuView spu_findings_view(const SpuFindings *self)
{
    return self->drawn.figures.is_loop ? self->report->view : SPU_VIEW_STRAIGHT;
}

SpuLayout *spu_findings_layout(const SpuFindings *self)
{
    g_autoptr(SpuTimeline) timeline =
        spu_selection_timeline(self->analysis, &self->drawn.selection, spu_findings_view(self));
    return spu_layout_new(self->report->revision->analysis, timeline, &self->report->layout);
}
