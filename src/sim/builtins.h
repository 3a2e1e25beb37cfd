/* printf, puts and putchar for programs that have no C library. Each is a stop that the console serves, and a return.
 */
#pragma once
#include "program/program.h"

#define SPU_BUILTINS_SECTION ".builtins"

typedef enum {
    SPU_BUILTIN_PRINTF = 0x3f00, /* these are the stop codes, which mean this only in that section */
    SPU_BUILTIN_PUTS,
    SPU_BUILTIN_PUTCHAR,
    SPU_BUILTIN_END,
} SpuBuiltin;

/* Links @objects (SpuObject *) into a whole program, with the built-in functions that they need and do not define. */
SpuProgram *spu_link_with_builtins(const GPtrArray *objects, SpuMessages *messages);
