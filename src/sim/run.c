#include "sim/run.h"

#include "base/file.h"
#include "isa/registers.h"
#include "sim/debug/places.h"

SpuRun *spu_run_of_debugger(SpuDebugger *debugger, SpuMessages *messages)
{
    SpuLaunch *launch = spu_debugger_launch(debugger);
    SpuFlow *flow = spu_flow_new(launch->program, messages);
    if (!flow)
        return NULL;
    SpuMachine *machine = spu_debugger_export_machine(debugger);
    SpuRun *self = g_new(SpuRun, 1);
    *self = (SpuRun){spu_launch_ref(launch), machine, flow, spu_profile_new(machine, flow)};
    return self;
}

SpuRun *spu_run_new(SpuLaunch *launch, const SpuJob *job, SpuMessages *messages)
{
    g_autoptr(SpuDebugger) debugger = spu_debugger_new(launch, 0);
    spu_debugger_go(debugger, (SpuJourney){.course = SPU_GO_ON}, job);
    return spu_run_of_debugger(debugger, messages);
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

static GBytes *contents_of(const SpuBuffer *dump, const SpuMachine *machine)
{
    g_autoptr(GBytes) bytes = spu_buffer_read(dump, machine);
    if (!dump->is_typed)
        return g_steal_pointer(&bytes);
    const guint8 *data = g_bytes_get_data(bytes, NULL);
    if (dump->type == SPU_AS_TEXT) {
        const guint8 *end = dump->length ? memchr(data, 0, dump->length) : NULL;
        return g_bytes_new_from_bytes(bytes, 0, end ? (gsize)(end - data) : dump->length);
    }
    GString *text = g_string_new(NULL);
    for (gsize at = 0; at < dump->length; at += spu_data_type_size(dump->type)) {
        spu_data_print(dump->type, data + at, text);
        g_string_append_c(text, '\n');
    }
    return g_string_free_to_bytes(text);
}

bool spu_run_save_dumps(const SpuRun *self, SpuMessages *messages)
{
    bool saved = true;
    for (guint i = 0; i < self->launch->dumps->len; i++) {
        const SpuBuffer *dump = &g_array_index(self->launch->dumps, SpuBuffer, i);
        if (!dump->path)
            continue;
        g_autoptr(GBytes) bytes = contents_of(dump, self->machine);
        gsize length = g_bytes_get_size(bytes);
        saved &= spu_file_write(dump->path, length ? g_bytes_get_data(bytes, NULL) : "", length, messages);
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
    return status != SPU_STATUS_LIMIT && status != SPU_STATUS_INTERRUPTED && status != SPU_STATUS_FAULT;
}

static bool has_sprung_watchpoint(const SpuMachine *machine)
{
    return spu_machine_hit(machine)->kind == SPU_TRAP_STORE || spu_machine_hit(machine)->kind == SPU_TRAP_TRANSFER;
}

guint32 spu_ending_address(const SpuMachine *machine)
{
    bool is_paused = spu_machine_status(machine) == SPU_STATUS_PAUSED;
    return is_paused && has_sprung_watchpoint(machine) ? spu_machine_hit(machine)->site : spu_machine_address(machine);
}

SpuPhrase *spu_explain_hit(const SpuMachine *machine, const SpuTrapHit *hit)
{
    g_autofree char *place = spu_places_name_instruction(spu_machine_program(machine), hit->site);
    unsigned long long address = hit->address;
    if (hit->kind == SPU_TRAP_BREAKPOINT)
        return spu_phrase_new(N_("Paused at the breakpoint on %s, before execution %llu."), place,
                              (unsigned long long)spu_machine_tallies(machine)[hit->site / 4].executions + 1);
    bool is_ahead = spu_machine_instructions(machine) < hit->instructions;
    if (hit->kind == SPU_TRAP_REGISTER)
        return spu_phrase_new(N_("The instruction on %s is about to write that register."), place);
    if (hit->kind == SPU_TRAP_STORE && is_ahead)
        return spu_phrase_new(N_("The store on %s is about to write the byte at 0x%llx."), place, address);
    if (hit->kind == SPU_TRAP_TRANSFER && is_ahead)
        return spu_phrase_new(N_("The DMA queued on %s is about to write the byte at 0x%llx."), place, address);
    if (hit->kind == SPU_TRAP_STORE)
        return spu_phrase_new(N_("The store on %s has changed the watched byte at 0x%llx."), place, address);
    if (hit->kind == SPU_TRAP_TRANSFER)
        return spu_phrase_new(N_("The DMA queued on %s has changed the watched byte at 0x%llx."), place, address);
    return NULL;
}

static SpuPhrase *explain_status(const SpuMachine *machine)
{
    guint32 result = spu_quad_word(spu_machine_register(machine, SPU_REGISTER_FIRST_ARGUMENT), 0);
    switch (spu_machine_status(machine)) {
    case SPU_STATUS_LIMIT:
        return spu_phrase_or_in_window(
            spu_phrase_new(N_("The program has not ended after %llu cycles. If it is not in an endless loop, allow "
                              "it more with --max-cycles."),
                           (unsigned long long)spu_machine_cycles(machine)),
            spu_phrase_new(N_("The program has not ended after %llu cycles. If it is not in an endless loop, raise the "
                              "cycle limit in Set Up Run."),
                           (unsigned long long)spu_machine_cycles(machine)));
    case SPU_STATUS_PAUSED:
        return spu_machine_hit(machine)->kind ? NULL : spu_phrase_new(N_("The run is paused."));
    case SPU_STATUS_INTERRUPTED:
        return spu_phrase_new(N_("The run was interrupted. The figures are for the part that had run."));
    case SPU_STATUS_RETURNED:
        return spu_phrase_new(N_("The function returned, with %d (0x%x) in $3."), (gint32)result, result);
    default:
        return spu_phrase_copy(spu_machine_ending(machine));
    }
}

/* A transfer can still land after the program has ended. */
SpuPhrase *spu_explain_ending(const SpuMachine *machine)
{
    return spu_phrase_append(explain_status(machine), spu_explain_hit(machine, spu_machine_hit(machine)));
}
