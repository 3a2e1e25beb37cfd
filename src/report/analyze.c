#include "report/analyze.h"

#include "present/headline.h"
#include "report/findings.h"

/* A Picture, with all that it borrows. */
typedef struct {
    SpuLayout *layout;
    GArray *critical_path;
    SpuHighlights highlights;
    char *title, *notes;
    SpuFigures figures;
    SpuPicture *picture;
} Poster;

static void clear_poster(Poster *self)
{
    spu_picture_free(self->picture);
    spu_layout_free(self->layout);
    g_clear_pointer(&self->critical_path, g_array_unref);
    g_free(self->title);
    g_free(self->notes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Poster, clear_poster)

static SpuFindings gather_selection(const SpuReport *report, SpuReport *narrowed)
{
    *narrowed = *report;
    narrowed->whole_file = false;
    return spu_findings_gather(narrowed, false);
}

static void make_poster(Poster *self, const SpuReport *report)
{
    SpuReport narrowed;
    g_auto(SpuFindings) findings = gather_selection(report, &narrowed);
    narrowed.layout.line_numbers = true;
    g_autoptr(GPtrArray) notes = spu_findings_notes(&findings, SPU_WORDING_ISOLATED);
    self->layout = spu_findings_layout(&findings);
    if (report->critical_path)
        self->critical_path = spu_timeline_critical_path(spu_layout_get_timeline(self->layout));
    self->highlights = SPU_NO_HIGHLIGHTS;
    self->highlights.critical_path = self->critical_path;
    self->title = spu_selection_title(report->revision->options.path, &report->selection);
    self->notes = notes->len ? g_strjoinv("\n", (char **)notes->pdata) : NULL;
    self->figures = findings.drawn.figures;
    self->picture = spu_picture_of_diagram(&(SpuPoster){.layout = self->layout,
                                                        .highlights = &self->highlights,
                                                        .title = self->title,
                                                        .figures = &self->figures,
                                                        .view = spu_findings_view(&findings),
                                                        .unit = report->selection.unit,
                                                        .notes = self->notes});
    spu_picture_set_job(self->picture, report->job);
}

bool spu_report_write(const SpuReport *self, SpuFormat format, const char *path, SpuMessages *messages)
{
    static void (*const writers[SPU_N_FORMATS])(const SpuFindings *, SpuSink *) = {
        [SPU_FORMAT_TEXT] = spu_findings_text,
        [SPU_FORMAT_TIMING] = spu_findings_timing,
        [SPU_FORMAT_CSV] = spu_findings_csv,
        [SPU_FORMAT_JSON] = spu_findings_json,
    };
    if (spu_format_is_picture(format)) {
        g_auto(Poster) poster = {0};
        make_poster(&poster, self);
        return spu_picture_write(poster.picture, spu_format_picture(format), self->theme, path, messages);
    }
    g_return_val_if_fail(writers[format], false);
    g_auto(SpuFindings) findings = spu_findings_gather(self, format == SPU_FORMAT_TEXT || format == SPU_FORMAT_JSON);
    g_autoptr(GString) out = g_string_new(NULL);
    SpuSink sink = {.out = out, .path = path, .messages = messages};
    writers[format](&findings, &sink);
    return spu_sink_flush(&sink);
}

char *spu_report_diagram_text(const SpuReport *self)
{
    SpuReport narrowed;
    g_auto(SpuFindings) findings = gather_selection(self, &narrowed);
    GString *out = g_string_new(NULL);
    spu_findings_diagram_text(&findings, out);
    return g_string_free(out, FALSE);
}

GBytes *spu_report_diagram_png(const SpuReport *self, SpuMessages *messages)
{
    g_auto(Poster) poster = {0};
    make_poster(&poster, self);
    return spu_picture_to_png(poster.picture, self->theme, messages);
}
