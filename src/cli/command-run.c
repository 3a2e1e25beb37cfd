#include "cli/cli.h"

#include "base/file.h"
#include "cli/progress.h"
#include "program/compiled.h"
#include "report/run/report.h"
#include "sim/debug/places.h"
#include "sim/notes.h"

#define QUIET_CYCLES 20000000u /* a run that takes longer says its warnings as they arise */

typedef struct {
    char **breakpoints, **watchpoints[2]; /* in local store, and in main memory */
} TrapOptions;

typedef struct {
    SpuJob *job;
    SpuDebugger *debugger;
    guint n_said; /* of the machine's warnings */
} Onlooker;

static void clear_trap_options(TrapOptions *self)
{
    g_strfreev(self->breakpoints);
    g_strfreev(self->watchpoints[0]);
    g_strfreev(self->watchpoints[1]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrapOptions, clear_trap_options)

static SpuPhrase *describe_progress(double fraction, guint64 cycles)
{
    return spu_phrase_new(N_("%llu cycles so far. Ctrl+C stops the run and reports on it."),
                          (unsigned long long)cycles);
}

static SpuLaunch *prepare(SpuCli *cli, SpuSetup *setup)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func((GDestroyNotify)spu_object_unref);
    cli->input_options.entry = spu_setup_get(setup, SPU_SETTING_ENTRY);
    if (!spu_input_load_objects((const char *const *)cli->files, &cli->input_options, &cli->source_options, objects,
                                cli->messages))
        return NULL;
    /* The files that the command names take the place of those in the notes. */
    if (cli->files[1])
        setup->files = g_new0(char *, 1);
    return spu_launch_prepare((SpuObject **)objects->pdata, objects->len, setup, &cli->source_options, cli->model.cpu,
                              cli->messages);
}

/* The launch does not know of an archive from which nothing was linked. */
static bool spares_inputs(SpuCli *cli, const SpuLaunch *launch)
{
    bool spares = spu_launch_spares_files(launch, cli->output, cli->messages);
    for (char **input = cli->files; spares && *input; input++) {
        spares = spu_file_spares(cli->output, *input, cli->messages);
        for (guint i = 0; spares && i < launch->dumps->len; i++)
            spares = spu_file_spares(g_array_index(launch->dumps, SpuBuffer, i).path, *input, cli->messages);
    }
    return spares;
}

static bool set_traps(SpuCli *cli, const TrapOptions *options, SpuDebugger *debugger)
{
    const SpuProgram *program = spu_debugger_launch(debugger)->program;
    g_autoptr(GArray) breakpoints = g_array_new(FALSE, FALSE, sizeof(SpuBreakpoint));
    g_autoptr(GArray) watchpoints = g_array_new(FALSE, FALSE, sizeof(SpuWatchpoint));
    for (char **text = options->breakpoints; text && *text; text++)
        if (!spu_places_read_breakpoint(&(SpuValueReader){program, "--break", *text, cli->messages}, breakpoints))
            return false;
    for (gsize is_main = 0; is_main < G_N_ELEMENTS(options->watchpoints); is_main++) {
        for (char **text = options->watchpoints[is_main]; text && *text; text++) {
            SpuValueReader reader = {program, is_main ? "--watch-memory" : "--watch", *text, cli->messages};
            SpuWatchpoint watchpoint;
            if (!spu_places_read_watchpoint(&reader, is_main, &watchpoint))
                return false;
            g_array_append_val(watchpoints, watchpoint);
        }
    }
    spu_debugger_set_traps(debugger, breakpoints, watchpoints);
    return true;
}

static void add_warnings_from(SpuMessages *messages, const SpuMessages *warnings, guint first)
{
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    for (guint i = first; i < warnings->list->len; i++)
        g_ptr_array_add(rest, warnings->list->pdata[i]);
    spu_messages_extend(messages, first ? &(SpuMessages){.list = rest} : warnings);
}

static void look_on_cb(double fraction, guint64 cycles, gpointer data)
{
    Onlooker *self = data;
    const SpuMessages *warnings = spu_machine_warnings(spu_debugger_machine(self->debugger));
    spu_job_report(self->job, fraction, cycles);
    if (cycles < QUIET_CYCLES || warnings->list->len == self->n_said)
        return;
    g_autoptr(SpuMessages) fresh = spu_messages_new();
    add_warnings_from(fresh, warnings, self->n_said);
    g_autofree char *text = spu_messages_format(fresh, SPU_WORDING_LOCAL);
    spu_cli_interject(self->job, text);
    self->n_said = warnings->list->len;
}

static SpuExit report(SpuCli *cli, const SpuRun *result)
{
    const SpuMachine *machine = result->machine;
    bool succeeded = spu_status_is_success(spu_machine_status(machine));
    SpuPosition position = spu_program_written_position(result->launch->program, spu_machine_address(machine));
    if (!succeeded)
        spu_messages_add(cli->messages, SPU_SEVERITY_ERROR, spu_status_key(spu_machine_status(machine)), &position,
                         spu_explain_ending(machine));
    bool saved = spu_run_save_dumps(result, cli->messages);
    if (!spu_run_report_write(result, cli->format, spu_cli_output(cli), cli->messages) || !saved)
        return SPU_EXIT_BAD_INPUT;
    return succeeded ? SPU_EXIT_DONE : SPU_EXIT_REFUSED;
}

static SpuExit run(SpuCli *cli)
{
    g_auto(SpuSetup) setup = {0};
    g_auto(TrapOptions) traps = {0};
    enum { N_TRAP_OPTIONS = 3 };
    GOptionEntry entries[N_TRAP_OPTIONS + SPU_N_SETTINGS + 1] = {
        {"break", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &traps.breakpoints,
         N_("Pause before a label, FILE:LINE or an address; a condition is like $3==16"), "WHERE[,COUNT][,CONDITION]"},
        {"watch", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &traps.watchpoints[0],
         N_("Pause after a store or DMA changes these bytes of local store"), "ADDR:LENGTH"},
        {"watch-memory", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &traps.watchpoints[1],
         N_("Pause after DMA changes these bytes of main memory"), "EA:LENGTH"},
    };
    spu_setup_describe(&setup, entries + N_TRAP_OPTIONS);
    if (!spu_cli_parse(cli, entries) || !spu_cli_spares_setup(cli, &setup))
        return SPU_EXIT_USAGE;
    g_autoptr(SpuLaunch) launch = prepare(cli, &setup);
    if (!launch || !spares_inputs(cli, launch))
        return spu_cli_failure(cli);
    g_autoptr(SpuDebugger) debugger = spu_debugger_new(launch, 0);
    if (!set_traps(cli, &traps, debugger))
        return spu_cli_failure(cli);
    Onlooker onlooker = {spu_cli_begin_job(describe_progress), debugger, 0};
    spu_debugger_go(debugger, (SpuJourney){.course = SPU_GO_ON},
                    &(SpuJob){onlooker.job->cancellable, look_on_cb, &onlooker});
    spu_cli_end_job(onlooker.job);
    add_warnings_from(cli->messages, spu_machine_warnings(spu_debugger_machine(debugger)), onlooker.n_said);
    g_autoptr(SpuRun) result = spu_run_of_debugger(debugger, cli->messages);
    return result ? report(cli, result) : spu_cli_failure(cli);
}

const SpuCommand spu_command_run = {
    {.name = "run",
     .arguments = "FILE...",
     .summary = N_("Execute a program and time what it does"),
     .formats =
         1 << SPU_FORMAT_CSV | 1 << SPU_FORMAT_JSON | 1 << SPU_FORMAT_PNG | 1 << SPU_FORMAT_SVG | 1 << SPU_FORMAT_PDF,
     .many_files = true},
    run,
};
