#pragma once
#include "program/program.h"

/* Decodes the code sections and indexes the symbols, once the image is complete. */
void spu_program_index(SpuProgram *self);
