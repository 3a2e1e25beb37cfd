/* Feeds executed instructions to the pipeline engine and keeps count of what they cost. It remembers the engine's
 * result for each block and entry state, since a program meets the same few again and again. */
#pragma once
#include "sim/machine.h"

#define SPU_NEVER G_MAXINT64

/* Instructions that were executed one after the other. */
typedef struct {
    const SpuStep *steps;
    guint count;
    guint64 serial;  /* the same whenever the steps are; 0 if they are not worth remembering */
    guint32 outcome; /* the address executed next, or after hbr the target that it names */
} SpuExecutedSteps;

typedef struct SpuClockState SpuClockState;

/* What the engine made of a passage. */
typedef struct {
    guint64 serial;
    guint32 outcome;
    guint32 cycles;
    SpuClockState *from, *to;
    guint64 repeats; /* not yet tallied */
    guint32 miss;    /* cycles lost by the branch before it */
    guint32 first, count;
    bool taken;
    gint64 breakdown[SPU_N_CYCLE_KINDS];
    guint8 costs[]; /* cycles, by instruction */
} SpuTransition;

struct SpuClockState {
    SpuTransition *latest, *previous; /* that were taken from here */
    SpuEngineKey key;
};

/* The latest call or return. Its miss is known only later, and belongs to the code that it leaves. */
typedef struct {
    SpuTally *branch, *call;
    gint64 sign;
} SpuCrossing;

typedef struct {
    gint64 cycle;         /* of the last issue */
    gint64 hold;          /* the next instruction issues no earlier */
    SpuClockState *state; /* the engine's, while @engine itself is out of date; or NULL */
    SpuTally *last;       /* of the last instruction */
    SpuCrossing crossing;
    SpuTimeline *timeline;
    SpuTally *tallies; /* NULL for an untimed clock */
    gint64 breakdown[SPU_N_CYCLE_KINDS];
    GHashTable *states, *transitions;
    gsize remembered_bytes;
    SpuEngine engine;
} SpuClock;

/* All of a timed clock but its tallies, in a form that any other can take. */
typedef struct {
    gint64 cycle, hold, sign;
    gssize last, branch, call; /* indexes of tallies, or -1 */
    gint64 breakdown[SPU_N_CYCLE_KINDS];
    SpuEngine engine;
} SpuClockMoment;

void spu_clock_init(SpuClock *self, const SpuCpu *cpu, bool timed);
void spu_clock_clear(SpuClock *self);
/* The next instruction comes from @address, as after an interrupt. */
void spu_clock_redirect(SpuClock *self, guint32 address);
/* Brings the tallies and the breakdown up to date. */
void spu_clock_settle(SpuClock *self);
/* Both need a settled clock. Restoring ends any recording. */
SpuClockMoment spu_clock_save(const SpuClock *self);
void spu_clock_restore(SpuClock *self, const SpuClockMoment *moment);
void spu_clock_time_slowly(SpuClock *self, const SpuExecutedSteps *passage);

static inline bool spu_transition_fits(const SpuTransition *self, const SpuExecutedSteps *passage)
{
    return self && self->serial == passage->serial && self->outcome == passage->outcome;
}

static inline void spu_clock_charge_miss(SpuClock *self, gint64 cycles)
{
    if (!cycles)
        return;
    self->last->cycles += cycles;
    self->last->stalls += cycles;
    if (self->last == self->crossing.branch)
        self->crossing.call->called += self->crossing.sign * cycles;
}

static inline void spu_clock_repeat(SpuClock *self, SpuTransition *transition)
{
    transition->repeats++;
    spu_clock_charge_miss(self, transition->miss);
    self->last = &self->tallies[transition->first + transition->count - 1];
    self->cycle += transition->cycles;
    self->state = transition->to;
}

/* While the clock is held or records, a passage must have no serial. */
G_ALWAYS_INLINE static inline void spu_clock_time(SpuClock *self, SpuExecutedSteps passage)
{
    const SpuClockState *state = self->state;
    if (G_LIKELY(state && spu_transition_fits(state->latest, &passage)))
        spu_clock_repeat(self, state->latest);
    else if (state && spu_transition_fits(state->previous, &passage))
        spu_clock_repeat(self, state->previous);
    else if (!self->tallies)
        self->cycle = MAX(self->cycle + 1, self->hold) + passage.count - 1;
    else
        spu_clock_time_slowly(self, &(SpuExecutedSteps){passage.steps, passage.count, passage.serial, passage.outcome});
}
