/* Bit-vector terms of up to 32 bits. A table holds each term once, and every constructor returns a normal form, so
 * that most equal terms have one number: "(x + 16) + 16" is "x + 32", and a shuffle of constants is gone. Arguments
 * always have lower numbers than the terms made of them. Bit 0 is the least significant. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define SPU_NO_TERM 0u
#define SPU_MAX_TERM_ARGUMENTS 255

typedef guint32 SpuTerm;

typedef enum {
    SPU_TERM_CONSTANT, /* the parameter */
    SPU_TERM_SYMBOL,   /* named by the parameter */
    SPU_TERM_EXTRACT,  /* from the bit that the parameter gives */
    SPU_TERM_CONCAT,   /* the highest piece first */
    SPU_TERM_SPREAD,   /* one bit, in every place */
    SPU_TERM_SUM,      /* the parameter, plus pairs of a term and its constant factor */
    SPU_TERM_PRODUCT,
    SPU_TERM_NOT,
    SPU_TERM_AND, /* these three take any number of arguments */
    SPU_TERM_OR,
    SPU_TERM_XOR,
    SPU_TERM_EQUAL,
    SPU_TERM_BELOW, /* unsigned */
    SPU_TERM_LESS,  /* signed */
    SPU_TERM_SELECT,
    SPU_TERM_SHIFT_LEFT, /* by any count: past the width, all bits are gone */
    SPU_TERM_SHIFT_RIGHT,
    SPU_TERM_SHIFT_SIGNED,
    SPU_TERM_PICK,   /* an index, and the 4 or 8 words among whose bytes it chooses, from the left */
    SPU_TERM_OPAQUE, /* an unknown function, named by the parameter */
    /* Memories have a width of 0, and addresses one of 18, of which the last four bits do not count. */
    SPU_TERM_LOAD,  /* a memory and an address; the parameter says which word */
    SPU_TERM_STORE, /* a memory, an address, four words, and whether it takes place; if not, they were there */
} SpuTermKind;

typedef struct {
    const SpuTerm *arguments;
    guint32 parameter;
    guint32 zeros, ones; /* the bits that are known */
    guint32 hash;
    guint16 depth;
    guint8 kind, width, n_arguments;
    guint8 assumed; /* private */
} SpuTermNode;

typedef struct {
    SpuTermNode *nodes;
    guint n_nodes;
    guint64 n_made; /* counting each time that one was asked for */

    guint n_allocated, n_buckets; /* private from here */
    SpuTerm *buckets;
    GPtrArray *chunks;
    SpuTerm *spare;
    guint n_spare;
    GArray *marks;
    guint32 mark;
} SpuTerms;

SpuTerms *spu_terms_new(void);
void spu_terms_free(SpuTerms *self);

/* A copy, since making terms moves the nodes. Their arguments stay where they are. */
static inline SpuTermNode spu_term_node(const SpuTerms *self, SpuTerm term)
{
    return self->nodes[term];
}

static inline guint spu_term_width(const SpuTerms *self, SpuTerm term)
{
    return self->nodes[term].width;
}

static inline guint32 spu_width_mask(guint width)
{
    return width >= 32 ? G_MAXUINT32 : (1u << width) - 1;
}

static inline bool spu_term_is(const SpuTerms *self, SpuTerm term, SpuTermKind kind)
{
    return self->nodes[term].kind == kind;
}

static inline bool spu_term_is_constant(const SpuTerms *self, SpuTerm term, guint32 *value)
{
    *value = self->nodes[term].parameter;
    return spu_term_is(self, term, SPU_TERM_CONSTANT);
}

/* term.c */
/* The term just as it is given. Use it only for the kinds that have no constructor below. */
SpuTerm spu_term_make(SpuTerms *self, SpuTermKind kind, guint width, guint32 parameter, const SpuTerm *arguments,
                      guint n_arguments);
SpuTerm spu_term_constant(SpuTerms *self, guint width, guint32 value);
SpuTerm spu_term_symbol(SpuTerms *self, guint width, guint32 name);
/* While a one-bit @condition is assumed, constructors give 1 for it and 0 for its negation. */
void spu_term_assume(SpuTerms *self, SpuTerm condition, bool is_assumed);
/* @condition, or its value if that is assumed. */
SpuTerm spu_term_settle(SpuTerms *self, SpuTerm condition);
/* The like of @term with other arguments, in normal form. */
SpuTerm spu_term_remake(SpuTerms *self, SpuTerm term, const SpuTerm *arguments);
/* What a term that is no symbol, unknown function or memory gives, from the @values of its arguments. */
guint32 spu_term_apply(const SpuTerms *self, SpuTerm term, const guint32 *values);

typedef bool (*SpuTermTest)(const SpuTerms *terms, SpuTerm term, gpointer data);

/* The terms (SpuTerm) that @roots are made of, in order. It does not look inside those that @is_leaf, which may be
 * NULL, accepts. */
GArray *spu_terms_reach(SpuTerms *self, const SpuTerm *roots, guint n_roots, SpuTermTest is_leaf, gpointer data);

/* term-bits.c */
SpuTerm spu_term_extract(SpuTerms *self, SpuTerm term, guint low, guint width);
SpuTerm spu_term_concat(SpuTerms *self, SpuTerm high, SpuTerm low);
SpuTerm spu_term_concat_all(SpuTerms *self, const SpuTerm *pieces, guint n_pieces);
SpuTerm spu_term_spread(SpuTerms *self, SpuTerm bit, guint width);
SpuTerm spu_term_extend(SpuTerms *self, SpuTerm term, guint width, bool is_signed);
/* @count has the width of @term. */
SpuTerm spu_term_shift(SpuTerms *self, SpuTermKind kind, SpuTerm term, SpuTerm count);
/* @index has 4 bits for 4 @words, or 5 for 8. */
SpuTerm spu_term_pick(SpuTerms *self, SpuTerm index, const SpuTerm *words);

/* term-logic.c */
SpuTerm spu_term_not(SpuTerms *self, SpuTerm term);
SpuTerm spu_term_logic(SpuTerms *self, SpuTermKind kind, SpuTerm a, SpuTerm b);
SpuTerm spu_term_select(SpuTerms *self, SpuTerm condition, SpuTerm then, SpuTerm otherwise);
/* The bits of @then where @mask has ones, and of @otherwise elsewhere. */
SpuTerm spu_term_blend(SpuTerms *self, SpuTerm mask, SpuTerm then, SpuTerm otherwise);
SpuTerm spu_term_equal(SpuTerms *self, SpuTerm a, SpuTerm b);
SpuTerm spu_term_below(SpuTerms *self, SpuTerm a, SpuTerm b);
SpuTerm spu_term_less(SpuTerms *self, SpuTerm a, SpuTerm b);

/* term-sum.c */
/* @a plus @factor times @b. */
SpuTerm spu_term_add_scaled(SpuTerms *self, SpuTerm a, SpuTerm b, guint32 factor);
SpuTerm spu_term_scale(SpuTerms *self, SpuTerm term, guint32 factor, guint32 offset);
SpuTerm spu_term_multiply(SpuTerms *self, SpuTerm a, SpuTerm b);
/* The constant that a sum adds, or the whole of a constant; else 0. */
guint32 spu_term_offset(const SpuTerms *self, SpuTerm term);
/* A value that @term, unsigned, never exceeds. */
guint32 spu_term_highest(const SpuTerms *self, SpuTerm term);
SpuTerm spu_term_without_offset(SpuTerms *self, SpuTerm term);

static inline SpuTerm spu_term_add(SpuTerms *self, SpuTerm a, SpuTerm b)
{
    return spu_term_add_scaled(self, a, b, 1);
}

static inline SpuTerm spu_term_subtract(SpuTerms *self, SpuTerm a, SpuTerm b)
{
    return spu_term_add_scaled(self, a, b, G_MAXUINT32);
}

static inline SpuTerm spu_term_and(SpuTerms *self, SpuTerm a, SpuTerm b)
{
    return spu_term_logic(self, SPU_TERM_AND, a, b);
}

static inline SpuTerm spu_term_or(SpuTerms *self, SpuTerm a, SpuTerm b)
{
    return spu_term_logic(self, SPU_TERM_OR, a, b);
}

/* The count, if @sum is one term shifted left; else 0. */
guint spu_sum_shift(const SpuTerms *self, const SpuTermNode *sum);
/* For sorting an array of SpuTerm, from the oldest. */
gint spu_term_compare(gconstpointer a, gconstpointer b);

/* A constant as wide as @model. */
static inline SpuTerm spu_term_like(SpuTerms *self, SpuTerm model, guint32 value)
{
    return spu_term_constant(self, spu_term_width(self, model), value);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuTerms, spu_terms_free)
