/* A function's blocks in rows, each below those that lead to it, with the hot path down the left. An edge that skips
 * rows passes on the right, and one that goes back on the left, so that none crosses a block. */
#pragma once
#include "analysis/analysis.h"

#define SPU_GRAPH_CORNERS 6

typedef struct {
    const SpuBlock *block;
    double x, y; /* of its top left corner */
    guint row, column;
    bool is_hot;
} SpuGraphNode;

typedef struct {
    guint from, to; /* nodes */
    struct {
        double x, y;
    } corners[SPU_GRAPH_CORNERS];
    guint n_corners;
    bool is_hot;
} SpuGraphEdge;

typedef struct {
    SpuGraphNode *nodes; /* by address */
    guint n_nodes;
    GArray *edges; /* SpuGraphEdge */
    double width, height;
    double node_width, node_height;
} SpuFlowGraph;

/* The hot path is the steady one of @loop, or without a loop the one from the function's start to its end. */
SpuFlowGraph *spu_flow_graph_new(const SpuAnalysis *analysis, const SpuFunction *function, const SpuLoop *loop,
                                 double node_width, double node_height);
void spu_flow_graph_free(SpuFlowGraph *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuFlowGraph, spu_flow_graph_free)
