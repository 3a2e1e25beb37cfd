/* Runs the C preprocessor as spu-gcc would, and passes on its messages. */
#pragma once
#include "asm/sources.h"

bool asm_cpp_is_wanted(const AsmSources *sources);
/* What cpp makes of @text, which stands for the first file; with line markers. NULL after an error. */
GString *asm_cpp_run(AsmSources *sources, const char *text, gsize length, SpuMessages *messages);
/* Reads the file that cpp calls @name. Returns its index, or SPU_NONE with an error. */
gint32 asm_cpp_load(AsmSources *sources, const char *name, SpuMessages *messages);
