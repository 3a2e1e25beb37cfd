/* Words on a command line, as this system's users write them: on Windows a backslash is part of a path. */
#pragma once
#include <glib.h>

/* NULL if a quotation mark is missing. Blank text has no words. */
char **spu_shell_split(const char *text);
/* @word, in quotation marks if a shell needs them. */
char *spu_shell_quote(const char *word);
