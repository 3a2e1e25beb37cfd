/* The way out for changed code, which move and optimize share. */
#pragma once
#include "cli/cli.h"

/* Writes the source of @changed. If @input is a binary and -o ends in ".elf" or ".o", writes a patched copy instead. */
bool spu_cli_write_changed(SpuCli *cli, const SpuInput *input, const SpuRevision *changed);
