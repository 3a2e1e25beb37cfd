/* Numbers as CSV and JSON write them. printf would take most of the time of a large report. */
#pragma once
#include "present/text.h"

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

/* Six decimals, without the zeros that they end with: "24", "0.666667". */
static inline void spu_append_decimal(GString *out, double value)
{
    const double millionths = 1e6, largest_integer = 1e18;
    value = isfinite(value) ? value : 0;
    if (fabs(value) >= largest_integer) {
        g_string_append(out, spu_number_fixed(value, 6).text);
    } else if (fabs(value - round(value)) * millionths <= 0.5) {
        spu_append_integer(out, llround(value));
    } else {
        g_string_append(out, spu_number_fixed(value, 6).text);
        while (out->str[out->len - 1] == '0' && out->str[out->len - 2] != '.')
            g_string_truncate(out, out->len - 1);
    }
}
