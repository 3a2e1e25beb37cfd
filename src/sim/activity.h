/* When DMA was under way and when the program waited for it, in memory that does not grow with the run. */
#pragma once
#include <glib.h>

#define SPU_MAX_INTERVALS 1024 /* in a lane */

typedef enum { SPU_LANE_GET, SPU_LANE_PUT, SPU_LANE_WAIT, SPU_N_LANES } SpuLaneKind;

typedef struct {
    gint64 begin, end; /* cycles, without @end */
    gint64 busy;       /* fewer than all of them once intervals have been merged */
} SpuBusyInterval;

typedef struct {
    SpuBusyInterval intervals[SPU_MAX_INTERVALS]; /* in order */
    guint n_intervals;
    gint64 resolution; /* intervals that fit into so many cycles together are merged */
    gint64 busy;
} SpuLane;

typedef struct {
    SpuLane lanes[SPU_N_LANES];
    guint64 transfers, bytes;
} SpuActivity;

void spu_activity_clear(SpuActivity *self);
/* Cycles before the lane's last end are not counted again. */
void spu_activity_add(SpuActivity *self, SpuLaneKind kind, gint64 begin, gint64 end);
