#include "report/versions.h"

#include "advice/explain.h"
#include "analysis/pixels.h"
#include "base/file.h"
#include "document/run-setup.h"
#include "input/input.h"
#include "present/headline.h"
#include "present/text.h"
#include "program/compiled.h"
#include "render/chart.h"
#include "report/figures.h"
#include "report/terminal.h"
#include "sim/run.h"

#include <math.h>

#define CHART_GAP 24

SpuVersion *spu_version_new(const char *name, SpuRevision *revision, const SpuSelection *selection)
{
    SpuVersion *self = g_new(SpuVersion, 1);
    *self = (SpuVersion){.name = spu_text_printable(name),
                         .revision = spu_revision_ref(revision),
                         .selection = *selection,
                         .figures = spu_figures_measure(revision->analysis, selection)};
    self->are_pixels_inferred = spu_pixels_can_be_inferred(revision->analysis, selection, &self->figures);
    return self;
}

SpuVersion *spu_version_new_inferred(const char *name, SpuRevision *revision, const SpuSelection *selection)
{
    SpuVersion *self = spu_version_new(name, revision, selection);
    spu_pixels_infer(revision->analysis, &self->selection, &self->figures);
    return self;
}

static bool has_inferred_pixels(const SpuVersion *self)
{
    return self->are_pixels_inferred && self->figures.pixels == self->figures.stride;
}

void spu_version_free(SpuVersion *self)
{
    spu_revision_unref(self->revision);
    g_free(self->name);
    g_free(self);
}

double spu_version_run(const SpuRevision *revision, const SpuSetup *setup, const SpuJob *job, SpuMessages *messages)
{
    g_autoptr(SpuLaunch) launch = spu_revision_launch(revision, setup, messages);
    g_autoptr(SpuRun) run = launch ? spu_run_new(launch, job, messages) : NULL;
    if (!run)
        return 0;
    if (spu_status_is_success(spu_machine_status(run->machine)))
        return spu_run_microseconds(run);
    SpuPosition position = spu_program_written_position(launch->program, spu_machine_address(run->machine));
    spu_messages_add(messages, SPU_SEVERITY_ERROR, "unfinished", &position, spu_explain_ending(run->machine));
    return 0;
}

static const SpuVersion *version_at(const GPtrArray *versions, guint index)
{
    return versions->pdata[index];
}

static double figure_at(const GPtrArray *versions, guint index, SpuFigure figure)
{
    return spu_figure_value(figure, &version_at(versions, index)->figures, SPU_VIEW_STRAIGHT);
}

static double code_bytes(const GPtrArray *versions, guint index)
{
    return spu_program_code_bytes(version_at(versions, index)->revision->program);
}

static double speedup(const GPtrArray *versions, guint index)
{
    return spu_ratio(figure_at(versions, 0, SPU_FIGURE_CYCLES_PER_PIXEL),
                     figure_at(versions, index, SPU_FIGURE_CYCLES_PER_PIXEL));
}

/* What is no loop counts with its straight cycles. */
static double cost_per_pixel(const GPtrArray *versions, guint index)
{
    bool is_loop = version_at(versions, index)->figures.is_loop;
    return figure_at(versions, index, is_loop ? SPU_FIGURE_STEADY_CYCLES_PER_PIXEL : SPU_FIGURE_CYCLES_PER_PIXEL);
}

static double steady_speedup(const GPtrArray *versions, guint index)
{
    return spu_ratio(cost_per_pixel(versions, 0), cost_per_pixel(versions, index));
}

static double microseconds(const GPtrArray *versions, guint index)
{
    return version_at(versions, index)->microseconds;
}

/* Over the first version that has been run; 0 for one that has not. */
static double run_speedup(const GPtrArray *versions, guint index)
{
    guint first = 0;
    while (first < index && version_at(versions, first)->microseconds <= 0)
        first++;
    return spu_ratio(version_at(versions, first)->microseconds, version_at(versions, index)->microseconds);
}

/* The figures that a version has besides its loop's, in the order of CSV. */
typedef enum { CODE_BYTES, SPEEDUP, MICROSECONDS, RUN_SPEEDUP, STEADY_SPEEDUP, N_COLUMNS } Column;

static const struct {
    const char *key, *title;
    const char *suffix; /* after two decimals; NULL for a count */
    bool needs_run;
    double (*get)(const GPtrArray *versions, guint index);
} columns[N_COLUMNS] = {
    [CODE_BYTES] = {"code_bytes", N_("Bytes"), NULL, false, code_bytes},
    [SPEEDUP] = {"speedup", N_("Speed-up"), "×", false, speedup},
    [MICROSECONDS] = {"microseconds", N_("Run, µs"), "", true, microseconds},
    [RUN_SPEEDUP] = {"run_speedup", N_("Run speed-up"), "×", true, run_speedup},
    [STEADY_SPEEDUP] = {"steady_speedup", N_("Steady speed-up"), "×", false, steady_speedup},
};

static bool is_known(const GPtrArray *versions, guint index, Column column)
{
    return !columns[column].needs_run || microseconds(versions, index) > 0;
}

static bool have_runs(const GPtrArray *versions)
{
    for (guint i = 0; i < versions->len; i++)
        if (version_at(versions, i)->microseconds > 0)
            return true;
    return false;
}

SpuPhrase *spu_versions_assumptions(const GPtrArray *versions)
{
    guint assumptions = 0;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < versions->len; i++) {
        assumptions |= version_at(versions, i)->figures.assumptions;
        if (has_inferred_pixels(version_at(versions, i)))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", version_at(versions, i)->name);
    }
    SpuPhrase *inferred =
        names->len
            ? spu_phrase_new(N_("The pixels of %s are inferred, as the bytes by which the loop moves on."), names->str)
            : NULL;
    return spu_phrase_append(inferred, spu_explain_assumptions(assumptions));
}

static char *word_assumptions(const GPtrArray *versions, SpuWording wording)
{
    g_autoptr(SpuPhrase) phrase = spu_versions_assumptions(versions);
    return phrase ? spu_phrase_word(phrase, wording) : NULL;
}

static void add_cell(SpuTable *table, const GPtrArray *versions, guint index, Column column)
{
    double value = columns[column].get(versions, index);
    const char *suffix = columns[column].suffix;
    g_autofree char *text = g_strconcat(spu_number_fixed(value, suffix ? 2 : 0).text, suffix, NULL);
    spu_table_add_text(table, value > 0 || !suffix ? text : "–");
}

SpuTable *spu_versions_table(const GPtrArray *versions)
{
    static const Column shown[] = {CODE_BYTES, SPEEDUP, STEADY_SPEEDUP, MICROSECONDS, RUN_SPEEDUP};
    guint n_shown = G_N_ELEMENTS(shown);
    while (!have_runs(versions) && columns[shown[n_shown - 1]].needs_run)
        n_shown--;
    SpuTable *table = spu_table_new();
    spu_table_add_column(table, _("Version"), false);
    spu_table_add_column(table, _("Loop"), false);
    spu_table_add_figure_columns(table, version_at(versions, 0)->selection.unit);
    spu_table_add_column(table, _(spu_figure_table[SPU_FIGURE_REGISTERS].title), true);
    for (guint column = 0; column < n_shown; column++)
        spu_table_add_column(table, _(columns[shown[column]].title), true);
    for (guint i = 0; i < versions->len; i++) {
        const SpuVersion *version = version_at(versions, i);
        spu_table_add_text(table, version->name);
        spu_table_add_text(table, version->selection.label ? version->selection.label : "–");
        spu_table_add_figures(table, &version->figures);
        spu_table_add_number(table, figure_at(versions, i, SPU_FIGURE_REGISTERS), 0);
        for (guint column = 0; column < n_shown; column++)
            add_cell(table, versions, i, shown[column]);
    }
    return table;
}

static double draw_bars(SpuPainter *painter, cairo_t *cr, double width, const GPtrArray *versions, bool of_speedups)
{
    g_autofree SpuBar *bars = g_new0(SpuBar, versions->len);
    g_autoptr(GPtrArray) captions = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *rate =
        spu_figure_title(SPU_FIGURE_STEADY_CYCLES_PER_PIXEL, version_at(versions, 0)->selection.unit);
    guint best = 0;
    for (guint i = 0; i < versions->len; i++) {
        double value = of_speedups ? steady_speedup(versions, i) : cost_per_pixel(versions, i);
        g_ptr_array_add(captions, g_strconcat(spu_number_fixed(value, 2).text, of_speedups ? "×" : "", NULL));
        bars[i] = (SpuBar){.name = version_at(versions, i)->name, .value = value, .caption = captions->pdata[i]};
        best = steady_speedup(versions, i) > steady_speedup(versions, best) ? i : best;
    }
    bars[best].stands_out = true;
    return spu_chart_bars(painter, cr, width, of_speedups ? _("Steady speed-up") : rate, bars, versions->len);
}

/* After a large first step, only the speed-ups still show the later ones. */
double spu_versions_chart(SpuPainter *painter, cairo_t *cr, double width, gconstpointer versions)
{
    double half = floor((width - CHART_GAP) / 2);
    if (cr) {
        cairo_save(cr);
        cairo_translate(cr, width - half, 0);
        draw_bars(painter, cr, half, versions, true);
        cairo_restore(cr);
    }
    return draw_bars(painter, cr, half, versions, false);
}

static double draw_sheet(SpuPainter *painter, cairo_t *cr, double width, gconstpointer versions)
{
    g_autoptr(SpuTable) table = spu_versions_table(versions);
    g_autofree char *assumptions = word_assumptions(versions, SPU_WORDING_ISOLATED);
    double top = spu_chart_table(painter, cr, width, table) + CHART_GAP;
    if (cr)
        cairo_translate(cr, 0, top);
    double height = spu_versions_chart(painter, cr, width, versions);
    if (assumptions)
        height += CHART_GAP + spu_painter_paragraph(painter, cr, SPU_FONT_SMALL, assumptions,
                                                    (SpuRect){0, height + CHART_GAP, width, 0});
    return top + height;
}

static bool write_picture(const GPtrArray *versions, SpuPictureFormat format, SpuTheme theme, const char *path,
                          SpuMessages *messages)
{
    g_autoptr(SpuPainter) painter = spu_painter_new();
    g_autoptr(SpuTable) table = spu_versions_table(versions);
    g_autoptr(SpuPicture) picture =
        spu_picture_of_drawing(_("Versions"), spu_chart_table_width(painter, table), draw_sheet, versions);
    return spu_picture_write(picture, format, theme, path, messages);
}

static void write_text(const GPtrArray *versions, GString *out)
{
    g_autoptr(SpuTable) table = spu_versions_table(versions);
    g_autofree char *assumptions = word_assumptions(versions, SPU_WORDING_LOCAL);
    spu_table_print(table, out);
    if (assumptions) {
        g_string_append_c(out, '\n');
        spu_terminal_paragraph(&(SpuTerminal){.out = out}, NULL, assumptions, 0);
    }
}

/* The header if @version is NULL. Figures that are added to the table go last, so that no column moves. */
static void write_row(SpuCsv *csv, const GPtrArray *versions, guint index, const SpuVersion *version)
{
    const SpuFigures *figures = version ? &version->figures : NULL;
    spu_csv_text(csv, version ? version->name : "version");
    spu_csv_selection(csv, version ? &version->selection : NULL);
    spu_csv_figures(csv, figures, 0, SPU_FIGURE_REGISTERS + 1);
    for (Column column = 0; column < N_COLUMNS; column++) {
        if (version)
            spu_csv_number_if(csv, is_known(versions, index, column), columns[column].get(versions, index));
        else
            spu_csv_text(csv, columns[column].key);
    }
    spu_csv_figures(csv, figures, SPU_FIGURE_REGISTERS + 1, SPU_N_FIGURES);
    spu_csv_end_row(csv);
}

static void write_csv(const GPtrArray *versions, GString *out)
{
    SpuCsv csv = {.out = out};
    write_row(&csv, versions, 0, NULL);
    for (guint i = 0; i < versions->len; i++)
        write_row(&csv, versions, i, version_at(versions, i));
}

static void write_json(const GPtrArray *versions, GString *out)
{
    SpuJson *json = spu_json_begin(out);
    spu_json_string(json, "cpu", version_at(versions, 0)->revision->analysis->model.cpu->name);
    spu_json_open_array(json, "versions");
    for (guint i = 0; i < versions->len; i++) {
        const SpuVersion *version = version_at(versions, i);
        spu_json_open_object(json, NULL);
        spu_json_string(json, "version", version->name);
        spu_json_figures(json, &version->selection, &version->figures);
        spu_json_boolean(json, "pixels_inferred", has_inferred_pixels(version));
        for (Column column = 0; column < N_COLUMNS; column++) {
            if (is_known(versions, i, column))
                spu_json_number(json, columns[column].key, columns[column].get(versions, i));
        }
        spu_json_close_object(json);
    }
    spu_json_close_array(json);
    spu_json_finish(json);
}

bool spu_versions_write(const GPtrArray *versions, SpuFormat format, SpuTheme theme, const char *path,
                        SpuMessages *messages)
{
    if (spu_format_is_picture(format))
        return write_picture(versions, spu_format_picture(format), theme, path, messages);
    g_autoptr(GString) out = g_string_new(NULL);
    if (format == SPU_FORMAT_CSV)
        write_csv(versions, out);
    else if (format == SPU_FORMAT_JSON)
        write_json(versions, out);
    else
        write_text(versions, out);
    return spu_file_write(path, out->str, out->len, messages);
}
