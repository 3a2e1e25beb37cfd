/* Most questions are whether a distance, or a count, lies in a range, and most facts say that it lies in another. That
 * takes a subtraction, where the solver takes milliseconds. */
#include "proof/prover.h"

#define LONGEST_STEP 1024u

/* @base is one of the @size numbers from @first up, which wrap. */
typedef struct {
    SpuTerm base;
    guint64 first, size, modulus;
} Interval;

static Interval complement(Interval self)
{
    return (Interval){self.base, (self.first + self.size) % self.modulus, self.modulus - self.size, self.modulus};
}

static bool interval_of(SpuTerms *terms, SpuTerm condition, Interval *self)
{
    SpuTermNode node = spu_term_node(terms, condition);
    if (node.kind == SPU_TERM_NOT) {
        bool is_one = interval_of(terms, node.arguments[0], self);
        *self = is_one ? complement(*self) : *self;
        return is_one;
    }
    guint32 limit;
    guint side = node.kind == SPU_TERM_EQUAL; /* of the constant */
    if ((node.kind != SPU_TERM_EQUAL && node.kind != SPU_TERM_BELOW && node.kind != SPU_TERM_LESS) ||
        !spu_term_is_constant(terms, node.arguments[side], &limit))
        return false;
    SpuTerm tested = node.arguments[!side];
    const guint64 modulus = G_GUINT64_CONSTANT(1) << spu_term_width(terms, tested);
    guint64 end = node.kind == SPU_TERM_LESS ? modulus / 2 : 0,
            first = side ? limit : (limit + G_GUINT64_CONSTANT(1)) % modulus;
    *self =
        (Interval){spu_term_without_offset(terms, tested), (first + modulus - spu_term_offset(terms, tested)) % modulus,
                   side ? 1 : (end + modulus - first) % modulus, modulus};
    SpuTermNode base = spu_term_node(terms, self->base);
    if (base.kind == SPU_TERM_SUM && terms->nodes[base.arguments[1]].parameter > modulus / 2) {
        self->base = spu_term_scale(terms, self->base, G_MAXUINT32, 0);
        self->first = (2 * modulus + 1 - self->first - self->size) % modulus;
    }
    return true;
}

/* Takes from the start of @self what @cover holds. Returns whether that was anything. */
static bool trim(Interval *self, Interval cover)
{
    guint64 into = (self->first + self->modulus - cover.first) % self->modulus;
    guint64 taken = into < cover.size ? MIN(cover.size - into, self->size) : 0;
    self->first = (self->first + taken) % self->modulus;
    self->size -= taken;
    return taken;
}

SpuSolverAnswer spu_intervals_meet(SpuTerms *terms, const GArray *facts, SpuTerm condition)
{
    Interval left = {0}, fact = {0};
    if (!interval_of(terms, condition, &left))
        return SPU_SOLVER_UNKNOWN;
    bool are_all_alike = facts->len;
    const guint64 grain = G_GUINT64_CONSTANT(1) << __builtin_ctzll(~(guint64)terms->nodes[left.base].zeros);
    for (bool shrinks = true; shrinks && left.size;) {
        shrinks = trim(&left, (Interval){.first = left.first, .size = -left.first % grain});
        for (guint i = 0; i < facts->len; i++) {
            bool is_alike = interval_of(terms, spu_term_at(facts, i), &fact) && fact.base == left.base;
            shrinks |= is_alike && trim(&left, complement(fact));
            are_all_alike &= is_alike;
        }
    }
    return !left.size ? SPU_SOLVER_IMPOSSIBLE : are_all_alike ? SPU_SOLVER_POSSIBLE : SPU_SOLVER_UNKNOWN;
}

SpuTerm spu_interval_extrapolate(SpuTerms *terms, SpuTerm earlier, SpuTerm later, guint steps)
{
    Interval from = {0}, to = {0};
    if (!earlier || !interval_of(terms, earlier, &from) || !interval_of(terms, later, &to) || from.base != to.base)
        return SPU_NO_TERM;
    guint64 up = (to.first + to.modulus - from.first) % to.modulus, step = MIN(up, to.modulus - up);
    guint64 size = to.size + steps * step, first = step == up ? to.first : to.first - steps * step;
    if (!step || step > LONGEST_STEP || size >= to.modulus)
        return SPU_NO_TERM;
    return spu_term_below(terms, spu_term_scale(terms, to.base, 1, -(guint32)first),
                          spu_term_like(terms, to.base, (guint32)size));
}
