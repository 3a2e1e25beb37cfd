/* Terms as linear arithmetic on integers, with each wrap spelled out. Z3 takes a second over the bits of
 * "n - i > 256, so i + 128 < n", and a millisecond over this. */
#pragma once
#include "semantics/term.h"

#include <z3.h>

typedef struct SpuIntegers SpuIntegers;

SpuIntegers *spu_integers_new(SpuTerms *terms, Z3_context z3);
void spu_integers_free(SpuIntegers *self);

/* The terms (SpuTerm) that @conditions are made of; NULL unless some compare numbers too wide for trying their bits.
 * One that is not linear will be any number, and then they are not exact. */
GArray *spu_integers_gather(SpuTerms *terms, const SpuTerm *conditions, guint count, bool *is_exact);
/* Tells @solver what each of those is. */
void spu_integers_define(SpuIntegers *self, Z3_solver solver, const GArray *reached);
/* Of a term that has been defined: as a number, and of one bit as a truth. */
Z3_ast spu_integers_number(SpuIntegers *self, SpuTerm term);
Z3_ast spu_integers_truth(SpuIntegers *self, SpuTerm term);
