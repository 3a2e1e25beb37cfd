/* A loop in its function: how it is entered, where new code can stand, and what it costs as it is. */
#pragma once
#include "rewrite/arrangement.h"
#include "schedule/nest.h"
#include "schedule/options.h"
#include "transform/loop.h"

#define SPU_FETCH_BYTES 128u
#define SPU_MAX_LINK_SHIFTS (SPU_FETCH_BYTES / 8)

/* Where the test for a fast path goes. */
typedef enum {
    SPU_DOOR_NONE,
    SPU_DOOR_AHEAD, /* of the head's label; branches from outside are aimed at it */
    SPU_DOOR_HINT,  /* before the hint that stands just ahead of the loop, whose distance to its branch then stays */
    SPU_DOOR_JUMP,  /* before the branch by which the loop is entered in its middle */
    SPU_DOOR_LABEL, /* after the head's label, by which unknown code enters too, so the loop gets a new one */
} SpuDoor;

typedef struct {
    SpuRevision *revision; /* borrowed */
    const SpuLoop *loop;
    guint32 head, done; /* as a routine's */
    bool is_straight;
    bool is_replaceable; /* it is one piece, entered at its top and left at its end */

    SpuDoor door;
    guint32 way_in; /* the instruction outside that falls or jumps into the head, or SPU_NO_ADDRESS */
    GArray *jumps;  /* guint32: the branches outside that name the head */
    guint32 berth;  /* a branch that nothing falls through, after which a fast path can stand; or SPU_NO_ADDRESS */

    bool has_nest;
    SpuNest nest;
    bool has_fast_path; /* from an earlier optimization */

    guint32 hint, hint_branch, hint_target; /* the one ahead of the loop that serves it, or SPU_NO_ADDRESS */
    bool is_hinted_late;                    /* or not at all, so that a single trip misses no branch */
    bool misses;                            /* every trip ends in a missed branch */

    guint n_shifts;                     /* the places in a block of fetch where it may be linked, evenly spaced */
    double steady[SPU_MAX_LINK_SHIFTS]; /* cycles for a trip at each */
    double cycles;                      /* and where it stands now */
    double trips;                       /* that it is taken to make each time */
    bool is_measured;                   /* a run has counted them */
    bool has_fixed_count;               /* it makes just those */

    SpuRewrite *untouched;
    SpuArrangement *original; /* of that */
} SpuLoopSite;

/* @routine is of @loop, and has its count if it has one. */
SpuLoopSite *spu_loop_site_new(SpuRevision *revision, const SpuLoop *loop, const SpuRoutine *routine,
                               const SpuLikelihoods *likelihoods);
void spu_loop_site_free(SpuLoopSite *self);

/* The count of @routine, with what is known of the registers on the way in. */
SpuSum spu_count_on_entry(const SpuRoutine *routine);
/* @count, a sum of inputs of @routine, from fewer registers if the code just ahead of the loop has made those from
 * others that it has not changed since: as when it has made a pointer's end from its start and a length. */
SpuSum spu_loop_site_shorten_count(const SpuLoopSite *self, SpuRoutine *routine, SpuSum count);
/* Why the words of @loop must stay as they are; else NULL. The caller frees it. */
SpuPhrase *spu_loop_obstacle(SpuRevision *revision, const SpuLoop *loop);

static inline guint32 spu_loop_site_shift(const SpuLoopSite *self, guint index)
{
    return index * SPU_FETCH_BYTES / self->n_shifts;
}

/* As if the program were linked @bytes further on. */
static inline void spu_step_shift(SpuStep *step, guint32 bytes)
{
    guint32 *addresses[] = {&step->address, &step->hint_branch, &step->hint_target};
    for (guint i = 0; i < G_N_ELEMENTS(addresses); i++)
        *addresses[i] += *addresses[i] == SPU_NO_ADDRESS ? 0 : bytes;
}
