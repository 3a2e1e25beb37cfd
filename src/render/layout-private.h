#pragma once
#include "render/layout.h"

#define SPU_LONGEST_BAR 15 /* a hint's, in cycles */
#define SPU_GRID_CYCLES 5  /* between the timeline view's grid lines */

typedef struct {
    guint32 row;
    guint32 column;  /* its cycle, counted with long stalls collapsed */
    guint32 stalled; /* how many of the columns up to it are empty */
    bool is_folded;
    bool opens_call; /* folded or not */
} SpuEventSpot;

struct SpuLayout {
    SpuAnalysis *analysis;
    SpuTimeline *timeline;
    SpuLayoutOptions options; /* without its pointers */
    SpuWidths widths;
    guint begin, end;    /* the events that are shown */
    SpuEventSpot *spots; /* by event */
    guint n_rows, n_columns;
    bool has_collapsed;
};

static inline const SpuEvent *spu_layout_event(const SpuLayout *self, guint event)
{
    return &self->timeline->events[event];
}

/* The first event in or below @row; self->end if there is none. */
guint spu_layout_event_from(const SpuLayout *self, guint row);
SpuWidths spu_layout_measure_widths(const SpuLayout *self);
/* Of a conditional branch. */
bool spu_layout_is_taken(const SpuLayout *self, guint event);
/* Whether the user may say which way @event goes: a conditional branch that closes no loop. */
bool spu_layout_is_choice(const SpuLayout *self, guint event);
