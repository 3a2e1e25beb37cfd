/* New code for a loop, ready to be laid out in any Rewrite of its Revision. It either takes the loop's place, or is a
 * fast path that leaves the loop as it is:
 *
 *             cgti  t,count,11         a short count pays for these two alone
 *             brnz  t,fast
 *     loop:   ...                      the original
 *     done:   ...
 *             bi    $0
 *     fast:   each leg's Code          one after the other, through the original's registers
 *             br    loop               for the trips that are left, if any are
 */
#pragma once
#include "schedule/code.h"
#include "schedule/site.h"

#define SPU_SCHEDULE_LOG "spuvis-schedule" /* G_MESSAGES_DEBUG lists every candidate under this name */

typedef enum {
    SPU_LEG_LEAD,
    SPU_LEG_MAIN,
    SPU_LEG_REST, /* the main leg without unrolling, where the original would have too many trips left */
    SPU_LEG_TRAIL,
    SPU_N_LEGS,
} SpuLeg;

/* A kernel's hint displaces the loop's own. This is where that is given again, on the way back to the loop: at the
 * first of these places from which it reaches. */
typedef enum { SPU_REHINT_AT_END, SPU_REHINT_AT_START, SPU_REHINT_AT_DOOR, SPU_REHINT_NOWHERE } SpuRehint;

typedef struct {
    const SpuLoopSite *site;
    SpuCode *legs[SPU_N_LEGS]; /* NULL where there is none; all are shared, by spu_code_ref() */
    SpuCode *choice;           /* the test that leads to a fast path; NULL if that is always entered */
    bool could_choose;         /* a count could keep short runs from new code */
    SpuRehint rehint;

    /* Set by the judge. */
    guint threshold; /* the fewest trips for which the fast path is taken */
    double cycles;   /* steady, for a trip of the original, where it is linked worst */
    double overhead; /* besides those, each time that the loop is entered */
    double score;    /* for all the trips that the loop is taken to make, with a charge for size */
    gint32 growth;   /* bytes */

    /* For the report. */
    SpuLevel level;
    guint unroll;
    SpuBound bound;
    double tests_gain; /* cycles a trip, by the bounds with and without tests of overlap */
    SpuApproach approach;
    SpuRoutine *routine; /* with its tricks */
} SpuLoopPlan;

/* The labels that a plan has placed. Those that it lacks are SPU_NO_LABEL. */
typedef struct {
    SpuLabelId entry;    /* where control goes that went to the loop's head from outside */
    SpuLabelId fast;     /* the start of the new code proper */
    SpuLabelId kernel;   /* of the main leg */
    SpuLabelId original; /* where a fast path hands over */
    SpuLabelId row;      /* where it goes on with the next row of a nest */
    SpuLabelId hint;     /* on the hint that it puts back */
} SpuPlanLabels;

SpuPlanLabels spu_loop_plan_lay_out(const SpuLoopPlan *self, SpuRewrite *rewrite);
void spu_loop_plan_free(SpuLoopPlan *self);
/* Appends @items, and returns the last. A branch among them goes to the label for its goal. Unless @trip_prefix is
 * NULL, each is tagged with its trip. */
SpuPiece *spu_stretch_add_items(SpuStretch *stretch, SpuRewrite *rewrite, const GArray *items, const SpuLabelId *goals,
                                const char *trip_prefix);

/* judge.c: times the plan, and gives a fast path its choice. False if it would be slower than the original for some
 * count or where it may be linked, or grow by more than @most_growth bytes. */
bool spu_loop_plan_judge(SpuLoopPlan *self, gint32 most_growth);
/* The score of code that takes @cycles a trip, and nothing besides. */
double spu_loop_score(const SpuLoopSite *site, double cycles, double overhead, gint32 growth);

/* Whether a fast path that runs to its end leaves one trip to the original, which then wants no hint. */
static inline bool spu_loop_plan_leaves_one_trip(const SpuLoopPlan *self)
{
    const SpuCode *main = self->legs[SPU_LEG_MAIN];
    return main->form == SPU_FORM_DRAINED && main->reserved && main->trips == 1 && !self->legs[SPU_LEG_TRAIL];
}

static inline bool spu_loop_plan_is_in_place(const SpuLoopPlan *self)
{
    return self->legs[SPU_LEG_MAIN]->form == SPU_FORM_IN_PLACE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuLoopPlan, spu_loop_plan_free)
