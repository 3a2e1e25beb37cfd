/* What each pass of a Routine must issue: its operations, with the counters and branches that a real loop needs. */
#pragma once
#include "schedule/level.h"
#include "schedule/nest.h"
#include "transform/loop.h"

typedef enum {
    /* It takes the original's place, and its closing test is the original's. Work that was started for a pass that
     * does not come is dropped. A block has this form too. */
    SPU_FORM_IN_PLACE,
    /* A fast path that counts. It starts only the passes that will come, and finishes them after the kernel. */
    SPU_FORM_DRAINED,
    /* A fast path that data can end. It drops what it has started, and the original makes that trip again. */
    SPU_FORM_AHEAD,
} SpuLoopForm;

typedef struct {
    SpuLevel level;
    SpuLoopForm form;
    bool shares_index; /* pointers of one step share a counter, which takes a register for each access */
    bool tests_overlap;
    const SpuNest *nest; /* that a drained fast path with results is to stay in, or NULL */
} SpuApproach;

typedef struct {
    guint8 field;     /* the SpuOperand that reads it; NONE for a value that a branch leaves behind */
    gint32 producer;  /* an operation, or SPU_NONE */
    gint32 distance;  /* passes back to the producer */
    SpuRef invariant; /* what is read if there is no producer */
    bool is_folded;   /* it reads the newest result of a counter, and a constant makes up the difference */
} SpuUse;

typedef struct {
    SpuInsn insn;   /* its registers mean nothing, unless it has no @node and has an @origin */
    SpuRef node;    /* that it computes, or SPU_NONE */
    guint32 origin; /* as a node's */
    GArray *uses;   /* SpuUse */
    SpuRef initial; /* what stands for its result in the pass before the first, or SPU_NONE */
    /* With a folded use: its address, or its result, less that counter at the head of the pass. */
    SpuSum base;
    guint8 reg;
    bool is_pinned;   /* to @reg */
    SpuUse replaced;  /* if it is pinned: the pinned value that @reg held before */
    bool is_exit;     /* a branch, or the end of a block */
    bool has_effect;  /* it must not run unless the original would */
    bool is_overhead; /* once in a pass, however far the loop is unrolled */
} SpuBodyOperation;

/* A register that each pass adds a constant to, in every word. */
typedef struct {
    gint32 step;
    SpuRef carried; /* that it is in the routine, or SPU_NONE for a new one */
    SpuSum start;   /* its preferred word at the first pass. The index adds a constant that depends on the schedule. */
} SpuCounter;

/* A node that is a counter of the routine at the head of the pass, plus a constant. */
typedef struct {
    SpuRef carried; /* SPU_NONE for any other node */
    gint32 offset;
} SpuCounterSum;

typedef struct {
    SpuRoutine *routine; /* its own, with one exit at most */
    SpuApproach approach;
    /* SpuBodyOperation. The counters' increments come first. The last is the closing branch, or the block's end, which
     * is no instruction if no branch is there. */
    GArray *operations;
    GArray *counters;    /* SpuCounter */
    gint32 index;        /* the counter that counts the passes, or SPU_NONE */
    guint32 index_floor; /* the kernel goes on while the index is no less, unsigned */
    gint32 exit;         /* the branch that leaves before a pass has any effect, or SPU_NONE */
    gint32 *of_node;     /* by node: its operation, or SPU_NONE */
    SpuCounterSum *sums; /* by node */
    SpuRef n_nodes;      /* that those two cover */
} SpuBody;

/* The form of a fast path for @routine. */
SpuLoopForm spu_fast_form(const SpuRoutine *routine);
/* At the level reorder, and for a block, @routine is as it was lifted; else it is tidy. A block goes on to @last, which
 * may be a branch after the routine's end. */
SpuBody *spu_body_new(const SpuRoutine *routine, SpuApproach approach, guint32 last);
void spu_body_free(SpuBody *self);

/* The counter from which @carried, a counter of the routine, is known; its step is *@factor times that one's. */
gint32 spu_body_counter_for(const SpuBody *self, SpuRef carried, gint32 *factor);
/* NULL if @field is not read. */
SpuUse *spu_operation_use(const SpuBodyOperation *self, SpuOperand field);

static inline SpuBodyOperation *spu_body_at(const SpuBody *self, gint32 index)
{
    return &g_array_index(self->operations, SpuBodyOperation, index);
}

static inline gint32 spu_body_size(const SpuBody *self)
{
    return (gint32)self->operations->len;
}

static inline SpuCounter *spu_body_counter(const SpuBody *self, gint32 index)
{
    return &g_array_index(self->counters, SpuCounter, index);
}

static inline bool spu_body_is_counter(const SpuBody *self, gint32 index)
{
    return index >= 0 && index < (gint32)self->counters->len;
}

static inline SpuUse *spu_use_at(const SpuBodyOperation *self, guint index)
{
    return &g_array_index(self->uses, SpuUse, index);
}

static inline bool spu_operation_is_virtual(const SpuBodyOperation *self)
{
    return self->is_exit && spu_insn_is_nop(&self->insn);
}

/* The use of an operation that reads its destination, as dfma does; else NULL. */
static inline SpuUse *spu_operation_tied(const SpuBodyOperation *self)
{
    return self->insn.write == SPU_NO_REGISTER || self->is_exit ? NULL : spu_operation_use(self, SPU_OPERAND_RT);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuBody, spu_body_free)
