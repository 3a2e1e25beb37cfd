#include "cli/cli.h"

#include "base/file.h"
#include "cli/progress.h"
#include "report/optimize/optimization.h"

typedef struct {
    char *label, *lines;
    SpuOptimizeOptions options;
} Order;

static bool read_options(SpuCli *cli, const char *level, const char *unroll, const char *seconds,
                         SpuOptimizeOptions *options)
{
    guint64 factor = 1;
    guint index = SPU_LEVEL_PIPELINE;
    options->seconds = SPU_DEFAULT_SEARCH_SECONDS;
    if ((level && !spu_cli_choice(cli, "--level", level, "reorder|rename|pipeline", &index)) ||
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
    gboolean no_alias = FALSE;
    const GOptionEntry entries[] = {
        {"loop", 0, 0, G_OPTION_ARG_FILENAME, &order->label, N_("The loop to schedule, instead of the hottest"),
         "LABEL"},
        {"lines", 0, 0, G_OPTION_ARG_FILENAME, &order->lines, N_("The lines to schedule"), "FIRST:LAST"},
        {"level", 0, 0, G_OPTION_ARG_FILENAME, &level, N_("How much may change; the default is pipeline"),
         "reorder|rename|pipeline"},
        {"unroll", 0, 0, G_OPTION_ARG_FILENAME, &unroll, N_("Unroll the loop this many times"), "N"},
        {"no-alias", 0, 0, G_OPTION_ARG_NONE, &no_alias,
         N_("Promise that accesses through different pointers never overlap"), NULL},
        {"time", 0, 0, G_OPTION_ARG_FILENAME, &seconds, N_("The most that the solver may take; the default is 5"),
         "SECONDS"},
        G_OPTION_ENTRY_NULL,
    };
    if (!spu_cli_parse(cli, entries))
        return false;
    order->options.no_alias = no_alias;
    return read_options(cli, level, unroll, seconds, &order->options);
}

static SpuPhrase *describe_progress(double fraction, guint64 done)
{
    return spu_phrase_new(N_("Searching: %.0f%% of the time has passed"), 100 * fraction);
}

static SpuExit deliver(SpuCli *cli, const SpuOptimization *result)
{
    GBytes *source = result->after.revision->source;
    g_autoptr(GString) report = g_string_new(NULL);
    if (result->change)
        spu_change_note_other_loops(result->change, &result->before.selection, cli->messages);
    if (cli->format == SPU_FORMAT_JSON)
        spu_optimization_json(result, report);
    else
        spu_optimization_print(result, report);
    bool is_written = spu_cli_write(cli, g_bytes_get_data(source, NULL), g_bytes_get_size(source)) &&
                      spu_file_write("-", report->str, report->len, cli->messages);
    return is_written ? SPU_EXIT_DONE : SPU_EXIT_BAD_INPUT;
}

static SpuExit carry_out(SpuCli *cli, const Order *order)
{
    g_autoptr(SpuRevision) revision = spu_cli_open(cli, cli->files[0]);
    SpuSelection selection;
    if (!revision || !spu_cli_select(cli, revision->analysis, order->label, order->lines, &selection))
        return spu_cli_failure(cli);
    SpuJob *job = spu_cli_begin_job(describe_progress);
    g_autoptr(SpuOptimization) result = spu_optimize(revision, &selection, &order->options, job, cli->messages);
    spu_cli_end_job(job);
    return result ? deliver(cli, result) : SPU_EXIT_REFUSED;
}

static SpuExit optimize(SpuCli *cli)
{
    Order order = {0};
    SpuExit status = parse(cli, &order) ? carry_out(cli, &order) : SPU_EXIT_USAGE;
    g_free(order.label);
    g_free(order.lines);
    return status;
}

const SpuCommand spu_command_optimize = {
    {.name = "optimize",
     .arguments = "FILE -o OUT",
     .summary = N_("Schedule a loop for the fewest cycles"),
     .formats = 1 << SPU_FORMAT_JSON,
     .writes_source = true},
    optimize,
};
