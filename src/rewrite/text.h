/* An arrangement as an edit of the source. */
#pragma once
#include "rewrite/rewrite-private.h"

/* NULL with an error, or with the outermost calls that must be written out first added to the set @calls. */
SpuEdit *spu_arrangement_write(const SpuArrangement *self, GHashTable *calls, SpuMessages *messages);

/* verify.c: whether @proposal has the instructions of @arrangement, each naming what it should, and the same data. If
 * so, fills in its addresses. */
bool spu_arrangement_verify(const SpuArrangement *self, SpuProposal *proposal, SpuMessages *messages);

/* settings.c: adds to @edit, which is of @revision, the lines that stop the assembler once a setting that @rewrite may
 * rely on has another value. */
void spu_guard_settings(const SpuRewrite *rewrite, const SpuRevision *revision, SpuEdit *edit);

/* Adds whole @lines where the assembler reads them last. */
void spu_edit_append(SpuEdit *edit, const SpuRevision *revision, const GString *lines);
