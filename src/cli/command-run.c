#include "cli/cli.h"

static SpuExit run(SpuCli *cli)
{
    return spu_cli_parse(cli, NULL) ? SPU_EXIT_REFUSED : SPU_EXIT_USAGE;
}

const SpuCommand spu_command_run = {
    {.name = "run",
     .arguments = "FILE...",
     .summary = N_("Execute a program and time what it does"),
     .formats = 1 << SPU_FORMAT_CSV | 1 << SPU_FORMAT_JSON,
     .many_files = true},
    run,
};
