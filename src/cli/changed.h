/* The way out for changed code, which move and optimize share. */
#pragma once
#include "cli/cli.h"

/* False, with a usage error, if -o ends in ".elf" or ".o" and @input is no binary. */
bool spu_cli_check_changed(SpuCli *cli, const SpuInput *input);
/* Writes the source of @changed. If -o ends in ".elf" or ".o", writes a patched copy instead. */
bool spu_cli_write_changed(SpuCli *cli, const SpuInput *input, const SpuRevision *changed);
