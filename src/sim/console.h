/* What a program prints, and what its stops mean. Nothing touches the host: all output is kept in the machine. */
#pragma once
#include "sim/machine.h"

void spu_console_print(SpuMachine *self, const GString *text);
/* The instruction that called the running function, to which warnings about a library's work belong. */
guint32 spu_console_caller(const SpuMachine *self);
/* Serves or explains a stop. Returns where execution goes on, unless it has ended the run. */
guint32 spu_console_stop(SpuMachine *self, guint code);
