/* What must wait for what, among the operations of a Body. */
#pragma once
#include "schedule/body.h"

#define SPU_MAX_STAGES 8

/* Each kind is less binding than the one before: a bound may rest on all but the last. */
typedef enum {
    SPU_EDGE_VALUE,
    SPU_EDGE_ORDER,
    SPU_EDGE_ALIAS,
    SPU_EDGE_LAYOUT, /* follows from how registers are shared and how the loop is left */
} SpuEdgeKind;

/* @to, @distance passes later, issues at least @latency cycles after @from. */
typedef struct {
    gint32 from, to, latency, distance;
    SpuEdgeKind kind;
} SpuEdge;

/* An operation that reads its destination shares a register with the value it reads. Such a chain is a web. */
typedef struct {
    gint32 head;  /* the operation that starts the web */
    gint32 shift; /* passes since then */
    bool is_ring; /* the web has no start, and never gives up its register */
} SpuWeb;

typedef struct {
    SpuBody *body;
    const SpuCpu *cpu;
    bool overlaps;   /* a pass may start before the last has ended */
    GArray *edges;   /* SpuEdge, by @from */
    GArray *waivers; /* SpuEdge, from a store to a load: it may be broken, if the guard tests that they are apart */
    SpuWeb *webs;    /* by operation */
} SpuGraph;

/* Takes @body. */
SpuGraph *spu_graph_new(SpuBody *body);
void spu_graph_free(SpuGraph *self);

/* The cycles from @from to @to if all that matters is their order: 0 if they can pair. */
gint32 spu_graph_order_latency(const SpuGraph *self, gint32 from, gint32 to);
/* For one pass, from the pipes and from recurrences. */
SpuBound spu_graph_bound(const SpuGraph *self);
/* The same, if counters and the closing branch were shared by @passes. */
double spu_graph_shared_bound(const SpuGraph *self, guint passes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuGraph, spu_graph_free)
