/* Code ahead of a loop, for instructions that have moved into its previous iteration. */
#pragma once
#include "edit/draft.h"

/* Whether anything but @closing_branch can lead to @label, at the top of a loop. */
bool spu_label_is_way_in(const SpuProgram *program, const SpuSymbol *label, guint32 closing_branch);
/* The statement before which code runs once on every way into @loop; NULL if there is none. */
const SpuStatement *spu_prologue_anchor(const SpuProgram *program, const SpuLoop *loop);
/* Copies the slots of @span ahead of the selected loop, which keeps its parity. */
void spu_draft_copy_to_prologue(SpuDraft *self, const SpuSpan *span);
