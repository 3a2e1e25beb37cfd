/* Edits other than moves. Each is refused, with an error of the kind "unsafe-edit", if it would change what the
 * program computes. */
#pragma once
#include "rewrite/change.h"

/* Lays out the no-ops of each block of @selection for the fewest cycles; later code keeps its parity. Fails with the
 * kind "no-gain" if no layout is better. */
SpuChange *spu_repad(SpuRevision *revision, const SpuSelection *selection, const SpuJob *job, SpuMessages *messages);
/* The same for the blocks from @first to @last, which @selection judges, and not yet proved. */
SpuProposal *spu_propose_repad(SpuRevision *revision, const SpuSelection *selection, guint32 first, guint32 last,
                               SpuMessages *messages);
/* The cycles that spu_repad() would save, found without touching text. */
double spu_repad_gain(SpuRevision *revision, const SpuSelection *selection);

/* @op is SPU_OP_NOP, SPU_OP_LNOP or SPU_OP_HBRP. It goes before the instruction at @address. */
SpuChange *spu_insert_nop(SpuRevision *revision, guint32 address, SpuOp op, const SpuJob *job, SpuMessages *messages);
SpuChange *spu_delete_nop(SpuRevision *revision, guint32 address, const SpuJob *job, SpuMessages *messages);

/* Replaces the outermost macro call or repeat that the instruction at @address comes from by its expansion. */
SpuChange *spu_expand_call(SpuRevision *revision, guint32 address, SpuMessages *messages);
/* Writes the note "# spuvis: 64 pixels" by the selection's label. @unit is singular, or NULL for pixels. */
SpuChange *spu_note_pixels(SpuRevision *revision, const SpuSelection *selection, double pixels, const char *unit,
                           SpuMessages *messages);
