/* The values of a loop, each with every way to compute it that the rewrites know. Ways are added as a value is, so a
 * value's first way reads only older values. docs/rewrites.md has the method. */
#pragma once
#include "transform/loop.h"
#include "transform/pass.h"
#include "transform/values/known.h"
#include "transform/values/rules.h"

#define SPU_MAX_WAYS 14
#define SPU_ON_RECURRENCE 100000 /* an arrival this late counts from a value that the last pass left */

typedef struct SpuEClass SpuEClass;

/* A way that is right only if a test ahead of the loop passes: @bits of @value are clear, or of the preferred word of
 * @sum in the first pass if there is no @value. */
typedef struct {
    SpuEClass *value;
    SpuSum sum;
    SpuWords bits;
} SpuProviso;

typedef struct {
    SpuOp op; /* a pure one has no immediate; SPU_OP_INVALID passes its operand on, under a proviso */
    SpuEClass *operands[SPU_MAX_READS];
    SpuRef original; /* the routine's node that computes it so, or SPU_NONE */
    SpuRewriteKind kind;
    GArray *provisos; /* SpuProviso, or NULL; the graph owns it. No rule looks at a way that has any. */
} SpuValueWay;

/* Where a byte comes from. Without a source, @byte is its value. */
typedef struct {
    SpuEClass *source;
    guint8 byte;
} SpuByteOrigin;

typedef struct {
    SpuByteOrigin at[SPU_QUAD_BYTES];
} SpuByteMap;

typedef enum {
    SPU_ECLASS_CONSTANT,
    SPU_ECLASS_INVARIANT,
    SPU_ECLASS_COUNTER, /* the scheduler merges these, so they stay as they are and cost nothing here */
    SPU_ECLASS_CARRIED,
    SPU_ECLASS_OPAQUE, /* a load, floating point, or an effect: its one way is the routine's */
    SPU_ECLASS_PURE,
} SpuEClassKind;

struct SpuEClass {
    guint index;
    SpuEClassKind kind;
    SpuEClass *merged; /* into this, or NULL */
    SpuRewriteKind merged_by;
    SpuRef ref; /* the routine's first node with this value, or SPU_NONE */
    SpuValueRange range;
    SpuByteMap near, far; /* in terms of its first way's operands, and of values that are no mere moves of bytes */
    gint arrival;         /* in cycles, by its quickest way */
    /* Of a carried value, what it is in the next pass. Of a load, the last store that it may have to wait for. */
    SpuEClass *follows;
    bool follows_last_pass;
    guint n_ways;
    SpuValueWay ways[SPU_MAX_WAYS];
};

/* Which other ways values get. */
typedef enum { SPU_WAYS_NONE, SPU_WAYS_BY_RULES, SPU_WAYS_WITH_PRODUCTS } SpuWaysWanted;

typedef struct {
    const SpuRoutine *routine;
    GPtrArray *classes;
    SpuRef n_refs;      /* of the routine, as it was */
    SpuEClass **of_ref; /* NULL for a node that is not in the graph */
    GPtrArray *roots;   /* what each pass must compute */
    GHashTable *known;  /* from a constant or a way to its class */
    SpuWaysWanted wanted;
    bool has_products;
    GPtrArray *provisos;
    guint depth, max_classes;
} SpuEGraph;

/* An input or a carried value has no other bits than these. */
typedef struct {
    SpuRef ref;
    SpuWords possible;
} SpuAssumption;

/* @routine stays as it is while the graph lives. A loop is tidy; of a block, only the ways can be looked at. */
SpuEGraph *spu_egraph_new(const SpuRoutine *routine, SpuWaysWanted wanted);
/* With the rules. It is for the caller to test @assumptions (SpuAssumption). */
SpuEGraph *spu_egraph_new_assuming(const SpuRoutine *routine, const GArray *assumptions);
void spu_egraph_free(SpuEGraph *self);

SpuEClass *spu_egraph_constant(SpuEGraph *self, SpuWords value);
/* The class of the value that @way computes. */
SpuEClass *spu_egraph_add(SpuEGraph *self, SpuValueWay way);
/* Another way to @value. */
void spu_egraph_offer(SpuEGraph *self, SpuEClass *value, SpuValueWay way);
/* The two are equal. */
void spu_egraph_merge(SpuEClass *a, SpuEClass *b, SpuRewriteKind kind);
GArray *spu_egraph_new_provisos(SpuEGraph *self);
guint spu_op_latency(SpuOp op);
SpuValueRange spu_value_way_range(const SpuValueWay *way);
/* Its op, in the form with an @immediate if its second operand is a constant that fits. */
SpuOp spu_value_way_shortest(const SpuValueWay *way, gint32 *immediate);

/* guess.c: takes the bytes that random inputs leave clear to be so, in a graph without other ways. What is built on
 * that must be checked against the values themselves. */
void spu_egraph_guess_clear_bytes(SpuEGraph *self);

/* match.c: offers what the rules make of @way. */
void spu_egraph_apply_rules(SpuEGraph *self, SpuEClass *value, const SpuValueWay *way);

/* products.c */
void spu_egraph_offer_products(SpuEGraph *self, SpuEClass *value);

/* bytes.c */
void spu_eclass_trace_bytes(SpuEClass *self);
void spu_egraph_offer_moves(SpuEGraph *self, SpuEClass *value);
/* Offers @way with operands that have been relieved of work on bytes that it does not read. */
void spu_egraph_offer_unmasked(SpuEGraph *self, SpuEClass *value, const SpuValueWay *way);
/* By one shufb at most; NULL if it has more than two sources. */
SpuEClass *spu_egraph_gather(SpuEGraph *self, const SpuByteMap *map, SpuRewriteKind kind);

/* choose.c: of GBytes, each with the index of a way for every class. The best comes first, and all beat the routine. */
GPtrArray *spu_egraph_choose(const SpuEGraph *self, double effort);
/* The cycles by which the bound falls with each kind of rewrite in @choice, when they are made one after another. */
void spu_egraph_rate_kinds(const SpuEGraph *self, const guint8 *choice, double gains[SPU_N_REWRITES]);
/* emit.c: @routine is the graph's or a copy. */
void spu_egraph_emit(const SpuEGraph *self, const guint8 *choice, SpuRoutine *routine);
/* Has the guard test that @bits of @value are clear. */
void spu_routine_require_clear(SpuRoutine *self, SpuRef value, SpuWords bits, const char *comment);
/* Rewrites the graph's routine by the choice that schedules best, and returns whether there was any. */
bool spu_egraph_apply(const SpuEGraph *self, SpuRoutine *routine, const SpuTransformContext *context);

static inline SpuEClass *spu_eclass_find(SpuEClass *self)
{
    while (self && self->merged)
        self = self->merged;
    return self;
}

static inline bool spu_eclass_is_invariant(const SpuEClass *self)
{
    return self->kind <= SPU_ECLASS_INVARIANT;
}

/* Whether a pass spends an instruction on it. */
static inline bool spu_eclass_is_work(const SpuEClass *self)
{
    return self->kind >= SPU_ECLASS_OPAQUE;
}

static inline SpuValueWay spu_value_way(SpuRewriteKind kind, SpuOp op, SpuEClass *a, SpuEClass *b, SpuEClass *c)
{
    return (SpuValueWay){op, {a, b, c}, SPU_NONE, kind, NULL};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuEGraph, spu_egraph_free)
