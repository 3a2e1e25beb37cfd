#include "app/support/numbers.h"

#include <math.h>

#include "base/limits.h"

bool spu_parse_number(const char *text, guint32 *number)
{
    bool is_hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    guint64 value;
    if (!g_ascii_string_to_unsigned(is_hex ? text + 2 : text, is_hex ? 16 : 10, 0, G_MAXUINT32, &value, NULL))
        return false;
    *number = (guint32)value;
    return true;
}

bool spu_parse_address(const char *text, guint32 *address)
{
    return spu_parse_number(text, address) && *address < SPU_LOCAL_STORE_SIZE;
}

bool spu_parse_range(const char *text, guint32 *first, guint32 *last)
{
    g_auto(GStrv) ends = g_strsplit_set(text, ":-", 2);
    return ends[0] && spu_parse_number(g_strstrip(ends[0]), first) &&
           spu_parse_number(g_strstrip(ends[1] ? ends[1] : ends[0]), last) && *first <= *last;
}

double spu_parse_pixels(const char *text)
{
    char *end;
    double pixels = g_strtod(text, &end);
    return *end == '\0' && isfinite(pixels) && pixels > 0 ? pixels : 0;
}
