/* How far a span can go in each direction before it would change what the program computes. */
#pragma once
#include "analysis/dependence.h"
#include "rewrite/span.h"
#include "transform/move/move.h"

/* Places in order: before an instruction, then after it. */
static inline guint32 spu_place_rank(SpuMovePlace place)
{
    return 2 * place.address + (place.kind == SPU_PLACE_AFTER);
}

/* A displacement that changes because a load or store and its pointer's ai pass each other. */
typedef struct {
    guint32 rank; /* of the nearest place that needs it */
    guint32 access;
    gint32 added;
} SpuOffsetChange;

typedef enum {
    SPU_HEADING_UP,
    SPU_HEADING_DOWN,
    SPU_HEADING_AROUND, /* off the loop's top, and up from its branch in the previous iteration */
    SPU_N_HEADINGS,
} SpuHeading;

typedef struct {
    SpuHeading way;
    guint32 limit;       /* the rank of the farthest place */
    SpuMessages *reason; /* why it is no farther */
    GArray *rewrites;    /* SpuOffsetChange */
    /* From this rank on, text is passed that may change what the span's text means, or that the span may change. Only
     * assembling can tell. */
    guint32 doubt;
    gint32 doubted; /* that statement, or SPU_NONE */
    /* From this rank on, the move is right only for the addresses and conditions as they are now. */
    bool relies;
    guint32 reliance;
} SpuReach;

/* @loop is the selected one, or NULL. *@dependences is NULL at first, and the caller's to free: the thousands of
 * expansions that a macro may have in one function share it. */
void spu_reach_find(const SpuAnalysis *analysis, const SpuSpan *span, const SpuLoop *loop, SpuMoveFlags flags,
                    const SpuPromises *promises, SpuDependences **dependences, SpuReach reaches[SPU_N_HEADINGS]);
void spu_reach_clear(SpuReach *self);

/* The statement before which code runs once on every way into @loop; NULL if there is none. */
const SpuStatement *spu_prologue_anchor(const SpuProgram *program, const SpuLoop *loop);

/* Whether @rank is @mark or farther this way. */
static inline bool spu_reach_passes(const SpuReach *self, guint32 rank, guint32 mark)
{
    return self->way == SPU_HEADING_DOWN ? rank >= mark : rank <= mark;
}
