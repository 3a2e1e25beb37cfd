/* Values that wait for the end of the pass, and then become bits or relocations. */
#pragma once
#include "asm/value.h"

typedef enum { SUFFIX_NONE, SUFFIX_HIGH, SUFFIX_LOW, SUFFIX_PPU } Suffix;

typedef struct {
    guint8 op;      /* SpuOp */
    guint8 operand; /* SpuOperand */
    guint8 suffix;  /* Suffix */
} Field;

void asm_fixups_init(Assembler *self);

/* These put @value into bytes that are about to be emitted, now if it is a number and else at the end. They return
 * false after an error. */
bool asm_fill_field(Assembler *self, Field field, Value value, Spot spot, guint32 *word);
bool asm_emit_value(Assembler *self, Value value, guint size, Suffix suffix, Spot spot);

void asm_defer_symbol_size(Assembler *self, gint32 symbol, Value size, Spot spot);
/* For .reloc. */
void asm_defer_relocation(Assembler *self, Value place, SpuRelocationType type, Value target, Spot spot);

void asm_apply_fixups(Assembler *self);
