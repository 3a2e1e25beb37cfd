/* An arrangement of instructions that is not text yet. Drags and re-padding try many, and write out one. */
#pragma once
#include "analysis/figures.h"
#include "analysis/path.h"
#include "rewrite/change.h"
#include "rewrite/span.h"

typedef enum { SPU_SLOT_INSTRUCTION, SPU_SLOT_ALIGNMENT, SPU_SLOT_DATA } SpuSlotKind;

typedef enum {
    SPU_FATE_KEPT,
    SPU_FATE_REMOVED, /* takes no room, but new text can still be anchored to it */
    SPU_FATE_MOVED,
    SPU_FATE_COPIED,
    SPU_FATE_ADDED, /* a new no-op */
} SpuFate;

/* Where a slot stands, seen from its home. */
typedef enum {
    SPU_SIDE_AHEAD, /* before the labels there, so a branch to them skips it */
    SPU_SIDE_BEFORE,
    SPU_SIDE_AT,
    SPU_SIDE_AFTER,
    SPU_SIDE_BEYOND, /* after the branch there, so only falling through reaches it */
} SpuSide;

typedef struct {
    SpuStep step;     /* its address is the draft's; what a hint names is still as in the Program */
    gint32 statement; /* SPU_NONE for a new no-op */
    guint32 home;     /* the word of the Program that it stands by; never less than the slot before has */
    gint32 added_displacement;
    guint8 kind, fate, side;
} SpuSlot;

/* What the drafts of one stretch of whole blocks share. */
typedef struct {
    SpuRevision *revision;
    SpuSelection selection; /* the judge of drafts */
    SpuPath *path;          /* if that is a loop */
    guint32 first, last;
    GArray *slots;    /* as the Program has them */
    GArray *spacings; /* found on first use */
} SpuSite;

/* It covers @selection and the words from @first to @last. */
SpuSite *spu_site_new(SpuRevision *revision, const SpuSelection *selection, guint32 first, guint32 last);
void spu_site_free(SpuSite *self);

typedef struct {
    SpuSite *site;
    GArray *slots;
    const SpuStatement *prologue_anchor; /* what the copies go before */

    /* Set by spu_draft_lay_out(). The two arrays go by (address - first) / 4 in the Program, one past the last too. */
    guint32 *addresses; /* where the word is now, or SPU_NO_ADDRESS */
    guint *homes;       /* the first slot whose home is there or later */
    guint32 end;
} SpuDraft;

/* The code as it is. @site must outlive the draft. */
SpuDraft *spu_draft_new(SpuSite *site);
/* Takes @slots, and is otherwise like @other. */
SpuDraft *spu_draft_new_like(const SpuDraft *other, GArray *slots);
void spu_draft_free(SpuDraft *self);

static inline SpuSlot *spu_draft_slot(const SpuDraft *self, guint index)
{
    return &g_array_index(self->slots, SpuSlot, index);
}

/* The slot that the Program has at @address, also if it has been removed. */
guint spu_draft_find(const SpuDraft *self, guint32 address);
/* Moves @span to that side of the statement beside it that makes the instruction at @address. */
void spu_draft_move(SpuDraft *self, const SpuSpan *span, guint32 address, SpuSide side);
SpuSlot spu_slot_new_nop(guint32 word, guint32 home, SpuSide side);
/* Whether it is a no-op that an edit may take out of the text. */
bool spu_slot_is_spare(const SpuSlot *self, const SpuProgram *program);
/* The bytes that it takes at @address. */
guint32 spu_slot_size(const SpuSlot *self, const SpuProgram *program, guint32 address);

/* Gives every slot its address. What follows needs that, after any change to the slots. */
void spu_draft_lay_out(SpuDraft *self);
/* Where a word of the Program is in the draft, and where a label at @address is. */
guint32 spu_draft_word(const SpuDraft *self, guint32 address);
guint32 spu_draft_place(const SpuDraft *self, guint32 address);
bool spu_draft_keeps_spacings(const SpuDraft *self, SpuMessages *messages);

/* draft-timing.c */
typedef struct {
    double cost;   /* the selection's, steady in a loop */
    gint64 cycles; /* the selection's in the straight view */
    gint64 end;    /* the last issue of the whole site */
} SpuDraftScore;

SpuDraftScore spu_draft_score(const SpuDraft *self);
SpuTimeline *spu_draft_timeline(const SpuDraft *self, SpuView view, SpuFigures *figures);
/* An engine in the straight view that has just run what comes before slot @index, round the loop if it is in one. */
void spu_draft_resume(const SpuDraft *self, guint index, SpuEngine *engine);

/* padding.c: replaces the draft by the fastest that differs only in the no-ops whose homes are from @first to @last,
 * and that keeps the parity of each block's end. */
void spu_draft_pad(SpuDraft **self, guint32 first, guint32 last);

/* draft-text.c: the edit, for a draft whose moves are all of outermost statements. */
SpuEdit *spu_draft_write(const SpuDraft *self, bool with_comments);

/* draft-verify.c: takes @edit and assembles its result. Fails unless that has the draft's instructions, each naming
 * what it did before, and the same data. */
SpuChange *spu_draft_commit(const SpuDraft *self, SpuEdit *edit, SpuMessages *messages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuSite, spu_site_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuDraft, spu_draft_free)
