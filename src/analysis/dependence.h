/* What keeps two instructions in order, for moves and for padding. */
#pragma once
#include "analysis/analysis.h"

#define SPU_SAFE_STACK_BYTES 2000 /* under the stack pointer, which the ABI keeps from interrupts */

typedef enum {
    SPU_CONFLICT_NONE,
    SPU_CONFLICT_TRUE,   /* the later reads what the earlier writes */
    SPU_CONFLICT_ANTI,   /* the later overwrites what the earlier reads */
    SPU_CONFLICT_OUTPUT, /* both write one register */
    SPU_CONFLICT_MEMORY, /* they may touch one quadword, through one pointer or through ones that cannot be told apart
                          */
    SPU_CONFLICT_ALIAS,  /* they may, through different pointers: the promise of no_alias removes this one */
    SPU_CONFLICT_WAIT,   /* one is a load that watches for memory to change, and the other an access */
    SPU_CONFLICT_FRAME,  /* one moves the stack pointer, and the other may use the frame */
    SPU_CONFLICT_CHANNEL,
    SPU_CONFLICT_FPSCR,
    SPU_CONFLICT_HALT,
    SPU_CONFLICT_SYNC,
    SPU_CONFLICT_BRANCH, /* one is a branch, call or stop */
} SpuConflictKind;

typedef struct {
    SpuConflictKind kind;
    guint reg; /* for the first three */
} SpuConflict;

typedef struct SpuDependences SpuDependences;

/* For the instructions from @first to @last, which execute one after the other. They are named by address below.
 * The comments may promise @no_alias too. */
SpuDependences *spu_dependences_new(const SpuAnalysis *analysis, guint32 first, guint32 last, bool no_alias);
void spu_dependences_free(SpuDependences *self);
/* Turns to other instructions of the same @analysis. Within one function that costs less than a new one. */
void spu_dependences_aim(SpuDependences *self, const SpuAnalysis *analysis, guint32 first, guint32 last);

/* The part of spu_dependences_conflict() that needs nothing but the two instructions. */
SpuConflict spu_register_conflict(const SpuInsn *earlier, const SpuInsn *later);
/* Why @earlier must stay before @later in one pass, registers first. No-ops conflict with nothing. */
SpuConflict spu_dependences_conflict(const SpuDependences *self, guint32 earlier, guint32 later);
/* The same without registers, which renaming can change. @later executes @distance passes after @earlier; above 0,
 * the run must be a whole loop. */
SpuConflictKind spu_dependences_order(const SpuDependences *self, guint32 earlier, guint32 later, guint distance);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuDependences, spu_dependences_free)
