#include "render/flow-graph.h"
#include "support.h"

#define WIDTH 100
#define HEIGHT 30

static SpuFlowGraph *graph_of(const SpuAnalysis *analysis)
{
    const SpuFlow *flow = analysis->flow;
    return spu_flow_graph_new(analysis, &flow->functions[0], flow->n_loops ? &flow->loops[0] : NULL, WIDTH, HEIGHT);
}

static void test_hot_path(void)
{
    g_autoptr(SpuRevision) revision =
        test_revision("f: il $3,9\ntop: brz $4,rare\nai $5,$5,1\njoin: brnz $3,top\nbi $0\n"
                      "rare: ai $6,$6,1\nbr join");
    g_autoptr(SpuFlowGraph) graph = graph_of(revision->analysis);
    static const guint expected[][3] = {{0, 0, false}, {1, 0, true},  {2, 0, true},
                                        {3, 0, true},  {4, 0, false}, {2, 1, false}};
    g_assert_cmpuint(graph->n_nodes, ==, G_N_ELEMENTS(expected));
    for (guint i = 0; i < graph->n_nodes; i++) {
        const guint found[] = {graph->nodes[i].row, graph->nodes[i].column, graph->nodes[i].is_hot};
        g_assert_cmpmem(found, sizeof found, expected[i], sizeof found);
    }
    guint n_hot = 0;
    for (guint i = 0; i < graph->edges->len; i++)
        n_hot += g_array_index(graph->edges, SpuGraphEdge, i).is_hot;
    g_assert_cmpuint(graph->edges->len, ==, 7);
    g_assert_cmpuint(n_hot, ==, 3);
}

static void assert_clear(const SpuFlowGraph *graph, const SpuGraphEdge *edge)
{
    for (guint i = 1; i < edge->n_corners; i++) {
        double left = MIN(edge->corners[i - 1].x, edge->corners[i].x),
               right = MAX(edge->corners[i - 1].x, edge->corners[i].x);
        double top = MIN(edge->corners[i - 1].y, edge->corners[i].y),
               bottom = MAX(edge->corners[i - 1].y, edge->corners[i].y);
        g_assert_true(left >= 0 && right <= graph->width && top >= 0 && bottom <= graph->height);
        for (const SpuGraphNode *node = graph->nodes; node < graph->nodes + graph->n_nodes; node++)
            g_assert_false(right > node->x && left < node->x + WIDTH && bottom > node->y && top < node->y + HEIGHT);
    }
}

static void test_nothing_crosses_a_block(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < 200; round++) {
        g_autoptr(GString) source = g_string_new(NULL);
        int count = g_rand_int_range(random, 1, 30);
        for (int i = 0; i < count; i++)
            g_string_append_printf(source, "b%d: %sb%d\n", i, g_rand_int_range(random, 0, 4) ? "brz $3," : "br ",
                                   g_rand_int_range(random, 0, count));
        g_autoptr(SpuRevision) revision = test_revision(source->str);
        g_autoptr(SpuFlowGraph) graph = graph_of(revision->analysis);
        for (guint i = 0; i < graph->n_nodes; i++)
            for (guint j = 0; j < i; j++)
                g_assert_false(graph->nodes[i].x == graph->nodes[j].x && graph->nodes[i].y == graph->nodes[j].y);
        for (guint i = 0; i < graph->edges->len; i++)
            assert_clear(graph, &g_array_index(graph->edges, SpuGraphEdge, i));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/flow-graph/hot-path", test_hot_path);
    g_test_add_func("/flow-graph/nothing-crosses-a-block", test_nothing_crosses_a_block);
    return g_test_run();
}
