/* The SPU can hang in a long straight run from a hinted target, unless two hbrp come early in it. */
#pragma once
#include "program/program.h"

#define SPU_HANG_RUN 48 /* instructions */
#define SPU_FIRST_GUARD_WITHIN 6
#define SPU_SECOND_GUARD_WITHIN 22

typedef struct {
    bool can_hang;
    guint32 last;                      /* where the run ends, if it is too short to */
    guint32 first_guard, second_guard; /* or SPU_NO_ADDRESS */
} SpuHintedRun;

/* The run goes on past a conditional branch, unless that leads back to @target. */
SpuHintedRun spu_hinted_run(const SpuProgram *program, guint32 target);
