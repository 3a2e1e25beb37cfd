/* Binaries that are not SPU programs, though they may hold some. */
#pragma once
#include "base/message.h"

/* Sets @start past the header of a PS3 SELF, or to 0 for any other file. Fails if the rest is encrypted. */
bool spu_foreign_skip_wrapper(const guint8 *bytes, gsize size, gsize *start, const SpuPosition *position,
                              SpuMessages *messages);
/* Reports what a file without SPU code is, and returns false. */
bool spu_foreign_explain(const guint8 *bytes, gsize size, const SpuPosition *position, SpuMessages *messages);
/* The names that an ELF file of any processor has for the SPU images in it, by their offsets in the file. */
GHashTable *spu_foreign_symbols_by_offset(const guint8 *bytes, gsize size);
