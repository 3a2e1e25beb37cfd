/* Running one of the programs on terms. */
#pragma once
#include "proof/prover.h"

#define SPU_N_SLOTS 126 /* the free quadwords under the stack, then the one where a callee saves its link */
#define SPU_MOST_OPEN_CALLS 8

/* The words of the registers come first. */
enum {
    SPU_CELL_SLOTS = SPU_QUAD_WORDS * SPU_N_REGISTERS,
    SPU_CELL_MEMORY = SPU_CELL_SLOTS + SPU_QUAD_WORDS * SPU_N_SLOTS,
    SPU_CELL_TRACE, /* all that the outside has seen: channel accesses and their like, each with the memory then */
    SPU_CELL_ROUNDING,
    SPU_CELL_FLAGS,
    SPU_CELL_FLOOR,     /* the address that the slots lie under, if there is one */
    SPU_CELL_LINK_SLOT, /* likewise, while a call is open */
    SPU_CELL_UNSET,     /* stands for the cells that hold SPU_NO_TERM */
    SPU_N_CELLS,
};

typedef struct {
    SpuTerm cells[SPU_N_CELLS];
    guint32 at;
    guint depth;
    guint32 calls[SPU_MOST_OPEN_CALLS]; /* that have been stepped into */
    guint64 steps;                      /* at least this many instructions have run */
} SpuTermState;

typedef enum {
    SPU_WALK_ON,       /* private */
    SPU_WALK_CUT,      /* it is about to run the instruction at a cut */
    SPU_WALK_QUESTION, /* it has to know whether a condition holds */
    SPU_WALK_BRANCH,   /* at a call, a return or a jump to somewhere unknown, which is taken */
    SPU_WALK_STOP,
    SPU_WALK_END, /* at data, at code that is pinned, or off a section's end */
    SPU_WALK_STUCK,
} SpuWalkEnd;

typedef struct {
    SpuTerm address;
    bool is_store;
} SpuTermAccess;

typedef struct SpuWalker SpuWalker;

struct SpuWalker {
    SpuProver *prover;
    guint version;
    SpuTermState state;
    GHashTable *solved;     /* as in a case; may be NULL */
    const SpuWalker *other; /* the new program's, which went first; or NULL */
    GArray *guessed;        /* SpuTerm, or NULL: it asks nothing, stays in its loop, and lists what it has assumed */
    bool guesses_taken;     /* then, of a branch within the loop */
    bool is_searching;      /* for a counterexample, which is checked by running it */

    SpuTerm guard;    /* while it runs one arm of a branch: that it is taken; else SPU_NO_TERM */
    SpuTerm question; /* the answer that stays in the loop, if one does */
    bool may_leave_loop;
    GArray *nibbles;  /* SpuTerm: each alignment that was not known when an instruction used it */
    GArray *accesses; /* SpuTermAccess */
};

/* execute.c */
SpuTerm spu_state_read(SpuProver *prover, SpuTermState *state, guint cell);
SpuQuadTerm spu_state_register(SpuProver *prover, SpuTermState *state, guint reg);
/* A register that holds nothing in @old has been dead, and is asked for again only because a call has been stepped
 * through, after which the ABI lets it hold anything. So it may as well hold what it does in @new. */
void spu_state_adopt(SpuProver *prover, SpuTermState *old, SpuTermState *new, SpuRegisters registers);
void spu_state_clear_slots(SpuProver *prover, SpuTermState *state);
bool spu_states_are_at_one_place(const SpuTermState *a, const SpuTermState *b);
SpuOperandTerms spu_walker_operands(SpuWalker *self);
/* The instruction that it is at, which is no branch and no stop. Leaves the address as it is. */
SpuWalkEnd spu_walker_execute(SpuWalker *self);

/* walk.c */
void spu_walker_init(SpuWalker *self, SpuProver *prover, guint version, const SpuTermState *state, GHashTable *solved);
void spu_walker_clear(SpuWalker *self);
/* Runs at least one instruction, if it can. */
SpuWalkEnd spu_walk(SpuWalker *self);
/* Steps into the call that it is at, if the callee is certain and keeps to its own frame. */
bool spu_walk_into_call(SpuWalker *self);
/* Where the branch that it is at goes, if that is not code in the file. */
SpuTerm spu_walker_target(SpuWalker *self);
/* An alignment that it has used at least @least times, and more often than @other; else SPU_NO_TERM. @nth counts
 * from 0. */
SpuTerm spu_walker_nibble(const SpuWalker *self, const SpuWalker *other, guint least, guint nth);

/* Whether @test is of a byte from such a place. The solver has no hope with that until each place is tried. */
bool spu_walker_awaits_alignment(SpuWalker *self, SpuTerm test);

static inline guint spu_cell_of(guint reg, guint word)
{
    return SPU_QUAD_WORDS * reg + word;
}

static inline const SpuSubject *spu_walker_subject(const SpuWalker *self)
{
    return &self->prover->versions[self->version];
}

static inline const SpuInsn *spu_walker_insn(const SpuWalker *self)
{
    return spu_program_insn(spu_walker_subject(self)->program, self->state.at);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuWalker, spu_walker_clear)
