/* The two places where a document's run set-up is kept: its memo, for this user, and its comments, for everyone. */
#pragma once
#include "document/document.h"
#include "document/memo.h"
#include "sim/notes.h"

/* Empty if none is kept, which leaves it to the comments. The caller clears it. */
SpuSetup spu_run_setup_recall(SpuMemo *memo);
/* Keeps nothing if @setup says just what the comments of @object do, so that edits to those still count; or if it is
 * NULL. */
void spu_run_setup_keep(SpuMemo *memo, const SpuSetup *setup, const SpuObject *object);

/* Replaces the run notes in the text, as one step of the undo history. Fails as spu_setup_to_notes() does. */
bool spu_run_setup_write(SpuDocument *document, const SpuSetup *setup, SpuMessages *messages);

/* On any thread. The Launch's first file is @revision's. */
SpuLaunch *spu_revision_launch(const SpuRevision *revision, const SpuSetup *setup, SpuMessages *messages);
