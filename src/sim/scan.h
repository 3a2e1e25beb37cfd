/* C's sscanf for the simulated program. */
#pragma once
#include "sim/format.h"

/* Returns the values assigned, or -1 if @text ends before the first. */
int spu_scan(SpuMachine *machine, guint32 text, guint32 format, SpuArguments arguments);
