/* The runs of one document: their set-up, the debugger that carries them out on another thread, where that has paused,
 * and the results. It is no widget; the Run and Debug panels only watch it. */
#pragma once
#include "app/run/pause.h"
#include "app/run/trial.h"

/* Signals:
 *   "changed" ()                      anything below may be different
 *   "moved" ()                        the pause is another or has gone, or is to be shown otherwise
 *   "progress" (guint64 cycles)       of a journey that takes a while
 *   "paused" ()                       the user is to look at the pause
 *   "finished" ()                     there is a new trial
 *   "wants-results" ()                the user is to look at the trial
 *   "refused" (const SpuMessages *)   the run cannot start as it is set up */
#define SPU_TYPE_SESSION (spu_session_get_type())
G_DECLARE_FINAL_TYPE(SpuSession, spu_session, SPU, SESSION, GObject)

SpuSession *spu_session_new(SpuPage *page);
SpuPage *spu_session_get_page(SpuSession *self);

/* These two need text that assembles. Without a run, or past its end, a journey forward starts one. A journey that is
 * asked for during another follows it. The target of SPU_GO_TO_ADDRESS is a line of the revision. */
void spu_session_go(SpuSession *self, SpuCourse course, guint64 target);
/* Back to what last changed any of those bytes. */
void spu_session_go_to_writer(SpuSession *self, SpuCourse course, guint64 address, guint32 length);
/* From the start, with the file's own set-up or, this once, with @setup. */
void spu_session_restart(SpuSession *self, const SpuSetup *setup);
/* Ends a journey where it has got to. */
void spu_session_interrupt(SpuSession *self);
/* Gives up the run. Its results stay. */
void spu_session_stop(SpuSession *self);

/* In C a step is a line, unless this is set. */
void spu_session_set_steps_by_instructions(SpuSession *self, bool by_instructions);
/* The present text is what later outputs are compared with. */
void spu_session_note_saved(SpuSession *self);

bool spu_session_is_busy(SpuSession *self);
/* Whether the user is going through the run, as against waiting for or looking at its results. */
bool spu_session_is_debugging(SpuSession *self);
/* Whether an edit has ended the last run. */
bool spu_session_was_edited(SpuSession *self);
/* Where the run stands, or NULL; and where it stood before, or else the same. */
const SpuPause *spu_session_get_pause(SpuSession *self);
const SpuPause *spu_session_get_previous_pause(SpuSession *self);
/* The last that had a run; or NULL. */
const SpuRunTrial *spu_session_get_trial(SpuSession *self);
