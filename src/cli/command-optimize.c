#include "cli/cli.h"

#include "base/file.h"
#include "cli/changed.h"
#include "cli/progress.h"
#include "cli/promises.h"
#include "report/optimize/optimization.h"
#include "report/optimize/overhaul.h"

typedef struct {
    char *label, *lines, *profile;
    gboolean takes_all, prints_passes;
    SpuOptimizeOptions options;
    const SpuInput *input;
} Order;

static bool read_options(SpuCli *cli, const char *level, const char *unroll, const char *seconds,
                         SpuOptimizeOptions *options)
{
    guint64 factor = 0;
    guint index = SPU_LEVEL_REWRITE;
    options->seconds = SPU_DEFAULT_SEARCH_SECONDS;
    if ((level && !spu_cli_choice(cli, "--level", level, "reorder|rename|pipeline|rewrite", &index)) ||
        (unroll && !spu_cli_integer(cli, "--unroll", unroll, 1, SPU_MAX_UNROLL, &factor)) ||
        (seconds && !spu_cli_amount(cli, "--time", seconds, &options->seconds)))
        return false;
    options->level = index;
    options->unroll = (guint)factor;
    options->seconds = MIN(options->seconds, SPU_MAX_SEARCH_SECONDS);
    if (!cli->output || g_str_equal(cli->output, "-"))
        return spu_cli_misuse(cli, N_("optimize needs -o and a file for the new source, since its report goes to "
                                      "standard output"));
    return true;
}

static bool parse(SpuCli *cli, Order *order)
{
    g_autofree char *level = NULL, *unroll = NULL, *seconds = NULL;
    g_auto(SpuPromiseOptions) promises = {0};
    const GOptionEntry entries[] = {
        {"loop", 0, 0, G_OPTION_ARG_FILENAME, &order->label, N_("The loop to optimize, instead of the hottest"),
         "LABEL"},
        {"lines", 0, 0, G_OPTION_ARG_FILENAME, &order->lines, N_("The lines to optimize"), "FIRST:LAST"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &order->takes_all, N_("Optimize every function"), NULL},
        {"level", 0, 0, G_OPTION_ARG_FILENAME, &level, N_("How much may change; the default is rewrite"),
         "reorder|rename|pipeline|rewrite"},
        {"unroll", 0, 0, G_OPTION_ARG_FILENAME, &unroll, N_("Unroll the loop this many times, instead of choosing"),
         "N"},
        {"profile", 0, 0, G_OPTION_ARG_FILENAME, &order->profile,
         N_("A run's JSON report, which says what is hot and how branches go"), "FILE"},
        SPU_PROMISE_ENTRIES(promises),
        {"time", 0, 0, G_OPTION_ARG_FILENAME, &seconds, N_("How long to search for a loop; the default is 5"),
         "SECONDS"},
        {"print-passes", 0, 0, G_OPTION_ARG_NONE, &order->prints_passes,
         N_("Print the code after each pass to standard error"), NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!spu_cli_parse(cli, entries) || !spu_cli_promises(cli, &promises, &order->options.promises))
        return false;
    if (order->takes_all && (order->label || order->lines))
        return spu_cli_misuse(cli, N_("--all takes every function; leave out --loop and --lines"));
    return read_options(cli, level, unroll, seconds, &order->options) &&
           (!order->profile || spu_file_spares(cli->output, order->profile, cli->messages));
}

static SpuPhrase *describe_progress(double fraction, guint64 done)
{
    return spu_phrase_new(N_("Optimizing: %.0f%%"), 100 * fraction);
}

static SpuExit deliver(SpuCli *cli, const Order *order, const SpuRevision *after, const GString *report)
{
    bool is_written =
        spu_cli_write_changed(cli, order->input, after) && spu_file_write("-", report->str, report->len, cli->messages);
    return is_written ? SPU_EXIT_DONE : SPU_EXIT_BAD_INPUT;
}

static SpuExit optimize_selection(SpuCli *cli, SpuRevision *revision, const Order *order)
{
    SpuSelection selection;
    if (!spu_cli_select(cli, revision->analysis, order->label, order->lines, &selection))
        return spu_cli_failure(cli);
    if (order->options.likelihoods && !order->label && !order->lines)
        selection = spu_selection_of_costliest(revision->analysis, order->options.likelihoods);
    SpuJob *job = spu_cli_begin_job(describe_progress);
    g_autoptr(SpuOptimization) result = spu_optimize(revision, &selection, &order->options, job, cli->messages);
    spu_cli_end_job(job);
    if (!result)
        return SPU_EXIT_REFUSED;
    g_autoptr(GString) report = g_string_new(NULL);
    if (result->change)
        spu_change_note_other_loops(result->change, &result->before.selection, cli->messages);
    (cli->format == SPU_FORMAT_JSON ? spu_optimization_json : spu_optimization_print)(result, report);
    return deliver(cli, order, result->after.revision, report);
}

static SpuExit optimize_all(SpuCli *cli, SpuRevision *revision, const Order *order)
{
    SpuJob *job = spu_cli_begin_job(describe_progress);
    g_autoptr(SpuOverhaul) result = spu_optimize_all(revision, &order->options, NULL, job, cli->messages);
    spu_cli_end_job(job);
    if (!result)
        return SPU_EXIT_REFUSED;
    g_autoptr(GString) report = g_string_new(NULL);
    (cli->format == SPU_FORMAT_JSON ? spu_overhaul_json : spu_overhaul_print)(result, report);
    return deliver(cli, order, result->after, report);
}

static SpuExit carry_out(SpuCli *cli, Order *order)
{
    g_autoptr(SpuInput) input = spu_cli_read(cli, cli->files[0]);
    g_autoptr(SpuRevision) revision = input && spu_cli_check_changed(cli, input) ? spu_cli_assemble(cli, input) : NULL;
    g_autoptr(SpuLikelihoods) likelihoods =
        revision && order->profile ? spu_likelihoods_read(order->profile, revision->program, cli->messages) : NULL;
    if (!revision || (order->profile && !likelihoods))
        return spu_cli_failure(cli);
    g_autoptr(GString) trace = g_string_new(NULL);
    order->input = input;
    order->options.likelihoods = likelihoods;
    order->options.trace = order->prints_passes ? trace : NULL;
    SpuExit status = (order->takes_all ? optimize_all : optimize_selection)(cli, revision, order);
    g_printerr("%s", trace->str);
    return status;
}

static SpuExit optimize(SpuCli *cli)
{
    Order order = {0};
    SpuExit status = parse(cli, &order) ? carry_out(cli, &order) : SPU_EXIT_USAGE;
    g_free(order.label);
    g_free(order.lines);
    g_free(order.profile);
    return status;
}

const SpuCommand spu_command_optimize = {
    {.name = "optimize",
     .arguments = "FILE -o OUT",
     .summary = N_("Make a loop, or a whole file, faster"),
     .formats = 1 << SPU_FORMAT_JSON,
     .writes_source = true},
    optimize,
};
