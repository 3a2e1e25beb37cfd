/* What is remembered about one file between sessions, apart from its text: values under names, in a file of the user's
 * state folder. Main thread only. docs/window.md has the format. */
#pragma once
#include <glib-object.h>
#include <stdbool.h>

#define SPU_MEMO_VERSION 1

/* Signal "unwritable" (): a change will not outlive the session. It comes once. */
#define SPU_TYPE_MEMO (spu_memo_get_type())
G_DECLARE_FINAL_TYPE(SpuMemo, spu_memo, SPU, MEMO, GObject)

/* Empty, and stored nowhere until it has a subject. */
SpuMemo *spu_memo_new(void);
/* Takes on what was stored for the file at the absolute @path, or for its @member unless that is NULL. It writes
 * nothing. What a newer spuvis has stored is neither read nor ever replaced. */
void spu_memo_open(SpuMemo *self, const char *path, const char *member);
/* Stores the present values for another file from now on, as after Save As. The old file keeps its own. */
void spu_memo_move(SpuMemo *self, const char *path);
/* Deletes what is stored. The values stay, and are stored nowhere. */
void spu_memo_forget(SpuMemo *self);

/* NULL unless there is a value of that GVariant @type, so a value that changes its type needs a new name. It lasts
 * until the name is set again. */
GVariant *spu_memo_get(SpuMemo *self, const char *name, const char *type);
/* Sinks @value; NULL removes it. A change is written as soon as the main loop is idle. */
void spu_memo_set(SpuMemo *self, const char *name, GVariant *value);
/* Writes any change now. */
void spu_memo_flush(SpuMemo *self);
