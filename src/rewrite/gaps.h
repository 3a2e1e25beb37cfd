/* The gaps between an arrangement's instructions, in which no-ops can be kept, removed or added. */
#pragma once
#include "rewrite/rewrite-private.h"

typedef struct {
    guint begin, end; /* spots: spare no-ops and labels */
    guint n_nops;
    gint32 nops[2];               /* the spot of an even-pipe one among them and of an odd-pipe one, or SPU_NONE */
    bool ends_block;              /* else the spot at @end follows it */
    bool can_follow, can_precede; /* whether a new no-op can be written next to the spot before it, and at @end */
} SpuGap;

typedef enum { SPU_GAP_AS_IT_IS, SPU_GAP_EMPTY, SPU_GAP_ONE_NOP, SPU_N_GAP_CHOICES } SpuGapChoice;

/* Those (SpuGap) among the spots that stand by the old words from @first to @last. The last one counts as ending a
 * block. */
GArray *spu_gaps_find(const SpuArrangement *arrangement, guint32 first, guint32 last);
/* How many no-ops @choice adds or removes in a gap at @address; negative if it is no choice there. */
int spu_gap_count_changes(const SpuGap *self, SpuGapChoice choice, guint32 address);
/* Appends what @choice leaves in the gap to @spots. */
void spu_gap_fill(const SpuGap *self, const SpuArrangement *arrangement, SpuGapChoice choice, guint32 address,
                  GArray *spots);
