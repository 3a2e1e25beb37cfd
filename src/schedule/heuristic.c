/* Iterative modulo scheduling (B. R. Rau, 1994), run backward from the closing branch so that values are made as late
 * as they can be. A task that finds no free slot takes one, and what it displaces is placed again. */
#include "schedule/slots.h"

#define PLACEMENTS_PER_TASK 12

/* A task is never forced into the same place twice running. */
static gint32 choose_time(const SpuSlots *slots, gint32 index, gint32 last_tried)
{
    const SpuSlotTask *task = &slots->problem->tasks[index];
    gint32 earliest, latest;
    spu_slots_window(slots, index, &earliest, &latest);
    for (gint32 time = latest; time >= task->earliest && time > latest - slots->problem->shape.period; time--)
        if (spu_slots_find_obstacle(slots, index, time) == SPU_NONE)
            return time;
    gint32 forced = MIN(latest, last_tried - 1);
    return forced >= task->earliest ? forced : task->latest;
}

static void force(SpuSlots *slots, gint32 index, gint32 time)
{
    const GArray *delays = slots->touching->pdata[index];
    for (gint32 obstacle; (obstacle = spu_slots_find_obstacle(slots, index, time)) != SPU_NONE;)
        spu_slots_evict(slots, obstacle);
    spu_slots_place(slots, index, time);
    for (guint i = 0; i < delays->len; i++) {
        const SpuDelay *delay = &g_array_index(delays, SpuDelay, i);
        gint32 from = slots->times[delay->from], to = slots->times[delay->to];
        if (from != SPU_NONE && to != SPU_NONE && to < from + delay->cycles)
            spu_slots_evict(slots, delay->from == index ? delay->to : delay->from);
    }
}

/* The task with the longest chain leading to it has the least room to give way. But counters go first, since each
 * keeps all that goes by it out of the cycles that follow. */
static gint32 most_urgent(const SpuSlots *slots)
{
    const SpuSlotTask *tasks = slots->problem->tasks;
    gint32 best = SPU_NONE;
    for (gint32 i = 0; spu_body_is_counter(slots->problem->graph->body, i); i++)
        if (slots->times[i] == SPU_NONE && slots->times[spu_body_size(slots->problem->graph->body) - 1] != SPU_NONE)
            return i;
    for (gint32 i = 0; i < slots->problem->n_tasks; i++)
        if (slots->times[i] == SPU_NONE && (best == SPU_NONE || tasks[i].earliest >= tasks[best].earliest))
            best = i;
    return best;
}

bool spu_problem_guess(const SpuProblem *self, gint32 *times)
{
    g_autofree gint32 *last_tried = g_new0(gint32, self->n_tasks);
    for (gint32 i = 0; i < self->n_tasks; i++) {
        times[i] = SPU_NONE;
        last_tried[i] = G_MAXINT32;
    }
    g_autoptr(SpuSlots) slots = spu_slots_new(self, times);
    for (gint32 budget = PLACEMENTS_PER_TASK * self->n_tasks; budget > 0; budget--) {
        gint32 index = most_urgent(slots);
        if (index == SPU_NONE)
            return true;
        last_tried[index] = choose_time(slots, index, last_tried[index]);
        force(slots, index, last_tried[index]);
    }
    return false;
}
