#include "cli/cli.h"

#include "analysis/path.h"
#include "base/platform.h"
#include "cli/progress.h"
#include "report/analyze.h"

#define GHOST_CYCLES 8
#define CYCLE_TOLERANCE 1e-9 /* a mean of whole cycles need not be exact */

typedef struct {
    char *loop, *lines, *pixels, *fail_above, *view, *diagram, *theme;
    char **taken;
    gboolean summary, critical_path, addresses, fold;
} Options;

static void clear_options(Options *self)
{
    g_free(self->loop);
    g_free(self->lines);
    g_free(self->pixels);
    g_free(self->fail_above);
    g_free(self->view);
    g_free(self->diagram);
    g_free(self->theme);
    g_strfreev(self->taken);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static bool parse(SpuCli *cli, Options *self)
{
    const GOptionEntry entries[] = {
        {"loop", 0, 0, G_OPTION_ARG_FILENAME, &self->loop, N_("Report on this loop or function"), "LABEL"},
        {"lines", 0, 0, G_OPTION_ARG_FILENAME, &self->lines, N_("Report on these lines"), "FIRST:LAST"},
        {"pixels", 0, 0, G_OPTION_ARG_FILENAME, &self->pixels, N_("Pixels per iteration"), "N"},
        {"taken", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->taken, N_("The branch on this line is taken"), "LINE"},
        {"summary", 0, 0, G_OPTION_ARG_NONE, &self->summary, N_("Leave out the instructions"), NULL},
        {"fail-above", 0, 0, G_OPTION_ARG_FILENAME, &self->fail_above,
         N_("Exit with 3 if an iteration takes more cycles"), "CYCLES"},
        {"view", 0, 0, G_OPTION_ARG_FILENAME, &self->view, N_("Draw one pass, or a settled iteration"),
         "straight|steady"},
        {"diagram", 0, 0, G_OPTION_ARG_FILENAME, &self->diagram, N_("A row per cycle, or per instruction"),
         "v|timeline"},
        {"theme", 0, 0, G_OPTION_ARG_FILENAME, &self->theme, SPU_THEME_NAMES, "NAME"},
        {"critical-path", 0, 0, G_OPTION_ARG_NONE, &self->critical_path, N_("Mark the critical path in a picture"),
         NULL},
        {"addresses", 0, 0, G_OPTION_ARG_NONE, &self->addresses, N_("Show addresses and words"), NULL},
        {"fold", 0, 0, G_OPTION_ARG_NONE, &self->fold, N_("Draw each macro call as one row"), NULL},
        G_OPTION_ENTRY_NULL,
    };
    return spu_cli_parse(cli, entries);
}

static bool describe_report(SpuCli *cli, const Options *options, SpuReport *report)
{
    guint view, diagram, theme;
    if (!spu_cli_choice(cli, "--view", options->view, "straight|steady", &view) ||
        !spu_cli_choice(cli, "--diagram", options->diagram, "v|timeline", &diagram) ||
        !spu_cli_choice(cli, "--theme", options->theme, SPU_THEME_NAMES, &theme))
        return false;
    *report = (SpuReport){.whole_file = !options->loop && !options->lines,
                          .summary = options->summary,
                          .color = spu_cli_wants_color(spu_cli_output(cli)),
                          .view = view,
                          .layout = {.kind = diagram,
                                     .addresses = options->addresses,
                                     .compiled_lines = true,
                                     .fold_calls = options->fold,
                                     .ghost_cycles = GHOST_CYCLES},
                          .theme = theme,
                          .critical_path = options->critical_path,
                          .as_drawn = options->view != NULL};
    return !options->pixels || spu_cli_positive(cli, "--pixels", options->pixels, &report->pixels);
}

static bool read_taken(SpuCli *cli, char **texts, GArray *lines)
{
    for (; texts && *texts; texts++) {
        guint64 line;
        if (!spu_cli_integer(cli, "--taken", *texts, 1, G_MAXUINT, &line))
            return false;
        g_array_append_vals(lines, &(guint){(guint)line}, 1);
    }
    cli->model.taken_lines = (const guint *)(void *)lines->data;
    cli->model.n_taken_lines = lines->len;
    return true;
}

static bool has_choice(const SpuAnalysis *analysis, guint line)
{
    for (guint i = 0; i < analysis->straight->n_events; i++) {
        const SpuStep *step = &analysis->straight->events[i].step;
        if ((step->insn.flags & SPU_IS_BRANCH) && (step->insn.flags & SPU_IS_CONDITIONAL) &&
            spu_program_line(analysis->program, step->address) == line)
            return true;
    }
    return false;
}

static bool check_taken(SpuCli *cli, const SpuRevision *revision)
{
    for (guint i = 0; i < cli->model.n_taken_lines; i++) {
        SpuPosition position = {.file = revision->options.path, .line = cli->model.taken_lines[i]};
        if (!has_choice(revision->analysis, position.line))
            return spu_error(cli->messages, "no-branch", &position,
                             N_("this line has no conditional branch; give --taken the line of one"));
    }
    return true;
}

static void warn_of_taken_exits(SpuCli *cli, const SpuAnalysis *analysis, const SpuLoop *loop)
{
    g_autoptr(SpuPath) path = spu_path_new(analysis, loop);
    for (guint i = 0; i < path->choices->len; i++) {
        const SpuChoice *choice = &g_array_index(path->choices, SpuChoice, i);
        SpuPosition position = spu_program_position(analysis->program, choice->address);
        if (choice->forced && !choice->taken && spu_analysis_is_taken(analysis, choice->address))
            spu_warning(cli->messages, "taken-exit", &position,
                        N_("taking this branch would leave the loop, so it is timed as falling through"));
    }
}

static bool is_within_limit(SpuCli *cli, const SpuReport *report, double limit)
{
    const SpuSelection *selection = &report->selection;
    SpuFigures figures = spu_figures_measure(report->revision->analysis, selection);
    SpuPosition position = {.file = report->revision->options.path, .line = selection->first_line};
    double cost = spu_figures_cost(&figures);
    if (cost <= limit + CYCLE_TOLERANCE)
        return true;
    if (selection->loop)
        return spu_error(cli->messages, "too-slow", &position,
                         N_("loop %s takes %g cycles an iteration, which is above the limit of %g"),
                         selection->label ? selection->label : selection->loop->label, cost, limit);
    return spu_error(cli->messages, "too-slow", &position,
                     N_("this code takes %g cycles, which is above the limit of %g"), cost, limit);
}

static SpuPhrase *describe_progress(double fraction, guint64 done)
{
    return spu_phrase_new(N_("Drawing: %.0f%%"), 100 * fraction);
}

static bool write_report(SpuCli *cli, SpuReport report)
{
    SpuJob *job = spu_format_is_picture(cli->format) ? spu_cli_begin_job(describe_progress) : NULL;
    report.job = job;
    bool written = spu_report_write(&report, cli->format, spu_cli_output(cli), cli->messages);
    g_clear_pointer(&job, spu_cli_end_job);
    return written;
}

static SpuExit analyze(SpuCli *cli)
{
    g_auto(Options) options = {0};
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(guint));
    SpuReport report;
    double limit = 0;
    if (!parse(cli, &options) || !describe_report(cli, &options, &report) || !read_taken(cli, options.taken, taken) ||
        (options.fail_above && !spu_cli_amount(cli, "--fail-above", options.fail_above, &limit)))
        return SPU_EXIT_USAGE;

    if (!spu_format_is_picture(cli->format))
        spu_platform_use_huge_pages();
    g_autoptr(SpuRevision) revision = spu_cli_open(cli, cli->files[0]);
    if (!revision || !spu_cli_select(cli, revision->analysis, options.loop, options.lines, &report.selection) ||
        !check_taken(cli, revision))
        return spu_cli_failure(cli);
    if (options.taken && report.selection.loop)
        warn_of_taken_exits(cli, revision->analysis, report.selection.loop);
    report.revision = revision;
    if (options.pixels)
        report.selection.pixels = report.pixels;
    if (!write_report(cli, report))
        return spu_messages_find(cli->messages, "cancelled") ? SPU_EXIT_REFUSED : SPU_EXIT_BAD_INPUT;
    return !options.fail_above || is_within_limit(cli, &report, limit) ? SPU_EXIT_DONE : SPU_EXIT_REFUSED;
}

const SpuCommand spu_command_analyze = {
    {.name = "analyze",
     .arguments = "FILE",
     .summary = N_("Time the loops of a file, draw one, and say why it stalls"),
     .formats = 1 << SPU_FORMAT_TIMING | SPU_TABLE_FORMATS},
    analyze,
};
