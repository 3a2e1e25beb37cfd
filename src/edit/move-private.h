#pragma once
#include "edit/draft.h"
#include "edit/obstacles.h"

/* The run in one expansion of its text. */
typedef struct {
    SpuSpan span;
    SpuReach reaches[SPU_N_WAYS];
} SpuInstance;

struct SpuDrag {
    SpuRevision *revision;
    SpuMoveFlags flags;
    SpuMessages *refusal; /* why nothing can be picked up; then the rest is not set */
    SpuSpan span;
    GArray *instances; /* SpuInstance */
    SpuSite *site;
    double cost; /* of the selection as it is */
    GArray *places;

    SpuDraft *draft;  /* the last that was previewed, */
    SpuPlace drafted; /* and for which place */
};

SpuDrag *spu_drag_new_of_span(SpuRevision *revision, const SpuSelection *selection, const SpuSpan *span,
                              SpuMoveFlags flags);

/* move-draft.c */
/* The same place as BEFORE or AFTER an instruction, where @place is beside padding or on a no-op. */
SpuPlace spu_drag_resolve(const SpuDrag *self, SpuPlace place);
/* The place in @instance that has the text of the resolved @place. False if it has none. */
bool spu_drag_place_in(const SpuDrag *self, const SpuInstance *instance, SpuPlace place, SpuPlace *own);
const SpuReach *spu_instance_reach(const SpuInstance *self, SpuPlace place);
/* The move with no new padding. Nothing may stand in its way. */
SpuDraft *spu_drag_draft(const SpuDrag *self, SpuPlace place);
void spu_drag_pad(const SpuDrag *self, SpuPlace place, SpuDraft **draft);
SpuChange *spu_drag_commit(const SpuDrag *self, SpuPlace place, const SpuDraft *draft, SpuMessages *messages);
