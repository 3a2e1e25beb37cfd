/* The assembly that C compiles to goes by the C file's name, so its lines must not be shown as that file's. */
#pragma once
#include "program/program.h"

bool spu_path_is_c(const char *path);

/* As spu_program_position(), but in C it is the line that the word was compiled from, or 0. */
SpuPosition spu_program_written_position(const SpuProgram *self, guint32 address);
