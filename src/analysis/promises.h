/* What the user vouches for, so that changed code may differ where nobody looks. docs/promises.md has their words. */
#pragma once
#include "analysis/analysis.h"

#define SPU_MAX_PASSED_REGISTERS 72u /* $3 to $74 */

/* All zeros promises nothing. */
typedef struct {
    bool has_returns, has_arguments;
    guint returns;   /* a result fills at most this many registers, from $3 */
    guint arguments; /* a function that is called reads at most this many */
    bool ignore_fp_flags;
    bool no_alias;
} SpuPromises;

/* Everything that either promises. @b may be NULL. */
SpuPromises spu_promises_merge(SpuPromises a, const SpuPromises *b);

/* What holds in the function around @address: the @given promises, which may be NULL, and those of the comments for
 * that function and for the file. With SPU_NO_ADDRESS, only for the file. Safe on any thread. */
SpuPromises spu_promises_at(const SpuAnalysis *analysis, guint32 address, const SpuPromises *given);
/* How many registers from $3 the return at @address may pass, and the call or tail call there. The latter heeds what a
 * comment says of the function that is named. */
guint spu_promised_results(const SpuAnalysis *analysis, guint32 address, const SpuPromises *given);
guint spu_promised_arguments(const SpuAnalysis *analysis, guint32 address, const SpuPromises *given);

/* As a comment has them after "spuvis:", such as "returns 1, no-alias"; empty if there is none. The caller frees it. */
char *spu_promises_spell(const SpuPromises *self);
