/* What the user vouches for, so that changed code may differ where nobody looks. docs/promises.md has their words. */
#pragma once
#include "program/program.h"

#define SPU_MAX_PASSED_REGISTERS 72u /* $3 to $74 */

/* All zeros promises nothing. */
typedef struct {
    bool has_returns, has_arguments;
    guint returns;   /* a result fills at most this many registers, from $3 */
    guint arguments; /* a function that is called reads at most this many */
    bool ignore_fp_flags;
    bool no_alias;
} SpuPromises;
