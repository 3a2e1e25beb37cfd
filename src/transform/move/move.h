/* Moving instructions: where they may go, what that gains, and the edit that does it. */
#pragma once
#include "analysis/figures.h"
#include "rewrite/change.h"

typedef enum {
    SPU_MOVE_KEEP_PAIRS = 1 << 0,    /* lay out the block's no-ops again for the fewest cycles */
    SPU_MOVE_WITH_COMMENTS = 1 << 1, /* comment lines directly above an instruction go with it */
    /* Allow the moves that rewrite: over a pointer's ai, above a conditional branch, and round the back edge. */
    SPU_MOVE_REWRITE = 1 << 2,
} SpuMoveFlags;

typedef enum {
    SPU_PLACE_BEFORE, /* just before the instruction at the address */
    SPU_PLACE_AFTER,  /* just after it, which differs at the end of a block */
    SPU_PLACE_FILL,   /* instead of the no-op at the address */
    /* Before the instruction at the address, in the loop's previous iteration; a copy goes ahead of the loop. */
    SPU_PLACE_PREVIOUS_ITERATION,
} SpuMovePlaceKind;

typedef struct {
    SpuMovePlaceKind kind;
    guint32 address;
} SpuMovePlace;

/* A run of instructions that has been picked up. Previews never touch text. */
typedef struct SpuDrag SpuDrag;

/* Picks up the instructions from @first to @last. Gains are those of @selection. A run that covers a whole macro
 * call moves as that call; a part of one moves inside the macro's definition, in every expansion at once. @promises,
 * which may be NULL, add to those of the comments. */
SpuDrag *spu_drag_new(SpuRevision *revision, const SpuSelection *selection, guint32 first, guint32 last,
                      SpuMoveFlags flags, const SpuPromises *promises);
void spu_drag_free(SpuDrag *self);

/* Every place (SpuMovePlace) where the run may go and that is not where it is, in address order, with those of the
 * previous iteration first. The drag owns the array. */
const GArray *spu_drag_places(SpuDrag *self);
/* Whether a drop reorders a macro's definition. The other choice is spu_expand_call() and then a plain drag. */
bool spu_drag_is_in_definition(const SpuDrag *self);

/* Any place may be asked about. A refusal is an error at the line in the way that names the register or access. Its
 * kind is "may-alias" if the promise of no-alias would lift it, else "unsafe-move". */
bool spu_drag_check(SpuDrag *self, SpuMovePlace place, SpuMessages *messages);
/* The cycles saved, steady ones in a loop; negative for a loss. @place must have passed the check. */
double spu_drag_gain(SpuDrag *self, SpuMovePlace place);
/* The selection as it would be, in which each step's origin is its address now. Sets @figures unless it is NULL. */
SpuTimeline *spu_drag_preview(SpuDrag *self, SpuMovePlace place, SpuView view, SpuFigures *figures);
/* Checks, edits the text, assembles it, and fails unless that gives the instructions that the preview showed. */
SpuProposal *spu_drag_propose(SpuDrag *self, SpuMovePlace place, SpuMessages *messages);
/* The same, and then the proof. @job may be NULL. */
SpuChange *spu_drag_drop(SpuDrag *self, SpuMovePlace place, const SpuJob *job, SpuMessages *messages);

/* The `move` command: the statements of @line go before those of @before_line. A line without an instruction is an
 * error of the kind "no-instruction". */
SpuChange *spu_move_line(SpuRevision *revision, guint line, guint before_line, SpuMoveFlags flags,
                         const SpuPromises *promises, SpuMessages *messages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuDrag, spu_drag_free)
