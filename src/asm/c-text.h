/* C where assembly is expected, and assembly that stands for C. */
#pragma once
#include "base/message.h"

/* Whether the first statement declares something. @line gets that statement's line in either case. */
bool spu_looks_like_c(const char *text, gsize length, guint *line);

/* Moves the messages about @text, the assembly that the C file at @path compiles to, to their lines in that file. */
void asm_place_messages_in_c(SpuMessages *messages, const char *path, const char *text, gsize length);
