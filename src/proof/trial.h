/* Both programs in the simulator, on one set of inputs. Only this decides that they differ. */
#pragma once
#include "proof/prover.h"
#include "sim/machine.h"

/* $1. In a run its second word is the room that the program leaves, which the two need not agree on. */
static inline SpuQuad spu_trial_stack(void)
{
    return spu_quad_of_words(SPU_STACK_TOP, SPU_STACK_TOP / 2, 0, 0);
}

/* Runs both from @entry on @proof's registers and memory, and fills in the rest of it if they end differently. With
 * @filler, which may be NULL, a quadword that is loaded before anything has set it gets a value from that, and is added
 * to the memory. */
bool spu_trial_tells_apart(SpuProver *prover, SpuPair entry, SpuProof *proof, GRand *filler);
/* Whether a counterexample may set the quadword at @address: it is no part of either program, nor of the stack. */
bool spu_trial_is_free(const SpuProver *prover, guint32 address);
guint32 spu_trial_first_free(const SpuProver *prover);
guint32 spu_trial_end_of_free(void);
/* A word that is as likely a small number, a plain float or any bits. */
guint32 spu_trial_make_up(GRand *random);
