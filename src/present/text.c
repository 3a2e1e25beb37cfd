#include "present/text.h"

#include <math.h>

#define LARGEST_FIXED 1e18 /* more digits than this would not fit the buffer */

/* A diagram has two of these in each row, and printf would be a tenth of its time. */
static SpuNumber spell_count(guint32 count)
{
    SpuNumber number = {{0}};
    guint length = 1;
    for (guint32 rest = count; rest >= 10; rest /= 10)
        length++;
    for (; length > 0; count /= 10)
        number.text[--length] = (char)('0' + count % 10);
    return number;
}

SpuNumber spu_number_fixed(double value, guint decimals)
{
    SpuNumber number;
    if (decimals == 0 && value >= 0 && value <= G_MAXUINT32 && value == (guint32)value)
        return spell_count((guint32)value);
    char format[] = {'%', '.', (char)('0' + MIN(decimals, 9)), fabs(value) < LARGEST_FIXED ? 'f' : 'e', 0};
    g_ascii_formatd(number.text, sizeof number.text, format, value);
    return number;
}

SpuNumber spu_number(double value)
{
    double hundredths = round(value * 100);
    guint decimals = fmod(hundredths, 100) == 0 ? 0 : fmod(hundredths, 10) == 0 ? 1 : 2;
    return spu_number_fixed(hundredths == 0 ? 0 : hundredths / 100, decimals);
}

char *spu_text_printable(const char *text)
{
    char *valid = g_utf8_make_valid(text, -1);
    for (char *at = valid; *at; at = g_utf8_next_char(at))
        if (!g_ascii_isprint(*at) && g_unichar_iscntrl(g_utf8_get_char(at)))
            memset(at, ' ', g_utf8_next_char(at) - at);
    return valid;
}

char *spu_text_split_word(char *text)
{
    char *rest = text + strcspn(text, " ");
    if (*rest)
        *rest++ = '\0';
    return rest;
}

guint spu_text_cells(const char *text)
{
    guint cells = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        cells += spu_character_cells(at);
    return cells;
}

void spu_text_append_spaces(GString *out, guint count)
{
    g_string_set_size(out, out->len + count);
    memset(out->str + out->len - count, ' ', count);
}

static void append_cut(GString *out, const char *text, guint cells)
{
    const char *end = text;
    guint used = 1;
    for (; used + spu_character_cells(end) <= cells; end = g_utf8_next_char(end))
        used += spu_character_cells(end);
    g_string_append_len(out, text, end - text);
    g_string_append(out, "…");
    spu_text_append_spaces(out, cells - used);
}

void spu_text_append_padded(GString *out, const char *text, guint cells, bool to_the_right)
{
    guint needed = spu_text_cells(text);
    if (needed > cells) {
        if (cells > 0)
            append_cut(out, text, cells);
        return;
    }
    spu_text_append_spaces(out, to_the_right ? cells - needed : 0);
    g_string_append(out, text);
    spu_text_append_spaces(out, to_the_right ? 0 : cells - needed);
}

void spu_text_end_line(GString *out)
{
    gsize length = out->len;
    while (length > 0 && out->str[length - 1] == ' ')
        length--;
    g_string_truncate(out, length);
    g_string_append_c(out, '\n');
}
