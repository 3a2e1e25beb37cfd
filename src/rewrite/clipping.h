/* Cuts statements out of source text and pastes them elsewhere, with their layout and comments. */
#pragma once
#include "rewrite/revision.h"

/* Removes the statements from @first to @last, which share a line, and returns them as whole lines. The comment that
 * ends their line goes with them, and with @with_comments those directly above. @statement_offset, unless it is NULL,
 * gets where @first is in the result. */
GString *spu_edit_cut(SpuEdit *edit, const SpuRevision *revision, const SpuStatement *first, const SpuStatement *last,
                      bool with_comments, gsize *statement_offset);
/* A line of @text, indented as @model is. */
GString *spu_clipping_new(const SpuRevision *revision, const SpuStatement *model, const char *text, gssize length);

/* With @above_comments, the comments directly above @statement stay directly above it. */
void spu_edit_paste_before(SpuEdit *edit, const SpuRevision *revision, const SpuStatement *statement,
                           const GString *lines, bool above_comments);
void spu_edit_paste_after(SpuEdit *edit, const SpuRevision *revision, const SpuStatement *statement,
                          const GString *lines);
