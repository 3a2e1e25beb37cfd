/* The edit that puts a Listing in the place of its Passage. */
#pragma once
#include "schedule/listing.h"

/* @selection gives the pixels of an iteration. Adds to @notes (SpuPhrase) each thing outside the passage that had to
 * change. */
SpuEdit *spu_rewrite(const SpuPassage *passage, const SpuListing *listing, const SpuSelection *selection,
                     GPtrArray *notes);
