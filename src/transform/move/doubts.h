/* Statements that make no code, and that may change the meaning of a span's text when it passes them, or whose own
 * meaning it may change. */
#pragma once
#include "rewrite/span.h"

typedef struct SpuDoubts SpuDoubts;

SpuDoubts *spu_doubts_new(const SpuProgram *program, const SpuSpan *span);
void spu_doubts_free(SpuDoubts *self);
bool spu_doubts_concern(const SpuDoubts *self, const SpuStatement *statement);
/* A statement that makes every move of the span doubtful, because it defines something; or SPU_NONE. */
gint32 spu_doubts_find_inside(const SpuDoubts *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuDoubts, spu_doubts_free)
