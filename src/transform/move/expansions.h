/* A span of a macro's or repeat's definition, in each of its expansions. */
#pragma once
#include "rewrite/span.h"

/* Every span (SpuSpan) made from the text of @span, in source order. Outside a definition that is itself alone. */
GArray *spu_span_expansions(const SpuProgram *program, const SpuSpan *span);
/* The sibling of @span that is written where @model is, in the same expansion and pass. */
bool spu_span_find_twin(const SpuProgram *program, const SpuSpan *span, const SpuStatement *model, SpuSpan *twin);
