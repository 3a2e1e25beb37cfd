/* Numbers as CSV and JSON write them. printf would take most of the time of a large report. */
#pragma once
#include "render/text.h"

#include <math.h>

static inline void spu_append_integer(GString *out, gint64 value)
{
    char digits[sizeof "-9223372036854775808"];
    char *at = digits + sizeof digits;
    guint64 rest = value < 0 ? -(guint64)value : (guint64)value;
    do {
        *--at = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        *--at = '-';
    g_string_append_len(out, at, digits + sizeof digits - at);
}

/* Six decimals, without the zeros that they end with, but for the first: "24.0", "0.666667". */
static inline void spu_append_decimal(GString *out, double value)
{
    g_string_append(out, spu_number_fixed(isfinite(value) ? value : 0, 6).text);
    while (out->str[out->len - 1] == '0' && out->str[out->len - 2] != '.' && fabs(value) < 1e18)
        g_string_truncate(out, out->len - 1);
}
