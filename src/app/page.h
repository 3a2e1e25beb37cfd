/* What the views of one open document share: the instructions that are picked, the results of a run, and the way to
 * tell the user something. It is no widget, and lives as long as its tab. */
#pragma once
#include "analysis/counts.h"
#include "document/breaks.h"

/* Signals, without arguments unless they are given. The document has its own properties.
 *   "picked"           other instructions are picked
 *   "folded"           a macro call has been folded or unfolded
 *   "stretch-changed"  the diagram is to show an executed stretch, or the selection again
 *   "heat-changed"     a run's results have come, or no longer fit the text
 *   "line-wanted" (guint line)        the source is to come into view, with the cursor on that line
 *   "draft-wanted" (const char *name, GBytes *text)   a new tab is to show that text
 *   "pause-moved" (guint line)        a run stands at that line of the revision, or at none for 0
 *   "proving-changed"  an edit has started to be proved in the background, or has stopped
 *   "notice" (const SpuNotice *)      for the line under the diagram; NULL clears it
 *   "toast" (const char *text) */
#define SPU_TYPE_PAGE (spu_page_get_type())
G_DECLARE_FINAL_TYPE(SpuPage, spu_page, SPU, PAGE, GObject)

#define SPU_MEMO_COMPILER_FLAGS "compiler-flags"

SpuPage *spu_page_new(SpuDocument *document, SpuMemo *memo);
SpuDocument *spu_page_get_document(SpuPage *self);
SpuMemo *spu_page_get_memo(SpuPage *self);

SpuBreakList *spu_page_get_breaks(SpuPage *self);
/* Or says why not. */
void spu_page_toggle_break(SpuPage *self, SpuBreakKind kind, guint line);
void spu_page_show_pause(SpuPage *self, guint line);

/* Addresses in the document's revision; all are SPU_NO_ADDRESS while nothing is picked. */
typedef struct {
    guint32 first, last;
    guint32 anchor, cursor; /* the end that stays and the end that the keys move */
} SpuPick;

SpuPick spu_page_get_pick(SpuPage *self);
void spu_page_pick(SpuPage *self, guint32 anchor, guint32 cursor);
/* Whether the pick is changing only because its instructions have other addresses in a new revision. */
bool spu_page_is_following(SpuPage *self);
/* Shows @selection in the diagram, in place of any stretch, with nothing picked. */
void spu_page_select(SpuPage *self, const SpuSelection *selection);
/* Picks the instruction, and selects its loop or function if the present selection lacks it. */
void spu_page_go_to_address(SpuPage *self, guint32 address);
/* Likewise for the line's instruction if it has one, and shows the line in the source. The first takes a line of the
 * revision, and the second one of the source. They differ in C. */
void spu_page_go_to_line(SpuPage *self, guint line);
void spu_page_go_to_source_line(SpuPage *self, guint line);

/* The first addresses of the macro calls that the user has unfolded. They follow their lines through edits. */
const guint32 *spu_page_get_unfolded(SpuPage *self, guint *count);
void spu_page_toggle_fold(SpuPage *self, guint32 address);

typedef enum { SPU_TONE_PLAIN, SPU_TONE_GOOD, SPU_TONE_WARNING, SPU_TONE_BAD } SpuTone;

typedef struct {
    SpuTone tone;
    const SpuPhrase *text;
    const char *button, *action; /* a translated label and a name such as "win.undo"; or NULL */
} SpuNotice;

void spu_page_notify(SpuPage *self, const SpuNotice *notice);
/* Says why an edit was refused, and offers the no-alias promise where that would help. */
void spu_page_refuse(SpuPage *self, const SpuMessages *messages);
/* Says that the instructions of C cannot be edited, and offers a copy in which they can. */
void spu_page_offer_assembly(SpuPage *self);
/* Opens @text in a new tab, as assembly that is named after the document. */
void spu_page_open_assembly(SpuPage *self, GBytes *text);
/* A few translated words of plain text. */
void spu_page_toast(SpuPage *self, const char *text);

/* What an edit is made from, as it was when the user asked. */
typedef struct {
    SpuRevision *revision;
    SpuSelection selection;
    SpuPick pick;
    gconstpointer data;
} SpuEditOrder;

typedef SpuChange *(*SpuChangeMaker)(const SpuEditOrder *order, const SpuJob *job, SpuMessages *messages);

/* Has @make build and prove a change on another thread. Commits it as one undoable edit, and says what it gains and
 * what it does to other loops; or says why there is none. Most are done when this returns. For one that takes longer
 * than a moment the window goes on, and offers Cancel. @free_data may be NULL. */
void spu_page_edit(SpuPage *self, SpuChangeMaker make, gpointer data, GDestroyNotify free_data);
bool spu_page_is_proving(SpuPage *self);
void spu_page_cancel_edit(SpuPage *self);

/* Executed instructions for the main diagram to show, until the user goes back or the text changes. */
typedef struct {
    SpuProgram *program; /* the timeline's origins are its addresses; its first file is the document */
    SpuTimeline *timeline;
    const char *title; /* translated plain text */
    gint32 current;    /* the event to highlight and scroll to, or SPU_NONE */
} SpuRunStretch;

/* Copies @stretch. NULL shows the selection again. */
void spu_page_set_stretch(SpuPage *self, const SpuRunStretch *stretch);
const SpuRunStretch *spu_page_get_stretch(SpuPage *self);

typedef struct {
    guint first_line; /* as in spu_selection_of_loop() */
    guint64 cycles, iterations, entries;
} SpuLoopHeat;

/* Where a run of the document spent its time. */
typedef struct {
    GBytes *source; /* the text that was run */
    guint64 cycles; /* of the whole run */
    double microseconds;
    GArray *lines; /* SpuLineCount, indexed by line; it may end early */
    GArray *loops; /* SpuLoopHeat */
} SpuHeat;

/* With empty arrays, for the caller to fill. */
SpuHeat *spu_heat_new(GBytes *source);
guint64 spu_heat_of_line(const SpuHeat *heat, guint line);
/* Its cycles. */
guint64 spu_heat_hottest_line(const SpuHeat *heat);
/* Takes @heat, which may be NULL. The steady view then follows the path that the run took most. */
void spu_page_set_heat(SpuPage *self, SpuHeat *heat);
/* NULL unless the last run was of the present text. */
const SpuHeat *spu_page_get_heat(SpuPage *self);
/* Whether it still does, and the run came to the selection. */
bool spu_page_follows_run(SpuPage *self);
