/* One run of a document, and its comparison with the text that was opened. It is made on the main thread and carried
 * out on another. */
#pragma once
#include "app/page.h"
#include "app/run/recipe.h"
#include "sim/outputs.h"
#include "sim/run.h"

typedef struct {
    SpuRevision *revision, *opened;
    SpuRecipe recipe;
    SpuMessages *messages;
    SpuRun *run;           /* NULL if it could not start */
    guint64 opened_cycles; /* 0 unless the opened text was run too, and both got to their end */
    SpuOutputKind difference;
} SpuTrial;

SpuTrial *spu_trial_new(SpuDocument *document, const SpuRecipe *recipe);
void spu_trial_carry_out(SpuTrial *self, const SpuJob *job);
void spu_trial_free(SpuTrial *self);

/* These two need a run. The caller frees the results. */
/* Whether the output has changed since the file was opened, and the speed with it. */
SpuPhrase *spu_trial_verdict(const SpuTrial *self, SpuTone *tone);
SpuHeat *spu_trial_heat(const SpuTrial *self);
