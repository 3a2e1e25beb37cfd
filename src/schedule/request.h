/* One call of spu_optimize(), and the two ways of answering it. */
#pragma once
#include "schedule/search.h"

typedef struct {
    SpuRevision *revision;
    const SpuSelection *selection;
    const SpuOptimizeOptions *options;
    SpuDeadline deadline;
    SpuMessages *messages;
    SpuOptimization *result; /* starts as the answer "nothing is faster" */
} SpuRequest;

/* For a straight loop with one way in, which a conditional branch closes. */
bool spu_optimize_loop(SpuRequest *self);
/* For anything else: each block on its own. */
bool spu_optimize_blocks(SpuRequest *self);

/* Takes @why. Returns false. */
bool spu_request_refuse(SpuRequest *self, SpuPhrase *why);
void spu_request_note(SpuRequest *self, SpuPhrase *note);
/* Makes @change, which it takes, the result. @selection is of its second revision. */
void spu_request_answer(SpuRequest *self, SpuChange *change, const SpuSelection *selection);
/* What holds for any order of the instructions that the result has now. */
SpuBound spu_request_plain_bound(const SpuRequest *self);

/* The change that writes @listing; NULL, with @why set, if something else in the file cannot bear it. */
SpuChange *spu_request_write(const SpuRequest *self, const SpuListing *listing, const SpuPassage *passage,
                             GPtrArray *notes, SpuPhrase **why);
double spu_selection_cost(const SpuAnalysis *analysis, const SpuSelection *selection);
