/* Both programs' states, for all values of the symbols that satisfy some facts. */
#pragma once
#include "proof/walk.h"

typedef struct {
    SpuTermState states[SPU_N_VERSIONS];
    /* These two are shared between cases, and never changed. */
    GArray *facts;      /* SpuTerm */
    GHashTable *solved; /* terms that an equation has done away with, and what stands for each */
} SpuCase;

/* case.c */
/* The programs at @pair, with equal memory and live registers. Also takes on the promises that hold there. */
SpuCase *spu_case_new(SpuProver *prover, SpuPair pair);
SpuCase *spu_case_copy(const SpuCase *self);
void spu_case_free(SpuCase *self);
/* The part of @self where @condition holds; NULL if there plainly is none. */
SpuCase *spu_case_given(SpuProver *prover, const SpuCase *self, SpuTerm condition);
/* Whether each value of @nibble would make it a constant. */
bool spu_case_can_settle(SpuProver *prover, const SpuCase *self, SpuTerm nibble);
/* Simplifies terms that were made outside @self as its own have been. Assumes its facts. */
void spu_case_simplify(SpuProver *prover, const SpuCase *self, SpuTerm *terms, guint count);

/* join.c: one case that covers all of @cases (SpuCase *), which are at one place. */
SpuCase *spu_cases_join(SpuProver *prover, const GPtrArray *cases);

/* compare.c. Each assumes nothing but the facts that are in force, and leaves a reason if it fails. */
bool spu_compare_registers(SpuProver *prover, SpuTermState *old, SpuTermState *new, SpuRegisters registers);
/* The trace, memory and the FPSCR's modes. Gives both the same terms. */
bool spu_compare_surroundings(SpuProver *prover, SpuTermState *old, SpuTermState *new);
/* All that counts where the two go on in step. */
bool spu_compare_all(SpuProver *prover, SpuTermState *old, SpuTermState *new, SpuRegisters registers);
/* Both have ended for the reason @end. Adds to @pairs where they go on. */
bool spu_compare_ways_out(SpuWalker *old, SpuWalker *new, SpuWalkEnd end, GArray *pairs);
bool spu_fail_to_follow(SpuProver *prover, const SpuTermState *old, const SpuTermState *new);

/* meet.c: how far the old program goes to be where the new one is. */
typedef struct {
    const SpuTermState *place; /* where, with the calls that are open; else NULL */
    guint32 address;           /* or only this; if it is SPU_NO_ADDRESS too, the place is guessed */
    guint trips;               /* the times that it must get there, or 0 to go by the states */
    guint32 outer_head; /* which a guess must pass over, since the new code is at a loop within; or SPU_NO_ADDRESS */
    guint64 least_steps;
    guint trips_in_pass; /* of the loop whose head both have just left, or 0 */
} SpuMeeting;

/* CUT if it is there, QUESTION, or STUCK. */
SpuWalkEnd spu_meet(SpuWalker *old, const SpuMeeting *meeting);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuCase, spu_case_free)
