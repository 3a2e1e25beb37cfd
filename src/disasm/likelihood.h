/* How much a word looks like code. Nearly every float decodes as an instruction, so decoding proves little. */
#pragma once
#include "program/program.h"

/* Roughly the bits of evidence that the word at @address, in a code section, is code; negative for data. */
int spu_code_likelihood(const SpuProgram *program, guint32 address);
