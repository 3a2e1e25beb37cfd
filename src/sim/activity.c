#include "sim/activity.h"

void spu_activity_clear(SpuActivity *self)
{
    for (guint kind = 0; kind < SPU_N_LANES; kind++) {
        SpuLane *lane = &self->lanes[kind];
        lane->n_intervals = 0;
        lane->resolution = lane->busy = 0;
    }
    self->transfers = self->bytes = 0;
}

static void append(SpuLane *lane, SpuBusyInterval interval)
{
    SpuBusyInterval *last = lane->n_intervals ? &lane->intervals[lane->n_intervals - 1] : NULL;
    if (last && interval.end - last->begin <= lane->resolution) {
        last->end = interval.end;
        last->busy += interval.busy;
    } else {
        lane->intervals[lane->n_intervals++] = interval;
    }
}

static void coarsen(SpuLane *lane)
{
    guint count = lane->n_intervals;
    lane->resolution = MAX(2 * lane->resolution, 1);
    lane->n_intervals = 0;
    for (guint i = 0; i < count; i++)
        append(lane, lane->intervals[i]);
}

void spu_activity_add(SpuActivity *self, SpuLaneKind kind, gint64 begin, gint64 end)
{
    SpuLane *lane = &self->lanes[kind];
    if (lane->n_intervals)
        begin = MAX(begin, lane->intervals[lane->n_intervals - 1].end);
    if (end <= begin)
        return;
    while (lane->n_intervals == SPU_MAX_INTERVALS)
        coarsen(lane);
    append(lane, (SpuBusyInterval){begin, end, end - begin});
    lane->busy += end - begin;
}
