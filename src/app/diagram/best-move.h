/* The one drag that gains most, found by trying every instruction of a selection at every place. */
#pragma once
#include "base/job.h"
#include "transform/move/move.h"

typedef struct {
    guint32 first, last; /* what to pick up */
    SpuMovePlace place;
    double gain; /* 0 if no move gains */
} SpuBestMove;

/* False if it is cancelled, or if the selection is too long to try. Safe on any thread. */
bool spu_find_best_move(SpuRevision *revision, const SpuSelection *selection, SpuMoveFlags flags, const SpuJob *job,
                        SpuBestMove *best);
