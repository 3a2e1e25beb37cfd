#pragma once
#include "document/document.h"
#include "sim/setup.h"

/* The shell command that runs the document's saved file as @setup says. The caller frees it. */
char *spu_run_command_line(const SpuSetup *setup, SpuDocument *document);
