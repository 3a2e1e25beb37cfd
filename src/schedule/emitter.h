/* Code in the making, on variables: each is given a register at the end. */
#pragma once
#include "schedule/code.h"

typedef struct {
    guint8 own;    /* the register that holds such a value in the original, or SPU_NO_REGISTER */
    bool is_fixed; /* it must have that one */
} SpuVariable;

/* What a way out leaves in a register. */
typedef struct {
    guint8 reg;
    gint32 variable;
} SpuOutput;

typedef struct {
    SpuCode *code;
    SpuRoutine *routine;          /* a copy, which grows by the invariants that the schedule needs */
    GArray *variables;            /* SpuVariable */
    GArray *items;                /* where instructions go */
    GArray *invariants;           /* and where those of the phase BEFORE do */
    GArray *made;                 /* gint32, by node of the phase BEFORE: its variable, or SPU_NONE */
    GArray *tested;               /* gint32: the variables that a failed test hands back to the original */
    gint32 split;                 /* a variable, or SPU_NONE */
    GArray *outputs[SPU_N_PARTS]; /* SpuOutput, after the ending and the exit */
    const SpuNest *nest;          /* or NULL */
    SpuRegisters reserved;        /* must hold what they did, on every way out */
} SpuEmitter;

void spu_emitter_init(SpuEmitter *self, const SpuRoutine *routine, SpuLoopForm form);
void spu_emitter_clear(SpuEmitter *self);

SpuItem spu_item_make(SpuInsn insn);
gint32 spu_emitter_variable(SpuEmitter *self, guint own);
/* These append to @items. The item may be changed until the next is added. */
SpuItem *spu_emit(SpuEmitter *self, SpuInsn insn, gint32 rt, gint32 ra, gint32 rb);
/* As @node, which lends it a comment and an origin. */
SpuItem *spu_emit_like(SpuEmitter *self, SpuInsn insn, SpuRef node, gint32 rt);
void spu_emit_copy(SpuEmitter *self, gint32 to, gint32 from);
SpuItem *spu_emit_offset(SpuEmitter *self, gint32 to, gint32 from, gint32 addend);
/* The operation @node, on these variables. Returns its result's. */
gint32 spu_emit_node(SpuEmitter *self, SpuRef node, const gint32 *arguments);
/* The variable of a node in the phase BEFORE, which is computed if it has not been. */
gint32 spu_emit_invariant(SpuEmitter *self, SpuRef node);
/* The routine's conditions and clearances, and then what else of the phase BEFORE has an order. */
void spu_emit_tests(SpuEmitter *self);

/* assign.c: puts a register in the place of each variable, in the outputs too, and drops what nothing reads. Up to
 * @most_borrowed may be reserved ones. */
bool spu_emitter_assign(SpuEmitter *self, guint most_borrowed);
/* finish.c: assigns registers, adds saves, restores and the moves to the outputs, and schedules the straight parts.
 * Then
 * @closing, unless it is NULL, ends the ending. Returns the code, or NULL if registers run out. */
SpuCode *spu_emitter_finish(SpuEmitter *self, bool may_borrow, const SpuItem *closing);
/* straight.c: orders @items for the fewest cycles. No branch among them passes a write of a register in @kept. */
void spu_items_schedule(GArray *items, const SpuCpu *cpu, SpuRegisters kept);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuEmitter, spu_emitter_clear)
