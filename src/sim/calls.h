/* Follows calls and returns, so that a profile can tell what each call has cost. */
#pragma once
#include "sim/clock.h"

#define SPU_MAX_OPEN_CALLS 8192u /* as many frames as local store can hold; further calls are not followed */

typedef struct {
    guint depth;
    struct {
        guint32 site;
        gint64 since;
    } open[SPU_MAX_OPEN_CALLS];
} SpuCalls;

/* The timed @clock has just issued the call or indirect @branch, after which comes @next. */
void spu_calls_follow(SpuCalls *self, SpuClock *clock, const SpuStep *branch, guint32 next);
/* Charges the calls that have not returned with their cycles so far. */
void spu_calls_settle(SpuCalls *self, SpuClock *clock);
