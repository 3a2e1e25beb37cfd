#include "cli/cli.h"

static SpuExit optimize(SpuCli *cli)
{
    return spu_cli_parse(cli, NULL) ? SPU_EXIT_REFUSED : SPU_EXIT_USAGE;
}

const SpuCommand spu_command_optimize = {
    {.name = "optimize",
     .arguments = "FILE -o OUT",
     .summary = N_("Schedule a loop for the fewest cycles"),
     .formats = 1 << SPU_FORMAT_JSON,
     .writes_source = true},
    optimize,
};
