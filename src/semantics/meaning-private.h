#pragma once
#include "semantics/meaning.h"

SpuTerm spu_immediate_term(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands);
/* False unless @insn moves bits from one element to another. */
bool spu_meaning_across(SpuTerms *terms, const SpuInsn *insn, const SpuOperandTerms *operands, SpuQuadTerm *result);
