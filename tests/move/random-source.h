#pragma once
#include <glib.h>

/* A function of ($3, $4: buffers that may be one; $5: a count) with a loop, in every style of text that moves have to
 * cope with. Its results are in memory, $3 and $4. The caller frees it. */
char *random_source(GRand *random);
