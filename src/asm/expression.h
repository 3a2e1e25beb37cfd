/* Parses expressions, with GNU as's precedence. A function that returns false has reported why. */
#pragma once
#include "asm/parser.h"
#include "asm/value.h"

bool asm_parse_expression(Assembler *self, Value *value);
/* An expression that must be a number by now. */
bool asm_parse_number(Assembler *self, gint64 *number);
bool asm_parse_number_in(Assembler *self, gint64 min, gint64 max, gint64 *number);
/* A comma and a number, either of which may be left out; then @number keeps its value. */
bool asm_parse_optional_number(Assembler *self, gint64 *number);
/* An expression that may depend on later text, as asm_guess() has it. */
bool asm_parse_size(Assembler *self, gint64 *number);
/* Reports why @value is not a number by now. */
bool asm_require_number(Assembler *self, Value value, Spot spot);
