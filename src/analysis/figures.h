/* The numbers and timelines of a selection. */
#pragma once
#include "analysis/path.h"
#include "analysis/selection.h"
#include "timing/steady.h"

typedef enum { SPU_VIEW_STRAIGHT, SPU_VIEW_STEADY } SpuView;

/* Rules that no listing or measurement backs, on which a figure rests. */
typedef enum {
    SPU_ASSUMES_EDP = 1 << 0,
    SPU_ASSUMES_CHANNEL_READY = 1 << 1,   /* a channel that can block never does */
    SPU_ASSUMES_HINT_IS_RIGHT = 1 << 2,   /* the target of an hbr */
    SPU_ASSUMES_HINTS_OVERLAP = 1 << 3,   /* the old hint serves until a new one has loaded */
    SPU_ASSUMES_WRITE_ORDER = 1 << 4,     /* a write that would finish before an earlier one does not wait */
    SPU_ASSUMES_SPECIAL_IS_FREE = 1 << 5, /* fscrrd, fscrwr, mfspr, mtspr, halts and stops cost only their slot */
} SpuAssumptions;

typedef struct {
    guint even, odd;   /* instructions on each pipe, without nops */
    double recurrence; /* cycles per iteration of the slowest chain carried round the loop */
    double memory;     /* likewise, through a store and a load of certainly the same quadword */
    /* No schedule beats this: the largest of the four, and of the cycles for which double precision holds both
     * pipes. */
    double best;
} SpuBounds;

typedef struct {
    double pixels;
    guint instructions; /* nops included */
    guint nops;
    gint64 cycles;                       /* first issue to last, both included, in the straight view */
    gint64 breakdown[SPU_N_CYCLE_KINDS]; /* of those cycles */
    guint registers;                     /* distinct ones read or written */
    SpuBounds bounds;                    /* of a loop's path, else of the selection */
    guint assumptions;                   /* SpuAssumptions */

    bool is_loop; /* the rest is for a loop */
    SpuSteady steady;
    guint steady_instructions; /* on its path, callees and nops included */
    guint steady_nops;
    guint stride; /* the bytes by which its stores, else its loads, move on in an iteration; 0 if that is not known */
} SpuFigures;

SpuFigures spu_figures_measure(const SpuAnalysis *analysis, const SpuSelection *selection);
/* The same, for a caller that has the @path of the selection's loop and its @steady cycles already. */
SpuFigures spu_figures_complete(const SpuAnalysis *analysis, const SpuSelection *selection, const SpuPath *path,
                                const SpuSteady *steady);
/* The same for instructions that are in no Program yet. @pass is NULL unless they are a loop. Addresses need
 * a Program, so the stride and the memory bound are 0. */
SpuFigures spu_figures_of(const SpuTimeline *straight, const SpuPass *pass, double pixels);
/* Only the steady cycles, which is quicker. */
double spu_loop_cost(const SpuAnalysis *analysis, const SpuLoop *loop);
SpuBounds spu_bounds_measure(const SpuCpu *cpu, const SpuStep *steps, guint n_steps, bool is_loop);
/* @relays are those of spu_traffic_follow() for the same @pass. */
void spu_bounds_add_memory(SpuBounds *self, const SpuCpu *cpu, const SpuPass *pass, const GArray *relays);

/* The selection's events, with its first issue in cycle 0. What is no loop has only the straight view. */
SpuTimeline *spu_selection_timeline(const SpuAnalysis *analysis, const SpuSelection *selection, SpuView view);

/* The slowest chain carried round a loop, through registers or memory. */
static inline double spu_bounds_chain(const SpuBounds *self)
{
    return MAX(self->recurrence, self->memory);
}

/* What gains are counted in: a loop's steady cycles, else the straight ones. */
static inline double spu_figures_cost(const SpuFigures *self)
{
    return self->is_loop ? self->steady.cycles : (double)self->cycles;
}

/* 0 rather than infinity, for a selection without code. */
static inline double spu_ratio(double count, double per)
{
    return per > 0 ? count / per : 0;
}
