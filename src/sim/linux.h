/* The calls that newlib passes on to libspe2 under Linux. The program has a console with no input, and no files. */
#pragma once
#include "sim/machine.h"

/* Returns false if the stop at the machine's address is no such call. Otherwise the next word was part of it. */
bool spu_linux_serve_stop(SpuMachine *machine, guint code);
