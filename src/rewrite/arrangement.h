/* A Rewrite at the addresses where it will stand, with its padding, hints and guards: what the engine times before
 * there is any text. Addresses here are the new ones. It is exact from the start of the Program to the end of the last
 * function that changes; what follows is only shifted. */
#pragma once
#include "rewrite/rewrite.h"
#include "timing/steady.h"

typedef struct SpuArrangement SpuArrangement;

/* NULL if the code must keep its addresses and has no room. @rewrite must outlive it, unchanged. The cost is linear in
 * the functions that change. */
SpuArrangement *spu_arrangement_new(const SpuRewrite *rewrite);
void spu_arrangement_free(SpuArrangement *self);

guint32 spu_arrangement_label(const SpuArrangement *self, SpuLabelId label);
/* Where control that went to the @old address goes now. */
guint32 spu_arrangement_place(const SpuArrangement *self, guint32 old);
/* Just past the code that stands for the old words up to @last. */
guint32 spu_arrangement_past(const SpuArrangement *self, guint32 last);
/* The bytes that code and constants have grown by. */
gint32 spu_arrangement_growth(const SpuArrangement *self);

/* The instruction at any @address, changed or not; false if there is none. Its origin is as in its piece. */
bool spu_arrangement_step(const SpuArrangement *self, guint32 address, SpuStep *step);
/* Where the branch at @address goes; SPU_NO_ADDRESS if it is indirect or leaves the Program. */
guint32 spu_arrangement_target(const SpuArrangement *self, guint32 address);
/* The piece there; NULL for code outside the stretches. */
const SpuPiece *spu_arrangement_piece(const SpuArrangement *self, guint32 address);
/* The loop from @top straight down to the first branch back to it, with the hint that names that branch, when the
 * Program is linked @shift bytes further on. */
SpuSteady spu_arrangement_steady(const SpuArrangement *self, SpuLabelId top, guint32 shift);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuArrangement, spu_arrangement_free)
