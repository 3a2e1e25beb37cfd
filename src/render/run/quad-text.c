#include "render/run/quad-text.h"

#include "present/text.h"
#include "sim/ops/single.h"

#include <math.h>

#define FLOAT_CELLS 15
#define DOUBLE_CELLS 24
#define WORD_BYTES 4

static void print_hex(const guint8 *bytes, gsize count, guint group, GString *out)
{
    for (gsize i = 0; i < count; i++)
        g_string_append_printf(out, i && i % group == 0 ? " %02x" : "%02x", bytes[i]);
}

static double single_value(guint32 bits)
{
    int exponent = (int)((bits & SPU_SINGLE_MAGNITUDE) >> SPU_SINGLE_FRACTION_BITS);
    double magnitude = exponent ? ldexp(SPU_SINGLE_SMALLEST | bits % SPU_SINGLE_SMALLEST,
                                        exponent - SPU_SINGLE_BIAS - SPU_SINGLE_FRACTION_BITS)
                                : 0;
    return bits & SPU_SINGLE_SIGN ? -magnitude : magnitude;
}

static double double_value(SpuQuad quad, guint half)
{
    guint64 bits = (guint64)spu_quad_word(quad, 2 * half) << 32 | spu_quad_word(quad, 2 * half + 1);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void spu_quad_print(SpuQuad quad, SpuQuadStyle style, GString *out)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (style == SPU_AS_FLOATS)
        for (guint i = 0; i < 4; i++)
            spu_text_append_padded(out,
                                   g_ascii_formatd(text, sizeof text, "%.8g", single_value(spu_quad_word(quad, i))),
                                   FLOAT_CELLS, true);
    else if (style == SPU_AS_DOUBLES)
        for (guint i = 0; i < 2; i++)
            spu_text_append_padded(out, g_ascii_formatd(text, sizeof text, "%.16g", double_value(quad, i)),
                                   DOUBLE_CELLS, true);
    else
        print_hex(quad.bytes, sizeof quad.bytes, 1u << style, out);
}

void spu_bytes_print(GBytes *bytes, guint64 address, GString *out)
{
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    for (gsize at = 0; at < size; at += SPU_QUAD_BYTES) {
        gsize count = MIN(size - at, SPU_QUAD_BYTES);
        g_autoptr(GString) hex = g_string_new(NULL);
        print_hex(data + at, count, WORD_BYTES, hex);
        g_string_append_printf(out, "0x%05" G_GINT64_MODIFIER "x  %-35s  ", address + at, hex->str);
        for (gsize i = at; i < at + count; i++)
            g_string_append_c(out, g_ascii_isprint(data[i]) ? (char)data[i] : '.');
        spu_text_end_line(out);
    }
}
