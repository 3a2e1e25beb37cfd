/* objdump's text, and any other listing of addresses and bytes. Where a line has bytes, the text beside them does
 * not count. */
#pragma once
#include "binary/binary.h"

/* Whether @text is a listing rather than source. */
bool spu_is_listing(GBytes *text);
/* @base places a list of bare words. */
SpuBinary *spu_listing_read(GBytes *text, guint32 base, const char *path, SpuMessages *messages);
