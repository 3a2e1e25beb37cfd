/* What an instruction waits for and what waits for it, in words. */
#pragma once
#include "program/program.h"
#include "timing/timeline.h"

/* Translated plain text, an item on each line; NULL if there is nothing to say. The caller frees it. */
char *spu_describe_links(const SpuProgram *program, const SpuTimeline *timeline, guint index);
