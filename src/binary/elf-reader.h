/* Executables and relocatable objects. */
#pragma once
#include "binary/elf-file.h"

/* Reads what is always in local store, with @overlay if that is not SPU_NONE. Errors go where @file's do. */
SpuBinary *spu_elf_read(const SpuElfFile *file, gint32 overlay);
