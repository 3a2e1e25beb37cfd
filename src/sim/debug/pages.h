/* A copy of some memory that shares its unchanged pages with an earlier copy. */
#pragma once
#include <glib.h>

typedef struct SpuPages SpuPages;

/* @earlier may be NULL. *@total counts the bytes that all copies take together, and must outlive them. */
SpuPages *spu_pages_new(const void *bytes, gsize length, const SpuPages *earlier, gsize *total);
void spu_pages_free(SpuPages *self);
gsize spu_pages_length(const SpuPages *self);
/* Writes only the pages that differ, so memory that was never touched stays so. */
void spu_pages_restore(const SpuPages *self, void *bytes);
