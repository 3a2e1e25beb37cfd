/* Tall PNG files, quickly. cairo's writer cannot be told to skip its search for filters, which takes ten times as long
 * as painting a diagram. Private to this folder. */
#pragma once
#include <cairo.h>
#include <glib.h>

/* Keep one for a series of pictures, since it holds the memory for their rows. */
typedef struct SpuPng SpuPng;

SpuPng *spu_png_new(void);
void spu_png_free(SpuPng *self);
/* Appends the first @count rows of an RGB24 image. All the bands of a picture have one width. */
void spu_png_add_rows(SpuPng *self, cairo_surface_t *band, int count);
/* The file of the rows so far. The next rows begin another picture. */
GBytes *spu_png_finish(SpuPng *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuPng, spu_png_free)
