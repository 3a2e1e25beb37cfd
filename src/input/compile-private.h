#pragma once
#include "analysis/analysis.h"
#include "base/process.h"
#include "binary/prototypes.h"
#include "input/compile.h"

/* Runs @arguments, the first of which is the compiler, within the limits for one. */
bool spu_compiler_run(const char *const *arguments, const char *folder, GBytes *input, const SpuJob *job,
                      SpuProcessResult *result, GError **error);

/* Adds the user's flags, folders and macros, and those of a compile_commands.json above the file. Every path among them
 * is made absolute, since the compiler works in the file's folder. */
bool spu_compiler_add_flags(GStrvBuilder *arguments, const SpuAsmOptions *options, GPtrArray *dependencies,
                            SpuMessages *messages);

/* A file that the compiler has named, as it is seen from where @c_path is. */
char *spu_compiled_file_path(const char *c_path, const char *name);
/* @name as a string of C or of the assembler. */
void spu_append_quoted(GString *text, const char *name);
/* The compiler's @output without what only a debugger reads, and with the promises that the C makes. */
GString *spu_tidy_compiled(const GString *output, const SpuAsmOptions *options);
/* SpuPrototype by name, from the lines (char *) of an annotated .debug_info. The names are kept in @names. */
GHashTable *spu_compiled_prototypes(const GPtrArray *debug_lines, GStringChunk *names);
/* Whether the function's restrict parameters make the no-alias promise true of its code. */
bool spu_restrict_keeps_apart(const SpuAnalysis *analysis, const SpuPrototype *prototype);
