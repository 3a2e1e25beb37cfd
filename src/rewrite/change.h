/* Changed text on its way to the user: a Proposal has been assembled, and a Change has been proved as well. */
#pragma once
#include "proof/proof.h"
#include "rewrite/revision.h"

/* It can be timed and run, but never applied. */
typedef struct {
    SpuRevision *before, *after;
    SpuEdit *edit;
    guint32 moved_first, moved_last; /* as in a Change */
    GArray *anchors;                 /* SpuAnchor */
    GArray *labels;                  /* guint32: where in @after each label of the Rewrite is, or SPU_NO_ADDRESS */
    GPtrArray *notes;                /* SpuPhrase: what else the writer had to do, for the report */
} SpuProposal;

/* Takes @edit and assembles its result; fails if that has errors. Lines named as taken follow their branches. Code is
 * changed through spu_rewrite_write(), which calls this. */
SpuProposal *spu_proposal_new(SpuRevision *before, SpuEdit *edit, SpuMessages *messages);
void spu_proposal_free(SpuProposal *self);
/* Whether it assembles to the very same words and relocations, as when only comments change. */
bool spu_proposal_changes_no_code(const SpuProposal *self);

/* An Edit with the Revision that it leads to. Only spu_change_prove() makes one. */
typedef struct {
    SpuRevision *before, *after;
    SpuEdit *edit;
    guint32 moved_first, moved_last; /* where in @after the instructions that were moved or added are, if known */
} SpuChange;

/* Runs the proof, unless no code changes, under @promises (or none, if NULL) and those of the text's comments. Fails
 * with the kind "unproved" or "cancelled". @seconds is the proof's time, or 0 for the default. Safe on any thread. */
SpuChange *spu_change_prove(const SpuProposal *proposal, const SpuPromises *promises, double seconds, const SpuJob *job,
                            SpuMessages *messages);
/* One Change that does both, and takes them. @second starts from @first's result; @first may be NULL. */
SpuChange *spu_change_chain(SpuChange *first, SpuChange *second);
void spu_change_free(SpuChange *self);

/* The same loop, function or lines after an edit, with the same pixels; the hottest loop if they are gone. */
SpuSelection spu_selection_follow(const SpuSelection *selection, const SpuRevision *before, const SpuEdit *edit,
                                  const SpuRevision *after);
/* The same, but false if they are gone. */
bool spu_selection_try_follow(const SpuSelection *selection, const SpuRevision *before, const SpuEdit *edit,
                              const SpuRevision *after, SpuSelection *followed);
/* The lines (guint) that @model names as taken, after an edit. */
GArray *spu_follow_taken_lines(const SpuModel *model, GBytes *before, const SpuEdit *edit, GBytes *after);
/* The cycles that @selection saves: steady ones in a loop. Negative for a loss. */
double spu_change_gain(const SpuChange *self, const SpuSelection *selection);
double spu_proposal_gain(const SpuProposal *self, const SpuSelection *selection);
/* Adds a note of the kind "other-loop" for each loop outside @selection, and not around it, whose cost changes. */
void spu_change_note_other_loops(const SpuChange *self, const SpuSelection *selection, SpuMessages *messages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuProposal, spu_proposal_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuChange, spu_change_free)
