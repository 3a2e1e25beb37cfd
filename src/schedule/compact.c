/* Shortens the lives of a schedule's values by simulated annealing: a task moves to a free slot, or trades slots with
 * another. The sum of the lives, divided by the period, is how many registers are in use on average. */
#include "schedule/slots.h"

#include <math.h>

#define SEED 1
#define MOVES_PER_TASK 300
#define FIRST_TEMPERATURE 0.15 /* in periods */
#define LAST_TEMPERATURE 0.5   /* in cycles */

typedef struct {
    gint32 user, cycles; /* that its iteration starts after the producer's */
} Reading;

typedef struct {
    SpuSlots *slots;
    const SpuBody *body;
    GPtrArray *readings; /* by operation: an array of Reading */
    GRand *random;
} Annealing;

static gint32 life_of(const Annealing *self, gint32 producer)
{
    const GArray *readings = self->readings->pdata[producer];
    const gint32 *times = self->slots->times;
    gint32 end = times[producer];
    for (guint i = 0; i < readings->len; i++)
        end = MAX(end, times[g_array_index(readings, Reading, i).user] + g_array_index(readings, Reading, i).cycles);
    return end - times[producer];
}

static bool is_read(const SpuUse *use)
{
    return use->producer != SPU_NONE && !use->is_folded;
}

/* Of the values that the task makes or reads. */
static gint32 lives_around(const Annealing *self, gint32 index)
{
    if (index == SPU_NONE || index >= spu_body_size(self->body))
        return 0;
    const SpuBodyOperation *operation = spu_body_at(self->body, index);
    gint32 sum = life_of(self, index);
    for (guint n = 0; n < operation->uses->len; n++)
        sum += is_read(spu_use_at(operation, n)) ? life_of(self, spu_use_at(operation, n)->producer) : 0;
    return sum;
}

/* In the slot of @time, as near to @near as its delays allow. */
static bool try_slot(SpuSlots *slots, gint32 index, gint32 time, gint32 near)
{
    gint32 period = slots->problem->shape.period, earliest, latest;
    spu_slots_window(slots, index, &earliest, &latest);
    time += period * (gint32)lround((double)(near - time) / period);
    time += time < earliest ? period : time > latest ? -period : 0;
    if (time < earliest || time > latest || spu_slots_find_obstacle(slots, index, time) != SPU_NONE)
        return false;
    spu_slots_place(slots, index, time);
    return true;
}

static void put_back(SpuSlots *slots, const gint32 tasks[2], const gint32 times[2])
{
    for (guint i = 0; i < 2; i++)
        if (tasks[i] != SPU_NONE && slots->times[tasks[i]] != SPU_NONE)
            spu_slots_evict(slots, tasks[i]);
    for (guint i = 0; i < 2; i++)
        if (tasks[i] != SPU_NONE)
            spu_slots_place(slots, tasks[i], times[i]);
}

static void try_move(Annealing *self, gint32 index, double temperature)
{
    SpuSlots *slots = self->slots;
    gint32 earliest, latest, old = slots->times[index];
    spu_slots_window(slots, index, &earliest, &latest);
    if (earliest == latest)
        return;
    gint32 time = g_rand_int_range(self->random, earliest, latest + 1);
    spu_slots_evict(slots, index);
    gint32 other = spu_slots_find_obstacle(slots, index, time);
    spu_slots_place(slots, index, old);

    const gint32 tasks[] = {index, other}, times[] = {old, other == SPU_NONE ? 0 : slots->times[other]};
    gint32 before = lives_around(self, index) + lives_around(self, other);
    spu_slots_evict(slots, index);
    if (other != SPU_NONE)
        spu_slots_evict(slots, other);
    bool fits = try_slot(slots, index, time, time) && (other == SPU_NONE || try_slot(slots, other, old, times[1]));
    gint32 loss = fits ? lives_around(self, index) + lives_around(self, other) - before : 0;
    if (!fits || (loss > 0 && g_rand_double(self->random) >= exp(-loss / temperature)))
        put_back(slots, tasks, times);
}

static GPtrArray *list_readings(const SpuBody *body, gint32 period)
{
    GPtrArray *readings = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (gint32 i = 0; i < spu_body_size(body); i++)
        g_ptr_array_add(readings, g_array_new(FALSE, FALSE, sizeof(Reading)));
    for (gint32 user = 0; user < spu_body_size(body); user++) {
        for (guint n = 0; n < spu_body_at(body, user)->uses->len; n++) {
            const SpuUse *use = spu_use_at(spu_body_at(body, user), n);
            if (is_read(use))
                g_array_append_vals(readings->pdata[use->producer], &(Reading){user, use->distance * period}, 1);
        }
    }
    return readings;
}

void spu_problem_compact(const SpuProblem *self, gint32 *times)
{
    g_autoptr(SpuSlots) slots = spu_slots_new(self, times);
    g_autoptr(GPtrArray) readings = list_readings(self->graph->body, self->shape.period);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    Annealing annealing = {slots, self->graph->body, readings, random};
    double temperature = FIRST_TEMPERATURE * self->shape.period;
    double cooling = pow(LAST_TEMPERATURE / temperature, 1.0 / MOVES_PER_TASK);
    for (guint round = 0; round < MOVES_PER_TASK; round++) {
        for (gint32 index = 0; index < self->n_tasks; index++)
            try_move(&annealing, index, temperature);
        temperature *= cooling;
    }
}
