/* Iterative modulo scheduling (B. R. Rau, 1994), run backward from the closing branch so that values are made as late
 * as they can be. A task that finds no free slot takes one, and what it displaces is placed again. */
#include "schedule/problem.h"

#define PLACEMENTS_PER_TASK 12

typedef struct {
    const SpuProblem *problem;
    gint32 *times;      /* SPU_NONE until placed */
    gint32 *last_tried; /* so that a task is never forced into the same place twice running */
    gint32 *owners;     /* by slot and pipe */
    GArray **touching;  /* by task: the SpuDelay that name it */
} Table;

static gint32 *owner_at(const Table *self, gint32 slot, SpuPipe pipe)
{
    return &self->owners[2 * slot + pipe];
}

static gint32 owner_after(const Table *self, gint32 time, gint32 cycles, SpuPipe pipe)
{
    gint32 slot = spu_problem_slot_after(self->problem, time % self->problem->shape.period, cycles);
    return slot == SPU_NONE ? SPU_NONE : *owner_at(self, slot, pipe);
}

static void mark_slots(Table *self, gint32 index, gint32 owner)
{
    const SpuTask *task = &self->problem->tasks[index];
    for (gint32 cycle = 0; cycle < task->length; cycle++) {
        gint32 slot = spu_problem_slot_after(self->problem, self->times[index] % self->problem->shape.period, cycle);
        for (SpuPipe pipe = SPU_PIPE_EVEN; slot != SPU_NONE && pipe <= SPU_PIPE_ODD; pipe++)
            if (task->pipes >> pipe & 1)
                *owner_at(self, slot, pipe) = owner;
    }
}

static void evict(Table *self, gint32 index)
{
    mark_slots(self, index, SPU_NONE);
    self->times[index] = SPU_NONE;
}

/* A placed task that keeps task @index from issuing at @time, or SPU_NONE. */
static gint32 find_obstacle(const Table *self, gint32 index, gint32 time)
{
    const SpuTask *tasks = self->problem->tasks, *task = &tasks[index];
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
        gint32 reader = owner_after(self, time, cycle, SPU_PIPE_ODD);
        if (reader != SPU_NONE && tasks[reader].increment == index)
            return reader;
        if (task->increment != SPU_NONE && owner_after(self, time, -cycle, SPU_PIPE_EVEN) == task->increment)
            return task->increment;
    }
    return SPU_NONE;
}

static gint32 choose_time(const Table *self, gint32 index)
{
    const SpuTask *task = &self->problem->tasks[index];
    gint32 latest = task->latest;
    for (guint i = 0; i < self->touching[index]->len; i++) {
        const SpuDelay *delay = &g_array_index(self->touching[index], SpuDelay, i);
        if (delay->from == index && self->times[delay->to] != SPU_NONE)
            latest = MIN(latest, self->times[delay->to] - delay->cycles);
    }
    for (gint32 time = latest; time >= task->earliest && time > latest - self->problem->shape.period; time--)
        if (find_obstacle(self, index, time) == SPU_NONE)
            return time;
    gint32 forced = MIN(latest, self->last_tried[index] - 1);
    return forced >= task->earliest ? forced : task->latest;
}

static void place(Table *self, gint32 index, gint32 time)
{
    for (gint32 obstacle; (obstacle = find_obstacle(self, index, time)) != SPU_NONE;)
        evict(self, obstacle);
    self->times[index] = self->last_tried[index] = time;
    mark_slots(self, index, index);
    for (guint i = 0; i < self->touching[index]->len; i++) {
        const SpuDelay *delay = &g_array_index(self->touching[index], SpuDelay, i);
        gint32 from = self->times[delay->from], to = self->times[delay->to];
        if (from != SPU_NONE && to != SPU_NONE && to < from + delay->cycles)
            evict(self, delay->from == index ? delay->to : delay->from);
    }
}

/* The task with the longest chain leading to it has the least room to give way. */
static gint32 most_urgent(const Table *self)
{
    const SpuTask *tasks = self->problem->tasks;
    gint32 best = SPU_NONE;
    for (gint32 i = 0; i < self->problem->n_tasks; i++)
        if (self->times[i] == SPU_NONE && (best == SPU_NONE || tasks[i].earliest >= tasks[best].earliest))
            best = i;
    return best;
}

static bool fill(Table *self)
{
    for (gint32 budget = PLACEMENTS_PER_TASK * self->problem->n_tasks; budget > 0; budget--) {
        gint32 index = most_urgent(self);
        if (index == SPU_NONE)
            return true;
        place(self, index, choose_time(self, index));
    }
    return false;
}

bool spu_problem_guess(const SpuProblem *self, gint32 *times)
{
    g_autofree gint32 *last_tried = g_new0(gint32, self->n_tasks);
    g_autofree gint32 *owners = g_new0(gint32, 2 * self->shape.period);
    g_autoptr(GPtrArray) touching = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (gint32 i = 0; i < self->n_tasks; i++) {
        times[i] = SPU_NONE;
        last_tried[i] = G_MAXINT32;
        g_ptr_array_add(touching, g_array_new(FALSE, FALSE, sizeof(SpuDelay)));
    }
    for (gint32 i = 0; i < 2 * self->shape.period; i++)
        owners[i] = SPU_NONE;
    for (guint i = 0; i < self->delays->len; i++) {
        const SpuDelay *delay = &g_array_index(self->delays, SpuDelay, i);
        g_array_append_vals(touching->pdata[delay->from], delay, 1);
        g_array_append_vals(touching->pdata[delay->to], delay, 1);
    }
    return fill(&(Table){self, times, last_tried, owners, (GArray **)touching->pdata});
}
