/* The lines of a pasted text, each parsed as a line of a listing. */
#pragma once
#include "binary/listing-line.h"

#define SPU_LONGEST_LISTING_LINE 4096 /* what follows is a comment or a mangled name */
#define SPU_TELLING_LINES 1000        /* that are read to tell one format from another */

typedef struct {
    const char *at, *end;
    guint number;
    char text[SPU_LONGEST_LISTING_LINE + 1]; /* without a terminal's colours */
    SpuListingLine line;
    guint64 upper_address; /* that a record of Intel hex has set */
} SpuListingLines;

void spu_listing_lines_init(SpuListingLines *self, GBytes *text);
/* Reads only the text. */
bool spu_listing_lines_next_text(SpuListingLines *self);
bool spu_listing_lines_next(SpuListingLines *self);
