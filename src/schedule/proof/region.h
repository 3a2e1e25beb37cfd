/* The stretch in which two versions of a program differ, and the ways into it. No-ops and hints count for nothing. */
#pragma once
#include "rewrite/change.h"

typedef enum { SPU_SIDE_BEFORE, SPU_SIDE_AFTER, SPU_N_SIDES } SpuSide;

typedef struct {
    guint32 address[SPU_N_SIDES];
} SpuEntry;

typedef struct {
    const SpuAnalysis *analysis[SPU_N_SIDES];
    GArray *words[SPU_N_SIDES]; /* guint32: the addresses of those that count */
    guint n_ahead, n_behind;    /* how many of them lie outside */
    GArray *entries;            /* SpuEntry */
} SpuRegion;

/* The least region that holds every difference, and all of @selection unless that is NULL. NULL if something outside
 * it no longer refers to what it did. */
SpuRegion *spu_region_new(const SpuChange *change, const SpuSelection *selection);
void spu_region_free(SpuRegion *self);

/* The first word that counts at or after @address, if that is inside; else SPU_NO_ADDRESS. */
guint32 spu_region_next(const SpuRegion *self, SpuSide side, guint32 address);
/* Where that word is in the version before, if it is outside. */
guint32 spu_region_outside(const SpuRegion *self, SpuSide side, guint32 address);
/* The instruction at @address as it would be if nothing had moved, with lqr and stqr made absolute. */
SpuInsn spu_region_insn(const SpuRegion *self, SpuSide side, guint32 address);

static inline guint spu_region_size(const SpuRegion *self, SpuSide side)
{
    return self->words[side]->len - self->n_ahead - self->n_behind;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuRegion, spu_region_free)
