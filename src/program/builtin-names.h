/* The functions that a run supplies itself if no file defines them, in the order of SpuBuiltin. */
#pragma once

#define SPU_BUILTIN_NAMES "printf", "puts", "putchar"
