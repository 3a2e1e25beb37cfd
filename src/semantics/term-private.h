#pragma once
#include "semantics/term.h"

/* The greatest value that the known bits allow. */
static inline guint32 spu_term_most(const SpuTerms *self, SpuTerm term)
{
    return ~self->nodes[term].zeros & spu_width_mask(self->nodes[term].width);
}

static inline SpuTerm spu_term_make_two(SpuTerms *self, SpuTermKind kind, guint width, SpuTerm a, SpuTerm b)
{
    return spu_term_make(self, kind, width, 0, (SpuTerm[]){a, b}, 2);
}

static inline gint32 spu_signed_value(guint32 value, guint width)
{
    return (gint32)(value << (32 - width)) >> (32 - width);
}

/* The greatest value of a sum if it did not wrap, or more than any word. */
guint64 spu_sum_most(const SpuTerms *self, const SpuTermNode *sum);
/* The sum with @arguments for its own, at the width of the first. */
SpuTerm spu_sum_remake(SpuTerms *self, const SpuTermNode *sum, const SpuTerm *arguments);
