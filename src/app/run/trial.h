/* The results of one run of a document, and their comparison with those of the text that was last opened or saved. */
#pragma once
#include "app/page.h"
#include "sim/outputs.h"
#include "sim/run.h"

typedef struct {
    GBytes *present, *saved; /* as they are edited; @saved is NULL before the first Save */
    SpuRevision *opened;
} SpuBaseline;

typedef enum { SPU_COMPARED, SPU_COMPARED_WITH_ITSELF, SPU_COMPARED_WITH_NOTHING, SPU_COMPARED_IN_PART } SpuComparison;

typedef struct {
    SpuRevision *revision;
    SpuMessages *messages;
    SpuRun *run;
    bool is_since_save;
    SpuComparison comparison; /* the next two need SPU_COMPARED */
    guint64 earlier_cycles;
    SpuOutputKind difference;
} SpuRunTrial;

/* Of the run as far as @debugger has taken it. It runs the baseline too, and writes the dumps; so not on the main
 * thread. @warnings are those of the launch. NULL if the program cannot be profiled. */
SpuRunTrial *spu_run_trial_new(SpuDebugger *debugger, SpuRevision *revision, const SpuSetup *setup,
                               const SpuBaseline *baseline, const SpuMessages *warnings, const SpuJob *job);
void spu_run_trial_free(SpuRunTrial *self);

/* The caller frees the results. */
/* Whether the output has changed, and the speed with it. */
SpuPhrase *spu_run_trial_verdict(const SpuRunTrial *self, SpuTone *tone);
SpuHeat *spu_run_trial_heat(const SpuRunTrial *self);
