/* Numbers as people type them into the window's prompts. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Decimal, or hexadecimal after "0x". */
bool spu_parse_number(const char *text, guint32 *number);
/* Likewise, and within the local store. */
bool spu_parse_address(const char *text, guint32 *address);
/* "10:20" or "10-20", in rising order; one number is a range too. */
bool spu_parse_range(const char *text, guint32 *first, guint32 *last);
/* A number above 0, with either decimal mark; 0 for any other text. */
double spu_parse_pixels(const char *text);
