/* Terms as linear arithmetic on integers, with each wrap spelled out. Z3 takes a second over the bits of
 * "n - i > 256, so i + 128 < n", and a millisecond over this. */
#pragma once
#include "semantics/term.h"

#include <z3.h>

typedef struct SpuIntegers SpuIntegers;

SpuIntegers *spu_integers_new(SpuTerms *terms, Z3_context z3);
void spu_integers_free(SpuIntegers *self);

/* Whether the terms (SpuTerm) in @reached are all linear, and some compare numbers too wide for trying their bits. */
bool spu_integers_suit(const SpuTerms *terms, const GArray *reached);
/* Tells @solver what each of those is. */
void spu_integers_define(SpuIntegers *self, Z3_solver solver, const GArray *reached);
/* Of a term that has been defined: as a number, and of one bit as a truth. */
Z3_ast spu_integers_number(SpuIntegers *self, SpuTerm term);
Z3_ast spu_integers_truth(SpuIntegers *self, SpuTerm term);
