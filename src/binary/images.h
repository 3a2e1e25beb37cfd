/* The SPU programs in a file: itself, an archive's members, images embedded anywhere, and each one's overlays. */
#pragma once
#include "binary/binary.h"

typedef struct {
    /* "saxpy.o" in an archive and "2" for the second embedded image or overlay. Where these nest, "/" joins them.
     * Empty if the file is one plain SPU program. */
    char *name;
    char *title; /* the symbol or section that names it, or NULL */
    gsize offset, size;
    gint32 overlay;   /* or SPU_NONE */
    guint32 own_size; /* of the overlay, else as @size */
} SpuImage;

bool spu_is_archive(GBytes *bytes);
/* Returns at least one SpuImage, or reports what the file is instead. */
GPtrArray *spu_images_find(GBytes *bytes, const char *path, SpuMessages *messages);
/* The result's offsets count from the start of the whole file, which @bytes is. */
SpuBinary *spu_image_read(const SpuImage *self, GBytes *bytes, const char *path, SpuMessages *messages);
