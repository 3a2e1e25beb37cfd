#include "schedule/problem.h"

#define MAX_EMPTY_SLOTS 2

static SpuSlotTask task_of(const SpuProblem *self, const SpuBodyOperation *operation)
{
    const SpuCpu *cpu = self->graph->cpu;
    guint unit = operation->insn.unit;
    bool blocks = unit == SPU_UNIT_DP && cpu->double_block;
    SpuSlotTask task = {.latest = self->shape.period * self->shape.stages - 1,
                        .pipes = blocks ? 1 << SPU_PIPE_EVEN | 1 << SPU_PIPE_ODD : 1 << spu_unit_pipe(unit),
                        .length = blocks ? 1 + cpu->double_block : 1,
                        .holds_float = unit == SPU_UNIT_FI,
                        .slips = unit == SPU_UNIT_SP || (unit == SPU_UNIT_DP && cpu->double_slips),
                        .increment = SPU_NONE};
    if (spu_operation_is_virtual(operation))
        task.pipes = 0;
    /* Only a block has one. It may guard a run that starts earlier, so it comes no later than it did. */
    if (operation->insn.op == SPU_OP_HBRP)
        task.latest = MIN(task.latest, (gint32)(operation->origin - self->graph->body->routine->first) / 8);
    for (guint n = 0; n < operation->uses->len; n++)
        if (spu_use_at(operation, n)->is_folded)
            task.increment = spu_use_at(operation, n)->producer;
    return task;
}

static void leave_odd_slot(SpuProblem *self, gint32 first, gint32 last)
{
    gint32 period = self->shape.period, start = period * (self->shape.stages - 1);
    self->tasks[self->n_tasks++] =
        (SpuSlotTask){start + CLAMP(first, 0, period - 1), start + CLAMP(last, 0, period - 1), 1 << SPU_PIPE_ODD, 1,
                      .increment = SPU_NONE};
}

static void list_tasks(SpuProblem *self)
{
    const SpuBody *body = self->graph->body;
    self->tasks = g_new0(SpuSlotTask, spu_body_size(body) + MAX_EMPTY_SLOTS);
    for (; self->n_tasks < spu_body_size(body); self->n_tasks++)
        self->tasks[self->n_tasks] = task_of(self, spu_body_at(body, self->n_tasks));
    self->tasks[self->n_tasks - 1].earliest = self->tasks[self->n_tasks - 1].latest;
    if (self->shape.guarded) {
        leave_odd_slot(self, 0, SPU_FIRST_GUARD_WITHIN / 2 - 1);
        leave_odd_slot(self, SPU_FIRST_GUARD_WITHIN / 2 + 1, SPU_SECOND_GUARD_WITHIN / 2 - 1);
    }
}

static void add_delay(SpuProblem *self, gint32 from, gint32 to, gint32 latency, gint32 distance)
{
    SpuDelay delay = {from, to, latency - distance * self->shape.period};
    if (from != to || delay.cycles > 0)
        g_array_append_val(self->delays, delay);
}

/* A value is read before its web starts again in the same register. */
static void limit_lifetimes(SpuProblem *self, gint32 user)
{
    const SpuGraph *graph = self->graph;
    const SpuBodyOperation *operation = spu_body_at(graph->body, user);
    for (guint n = 0; n < operation->uses->len; n++) {
        const SpuUse *use = spu_use_at(operation, n);
        if (use->producer == SPU_NONE || use->is_folded || graph->webs[use->producer].is_ring)
            continue;
        SpuWeb web = graph->webs[use->producer];
        add_delay(self, user, web.head, spu_graph_order_latency(graph, user, web.head), 1 - use->distance - web.shift);
    }
}

static void list_delays(SpuProblem *self)
{
    const SpuGraph *graph = self->graph;
    self->delays = g_array_new(FALSE, FALSE, sizeof(SpuDelay));
    for (guint i = 0; i < graph->edges->len; i++) {
        const SpuEdge *edge = &g_array_index(graph->edges, SpuEdge, i);
        add_delay(self, edge->from, edge->to, edge->latency, edge->distance);
    }
    for (gint32 user = 0; graph->body->approach.level != SPU_LEVEL_REORDER && user < spu_body_size(graph->body); user++)
        limit_lifetimes(self, user);
}

/* A cycle of delays that cannot be met keeps narrowing windows, until one is empty. */
static bool narrow_windows(SpuProblem *self)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (guint i = 0, count = self->delays->len; i < count; i++) {
            const SpuDelay *ahead = &g_array_index(self->delays, SpuDelay, i);
            const SpuDelay *back = &g_array_index(self->delays, SpuDelay, count - 1 - i);
            SpuSlotTask *to = &self->tasks[ahead->to], *from = &self->tasks[back->from];
            gint32 earliest = self->tasks[ahead->from].earliest + ahead->cycles;
            gint32 latest = self->tasks[back->to].latest - back->cycles;
            changed |= earliest > to->earliest || latest < from->latest;
            to->earliest = MAX(to->earliest, earliest);
            from->latest = MIN(from->latest, latest);
            if (to->earliest > to->latest || from->earliest > from->latest)
                return false;
        }
    }
    return true;
}

gint32 spu_problem_load(const SpuProblem *self, SpuPipe pipe)
{
    gint32 load = 0, longest = 1;
    for (gint32 i = 0; i < self->n_tasks; i++) {
        load += self->tasks[i].pipes >> pipe & 1 ? self->tasks[i].length : 0;
        longest = MAX(longest, self->tasks[i].length);
    }
    /* Without a branch to end it, the last task may hang over the end. */
    bool is_open = self->tasks[spu_body_size(self->graph->body) - 1].pipes == 0;
    return is_open ? load - (longest - 1) : load;
}

SpuProblem *spu_problem_new(const SpuGraph *graph, SpuShape shape)
{
    g_autoptr(SpuProblem) self = g_new0(SpuProblem, 1);
    self->graph = graph;
    self->shape = shape;
    list_tasks(self);
    list_delays(self);
    if (MAX(spu_problem_load(self, SPU_PIPE_EVEN), spu_problem_load(self, SPU_PIPE_ODD)) > shape.period ||
        !narrow_windows(self))
        return NULL;
    return g_steal_pointer(&self);
}

void spu_problem_free(SpuProblem *self)
{
    g_free(self->tasks);
    g_array_unref(self->delays);
    g_free(self);
}

gint32 spu_problem_slot_after(const SpuProblem *self, gint32 slot, gint32 cycles)
{
    gint32 period = self->shape.period, later = slot + cycles;
    if (self->graph->body->routine->is_loop)
        return (later % period + period) % period;
    return later >= 0 && later < period ? later : SPU_NONE;
}

bool spu_deadline_has_passed(const SpuDeadline *self)
{
    gint64 now = g_get_monotonic_time();
    spu_job_report(self->job, (double)(MIN(now, self->end) - self->start) / (double)MAX(self->end - self->start, 1), 0);
    return now >= self->end || spu_job_is_cancelled(self->job);
}
