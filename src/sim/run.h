/* A whole run, timed and watched, and what came of it. */
#pragma once
#include "sim/debug/debugger.h"
#include "sim/profile.h"

typedef struct {
    SpuLaunch *launch;
    SpuMachine *machine; /* as the run left it */
    SpuFlow *flow;
    SpuProfile *profile;
} SpuRun;

/* Runs until the program ends or waits, its cycles are used up, or @job is cancelled. Fails only as spu_flow_new()
 * does. */
SpuRun *spu_run_new(SpuLaunch *launch, const SpuJob *job, SpuMessages *messages);
/* The run as far as @debugger has taken it. See spu_debugger_export_machine(). */
SpuRun *spu_run_of_debugger(SpuDebugger *debugger, SpuMessages *messages);
void spu_run_free(SpuRun *self);

double spu_run_microseconds(const SpuRun *self);
void spu_run_breakdown(const SpuRun *self, double cycles[SPU_N_CYCLE_KINDS]);
/* Writes the dumps that name a file. */
bool spu_run_save_dumps(const SpuRun *self, SpuMessages *messages);

/* As in JSON: "stopped". */
const char *spu_status_key(SpuStatus status);
/* Whether the program got as far as it can or was asked to: it has stopped, returned or paused, or waits for the PPU.
 */
bool spu_status_is_success(SpuStatus status);
/* Why @machine does not go on, in a sentence or two. The caller frees it. */
SpuPhrase *spu_explain_ending(const SpuMachine *machine);
/* What has paused @machine, which stands after a write or, going backwards, before it. NULL for no hit. */
SpuPhrase *spu_explain_hit(const SpuMachine *machine, const SpuTrapHit *hit);
/* The instruction that the ending is about: of a watchpoint, the one that wrote. */
guint32 spu_ending_address(const SpuMachine *machine);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuRun, spu_run_free)
