/* An ELF file for the SPU, open in libelf, whose tables and contents all lie within its bytes. */
#pragma once
#include "binary/binary.h"

#include <gelf.h>

typedef struct {
    Elf *elf;
    guint8 *bytes; /* a copy: libelf wants them aligned and writable */
    gsize size;
    GElf_Ehdr header;
    GArray *sections; /* GElf_Shdr */
    GArray *segments; /* GElf_Phdr: those that load something */
    GArray *overlays; /* guint: the indexes in @segments of those that take turns in local store */
    SpuPosition position;
    SpuMessages *messages;
} SpuElfFile;

bool spu_elf_has_magic(const guint8 *bytes, gsize size);
/* Whether a header for the SPU begins at @bytes. */
bool spu_elf_is_spu(const guint8 *bytes, gsize size);
/* The processor that a header of any class names, or 0 if it is cut off. */
guint spu_elf_machine(const guint8 *bytes, gsize size);
/* How much of @size belongs to the SPU file at @bytes: all, if that cannot be told. */
gsize spu_elf_extent(const guint8 *bytes, gsize size);
/* A handle for reading only, or NULL. @bytes must outlive it. */
Elf *spu_elf_borrow(const guint8 *bytes, gsize size);

/* Keeps @path and @messages. */
SpuElfFile *spu_elf_file_open(const guint8 *bytes, gsize size, const char *path, SpuMessages *messages);
void spu_elf_file_free(SpuElfFile *self);

/* Reports that a table makes no sense, and returns false. */
bool spu_elf_file_damaged(const SpuElfFile *self);
/* "" if it has none. */
const char *spu_elf_file_section_name(const SpuElfFile *self, guint index);
/* The name that the linker gave the program, or NULL. The caller frees it. */
char *spu_elf_file_program_name(const SpuElfFile *self);
/* The overlay that a section lies in, or SPU_NONE. */
gint32 spu_elf_file_overlay_of(const SpuElfFile *self, guint section);
/* The contents of a section with the type of its entries, and how many there are. NULL if it is damaged. */
Elf_Data *spu_elf_file_table(const SpuElfFile *self, guint section, Elf_Type type, int *count);

static inline const GElf_Shdr *spu_elf_file_section(const SpuElfFile *self, guint index)
{
    return &g_array_index(self->sections, GElf_Shdr, index);
}

static inline const GElf_Phdr *spu_elf_file_overlay(const SpuElfFile *self, guint overlay)
{
    return &g_array_index(self->segments, GElf_Phdr, g_array_index(self->overlays, guint, overlay));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuElfFile, spu_elf_file_free)
