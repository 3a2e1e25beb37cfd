#include "render/png.h"

#include <libdeflate.h>

#define SIGNATURE "\x89PNG\r\n\x1a\n"
#define RGB_BYTES 3
#define FILTER_NONE 0
#define FASTEST 1
#define SMALL_FILE 6
#define FEW_BYTES (1u << 24) /* of pixels: these take a moment even at SMALL_FILE */

struct SpuPng {
    GString *rows;
    guint32 width, height;
};

SpuPng *spu_png_new(void)
{
    SpuPng *self = g_new0(SpuPng, 1);
    self->rows = g_string_new(NULL);
    return self;
}

void spu_png_free(SpuPng *self)
{
    g_string_free(self->rows, TRUE);
    g_free(self);
}

/* Each store also writes the byte after its pixel: the next pixel's, the next row's, or the string's terminator. */
static void pack_row(char *out, const guint32 *pixels, guint32 width)
{
    *out++ = FILTER_NONE;
    for (const guint32 *end = pixels + width; pixels < end; pixels++, out += RGB_BYTES) {
        guint32 bytes = GUINT32_TO_BE(*pixels << 8);
        memcpy(out, &bytes, sizeof bytes);
    }
}

void spu_png_add_rows(SpuPng *self, cairo_surface_t *band, int count)
{
    cairo_surface_flush(band);
    self->width = cairo_image_surface_get_width(band);
    self->height += count;
    const guint8 *pixels = cairo_image_surface_get_data(band);
    gsize row_bytes = 1 + (gsize)self->width * RGB_BYTES, at = self->rows->len;
    g_string_set_size(self->rows, at + count * row_bytes);
    for (; at < self->rows->len; at += row_bytes, pixels += cairo_image_surface_get_stride(band))
        pack_row(self->rows->str + at, (const guint32 *)(const void *)pixels, self->width);
}

static void append_word(GByteArray *file, guint32 word)
{
    g_byte_array_append(file, (const guint8 *)&(guint32){GUINT32_TO_BE(word)}, sizeof word);
}

static void append_chunk(GByteArray *file, const char type[4], const void *data, gsize length)
{
    append_word(file, (guint32)length);
    guint start = file->len;
    g_byte_array_append(file, (const guint8 *)type, 4);
    g_byte_array_append(file, data, (guint)length);
    append_word(file, libdeflate_crc32(0, file->data + start, file->len - start));
}

static void append_pixels(GByteArray *file, const GString *rows)
{
    struct libdeflate_compressor *compressor =
        libdeflate_alloc_compressor(rows->len <= FEW_BYTES ? SMALL_FILE : FASTEST);
    g_assert(compressor);
    gsize room = libdeflate_zlib_compress_bound(compressor, rows->len);
    g_autofree void *packed = g_malloc(room);
    append_chunk(file, "IDAT", packed, libdeflate_zlib_compress(compressor, rows->str, rows->len, packed, room));
    libdeflate_free_compressor(compressor);
}

GBytes *spu_png_finish(SpuPng *self)
{
    const struct {
        guint32 width, height;
        guint8 bits, color_type, compression, filtering, interlace;
    } header = {GUINT32_TO_BE(self->width), GUINT32_TO_BE(self->height), .bits = 8, .color_type = 2};
    GByteArray *file = g_byte_array_new();
    g_byte_array_append(file, (const guint8 *)SIGNATURE, strlen(SIGNATURE));
    append_chunk(file, "IHDR", &header, (const guint8 *)(&header.interlace + 1) - (const guint8 *)&header);
    append_pixels(file, self->rows);
    append_chunk(file, "IEND", "", 0);
    g_string_truncate(self->rows, 0);
    self->height = 0;
    return g_byte_array_free_to_bytes(file);
}
