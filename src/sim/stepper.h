/* A run that can be paused anywhere, with the instructions that led there. Runs of one Launch are all alike, so it
 * starts again to go back, and records only the last stretch. */
#pragma once
#include "sim/launch.h"

#define SPU_STRETCH_LENGTH 2000u /* instructions */

typedef struct SpuStepper SpuStepper;

/* Paused before the first instruction. */
SpuStepper *spu_stepper_new(SpuLaunch *launch);
void spu_stepper_free(SpuStepper *self);

/* Executes one instruction. */
void spu_stepper_step(SpuStepper *self);
/* These two end early where the run does. @job may be NULL. */
/* Goes on until it has executed the instruction at @address. */
void spu_stepper_run_through(SpuStepper *self, guint32 address, const SpuJob *job);
/* Goes forward or back to the first instruction that issues in @cycle or later. */
void spu_stepper_seek(SpuStepper *self, guint64 cycle, const SpuJob *job);

const SpuMachine *spu_stepper_machine(const SpuStepper *self);
/* The latest instructions, in the cycles of the run. The caller releases it. */
SpuTimeline *spu_stepper_stretch(const SpuStepper *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuStepper, spu_stepper_free)
