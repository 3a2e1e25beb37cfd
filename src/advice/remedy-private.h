/* The search for a mechanical remedy: candidates are written, assembled and timed, and the best is proved. */
#pragma once
#include "advice/advice.h"
#include "advice/wording-private.h"
#include "analysis/path.h"
#include "rewrite/rewrite.h"

typedef struct {
    SpuRevision *revision;
    const SpuProgram *program;
    const SpuAdvice *advice;
    const SpuLoop *loop;
    guint32 closing_branch; /* of the path that is timed */
    SpuSelection selection;

    SpuProposal *best; /* so far, */
    const char *label;
    double gain;
} SpuTrials;

/* Takes @proposal, which may be NULL, and keeps it if it gains more than any before. @label is marked with N_().
 * Returns its gain, or -INFINITY for NULL. */
double spu_trials_offer(SpuTrials *self, const char *label, SpuProposal *proposal);

void spu_try_hints(SpuTrials *trials);
void spu_try_layouts(SpuTrials *trials);
void spu_try_prefetches(SpuTrials *trials);
/* It gains only once the loop is in another order, so it is two changes, each with its proof. NULL if it gains nothing.
 */
SpuRemedy *spu_remedy_by_equivalents(const SpuTrials *trials, double proof_seconds, const SpuJob *job);

/* For a remedy that changes only no-ops and hints, which no setting can make wrong. */
SpuRewrite *spu_trials_begin(const SpuTrials *self);
/* Whether an instruction can be written just before @address, without writing a call out. */
bool spu_trials_can_insert(const SpuTrials *self, guint32 address);
/* Inserts the odd-pipe @word, with a nop that keeps the parity of what follows. @address is the one that the first of
 * the two will have. The labels are a hint's. */
void spu_add_odd_pair(SpuStretch *stretch, guint32 address, guint32 word, SpuLabelId hinted, SpuLabelId target);
