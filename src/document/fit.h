/* Code whose addresses are fixed may change, but what lies around it must stay where it is. */
#pragma once
#include "rewrite/revision.h"

/* Fails with the kind "does-not-fit" if @after has moved something that an unknown number in @before may point at. */
bool spu_check_fit(const SpuRevision *before, const SpuRevision *after, SpuMessages *messages);
