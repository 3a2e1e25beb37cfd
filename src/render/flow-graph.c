#include "render/flow-graph.h"

#include "analysis/path.h"

#define MOST_COLUMNS 3u
#define ROW_GAP 34
#define COLUMN_GAP 18
#define LANE_GAP 9
#define MARGIN 18
#define MOST_EDGES 20000 /* only jumps through tables make more, and those could not be told apart */

typedef struct {
    SpuFlowGraph *graph;
    const SpuAnalysis *analysis;
    const SpuBlock *first;
    guint *order; /* the nodes, each before those that it leads to other than by a loop */
    guint *place; /* of each node in that order */
    guint n_rows;
    guint8 *taken_columns; /* a bit for each, by row */
} GraphLayout;

/* n_nodes for a block of another function. */
static guint node_of(const GraphLayout *self, const SpuBlock *block)
{
    return block >= self->first && block < self->first + self->graph->n_nodes ? (guint)(block - self->first)
                                                                              : self->graph->n_nodes;
}

static guint successor(const GraphLayout *self, guint node, guint nth)
{
    return node_of(self, spu_flow_successor(self->analysis->flow, &self->first[node], nth));
}

/* Reverse postorder. Blocks that the start does not lead to come ahead of it, and so get rows of their own there. */
static void put_in_order(GraphLayout *self)
{
    guint n = self->graph->n_nodes, left = n, depth = 0;
    g_autofree guint *stack = g_new(guint, n), *tried = g_new0(guint, n);
    g_autofree bool *is_seen = g_new0(bool, n + 1);
    is_seen[n] = true;
    for (guint root = 0; root < n; root++) {
        if (!is_seen[root])
            is_seen[stack[depth++] = root] = true;
        while (depth) {
            guint node = stack[depth - 1], count = self->first[node].n_successors;
            if (tried[node] == count) {
                self->order[self->place[node] = --left] = stack[--depth];
                continue;
            }
            guint next = successor(self, node, count - ++tried[node]);
            if (!is_seen[next])
                is_seen[stack[depth++] = next] = true;
        }
    }
}

static void mark_hot(GraphLayout *self, GHashTable *hot_edges, guint from, guint to)
{
    self->graph->nodes[from].is_hot = true;
    g_hash_table_add(hot_edges, GUINT_TO_POINTER(from << 16 | to));
}

static void mark_loop(GraphLayout *self, const SpuLoop *loop, GHashTable *hot_edges)
{
    g_autoptr(SpuPath) path = spu_path_new(self->analysis, loop);
    guint none = self->graph->n_nodes, top = none, last = none;
    for (guint i = 0; i < path->steps->len; i++) {
        guint32 address = g_array_index(path->steps, SpuStep, i).address;
        const SpuBlock *block = spu_flow_block_at(self->analysis->flow, address);
        guint node = node_of(self, block);
        if (node == none || block->first != address)
            continue;
        if (last != none)
            mark_hot(self, hot_edges, last, node);
        top = top == none ? node : top;
        last = node;
    }
    if (last != none)
        mark_hot(self, hot_edges, last, top);
}

static void mark_way_through(GraphLayout *self, GHashTable *hot_edges)
{
    for (guint node = 0, next; node < self->graph->n_nodes && !self->graph->nodes[node].is_hot; node = next) {
        const SpuBlock *block = &self->first[node];
        guint nth = spu_analysis_is_taken(self->analysis, block->last) ? block->n_successors - 1 : 0;
        next = block->n_successors ? successor(self, node, nth) : self->graph->n_nodes;
        mark_hot(self, hot_edges, node, next);
    }
}

/* The first column is kept for the hot path, wherever there is a choice. */
static guint free_column(const GraphLayout *self, const SpuGraphNode *node, guint row, guint wanted)
{
    for (guint i = 0; i < MOST_COLUMNS; i++) {
        guint column = (wanted + i) % MOST_COLUMNS;
        if (!(self->taken_columns[row] >> column & 1) && (column == 0 ? wanted == 0 : !node->is_hot))
            return column;
    }
    return MOST_COLUMNS;
}

static void place_nodes(GraphLayout *self)
{
    SpuGraphNode *nodes = self->graph->nodes;
    guint n = self->graph->n_nodes;
    for (guint i = 0; i < n; i++)
        nodes[i].column = i ? MOST_COLUMNS - 1 : 0;
    for (guint i = 0; i < n; i++) {
        guint index = self->order[i], n_successors = self->first[index].n_successors;
        SpuGraphNode *node = &nodes[index];
        guint wanted = node->is_hot ? 0 : node->column;
        while ((node->column = free_column(self, node, node->row, wanted)) == MOST_COLUMNS)
            node->row++;
        self->taken_columns[node->row] |= 1 << node->column;
        self->n_rows = MAX(self->n_rows, node->row + 1);
        bool leads_to_hot = false;
        for (guint nth = 0; nth < n_successors; nth++) {
            guint next = successor(self, index, nth);
            leads_to_hot |= next < n && self->place[next] > i && nodes[next].is_hot;
        }
        for (guint nth = 0; nth < n_successors; nth++) {
            guint next = successor(self, index, nth);
            if (next == n || self->place[next] <= i)
                continue;
            nodes[next].row = MAX(nodes[next].row, node->row + 1);
            nodes[next].column = MIN(nodes[next].column, MAX(node->column, leads_to_hot));
        }
    }
    for (SpuGraphNode *node = nodes; node < nodes + n; node++) {
        node->x = node->column * (self->graph->node_width + COLUMN_GAP);
        node->y = ROW_GAP + node->row * (self->graph->node_height + ROW_GAP);
    }
}

static void list_edges(GraphLayout *self, GHashTable *hot_edges)
{
    for (guint from = 0; from < self->graph->n_nodes; from++) {
        for (guint nth = 0; nth < self->first[from].n_successors; nth++) {
            SpuGraphEdge edge = {.from = from, .to = successor(self, from, nth)};
            edge.is_hot = g_hash_table_contains(hot_edges, GUINT_TO_POINTER(from << 16 | edge.to));
            if (edge.to < self->graph->n_nodes && (self->graph->edges->len < MOST_EDGES || edge.is_hot))
                g_array_append_val(self->graph->edges, edge);
        }
    }
}

static gint compare_spans(gconstpointer first, gconstpointer second, gpointer data)
{
    const SpuGraphNode *nodes = data;
    const SpuGraphEdge *a = first, *b = second;
    return ABS((int)nodes[a->to].row - (int)nodes[a->from].row) - ABS((int)nodes[b->to].row - (int)nodes[b->from].row);
}

static void add_corner(SpuGraphEdge *edge, double x, double y)
{
    edge->corners[edge->n_corners].x = x;
    edge->corners[edge->n_corners++].y = y;
}

/* @reach has how far out each row is occupied on one side. */
static double claim_lane(double *reach, guint first_row, guint end_row)
{
    double lane = 0;
    for (guint row = first_row; row < end_row; row++)
        lane = MAX(lane, reach[row] + LANE_GAP);
    for (guint row = first_row; row < end_row; row++)
        reach[row] = lane;
    return lane;
}

static bool is_clear_below(const GraphLayout *self, const SpuGraphNode *from, guint end_row)
{
    for (guint row = from->row + 1; row < end_row; row++)
        if (self->taken_columns[row] >> from->column & 1)
            return false;
    return true;
}

static void route(const GraphLayout *self, SpuGraphEdge *edge, double *left, double *right)
{
    const SpuFlowGraph *graph = self->graph;
    const SpuGraphNode *from = &graph->nodes[edge->from], *to = &graph->nodes[edge->to];
    double width = graph->node_width, bottom = from->y + graph->node_height;
    bool goes_back = to->row <= from->row;
    if (!goes_back && is_clear_below(self, from, to->row)) {
        double lean = ((to->column > from->column) - (to->column < from->column)) * width / 5;
        add_corner(edge, from->x + width / 2 + lean, bottom);
        add_corner(edge, from->x + width / 2 + lean, to->y - ROW_GAP + LANE_GAP / 2.0);
        add_corner(edge, to->x + width / 2 - lean, to->y - LANE_GAP);
        add_corner(edge, to->x + width / 2 - lean, to->y);
        return;
    }
    double lane = goes_back ? -claim_lane(left, to->row, from->row + 1) : claim_lane(right, from->row + 1, to->row);
    double side = width * (goes_back ? 0.12 : 0.88), step = LANE_GAP + (goes_back ? 0 : 3.0 * from->column);
    add_corner(edge, from->x + side, bottom);
    add_corner(edge, from->x + side, bottom + step);
    add_corner(edge, lane, bottom + step);
    add_corner(edge, lane, to->y - LANE_GAP - 4);
    add_corner(edge, to->x + side, to->y - LANE_GAP - 4);
    add_corner(edge, to->x + side, to->y);
}

/* Short edges first, so that they lie nearest. */
static void route_edges(GraphLayout *self)
{
    SpuFlowGraph *graph = self->graph;
    g_autofree double *left = g_new0(double, self->n_rows), *right = g_new0(double, self->n_rows);
    for (const SpuGraphNode *node = graph->nodes; node < graph->nodes + graph->n_nodes; node++)
        right[node->row] = MAX(right[node->row], node->x + graph->node_width);
    g_array_sort_with_data(graph->edges, compare_spans, graph->nodes);
    for (guint i = 0; i < graph->edges->len; i++)
        route(self, &g_array_index(graph->edges, SpuGraphEdge, i), left, right);

    double shift = MARGIN + claim_lane(left, 0, self->n_rows);
    graph->width = shift + claim_lane(right, 0, self->n_rows) + MARGIN;
    graph->height = ROW_GAP + self->n_rows * (graph->node_height + ROW_GAP);
    for (guint i = 0; i < graph->n_nodes; i++)
        graph->nodes[i].x += shift;
    for (guint i = 0; i < graph->edges->len; i++)
        for (guint corner = 0; corner < SPU_GRAPH_CORNERS; corner++)
            g_array_index(graph->edges, SpuGraphEdge, i).corners[corner].x += shift;
}

SpuFlowGraph *spu_flow_graph_new(const SpuAnalysis *analysis, const SpuFunction *function, const SpuLoop *loop,
                                 double node_width, double node_height)
{
    const SpuFlow *flow = analysis->flow;
    const SpuBlock *first = spu_flow_block_at(flow, function->first);
    guint n = 1;
    while (first + n < flow->blocks + flow->n_blocks && first[n].function == first->function)
        n++;
    SpuFlowGraph *self = g_new(SpuFlowGraph, 1);
    *self = (SpuFlowGraph){.nodes = g_new0(SpuGraphNode, n),
                           .n_nodes = n,
                           .edges = g_array_new(FALSE, FALSE, sizeof(SpuGraphEdge)),
                           .node_width = node_width,
                           .node_height = node_height};
    for (guint i = 0; i < n; i++)
        self->nodes[i].block = &first[i];
    g_autofree guint *order = g_new0(guint, n), *place = g_new0(guint, n);
    g_autofree guint8 *taken_columns = g_new0(guint8, n + 1);
    g_autoptr(GHashTable) hot_edges = g_hash_table_new(NULL, NULL);
    GraphLayout layout = {self, analysis, first, order, place, 0, taken_columns};
    put_in_order(&layout);
    if (loop)
        mark_loop(&layout, loop, hot_edges);
    else
        mark_way_through(&layout, hot_edges);
    place_nodes(&layout);
    list_edges(&layout, hot_edges);
    route_edges(&layout);
    return self;
}

void spu_flow_graph_free(SpuFlowGraph *self)
{
    g_free(self->nodes);
    g_array_unref(self->edges);
    g_free(self);
}
