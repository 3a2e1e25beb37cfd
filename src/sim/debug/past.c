#include "sim/debug/past.h"

#include "base/search.h"

#define MOST_CHECKPOINTS 2048

struct SpuPast {
    GPtrArray *checkpoints; /* in order */
    gsize bytes, most_bytes;
};

SpuPast *spu_past_new(const SpuMachine *machine, gsize most_bytes)
{
    SpuPast *self = g_new(SpuPast, 1);
    *self = (SpuPast){g_ptr_array_new_with_free_func((GDestroyNotify)spu_checkpoint_free), 0, most_bytes};
    g_ptr_array_add(self->checkpoints, spu_checkpoint_new(machine, NULL, &self->bytes));
    return self;
}

void spu_past_free(SpuPast *self)
{
    g_ptr_array_unref(self->checkpoints);
    g_free(self);
}

static guint64 moment_of(const SpuPast *self, guint index)
{
    return spu_checkpoint_instructions(self->checkpoints->pdata[index]);
}

static guint count_until(const SpuPast *self, guint64 instructions)
{
    guint count;
    SPU_LOWER_BOUND(count, self->checkpoints->len, moment_of(self, count) <= instructions);
    return count;
}

/* The one that leaves the smallest gap for its distance from the one at @present. */
static guint least_missed(const SpuPast *self, guint present)
{
    guint best = present, last = self->checkpoints->len - 1;
    double now = (double)moment_of(self, present), least = G_MAXDOUBLE;
    for (guint i = 1; i <= last; i++) {
        double moment = (double)moment_of(self, i);
        double gap = (double)(moment_of(self, MIN(i + 1, last)) - moment_of(self, i - 1));
        if (i != present && gap / ABS(moment - now) < least) {
            least = gap / ABS(moment - now);
            best = i;
        }
    }
    return best;
}

SpuCheckpoint *spu_past_borrow(SpuPast *self, const SpuMachine *machine)
{
    return spu_checkpoint_new(machine, spu_past_by_instructions(self, spu_machine_instructions(machine)), &self->bytes);
}

void spu_past_keep(SpuPast *self, const SpuMachine *machine)
{
    guint present = count_until(self, spu_machine_instructions(machine));
    if (moment_of(self, present - 1) == spu_machine_instructions(machine))
        return;
    g_ptr_array_insert(self->checkpoints, (int)present, spu_past_borrow(self, machine));
    while (self->checkpoints->len > 1 &&
           (self->bytes > self->most_bytes || self->checkpoints->len > MOST_CHECKPOINTS)) {
        guint dropped = least_missed(self, present);
        g_ptr_array_remove_index(self->checkpoints, dropped);
        present -= dropped <= present;
    }
}

const SpuCheckpoint *spu_past_by_instructions(const SpuPast *self, guint64 instructions)
{
    return self->checkpoints->pdata[count_until(self, instructions) - 1];
}

const SpuCheckpoint *spu_past_by_cycles(const SpuPast *self, guint64 cycles)
{
    guint count;
    SPU_LOWER_BOUND(count, self->checkpoints->len, spu_checkpoint_cycles(self->checkpoints->pdata[count]) <= cycles);
    return self->checkpoints->pdata[count - 1];
}

gsize spu_past_bytes(const SpuPast *self)
{
    return self->bytes;
}
