/* C to assembly, through the user's SPU compiler. */
#pragma once
#include "asm/assemble.h"
#include "base/job.h"
#include "program/compiled.h"

#define SPU_DEFAULT_COMPILER_FLAGS "-O2"

/* The absolute path of @wanted, or without that of $SPU_CC, the toolchain script's compiler, or an SPU GCC on the path
 * or in a ps3dev installation. Fails with an error of the kind "missing-compiler", at @file. */
char *spu_compiler_find(const char *wanted, const char *file, SpuMessages *messages);
/* The paths of that compiler's libgcc and C library; none if there is no compiler. */
char **spu_compiler_list_libraries(const char *wanted);

/* The assembly that @text, the C file at @options->path, compiles to. Of its debug information only the lines are left,
 * and what the prototypes show, as notes. Whether it succeeds or not, adds the path of every other file that was read
 * to @dependencies. */
GBytes *spu_compile(GBytes *text, const SpuAsmOptions *options, const SpuJob *job, GPtrArray *dependencies,
                    SpuMessages *messages);
