#include "app/run/pause.h"

#include "sim/debug/places.h"
#include "sim/run.h"

SpuPause *spu_pause_new(SpuDebugger *debugger)
{
    SpuPause *self = g_new(SpuPause, 1);
    self->launch = spu_launch_ref(spu_debugger_launch(debugger));
    self->hit = *spu_debugger_hit(debugger);
    self->is_at_end = spu_debugger_is_at_end(debugger);
    self->machine = spu_debugger_export_machine(debugger);
    self->outlook = spu_debugger_look(debugger);
    spu_places_name_registers(self->launch->program, spu_machine_address(self->machine), self->names);
    return self;
}

void spu_pause_free(SpuPause *self)
{
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        g_free(self->names[reg]);
    spu_timeline_unref(self->outlook.timeline);
    spu_machine_free(self->machine);
    spu_launch_unref(self->launch);
    g_free(self);
}

guint64 spu_pause_cycle(const SpuPause *self)
{
    const SpuTimeline *timeline = self->outlook.timeline;
    if (!self->outlook.executes || !timeline->n_events)
        return spu_machine_cycles(self->machine);
    return (guint64)timeline->events[timeline->n_events - 1].issue.cycle;
}

SpuPhrase *spu_pause_explain(const SpuPause *self)
{
    if (self->is_at_end)
        return spu_explain_ending(self->machine);
    if (self->hit.kind)
        return spu_explain_hit(self->machine, &self->hit);
    return spu_phrase_new(N_("The picked instruction is the next to execute. F7 steps, and Shift+F7 steps back."));
}
