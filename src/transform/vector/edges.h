/* The trips ahead of the first whole quadword, and those after the last. */
#pragma once
#include "transform/vector/streams.h"

/* Each takes the scalar loop, its streams with their alignments, and the shape of the wide pass. */

/* Runs until the first aligned stream is so. NULL if there is none. */
SpuRoutine *spu_lead_new(const SpuRoutine *scalar, const SpuStreams *streams, guint trips, guint bits);
/* Does all but the last of the trips that are left. NULL unless a mask can do that. */
SpuRoutine *spu_trail_new(const SpuRoutine *scalar, const SpuStreams *streams, guint trips, guint bits);
