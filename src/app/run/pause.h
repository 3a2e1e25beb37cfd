/* A run at one moment, for views to read while the debugger goes on elsewhere. Immutable. */
#pragma once
#include "sim/debug/debugger.h"

typedef struct {
    SpuLaunch *launch;
    SpuMachine *machine;
    SpuOutlook outlook;
    SpuTrapHit hit;
    bool is_at_end;
    char *names[SPU_N_REGISTERS]; /* as the source has them near the current instruction; or NULL */
} SpuPause;

SpuPause *spu_pause_new(SpuDebugger *debugger);
void spu_pause_free(SpuPause *self);
/* In which the current instruction issues; or, if it does not, the cycles so far. */
guint64 spu_pause_cycle(const SpuPause *self);
/* Why the run stands here. */
SpuPhrase *spu_pause_explain(const SpuPause *self);
