#pragma once
#include "program/program.h"

/* Decodes the code sections and indexes the symbols, once the image is complete. */
void spu_program_index(SpuProgram *self);
/* Defines the undefined @symbol, if it is one that the linker provides. */
void spu_provide_symbol(const SpuProgram *program, SpuSymbol *symbol);

/* ".init_array" itself, or ".init_array.00100". */
static inline bool spu_section_is_part_of(const char *name, const char *output)
{
    return g_str_has_prefix(name, output) && (!name[strlen(output)] || name[strlen(output)] == '.');
}
