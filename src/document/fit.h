/* Code whose addresses are fixed may change, but what lies around it must stay where it is. */
#pragma once
#include "rewrite/revision.h"

/* Fails with the kind "does-not-fit" if @after, which @source assembles to, has moved something that an unknown number
 * in @before may point at. It need not link: code that has grown may overlap the next section. */
bool spu_check_fit(const SpuRevision *before, GBytes *source, const SpuObject *after, SpuMessages *messages);
