/* How a text file begins, and how its lines end. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define SPU_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The character that ends the lines of @text: CR if its beginning has that and no LF, else LF. */
static inline char spu_text_newline(const char *text, gsize length)
{
    const gsize telling_bytes = 8192;
    bool has_cr = length && memchr(text, '\r', MIN(length, telling_bytes));
    return has_cr && !memchr(text, '\n', MIN(length, telling_bytes + 1)) ? '\r' : '\n';
}
