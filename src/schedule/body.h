/* A loop or block as operations on values, free of the registers that happen to hold them. */
#pragma once
#include "analysis/analysis.h"
#include "isa/registers.h"

typedef struct {
    guint8 field;    /* the SpuOperand that reads it; NONE for a value that an exit must leave in @reg */
    guint8 reg;      /* in the original */
    gint32 producer; /* an operation, or SPU_NONE for a value that the body never changes */
    gint32 distance; /* iterations back to the producer */
    /* A folded use may read any result of its producer, an increment, because a constant can make up the difference.
     * It wants the value at the iteration's start plus @offset. */
    bool is_folded;
    /* Without a producer, @offset is added to @reg ahead of the loop; to 0 if @reg is SPU_NO_REGISTER. */
    gint32 offset;
} SpuUse;

typedef struct {
    SpuInsn insn;
    guint32 address; /* of the instruction it stands for, or SPU_NO_ADDRESS */
    guint copy;      /* of the unrolled loop */
    GArray *uses;    /* SpuUse */
    SpuUse replaced; /* the value that its register held before */
    bool is_exit;    /* a branch, or the end of a block */
    bool has_effect; /* it must not run unless the original would */

    guint8 root;   /* its result is this register's value at the iteration's start, or SPU_NO_REGISTER, */
    gint32 offset; /* plus this; for the last write of @root, that is its step */
} SpuOperation;

/* The last operation is the closing branch, or the block's end, which is no instruction if no branch is there. */
typedef struct {
    const SpuAnalysis *analysis;
    guint32 first, last;
    bool is_loop;
    guint unroll;
    GArray *operations; /* SpuOperation, in the original's order */
    SpuRegisters written, kept;
    gint32 last_writer[SPU_N_REGISTERS];
} SpuBody;

/* Leaves out no-ops, and in a loop hints. Each of the @unroll copies ends in an exit that keeps @kept. */
SpuBody *spu_body_new(const SpuAnalysis *analysis, guint32 first, guint32 last, bool is_loop, guint unroll,
                      SpuRegisters kept);
void spu_body_free(SpuBody *self);

/* Inserts an operation without uses before the last. */
SpuOperation *spu_body_add(SpuBody *self, const SpuInsn *insn);
/* Removes the operations that @doomed marks, unless something that stays uses them. */
void spu_body_prune(SpuBody *self, bool *doomed);
/* Whether @use reads a register that grows by a constant in each iteration, and how far past its starting value. */
bool spu_body_is_induction(const SpuBody *self, const SpuUse *use, guint *reg, gint32 *offset);
/* Gives each such register one increment, and lets addresses do without waiting for it. Unless @may_add_code, nothing
 * will be needed ahead of the body or after it. */
void spu_body_fold(SpuBody *self, bool may_add_code);

/* NULL if @field is not read. */
SpuUse *spu_operation_use(const SpuOperation *self, SpuOperand field);

static inline SpuOperation *spu_body_at(const SpuBody *self, gint32 index)
{
    return &g_array_index(self->operations, SpuOperation, index);
}

static inline gint32 spu_body_size(const SpuBody *self)
{
    return (gint32)self->operations->len;
}

static inline SpuUse *spu_use_at(const SpuOperation *self, guint index)
{
    return &g_array_index(self->uses, SpuUse, index);
}

static inline bool spu_operation_is_virtual(const SpuOperation *self)
{
    return self->is_exit && spu_insn_is_nop(&self->insn);
}

/* The use of an operation that reads its destination, as dfma does; else NULL. */
static inline const SpuUse *spu_operation_tied(const SpuOperation *self)
{
    return self->insn.write == SPU_NO_REGISTER || self->is_exit ? NULL : spu_operation_use(self, SPU_OPERAND_RT);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuBody, spu_body_free)
