/* One of the two programs, with what the proof finds out about it by itself. */
#pragma once
#include "analysis/analysis.h"
#include "analysis/promises.h"
#include "isa/registers.h"

#define SPU_SAFE_STACK_BYTES 2000 /* below $1, which the ABI keeps from interrupt handlers */

/* Registers that are still needed. Those that an instruction of the file reads are @named too; the rest only the ABI
 * asks for, and no caller can count on them across a call. */
typedef struct {
    SpuRegisters all, named;
} SpuNeeds;

/* How code that shares one frame uses $1. */
typedef struct {
    bool leaves_by_abi, is_irregular, lets_escape;
    bool is_dynamic; /* $1 moves by amounts that are not known */
    gint32 deepest;  /* that $1 goes, from where it is at the entry */
    gint32 lowest;   /* that is used, likewise; if dynamic, from wherever $1 is */
} SpuStackUse;

typedef struct {
    guint rank;     /* in an order in which only the branches to heads go back */
    guint family;   /* the first block of those that branches connect */
    bool has_frame; /* the next is known */
    gint32 frame;   /* where $1 is at its start, from where it was at the entry */
    SpuNeeds needs;
    SpuRegisters read_by_callers;
} SpuBlockFacts;

typedef struct {
    const SpuAnalysis *analysis;
    const SpuProgram *program;
    const SpuFlow *flow;
    SpuPromises *promises;     /* by function */
    SpuBlockFacts *blocks;     /* by block */
    guint *ranked;             /* the blocks, by rank */
    SpuStackUse *stacks;       /* by family */
    SpuRegisters *loop_writes; /* by loop */
    GArray **taken;            /* by function, or NULL: its blocks (guint) whose address the program takes */
} SpuSubject;

void spu_subject_init(SpuSubject *self, const SpuAnalysis *analysis, const SpuPromises *promises);
void spu_subject_clear(SpuSubject *self);

/* @address, or the first instruction after it that does more than take time. */
guint32 spu_subject_skip_idle(const SpuSubject *self, guint32 address);
/* What follows the word at @address; SPU_NO_ADDRESS at the end of its section, where the linker decides. */
guint32 spu_subject_after(const SpuSubject *self, guint32 address);
/* Where a direct branch or call goes, if the file settles that: an undefined or weak symbol does not. */
guint32 spu_subject_target(const SpuSubject *self, guint32 address);
/* The relocation of an instruction's operand, or of a word of data; else NULL. */
const SpuRelocation *spu_subject_relocation(const SpuSubject *self, guint32 address);
/* Whether @relocation makes an address into a value, rather than into the operand of a branch or hint. */
bool spu_subject_takes_address(const SpuSubject *self, const SpuRelocation *relocation);
/* The blocks that can come next without a call or a return. Returns how many. */
guint spu_subject_successors(const SpuSubject *self, guint block, guint successors[2]);
/* Whether the branch at @address hands over to a function that the file does not show. */
bool spu_subject_is_tail_call(const SpuSubject *self, guint32 address);
bool spu_is_return(const SpuInsn *insn);

/* These take the address of an instruction. */
static inline guint spu_subject_block(const SpuSubject *self, guint32 address)
{
    return (guint)(spu_flow_block_at(self->flow, address) - self->flow->blocks);
}

static inline const SpuPromises *spu_subject_promises(const SpuSubject *self, guint32 address)
{
    return &self->promises[spu_flow_block_at(self->flow, address)->function];
}

static inline const SpuStackUse *spu_subject_stack(const SpuSubject *self, guint32 address)
{
    return &self->stacks[self->blocks[spu_subject_block(self, address)].family];
}

/* stack.c */
void spu_subject_survey_stack(SpuSubject *self);
/* Whether $1 is certainly a multiple of 16 before the instruction at @address. */
bool spu_subject_aligns_stack(const SpuSubject *self, guint32 address);
/* Whether the stack below some @offset from $1 holds nothing before the instruction at @address, nor ever will. */
bool spu_subject_stack_floor(const SpuSubject *self, guint32 address, gint32 *offset);
/* Whether code from @address on seems to load a quadword below $1 that it has not stored first. */
bool spu_subject_reads_below_stack(const SpuSubject *self, guint32 address, gint32 floor);

/* needs.c */
void spu_subject_find_needs(SpuSubject *self);
/* Before the word at @address, which may be anything. */
SpuRegisters spu_subject_live(const SpuSubject *self, guint32 address);
/* When the branch or call at @address is taken, before it sets its link. */
SpuRegisters spu_subject_live_leaving(const SpuSubject *self, guint32 address);
