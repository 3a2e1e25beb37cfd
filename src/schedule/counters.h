/* Chooses the counters of a Body, and the one that each access goes by. */
#pragma once
#include "schedule/body.h"

/* Fills in the sums. */
void spu_body_find_sums(SpuBody *self);
/* Whether a counter and a constant can give the address of @access. */
bool spu_body_can_fold(const SpuBody *self, SpuRef access);
/* Gives the kernel @carried, a counter of the routine, unless it has that. Returns its number. */
gint32 spu_body_keep_counter(SpuBody *self, SpuRef carried);
/* The index counts up or down, whichever lets more of the accesses that @is_folded marks go by it. */
void spu_body_add_index(SpuBody *self, const bool *is_folded);
/* The counter for @access, which may be new. Sets @base as in an operation. */
gint32 spu_body_choose_counter(SpuBody *self, SpuRef access, SpuSum *base);

static inline gint32 spu_body_step_of(const SpuBody *self, SpuRef carried)
{
    return self->sums[spu_routine_at(self->routine, carried)->next].offset;
}
