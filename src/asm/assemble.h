/* Source text to an Object, as GNU as reads it. */
#pragma once
#include "program/object.h"

typedef struct {
    const char *path;                /* names the file in messages; includes are sought beside it; ".S" runs cpp */
    const char *const *include_dirs; /* -I; NULL-terminated, or NULL */
    const char *const *defines;      /* -D, as NAME or NAME=VALUE: macros for cpp, else symbols; likewise */
    const char *compiler;            /* --cc, for C; or NULL */
    const char *compiler_flags;      /* --cflags, quoted as for a shell; NULL for the default */
    guint32 base;                    /* --base, which wins over a note unless it is 0 */
} SpuAsmOptions;

/* Reports every bad line and returns NULL if there is one. Reads @source, never the file at @options->path.
 *
 * These notes, each a comment of its own, carry what a disassembly must keep and GNU as can ignore:
 *     # spuvis: address 0x1a0      the current section is FIXED there
 *     # spuvis: base 0x4000        SpuObject.base
 *     # spuvis: entry 0xd0         SpuObject.entry
 *     # spuvis: fixed-addresses    SpuObject.fixed_addresses
 *     # spuvis: instruction        the single .long before it on its line is an INSTRUCTION */
SpuObject *spu_assemble(GBytes *source, const SpuAsmOptions *options, SpuMessages *messages);
/* Whether a file of that name goes through the C preprocessor. */
bool spu_asm_runs_cpp(const char *path);
