/* The gaps between a draft's instructions, in which no-ops can be kept, removed or added. */
#pragma once
#include "edit/draft.h"

typedef struct {
    guint begin, end; /* slots: spare no-ops and removed instructions */
    guint n_nops;
    gint32 nops[2];               /* the slot of an even-pipe one among them and of an odd-pipe one, or SPU_NONE */
    bool ends_block;              /* else the slot at @end follows it */
    bool can_follow, can_precede; /* whether a new no-op can be written next to the slot before it, and at @end */
} SpuGap;

typedef enum { SPU_GAP_AS_IT_IS, SPU_GAP_EMPTY, SPU_GAP_ONE_NOP, SPU_N_GAP_CHOICES } SpuGapChoice;

/* Those (SpuGap) among the slots whose homes are from @first to @last. The last one counts as ending a block. */
GArray *spu_gaps_find(const SpuDraft *draft, guint32 first, guint32 last);
/* How many no-ops @choice adds or removes in a gap at @address; negative if it is no choice there. */
int spu_gap_count_changes(const SpuGap *self, SpuGapChoice choice, guint32 address);
/* Appends what @choice leaves in the gap to @slots. */
void spu_gap_fill(const SpuGap *self, const SpuDraft *draft, SpuGapChoice choice, guint32 address, GArray *slots);
