/* Source text that assembles, with all that follows from it. Immutable and reference-counted, so a job on another
 * thread can hold one. */
#pragma once
#include "analysis/selection.h"
#include "asm/assemble.h"
#include "edit/edit.h"

typedef struct {
    GBytes *source;
    SpuAsmOptions options; /* its own copy */
    SpuObject *object;
    SpuProgram *program;
    SpuAnalysis *analysis;

    GArray *spacings; /* private: found on first use */
} SpuRevision;

SpuAsmOptions spu_asm_options_copy(const SpuAsmOptions *options);
void spu_asm_options_clear(SpuAsmOptions *options);

SpuRevision *spu_revision_new(GBytes *source, const SpuAsmOptions *options, const SpuModel *model,
                              SpuMessages *messages);
/* The same text under another model, without assembling again. */
SpuRevision *spu_revision_with_model(const SpuRevision *self, const SpuModel *model);
SpuRevision *spu_revision_ref(SpuRevision *self);
void spu_revision_unref(SpuRevision *self);

/* An Edit with the Revision that it leads to. */
typedef struct {
    SpuRevision *before, *after;
    SpuEdit *edit;
    guint32 moved_first, moved_last; /* where in @after the instructions that were moved or added are, if known */
    bool needs_proof; /* it rewrites or copies instructions, so spu_prove() must pass before it is offered */
} SpuChange;

/* Takes @edit and assembles its result; fails if that has errors. Lines named as taken follow their branches. */
SpuChange *spu_change_new(SpuRevision *before, SpuEdit *edit, SpuMessages *messages);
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
/* Adds a note of the kind "other-loop" for each loop outside @selection, and not around it, whose cost changes. */
void spu_change_note_other_loops(const SpuChange *self, const SpuSelection *selection, SpuMessages *messages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuRevision, spu_revision_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuChange, spu_change_free)
