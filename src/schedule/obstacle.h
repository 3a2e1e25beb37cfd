/* What in a source text keeps its instructions from being rearranged. */
#pragma once
#include "rewrite/change.h"

/* The statements of the instructions from @first to @last, with whole macro calls. */
typedef struct {
    const SpuStatement *begin, *end;
} SpuStatements;

SpuStatements spu_statements_of(const SpuProgram *program, guint32 first, guint32 last);
/* Why, and what to change; NULL if nothing does. */
SpuPhrase *spu_find_obstacle(SpuRevision *revision, SpuStatements statements, guint32 first, guint32 last,
                             bool is_loop);
