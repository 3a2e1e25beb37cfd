#include "report/versions.h"

#include "advice/explain.h"
#include "base/file.h"
#include "render/chart.h"
#include "render/headline.h"
#include "render/text.h"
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
    return self;
}

void spu_version_free(SpuVersion *self)
{
    spu_revision_unref(self->revision);
    g_free(self->name);
    g_free(self);
}

double spu_version_run(const SpuRevision *revision, const SpuSetup *setup, const SpuJob *job, SpuMessages *messages)
{
    g_auto(SpuSetup) own = spu_setup_copy(setup);
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    g_ptr_array_add(objects, revision->object);
    if (!spu_setup_take_notes(&own, revision->object, messages))
        return 0;
    g_autoptr(SpuLaunch) launch = spu_launch_new(objects, &own, revision->analysis->model.cpu, messages);
    g_autoptr(SpuRun) run = launch ? spu_run_new(launch, job, messages) : NULL;
    if (!run)
        return 0;
    if (spu_status_is_success(spu_machine_status(run->machine)))
        return spu_run_microseconds(run);
    SpuPosition position = spu_program_position(launch->program, spu_machine_address(run->machine));
    spu_messages_add(messages, SPU_SEVERITY_ERROR, "unfinished", &position, spu_explain_ending(run->machine));
    return 0;
}

static const SpuVersion *version_at(const GPtrArray *versions, guint index)
{
    return versions->pdata[index];
}

static double cycles_per_pixel(const SpuVersion *version)
{
    return spu_ratio((double)version->figures.cycles, version->figures.pixels);
}

static double speedup(const GPtrArray *versions, guint index)
{
    return spu_ratio(cycles_per_pixel(version_at(versions, 0)), cycles_per_pixel(version_at(versions, index)));
}

/* Over the first version that has been run; 0 for one that has not. */
static double run_speedup(const GPtrArray *versions, guint index)
{
    guint first = 0;
    while (first < index && version_at(versions, first)->microseconds <= 0)
        first++;
    return spu_ratio(version_at(versions, first)->microseconds, version_at(versions, index)->microseconds);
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
    for (guint i = 0; i < versions->len; i++)
        assumptions |= version_at(versions, i)->figures.assumptions;
    return spu_explain_assumptions(assumptions);
}

static char *word_assumptions(const GPtrArray *versions, SpuWording wording)
{
    g_autoptr(SpuPhrase) phrase = spu_versions_assumptions(versions);
    return phrase ? spu_phrase_word(phrase, wording) : NULL;
}

static void add_if_known(SpuTable *table, double value, const char *suffix)
{
    g_autofree char *text = g_strconcat(spu_number_fixed(value, 2).text, suffix, NULL);
    spu_table_add_text(table, value > 0 ? text : "–");
}

SpuTable *spu_versions_table(const GPtrArray *versions)
{
    SpuTable *table = spu_table_new();
    bool has_runs = have_runs(versions);
    spu_table_add_column(table, _("Version"), false);
    spu_table_add_column(table, _("Loop"), false);
    spu_table_add_figure_columns(table, version_at(versions, 0)->selection.unit);
    spu_table_add_column(table, _("Bytes"), true);
    spu_table_add_column(table, _("Registers"), true);
    spu_table_add_column(table, _("Speed-up"), true);
    if (has_runs) {
        spu_table_add_column(table, _("Run, µs"), true);
        spu_table_add_column(table, _("Run speed-up"), true);
    }
    for (guint i = 0; i < versions->len; i++) {
        const SpuVersion *version = version_at(versions, i);
        spu_table_add_text(table, version->name);
        spu_table_add_text(table, version->selection.label ? version->selection.label : "–");
        spu_table_add_figures(table, &version->figures);
        spu_table_add_number(table, spu_program_code_bytes(version->revision->program), 0);
        spu_table_add_number(table, version->figures.registers, 0);
        add_if_known(table, speedup(versions, i), "×");
        if (has_runs) {
            add_if_known(table, version->microseconds, "");
            add_if_known(table, run_speedup(versions, i), "×");
        }
    }
    return table;
}

static double draw_bars(SpuPainter *painter, cairo_t *cr, double width, const GPtrArray *versions, bool of_speedups)
{
    g_autofree SpuBar *bars = g_new0(SpuBar, versions->len);
    g_autoptr(GPtrArray) captions = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *rate = spu_rate_title(version_at(versions, 0)->selection.unit);
    guint best = 0;
    for (guint i = 0; i < versions->len; i++) {
        double value = of_speedups ? speedup(versions, i) : cycles_per_pixel(version_at(versions, i));
        g_ptr_array_add(captions, g_strconcat(spu_number_fixed(value, 2).text, of_speedups ? "×" : "", NULL));
        bars[i] = (SpuBar){.name = version_at(versions, i)->name, .value = value, .caption = captions->pdata[i]};
        best = speedup(versions, i) > speedup(versions, best) ? i : best;
    }
    bars[best].stands_out = true;
    return spu_chart_bars(painter, cr, width, of_speedups ? _("Speed-up") : rate, bars, versions->len);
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

static void write_csv(const GPtrArray *versions, GString *out)
{
    SpuCsv csv = {.out = out};
    spu_csv_header(&csv, "version," SPU_FIGURES_COLUMNS ",code_bytes,speedup,microseconds,run_speedup");
    for (guint i = 0; i < versions->len; i++) {
        const SpuVersion *version = version_at(versions, i);
        spu_csv_text(&csv, version->name);
        spu_csv_figures(&csv, &version->selection, &version->figures);
        spu_csv_integer(&csv, spu_program_code_bytes(version->revision->program));
        spu_csv_number(&csv, speedup(versions, i));
        spu_csv_number_if(&csv, version->microseconds > 0, version->microseconds);
        spu_csv_number_if(&csv, version->microseconds > 0, run_speedup(versions, i));
        spu_csv_end_row(&csv);
    }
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
        spu_json_integer(json, "code_bytes", spu_program_code_bytes(version->revision->program));
        spu_json_number(json, "speedup", speedup(versions, i));
        if (version->microseconds > 0) {
            spu_json_number(json, "microseconds", version->microseconds);
            spu_json_number(json, "run_speedup", run_speedup(versions, i));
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
