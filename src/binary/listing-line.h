/* One line of a listing of addresses and bytes. */
#pragma once
#include "program/relocation.h"

#define SPU_LISTING_LINE_BYTES 256
#define SPU_HEX_DIGITS "0123456789abcdefABCDEF"

typedef enum {
    SPU_LISTING_BLANK,
    SPU_LISTING_OTHER,
    SPU_LISTING_BYTES,      /* "  1c:  12 00 03 94  hbrr ...", in many spellings */
    SPU_LISTING_NO_BYTES,   /* "  1c:  hbrr ...", or with some bytes lost */
    SPU_LISTING_LABEL,      /* "00000018 <fill>:" */
    SPU_LISTING_HEADING,    /* gdb's "Dump of assembler code for function fill:" */
    SPU_LISTING_RELOCATION, /* "  b4: SPU_REL16  table+0x10" */
    SPU_LISTING_SECTION,    /* "Disassembly of section .text:" */
    SPU_LISTING_FORMAT,     /* "a.out:  file format elf32-spu" */
    SPU_LISTING_ZEROS,      /* "...", for zeros that are left out */
    SPU_LISTING_REPEAT,     /* "*", for repeats of the line above */
    SPU_LISTING_END,        /* an address alone */
    SPU_LISTING_BAD_RECORD, /* of Intel hex, with a wrong length or checksum */
} SpuListingLineKind;

typedef struct {
    SpuListingLineKind kind;
    guint64 address;
    guint8 bytes[SPU_LISTING_LINE_BYTES];
    guint n_bytes;
    bool has_mnemonic;
    const char *statement; /* of a line with an address and no bytes, what follows the address */
    const char *name;      /* of the label, symbol, section or format; points into the text */
    gsize name_length;
    SpuRelocationType relocation;
    gint32 addend;
} SpuListingLine;

void spu_listing_line_parse(SpuListingLine *self, const char *text);
