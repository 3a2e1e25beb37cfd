/* A schedule as instructions: what leads into the kernel, the kernel, and what each way out of it must put right. */
#pragma once
#include "schedule/problem.h"

typedef enum {
    SPU_LABEL_NONE,
    SPU_LABEL_PROLOGUE,
    SPU_LABEL_KERNEL,
    SPU_LABEL_BRANCH, /* that closes the kernel */
    SPU_LABEL_EPILOGUE,
    SPU_LABEL_DONE, /* where the ways out meet */
    /* These four are for the original loop, where that is kept for the iterations left over. */
    SPU_LABEL_REST,
    SPU_LABEL_REST_TOP,
    SPU_LABEL_REST_BRANCH,
    SPU_LABEL_REST_DONE,
    SPU_LABEL_FIRST_EXIT,
} SpuLabel;

typedef struct {
    SpuInsn insn;
    guint32 origin;                       /* the instruction that it stands for, or SPU_NO_ADDRESS */
    gint32 cycle;                         /* in its part */
    gint32 iteration;                     /* of the original loop, from the first that its part works on */
    gint32 exit;                          /* its index in SpuCode.exits, if it leaves; else SPU_NONE */
    guint target, hinted;                 /* SpuLabel */
    gint32 variables[SPU_OPERAND_RC + 1]; /* by field, until registers are assigned; SPU_NONE for a fixed register */
    guint8 namesakes[SPU_OPERAND_RC + 1]; /* by field: the register whose name suits it, or SPU_NO_REGISTER */
    bool is_second;                       /* of a pair */
} SpuItem;

/* One result in one copy of the kernel, or a constant. */
typedef struct {
    guint8 own;      /* its register in the original, or SPU_NO_REGISTER */
    guint8 namesake; /* that one, or the one that a constant is made from */
    bool is_pinned;  /* it must have its own */
} SpuVariable;

/* Each part is an array of SpuItem. A block is a kernel alone. */
typedef struct {
    const SpuGraph *graph;
    SpuShape shape;
    GArray *test; /* leaves for the original loop unless an unrolled iteration can run whole */
    GArray *prologue;
    GArray *kernel;
    GPtrArray *exits; /* the last belongs to the closing branch */
    GArray *retest;   /* skips the original loop if nothing is left over */
} SpuCode;

/* NULL if registers run out or an offset does not fit. */
SpuCode *spu_code_new(const SpuProblem *problem, const gint32 *times);
void spu_code_free(SpuCode *self);

/* Puts a register in the place of each of @variables (SpuVariable). */
bool spu_code_assign_registers(SpuCode *self, const GArray *variables);

SpuItem spu_item_make(SpuInsn insn);

static inline SpuItem *spu_item_at(const GArray *items, guint index)
{
    return &g_array_index(items, SpuItem, index);
}

static inline GArray *spu_items_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(SpuItem));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuCode, spu_code_free)
