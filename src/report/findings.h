/* What the formats of a Report share. Private to this folder. */
#pragma once
#include "advice/advice.h"
#include "report/analyze.h"
#include "report/sink.h"

typedef struct {
    SpuSelection selection;
    SpuFigures figures;
} SpuMeasured;

typedef struct {
    const SpuReport *report;
    const SpuAnalysis *analysis;
    SpuMeasured drawn;
    GArray *loops;     /* SpuMeasured: every loop of the file, or what the user named */
    GPtrArray *advice; /* as from spu_advice_list(), if it was asked for */
    guint begin, end;  /* the events of the straight view that may be listed */
} SpuFindings;

SpuFindings spu_findings_gather(const SpuReport *report, bool with_advice);
void spu_findings_clear(SpuFindings *self);
/* The sentences under the drawn figures: the bottleneck, the path and what is assumed. May be empty, never NULL. */
GPtrArray *spu_findings_notes(const SpuFindings *self, SpuWording wording);
/* The view that is drawn, which is the straight one for what is no loop. */
SpuView spu_findings_view(const SpuFindings *self);
SpuLayout *spu_findings_layout(const SpuFindings *self);

static inline const SpuMeasured *spu_findings_loop(const SpuFindings *self, guint index)
{
    return &g_array_index(self->loops, SpuMeasured, index);
}

static inline bool spu_findings_lists(const SpuFindings *self, guint event)
{
    return self->report->whole_file || spu_selection_has(self->analysis, &self->drawn.selection,
                                                         self->analysis->straight->events[event].step.address);
}

/* The formats. */
void spu_findings_text(const SpuFindings *self, SpuSink *sink);
void spu_findings_diagram_text(const SpuFindings *self, GString *out);
void spu_findings_timing(const SpuFindings *self, SpuSink *sink);
void spu_findings_csv(const SpuFindings *self, SpuSink *sink);
void spu_findings_json(const SpuFindings *self, SpuSink *sink);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuFindings, spu_findings_clear)
