/* The words of the instructions that a listing spells without their bytes, as gdb, IDA and objdump can. */
#pragma once
#include "binary/listing-lines.h"
#include "program/program.h"

typedef struct {
    guint32 word;
    SpuRelocationType relocation; /* for an operand that names what the listing does not show */
    const char *symbol;
    gint32 addend;
} SpuSpelledWord;

typedef struct SpuSpelled SpuSpelled;

/* Whether @line is one of those. */
bool spu_listing_line_is_spelled(const SpuListingLine *line);

/* Fails with one message, about the first line that cannot be read. */
SpuSpelled *spu_spelled_new(GBytes *text, const char *path, SpuMessages *messages);
void spu_spelled_free(SpuSpelled *self);
/* The word of the next such line. */
SpuSpelledWord spu_spelled_next(SpuSpelled *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuSpelled, spu_spelled_free)
