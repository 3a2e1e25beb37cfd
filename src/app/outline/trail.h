/* The places that a page has shown, for Back and Forward. A place is a selection, and the instruction picked in it. */
#pragma once
#include "app/page.h"

typedef struct SpuTrail SpuTrail;

/* The page owns it. It is made at the first call, and from then on notes each new selection. */
SpuTrail *spu_trail_of(SpuPage *page);
/* Goes to the instruction at @address, as a new place even within the selection. */
void spu_trail_go_to(SpuTrail *self, guint32 address);
/* @step is -1 or 1. */
bool spu_trail_can_step(const SpuTrail *self, int step);
void spu_trail_step(SpuTrail *self, int step);
