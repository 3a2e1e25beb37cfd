#include "sim/calls.h"

static void charge(SpuCalls *self, SpuClock *clock, guint index)
{
    clock->tallies[self->open[index].site / 4].called += clock->cycle - self->open[index].since;
    self->open[index].since = clock->cycle;
}

static void enter(SpuCalls *self, SpuClock *clock, guint32 site)
{
    SpuTally *call = &clock->tallies[site / 4];
    call->is_recursive |= call->open_calls++ > 0;
    self->open[self->depth].site = site;
    self->open[self->depth++].since = clock->cycle;
    clock->crossing = (SpuCrossing){call, call, -1};
}

/* A long jump ends the calls within the one that it returns from. */
static void leave(SpuCalls *self, SpuClock *clock, guint32 site)
{
    do {
        charge(self, clock, --self->depth);
        clock->tallies[self->open[self->depth].site / 4].open_calls--;
    } while (self->open[self->depth].site != site);
    clock->crossing = (SpuCrossing){clock->last, &clock->tallies[site / 4], 1};
}

void spu_calls_follow(SpuCalls *self, SpuClock *clock, const SpuStep *branch, guint32 next)
{
    guint32 before_next = (next - 4) & SPU_ADDRESS_MASK;
    clock->crossing.branch = NULL;
    if (before_next == branch->address)
        return;
    if (!(branch->insn.flags & SPU_IS_CALL)) {
        if (clock->tallies[before_next / 4].open_calls)
            leave(self, clock, before_next);
    } else if (self->depth < SPU_MAX_OPEN_CALLS) {
        enter(self, clock, branch->address);
    }
}

void spu_calls_settle(SpuCalls *self, SpuClock *clock)
{
    for (guint i = 0; i < self->depth; i++)
        charge(self, clock, i);
}
