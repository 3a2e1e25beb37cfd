/* Floating-point constants. */
#pragma once
#include "asm/parser.h"

/* Parses a constant, and gives its encoding in @size bytes, 4 or 8. Returns false after an error. */
bool asm_parse_float(Assembler *self, guint size, guint64 *bits);
