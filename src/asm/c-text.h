/* Telling C from assembly where no file name does. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Whether the first statement declares something. @line gets that statement's line in either case. */
bool spu_looks_like_c(const char *text, gsize length, guint *line);
