#include "sim/stepper.h"

struct SpuStepper {
    SpuLaunch *launch;
    SpuMachine *machine;
    SpuTimeline *recording;
};

static void restart(SpuStepper *self)
{
    spu_machine_free(self->machine);
    self->machine = spu_launch_start(self->launch, SPU_MACHINE_TIMED);
}

static void record_from_here(SpuStepper *self)
{
    g_clear_pointer(&self->recording, spu_timeline_unref);
    self->recording = spu_timeline_new(self->launch->cpu, SPU_STRETCH_LENGTH);
    spu_machine_record(self->machine, self->recording);
}

SpuStepper *spu_stepper_new(SpuLaunch *launch)
{
    SpuStepper *self = g_new0(SpuStepper, 1);
    self->launch = spu_launch_ref(launch);
    restart(self);
    record_from_here(self);
    return self;
}

void spu_stepper_free(SpuStepper *self)
{
    spu_machine_free(self->machine);
    spu_timeline_unref(self->recording);
    spu_launch_unref(self->launch);
    g_free(self);
}

void spu_stepper_step(SpuStepper *self)
{
    spu_machine_run(self->machine, &(SpuGoal){.instructions = spu_machine_instructions(self->machine) + 1}, NULL);
}

/* Runs again to where the machine is, since only now is it known which instructions are the last. */
static void retrace(SpuStepper *self, const SpuJob *job)
{
    guint64 count = spu_machine_instructions(self->machine);
    bool has_ended = spu_machine_status(self->machine) >= SPU_STATUS_WAITING;
    restart(self);
    bool is_cancelled = count > SPU_STRETCH_LENGTH &&
                        spu_machine_run(self->machine, &(SpuGoal){.instructions = count - SPU_STRETCH_LENGTH}, job) ==
                            SPU_STATUS_INTERRUPTED;
    record_from_here(self);
    if (!is_cancelled && (count || has_ended))
        spu_machine_run(self->machine, &(SpuGoal){.instructions = count + has_ended}, NULL);
}

void spu_stepper_run_through(SpuStepper *self, guint32 address, const SpuJob *job)
{
    if (address == spu_machine_address(self->machine)) {
        spu_stepper_step(self);
        return;
    }
    spu_machine_record(self->machine, NULL);
    SpuGoal goal = {.traps = &(SpuTraps){.breakpoints = &(SpuBreakpoint){.address = address}, .n_breakpoints = 1},
                    .cycles = self->launch->max_cycles};
    if (spu_machine_run(self->machine, &goal, job) == SPU_STATUS_PAUSED)
        spu_stepper_step(self);
    retrace(self, job);
}

void spu_stepper_seek(SpuStepper *self, guint64 cycle, const SpuJob *job)
{
    restart(self);
    spu_machine_run(self->machine, &(SpuGoal){.cycles = MIN(cycle, self->launch->max_cycles - 1) + 1}, job);
    retrace(self, job);
}

const SpuMachine *spu_stepper_machine(const SpuStepper *self)
{
    return self->machine;
}

SpuTimeline *spu_stepper_stretch(const SpuStepper *self)
{
    guint count = MIN(self->recording->n_events, SPU_STRETCH_LENGTH);
    return spu_timeline_slice(self->recording, self->recording->n_events - count, count, 0);
}
