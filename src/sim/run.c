#include "sim/run.h"

#include "base/file.h"
#include "isa/registers.h"

SpuRun *spu_run_new(SpuLaunch *launch, const SpuJob *job, SpuMessages *messages)
{
    SpuFlow *flow = spu_flow_new(launch->program, messages);
    if (!flow)
        return NULL;
    SpuMachine *machine = spu_launch_start(launch, SPU_MACHINE_TIMED | SPU_MACHINE_WATCHED);
    spu_machine_run(machine, &(SpuGoal){.cycles = launch->max_cycles}, job);
    SpuRun *self = g_new(SpuRun, 1);
    *self = (SpuRun){spu_launch_ref(launch), machine, flow, spu_profile_new(machine, flow)};
    return self;
}

void spu_run_free(SpuRun *self)
{
    spu_profile_free(self->profile);
    spu_flow_free(self->flow);
    spu_machine_free(self->machine);
    spu_launch_unref(self->launch);
    g_free(self);
}

double spu_run_microseconds(const SpuRun *self)
{
    return spu_launch_microseconds(self->launch, spu_machine_cycles(self->machine));
}

void spu_run_breakdown(const SpuRun *self, double cycles[SPU_N_CYCLE_KINDS])
{
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++)
        cycles[kind] = (double)spu_machine_breakdown(self->machine)[kind];
}

bool spu_run_save_dumps(const SpuRun *self, SpuMessages *messages)
{
    bool saved = true;
    for (guint i = 0; i < self->launch->dumps->len; i++) {
        const SpuBuffer *dump = &g_array_index(self->launch->dumps, SpuBuffer, i);
        if (!dump->path)
            continue;
        g_autoptr(GBytes) bytes = spu_buffer_read(dump, self->machine);
        saved &= spu_file_write(dump->path, dump->length ? g_bytes_get_data(bytes, NULL) : "", dump->length, messages);
    }
    return saved;
}

const char *spu_status_key(SpuStatus status)
{
    static const char *const keys[] = {
        [SPU_STATUS_PAUSED] = "paused",   [SPU_STATUS_LIMIT] = "limit",     [SPU_STATUS_INTERRUPTED] = "interrupted",
        [SPU_STATUS_WAITING] = "waiting", [SPU_STATUS_STOPPED] = "stopped", [SPU_STATUS_RETURNED] = "returned",
        [SPU_STATUS_FAULT] = "fault",
    };
    return keys[status];
}

bool spu_status_is_success(SpuStatus status)
{
    return status == SPU_STATUS_STOPPED || status == SPU_STATUS_RETURNED || status == SPU_STATUS_WAITING;
}

SpuPhrase *spu_explain_ending(const SpuMachine *machine)
{
    guint32 result = spu_quad_word(spu_machine_register(machine, SPU_REGISTER_FIRST_ARGUMENT), 0);
    switch (spu_machine_status(machine)) {
    case SPU_STATUS_LIMIT:
        return spu_phrase_new(N_("The program has not ended after %llu cycles. If it is not in an endless loop, allow "
                                 "it more with --max-cycles."),
                              (unsigned long long)spu_machine_cycles(machine));
    case SPU_STATUS_PAUSED:
    case SPU_STATUS_INTERRUPTED:
        return spu_phrase_new(N_("The run was interrupted. The figures are for the part that had run."));
    case SPU_STATUS_RETURNED:
        return spu_phrase_new(N_("The function returned, with %d (0x%x) in $3."), (gint32)result, result);
    default:
        return spu_phrase_copy(spu_machine_ending(machine));
    }
}
