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

/* The instruction at @address and where it branches to, or NULL if there is none. */
typedef const SpuInsn *(*SpuCodeReader)(gconstpointer code, guint32 address, guint32 *target);

/* The run goes on past a conditional branch, unless that leads back to @target. */
SpuHintedRun spu_hinted_run(const SpuProgram *program, guint32 target);
/* The same in code that is no Program yet. */
SpuHintedRun spu_hinted_run_of(SpuCodeReader read, gconstpointer code, guint32 target);
