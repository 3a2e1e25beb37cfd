/* Numbers that ignore the locale, and text measured in a terminal's cells. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* A value, so that spu_number(x).text can be an argument with nothing to free. */
typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} SpuNumber;

SpuNumber spu_number_fixed(double value, guint decimals);
/* With at most two decimals, and no more than it needs: "24", "24.5". */
SpuNumber spu_number(double value);

/* Any bytes as UTF-8 without control characters. The caller frees the result. */
char *spu_text_printable(const char *text);
/* The rest take UTF-8. */
/* Cuts @text after its first word, and returns what follows it. */
char *spu_text_split_word(char *text);
guint spu_text_cells(const char *text);
void spu_text_append_spaces(GString *out, guint count);
/* Appends exactly @cells: @text with spaces, or its start with an ellipsis. */
void spu_text_append_padded(GString *out, const char *text, guint cells, bool to_the_right);
/* Drops the spaces that @out ends with, and appends a line end. */
void spu_text_end_line(GString *out);

static inline guint spu_character_cells(const char *at)
{
    if ((guchar)*at < 0x80)
        return 1;
    gunichar character = g_utf8_get_char(at);
    return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}
