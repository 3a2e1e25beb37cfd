/* An Object read from a binary, with where in the file its parts came from. */
#pragma once
#include "program/object.h"

#define SPU_NOT_IN_FILE G_MAXSIZE

typedef struct SpuBinary {
    SpuObject *object;              /* has no statements, and no two sections of one name */
    GArray *section_offsets;        /* gsize: of each section's bytes in the file, or SPU_NOT_IN_FILE */
    GArray *relocation_offsets;     /* gsize: of each relocation's entry in an ELF file */
    gsize image_offset, image_size; /* of an ELF file, in the file that holds it */
    bool is_relocatable;
    GString *notes;            /* lines of source: the promises that its debug information makes */
    GHashTable *section_names; /* private */
} SpuBinary;

SpuBinary *spu_binary_new(const char *path);
void spu_binary_free(SpuBinary *self);

/* Copies @section and its size in @bytes, which a ZEROS section does not read. Returns the index. */
gint32 spu_binary_add_section(SpuBinary *self, const SpuSection *section, const guint8 *bytes, gsize file_offset);
/* Returns the index. */
gint32 spu_binary_add_symbol(SpuBinary *self, const char *name, gint32 section, guint32 value, guint flags);
/* The FIXED section that holds @address, or SPU_NONE. */
gint32 spu_binary_section_at(const SpuBinary *self, guint32 address);
/* Lets the section that holds @address hold code. Returns false if the file has no bytes there. */
bool spu_binary_allow_code(SpuBinary *self, guint32 address);

/* A copy of local store, or of the part that begins at @base. */
SpuBinary *spu_dump_read(GBytes *bytes, guint32 base, const char *path, SpuMessages *messages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuBinary, spu_binary_free)
