/* objdump's text, and any other listing of addresses and bytes. Only the bytes count, never the text beside them. */
#pragma once
#include "binary/binary.h"

/* Whether @text is a listing rather than source. */
bool spu_is_listing(GBytes *text);
SpuBinary *spu_listing_read(GBytes *text, const char *path, SpuMessages *messages);
