/* Edits that can be undone and redone. */
#pragma once
#include "rewrite/edit.h"

typedef struct SpuHistory SpuHistory;

SpuHistory *spu_history_new(void);
void spu_history_free(SpuHistory *self);

/* Remembers that @edit is made to @source, and forgets what could be redone. With @joins it is one step together with
 * the edit before. */
void spu_history_record(SpuHistory *self, const SpuEdit *edit, GBytes *source, bool joins);
bool spu_history_can_undo(const SpuHistory *self);
bool spu_history_can_redo(const SpuHistory *self);
/* These give the edit to make, and set @has_more if the step goes on with another. */
const SpuEdit *spu_history_undo(SpuHistory *self, bool *has_more);
const SpuEdit *spu_history_redo(SpuHistory *self, bool *has_more);
