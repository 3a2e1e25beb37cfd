#pragma once
#include "rewrite/site.h"
#include "transform/move/obstacles.h"

/* The run in one expansion of its text. */
typedef struct {
    SpuSpan span;
    SpuReach reaches[SPU_N_HEADINGS];
} SpuInstance;

struct SpuDrag {
    SpuRevision *revision;
    SpuMoveFlags flags;
    SpuPromises promises;
    SpuMessages *refusal; /* why nothing can be picked up; then the rest is not set */
    SpuSpan span;
    GArray *instances; /* SpuInstance */
    SpuSite *site;
    double cost; /* of the selection as it is */
    GArray *places;

    SpuRewrite *rewrite; /* the last that was previewed, */
    SpuArrangement *arrangement;
    SpuMovePlace previewed; /* and for which place */
};

SpuDrag *spu_drag_new_of_span(SpuRevision *revision, const SpuSelection *selection, const SpuSpan *span,
                              SpuMoveFlags flags, const SpuPromises *promises);

/* lower.c */
/* The same place as BEFORE or AFTER an instruction, where @place is beside padding or on a no-op. */
SpuMovePlace spu_drag_resolve(const SpuDrag *self, SpuMovePlace place);
/* The place in @instance that has the text of the resolved @place. False if it has none. */
bool spu_drag_place_in(const SpuDrag *self, const SpuInstance *instance, SpuMovePlace place, SpuMovePlace *own);
const SpuReach *spu_instance_reach(const SpuInstance *self, SpuMovePlace place);
/* Nothing may stand in the move's way. */
SpuRewrite *spu_drag_lower(const SpuDrag *self, SpuMovePlace place, bool repads);

/* spu_rewrite_write(), with refusals of that @kind. */
SpuProposal *spu_write_edit(const SpuRewrite *rewrite, const char *kind, SpuMessages *messages);
/* Takes @proposal, which may be NULL. */
SpuChange *spu_prove_edit(SpuProposal *proposal, const SpuPromises *promises, const SpuJob *job, SpuMessages *messages);
