/* Names from a binary, made fit for source text. */
#pragma once
#include <glib.h>

/* The names that are taken. */
GHashTable *spu_names_new(void);
/* Takes @wanted, with "_" for each byte that a symbol may not hold, and ".2" or the like added if it is taken.
 * @names owns the result. */
const char *spu_names_claim(GHashTable *names, const char *wanted);
