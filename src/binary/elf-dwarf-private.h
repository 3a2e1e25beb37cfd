/* What the readers of debug information share. They are built only with libdw. */
#pragma once
#include "binary/elf-reader-private.h"

#include <elfutils/libdw.h>

/* Sets the section and offset of @line to those that a DWARF @address means. False if that is not clear. */
bool spu_elf_locate(const SpuElfReader *self, Dwarf_Addr address, SpuCompiledLine *line);
void spu_elf_read_prototypes(const SpuElfReader *self, Dwarf *dwarf);
