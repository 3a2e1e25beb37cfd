/* Text for a terminal, in colour or not. */
#pragma once
#include "render/palette.h"

#define SPU_INK_BOLD "1"
#define SPU_INK_DIM "2"
#define SPU_INK_STALL "31"

typedef struct {
    GString *out;
    bool color;
} SpuTerminal;

/* An @ink is the parameters of an escape sequence, or NULL for none. */
const char *spu_family_ink(SpuFamily family);
void spu_terminal_write(const SpuTerminal *self, const char *ink, const char *text);
/* Exactly @cells wide. */
void spu_terminal_cell(const SpuTerminal *self, const char *ink, const char *text, guint cells, bool to_the_right);
/* Whole lines, broken between words, each after @indent spaces. */
void spu_terminal_paragraph(const SpuTerminal *self, const char *ink, const char *text, guint indent);
