/* A schedule as instructions:
 *
 *     entry:    save the borrowed registers; test, or give up; the preheader; the prologue
 *     kernel:   one period, with a branch to the exit if data can end the loop
 *     ending:   the drain; what the original leaves in its registers; restore; branch if the loop is over
 *     exit:     the original's state at the head of the pass that was cut short; restore
 *     retreat:  restore, for the tests that give up
 *
 * All but the kernel are straight code, scheduled once the registers are known. */
#pragma once
#include "schedule/problem.h"

typedef enum {
    SPU_PART_NEST,  /* what of the entry is needed only once in a nest; the retreat then does all restoring */
    SPU_PART_TESTS, /* the entry's first part, if the proof must be told where the tests end */
    SPU_PART_ENTRY,
    SPU_PART_KERNEL,
    SPU_PART_ENDING,
    SPU_PART_EXIT,
    SPU_PART_RETREAT,
    SPU_N_PARTS,
} SpuCodePart;

/* Where a branch goes. */
typedef enum { SPU_GOAL_NONE, SPU_GOAL_KERNEL, SPU_GOAL_EXIT, SPU_GOAL_RETREAT, SPU_GOAL_DONE } SpuBranchGoal;

typedef struct {
    SpuInsn insn;
    guint32 origin;                       /* as a piece's */
    gint32 cycle;                         /* in its part */
    gint32 trip;                          /* of the original, from the first that its part works on; or SPU_NONE */
    gint32 variables[SPU_OPERAND_RC + 1]; /* by field, until registers are assigned; SPU_NONE for a fixed register */
    guint8 namesakes[SPU_OPERAND_RC + 1]; /* as a piece's */
    SpuBranchGoal goal;
    const char *comment;
    bool has_effect;     /* it stays on its side of a branch, and runs even if nothing reads its result */
    bool is_last;        /* of its part */
    bool is_private;     /* an access of memory that no other access but its twin touches */
    bool loads_constant; /* an lqr of a new quadword, which holds @constant */
    SpuWords constant;
} SpuItem;

typedef struct {
    GArray *parts[SPU_N_PARTS]; /* SpuItem */
    SpuLoopForm form;
    gint32 period, stages;
    guint trips;    /* of the original, in a pass */
    guint drained;  /* passes that the ending completes */
    guint reserved; /* trips that are left to the original at the least */
    guint n_tests;  /* of overlap */
    bool is_nested;
    SpuRegisters borrowed;
    SpuRegisters split; /* as an anchor's, after the tests */
} SpuCode;

/* NULL if registers run out. */
SpuCode *spu_code_new(const SpuProblem *problem, const gint32 *times);
/* For a routine that runs once. With no state and no effects, that is its conditions alone. */
SpuCode *spu_code_of_one_pass(const SpuRoutine *routine, bool may_borrow);
/* It is immutable, and shared. These two accept NULL. */
SpuCode *spu_code_ref(SpuCode *self);
void spu_code_unref(SpuCode *self);

static inline SpuItem *spu_item_at(const GArray *items, guint index)
{
    return &g_array_index(items, SpuItem, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuCode, spu_code_unref)
