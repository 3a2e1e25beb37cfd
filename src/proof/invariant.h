/* What is thought to hold each time that the new program is at a loop's head. Each cell has a list of guesses, and is
 * a symbol of its own once they have all failed. In a loop that is unrolled twice and loads one pass ahead:
 *
 *     old $3 = p + 32g     old $4 = x      new $3 = p + 32g + 32    new $4 = x    new $75 = load(p + 32g)
 *
 * where g counts the passes. None of it is trusted until it holds on the way in, and again after any pass. */
#pragma once
#include "proof/case.h"

#define SPU_MOST_GUESSES 8

typedef struct {
    SpuTerm variable; /* SPU_NO_TERM for a cell that is not followed */
    /* Those of the new program may use the old one's variables. Those of the old may use only the variables of cells
     * that have no guesses. */
    SpuTerm guesses[SPU_MOST_GUESSES];
    SpuTerm origin; /* if there is one, the variable ends up counting from it, which suits the solver */
    guint8 n_guesses, next;
    bool has_failed;
} SpuCellGuesses;

typedef struct {
    SpuProver *prover;
    SpuCase *entry;
    SpuCellGuesses cells[SPU_N_VERSIONS][SPU_N_CELLS];
    SpuTerm passes;
    guint trips;    /* of the old loop, in one pass */
    GArray *facts;  /* SpuTerm: guesses too */
    GArray *failed; /* guint: indexes of those */

    SpuCase *start;         /* as the guesses now stand */
    GArray *resolved_facts; /* in its terms */
} SpuInvariant;

/* invariant.c. It holds at @entry. */
SpuInvariant *spu_invariant_new(SpuProver *prover, const SpuCase *entry);
void spu_invariant_free(SpuInvariant *self);
/* Whether it holds after a pass that has ended in @arrival. Notes what fails. */
bool spu_invariant_check(SpuInvariant *self, SpuCase *arrival);
/* Gives up some of what has failed. */
void spu_invariant_weaken(SpuInvariant *self);

/* guess.c: fills in the guesses. */
void spu_guess_invariant(SpuInvariant *self);
/* bounds.c: appends guesses at how far the passes go, from a @condition on which the loop goes on. */
void spu_guess_bounds(SpuInvariant *self, SpuTerm condition);

static inline SpuTerm spu_cell_term(const SpuCellGuesses *self)
{
    return self->next < self->n_guesses ? self->guesses[self->next] : self->variable;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuInvariant, spu_invariant_free)
