#include "render/run/quad-text.h"

#include "isa/isa.h"
#include "present/text.h"

#define TEXT_LINE_BYTES 64

void spu_bytes_print(GBytes *bytes, guint64 address, SpuDataType type, GString *out)
{
    gsize size, line = type == SPU_AS_TEXT ? TEXT_LINE_BYTES : SPU_QUAD_BYTES, each = spu_data_type_size(type);
    const guint8 *data = g_bytes_get_data(bytes, &size);
    for (gsize at = 0; at < size; at += line) {
        gsize count = MIN(size - at, line), whole = count - count % each;
        g_autoptr(GString) values = g_string_new(NULL);
        spu_data_print_all(type, data + at, count, true, values);
        for (gsize i = whole; i < count; i++)
            spu_data_print(SPU_AS_BYTES, data + at + i, i && i == whole ? g_string_append_c(values, ' ') : values);
        g_string_append_printf(out, "0x%05" G_GINT64_MODIFIER "x  %-*s  ", address + at,
                               (int)(line / each * (spu_data_type_width(type) + 1) - 1), values->str);
        if (type <= SPU_AS_WORDS)
            spu_data_print_all(SPU_AS_TEXT, data + at, count, false, out);
        spu_text_end_line(out);
    }
}
