/* Giving a label another name. */
#pragma once
#include "rewrite/revision.h"

/* The label that @revision's own file defines, whose name stands at @offset of its text; or NULL. */
const SpuSymbol *spu_label_at_offset(const SpuRevision *revision, gsize offset);

/* The edit that renames @label wherever a statement of the file names it; comments and strings stay. Fails unless the
 * result assembles to the same bytes, with the same references. */
SpuEdit *spu_rename_label(const SpuRevision *revision, const SpuSymbol *label, const char *name, SpuMessages *messages);
