#include "schedule/slots.h"

static gint32 *owner_at(const SpuSlots *self, gint32 slot, SpuPipe pipe)
{
    return &self->owners[2 * slot + pipe];
}

static gint32 owner_after(const SpuSlots *self, gint32 time, gint32 cycles, SpuPipe pipe)
{
    gint32 slot = spu_problem_slot_after(self->problem, time % self->problem->shape.period, cycles);
    return slot == SPU_NONE ? SPU_NONE : *owner_at(self, slot, pipe);
}

static void mark_slots(SpuSlots *self, gint32 index, gint32 owner)
{
    const SpuSlotTask *task = &self->problem->tasks[index];
    for (gint32 cycle = 0; cycle < task->length; cycle++) {
        gint32 slot = spu_problem_slot_after(self->problem, self->times[index] % self->problem->shape.period, cycle);
        for (SpuPipe pipe = SPU_PIPE_EVEN; slot != SPU_NONE && pipe <= SPU_PIPE_ODD; pipe++)
            if (task->pipes >> pipe & 1)
                *owner_at(self, slot, pipe) = owner;
    }
}

void spu_slots_place(SpuSlots *self, gint32 index, gint32 time)
{
    self->times[index] = time;
    mark_slots(self, index, index);
}

void spu_slots_evict(SpuSlots *self, gint32 index)
{
    mark_slots(self, index, SPU_NONE);
    self->times[index] = SPU_NONE;
}

gint32 spu_slots_find_obstacle(const SpuSlots *self, gint32 index, gint32 time)
{
    const SpuSlotTask *tasks = self->problem->tasks, *task = &tasks[index];
    for (gint32 cycle = 0; cycle < task->length; cycle++)
        for (SpuPipe pipe = SPU_PIPE_EVEN; pipe <= SPU_PIPE_ODD; pipe++)
            if (task->pipes >> pipe & 1 && owner_after(self, time, cycle, pipe) != SPU_NONE)
                return owner_after(self, time, cycle, pipe);

    gint32 before = owner_after(self, time, -1, SPU_PIPE_EVEN), after = owner_after(self, time, 1, SPU_PIPE_EVEN);
    if (task->slips && before != SPU_NONE && tasks[before].holds_float)
        return before;
    if (task->holds_float && after != SPU_NONE && tasks[after].slips)
        return after;

    for (gint32 cycle = 0; cycle < self->problem->graph->cpu->latency[SPU_UNIT_FX]; cycle++) {
        for (SpuPipe pipe = SPU_PIPE_EVEN; pipe <= SPU_PIPE_ODD; pipe++) {
            gint32 reader = owner_after(self, time, cycle, pipe);
            if (reader != SPU_NONE && tasks[reader].increment == index)
                return reader;
        }
        if (task->increment != SPU_NONE && owner_after(self, time, -cycle, SPU_PIPE_EVEN) == task->increment)
            return task->increment;
    }
    return SPU_NONE;
}

void spu_slots_window(const SpuSlots *self, gint32 index, gint32 *earliest, gint32 *latest)
{
    const GArray *delays = self->touching->pdata[index];
    *earliest = self->problem->tasks[index].earliest;
    *latest = self->problem->tasks[index].latest;
    for (guint i = 0; i < delays->len; i++) {
        const SpuDelay *delay = &g_array_index(delays, SpuDelay, i);
        if (delay->from == index && self->times[delay->to] != SPU_NONE)
            *latest = MIN(*latest, self->times[delay->to] - delay->cycles);
        if (delay->to == index && self->times[delay->from] != SPU_NONE)
            *earliest = MAX(*earliest, self->times[delay->from] + delay->cycles);
    }
}

SpuSlots *spu_slots_new(const SpuProblem *problem, gint32 *times)
{
    SpuSlots *self = g_new(SpuSlots, 1);
    *self = (SpuSlots){problem, times, g_new0(gint32, 2 * problem->shape.period),
                       g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    for (gint32 i = 0; i < 2 * problem->shape.period; i++)
        self->owners[i] = SPU_NONE;
    for (gint32 i = 0; i < problem->n_tasks; i++) {
        g_ptr_array_add(self->touching, g_array_new(FALSE, FALSE, sizeof(SpuDelay)));
        if (times[i] != SPU_NONE)
            mark_slots(self, i, i);
    }
    for (guint i = 0; i < problem->delays->len; i++) {
        const SpuDelay *delay = &g_array_index(problem->delays, SpuDelay, i);
        g_array_append_vals(self->touching->pdata[delay->from], delay, 1);
        g_array_append_vals(self->touching->pdata[delay->to], delay, 1);
    }
    return self;
}

void spu_slots_free(SpuSlots *self)
{
    g_free(self->owners);
    g_ptr_array_unref(self->touching);
    g_free(self);
}
