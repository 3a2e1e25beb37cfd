/* What the stages of reading one ELF file share. */
#pragma once
#include "binary/elf-reader.h"

typedef struct {
    const SpuElfFile *file;
    gint32 overlay;
    SpuBinary *binary;
    gint32 *section_of; /* by ELF index: the Object's section, or SPU_NONE */
    guint symbol_table; /* its ELF index, or 0 */
    GArray *symbol_of;  /* gint32, by ELF index: the Object's symbol, or SPU_NONE */
    guint32 loaded_bytes;
} SpuElfReader;

bool spu_elf_read_symbols(SpuElfReader *self);
/* Only of a relocatable object. */
bool spu_elf_read_relocations(SpuElfReader *self);
/* Debug information that is missing or damaged gives no lines, and is no error. */
void spu_elf_read_lines(SpuElfReader *self);

static inline gint32 spu_elf_reader_section(const SpuElfReader *self, guint64 elf_index)
{
    return elf_index < self->file->sections->len ? self->section_of[elf_index] : SPU_NONE;
}
