/* A Program as source text that assembles to the same bytes at the same addresses. */
#pragma once
#include "program/program.h"

/* The user's correction of the guess at what is code in a binary. Later marks win over earlier ones. */
typedef struct {
    guint32 first, last; /* the addresses of two words, both included */
    bool is_code;        /* control flow is followed from @first */
} SpuMark;

/* Takes any Program: words that a statement made keep their kind, and the others are told apart by control flow. */
GBytes *spu_disassemble(const SpuProgram *program, const SpuMark *marks, guint n_marks);

/* Each word of the code sections, as 8 lower-case digits on a line. */
GBytes *spu_disassemble_hex(const SpuProgram *program);
