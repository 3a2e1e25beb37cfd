#include "cli/cli.h"

#include "base/file.h"
#include "cli/progress.h"
#include "report/run/report.h"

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
                                cli->messages) ||
        !spu_setup_take_notes(setup, objects->pdata[0], cli->messages))
        return NULL;
    return spu_launch_new(objects, setup, cli->model.cpu, cli->messages);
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

static SpuExit report(SpuCli *cli, const SpuRun *result)
{
    const SpuMachine *machine = result->machine;
    bool succeeded = spu_status_is_success(spu_machine_status(machine));
    SpuPosition position = spu_program_position(result->launch->program, spu_machine_address(machine));
    spu_messages_extend(cli->messages, spu_machine_warnings(machine));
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
    GOptionEntry entries[SPU_N_SETTINGS + 1];
    spu_setup_describe(&setup, entries);
    if (!spu_cli_parse(cli, entries) || !spu_cli_spares_setup(cli, &setup))
        return SPU_EXIT_USAGE;
    g_autoptr(SpuLaunch) launch = prepare(cli, &setup);
    if (!launch || !spares_inputs(cli, launch))
        return spu_cli_failure(cli);
    SpuJob *job = spu_cli_begin_job(describe_progress);
    g_autoptr(SpuRun) result = spu_run_new(launch, job, cli->messages);
    spu_cli_end_job(job);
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
