/* What the parts of the disassembler share. An item is what one statement emits: a word of code, or some data. */
#pragma once
#include "disasm/code-map.h"
#include "disasm/labels.h"

typedef struct {
    const SpuProgram *program;
    const SpuMappedWord *map;
    SpuLabels *labels;
    gint32 section; /* the one being written */
    GString *out;
} SpuWriter;

/* Each appends the lines of the item at @address. */
void spu_write_instruction(SpuWriter *self, guint32 address);
/* The item ends at @limit or before, unless it is a word that holds an address. Returns its size. */
guint32 spu_write_data(SpuWriter *self, guint32 address, guint32 limit);

/* Appends a .reloc line for a relocation that the item at @address has no operand for. */
void spu_write_relocation(SpuWriter *self, const SpuRelocation *relocation, guint32 address);
void spu_write_string(GString *out, const char *text);
