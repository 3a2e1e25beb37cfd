/* A recording of the engine's work, which diagrams and reports are made from. */
#pragma once
#include "timing/engine.h"

typedef struct {
    SpuStep step;
    SpuIssue issue;
    gint32 blame;         /* index of the event that caused the stall; -1 if none or it is not in this timeline */
    guint32 blame_origin; /* that instruction's address in the Program even then, or SPU_NO_ADDRESS */
    guint8 latency;
    bool dual;       /* shares its cycle, as the first or the second */
    gint8 iteration; /* -1 and 1 for the ghosts around a settled iteration, else 0 */
} SpuEvent;

/* Reference-counted; immutable once recorded. Issue cycles never decrease. */
typedef struct {
    const SpuCpu *cpu;
    SpuEvent *events;
    guint n_events;

    guint capacity; /* private from here */
    gint32 last_writer[SPU_N_REGISTERS + 1];
    gint32 last_of_unit[SPU_N_UNITS];
} SpuTimeline;

SpuTimeline *spu_timeline_new(const SpuCpu *cpu, guint expected_events);
SpuTimeline *spu_timeline_ref(SpuTimeline *self);
void spu_timeline_unref(SpuTimeline *self);

/* Appends what spu_engine_step() returned for @step. */
SpuEvent *spu_timeline_record(SpuTimeline *self, const SpuStep *step, const SpuIssue *issue);
/* Issues @step, after which execution goes to @next, and appends it. */
SpuEvent *spu_timeline_step(SpuTimeline *self, SpuEngine *engine, const SpuStep *step, guint32 next);
/* Ends the recording with as many @times more iterations like the one recorded, each @cycles after the one before.
 * The timeline must have been made with room for them. */
void spu_timeline_repeat(SpuTimeline *self, guint times, gint64 cycles);
/* A new timeline of @count events from @first, with @zero subtracted from their cycles. */
SpuTimeline *spu_timeline_slice(const SpuTimeline *self, guint first, guint count, gint64 zero);
/* An engine in the straight view, as it stood before the event at @index of a straight timeline. */
void spu_timeline_resume(const SpuTimeline *self, guint index, SpuEngine *engine);

/* The event whose result operand @slot of event @index reads (an index into SpuInsn.reads), or -1. */
gint32 spu_timeline_producer(const SpuTimeline *self, guint index, guint slot);
/* The indexes (guint) of the events that read the result of event @index. */
GArray *spu_timeline_consumers(const SpuTimeline *self, guint index);
/* The indexes (guint), in order, of the chain of register dependences with the greatest total latency. It
 * ends in a settled iteration itself, and starts in the one before if that stalls it. */
GArray *spu_timeline_critical_path(const SpuTimeline *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuTimeline, spu_timeline_unref)
