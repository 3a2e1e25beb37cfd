/* Macro calls and repeats, written out. */
#pragma once
#include "rewrite/change.h"

/* Replaces each of the outermost @calls (a set of statements) by what it expands to. NULL unless that assembles to the
 * same program. With @names_them, a comment says what each call was. */
SpuProposal *spu_write_out_calls(SpuRevision *revision, GHashTable *calls, bool names_them);
