/* The blocks are buttons, made as they come near the view. The edges are painted under them. */
#include "app/outline/graph-view.h"

#include "analysis/references.h"
#include "app/outline/rows.h"
#include "app/outline/trail.h"
#include "app/support/soon.h"
#include "app/support/wording.h"
#include "render/flow-graph.h"

#include <math.h>

#define NODE_CHARACTERS 23
#define NODE_LINES 2.7
#define ARROW 4.0
#define COLD_OPACITY 0.55

struct _SpuGraphView {
    GtkFixed parent_instance;
    SpuPage *page;
    SpuAnalysis *analysis;
    SpuFlowGraph *graph;
    GtkWidget **buttons; /* by node */
    GtkAdjustment *vertical;
    gint32 wanted; /* the node to scroll to once the size is known, or SPU_NONE */
    SpuSoon fill;
};

static guint left_signal;

G_DEFINE_FINAL_TYPE(SpuGraphView, spu_graph_view, GTK_TYPE_FIXED)

static guint32 address_of_interest(SpuGraphView *self)
{
    guint32 cursor = spu_page_get_pick(self->page).cursor;
    return cursor != SPU_NO_ADDRESS ? cursor : spu_document_get_selection(spu_page_get_document(self->page))->first;
}

/* The selected loop, or else the function's hottest. */
static const SpuLoop *find_hot_loop(SpuGraphView *self, const SpuAnalysis *analysis, const SpuFunction *function)
{
    const SpuLoop *best = spu_document_get_selection(spu_page_get_document(self->page))->loop;
    if (best && spu_function_at(analysis, best->first) == function)
        return best;
    const SpuHeat *heat = spu_page_get_heat(self->page);
    g_autoptr(GPtrArray) loops = spu_loops_by_heat(analysis);
    guint64 most = 0;
    best = NULL;
    for (guint i = 0; i < loops->len; i++) {
        const SpuLoop *loop = loops->pdata[i];
        if (spu_function_at(analysis, loop->first) != function)
            continue;
        guint64 cycles = heat ? spu_count_cycles(heat->lines, analysis->program, loop->first, loop->last) : 1;
        if (cycles > most) {
            best = loop;
            most = cycles;
        }
    }
    return best;
}

SpuPhrase *spu_graph_view_explain(SpuGraphView *self)
{
    const SpuRevision *revision = spu_document_get_revision(spu_page_get_document(self->page));
    const SpuFunction *function = revision ? spu_function_at(revision->analysis, address_of_interest(self)) : NULL;
    if (!function)
        return NULL;
    const SpuLoop *loop = find_hot_loop(self, revision->analysis, function);
    SpuPhrase *path =
        loop ? spu_phrase_new(N_("The blocks of %s. The thick path is an iteration of loop %s."), function->name,
                              loop->label)
             : spu_phrase_new(N_("The blocks of %s. The thick path is the one that is timed."), function->name);
    return spu_phrase_append(path, spu_page_follows_run(self->page) ? spu_phrase_new(N_("The last run took it most."))
                                                                    : spu_phrase_new(N_("Click a block to go there.")));
}

static char *name_block(SpuGraphView *self, const SpuBlock *block)
{
    const SpuProgram *program = self->analysis->program;
    const SpuSymbol *label = spu_program_label_at(program, block->first, 0);
    const SpuFunction *callee = spu_function_at(self->analysis, spu_callee(program, block->last));
    g_autofree char *address = g_strdup_printf("0x%x", block->first);
    bool is_named = label && !g_str_has_prefix(label->name, ".L0x") && !g_ascii_isdigit(*label->name);
    if (callee)
        return spu_text_new(N_("%s calls %s"), is_named ? label->name : address, callee->name);
    return spu_text_new(block->returns ? N_("%s returns") : "%s", is_named ? label->name : address);
}

static char *describe_block(SpuGraphView *self, const SpuBlock *block)
{
    const SpuProgram *program = self->analysis->program;
    const SpuHeat *heat = spu_page_get_heat(self->page);
    guint length = (block->last - block->first) / 4 + 1;
    if (!heat)
        return spu_phrase_take_text(spu_phrase_new_plural(length, "%u instruction", "%u instructions", length));
    unsigned long long count = spu_count_at(heat->lines, program, block->first).executions;
    double cycles = (double)spu_count_cycles(heat->lines, program, block->first, block->last);
    return spu_phrase_take_text(spu_phrase_new_plural(count, "%llu time · %.0f%%", "%llu times · %.0f%%", count,
                                                      100 * spu_ratio(cycles, (double)heat->cycles)));
}

static void clicked_cb(SpuGraphView *self, GtkWidget *button)
{
    guint32 address = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), "address"));
    g_signal_emit(self, left_signal, 0);
    spu_trail_go_to(spu_trail_of(self->page), address);
}

static GtkWidget *add_button(SpuGraphView *self, const SpuGraphNode *node)
{
    const SpuBlock *block = node->block;
    const SpuHeat *heat = spu_page_get_heat(self->page);
    GtkWidget *button = gtk_button_new(), *row = spu_titled_row_new();
    char *name = name_block(self, block);
    spu_widget_take_name(button, spu_text_new(node->is_hot ? N_("Block %s, on the hot path") : N_("Block %s"), name));
    spu_titled_row_take(row, name, describe_block(self, block));
    for (GtkWidget *label = gtk_widget_get_first_child(row); label; label = gtk_widget_get_next_sibling(label))
        g_object_set(label, "wrap", FALSE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    if (heat && !spu_count_at(heat->lines, self->analysis->program, block->first).executions)
        gtk_widget_set_opacity(row, COLD_OPACITY);
    gtk_button_set_child(GTK_BUTTON(button), row);
    if (node->is_hot)
        gtk_widget_add_css_class(button, "hot");
    if (spu_flow_block_at(self->analysis->flow, spu_page_get_pick(self->page).cursor) == block)
        gtk_widget_add_css_class(button, "picked");
    gtk_widget_set_size_request(button, (int)self->graph->node_width, (int)self->graph->node_height);
    g_object_set_data(G_OBJECT(button), "address", GUINT_TO_POINTER(block->first));
    g_signal_connect_object(button, "clicked", G_CALLBACK(clicked_cb), self, G_CONNECT_SWAPPED);
    gtk_fixed_put(GTK_FIXED(self), button, node->x, node->y);
    return button;
}

static void fill_cb(gpointer data)
{
    SpuGraphView *self = data;
    double page = gtk_adjustment_get_page_size(self->vertical);
    if (!self->graph || page <= 0)
        return;
    gint32 wanted = self->wanted;
    if (wanted != SPU_NONE && gtk_adjustment_get_upper(self->vertical) >= self->graph->height - 1) {
        self->wanted = SPU_NONE;
        gtk_adjustment_set_value(self->vertical, self->graph->nodes[wanted].y - page / 6);
    }
    double top = gtk_adjustment_get_value(self->vertical);
    for (guint i = 0; i < self->graph->n_nodes; i++)
        if (!self->buttons[i] && fabs(self->graph->nodes[i].y - top - page / 2) < 1.5 * page)
            self->buttons[i] = add_button(self, &self->graph->nodes[i]);
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(GTK_WIDGET(self)));
    if (wanted != SPU_NONE && self->buttons[wanted] && (!focus || !gtk_widget_get_mapped(focus)))
        gtk_widget_grab_focus(self->buttons[wanted]);
}

static void scrolled_cb(SpuGraphView *self)
{
    gtk_widget_queue_draw(GTK_WIDGET(self));
    spu_soon(&self->fill, fill_cb, self);
}

static void clear(SpuGraphView *self)
{
    for (guint i = 0; self->graph && i < self->graph->n_nodes; i++)
        if (self->buttons[i])
            gtk_fixed_remove(GTK_FIXED(self), self->buttons[i]);
    g_clear_pointer(&self->buttons, g_free);
    g_clear_pointer(&self->graph, spu_flow_graph_free);
    g_clear_pointer(&self->analysis, spu_analysis_unref);
}

/* The picked block, or else the top of the hot path. */
static gint32 find_node_to_show(SpuGraphView *self)
{
    const SpuGraphNode *nodes = self->graph->nodes;
    gint32 found = (gint32)(spu_flow_block_at(self->analysis->flow, address_of_interest(self)) - nodes[0].block);
    for (guint i = 0; i < self->graph->n_nodes && spu_page_get_pick(self->page).cursor == SPU_NO_ADDRESS; i++)
        if (nodes[i].is_hot && (!nodes[found].is_hot || nodes[i].row < nodes[found].row))
            found = (gint32)i;
    return found;
}

/* A graph that is hidden is not kept up. */
static void update(SpuGraphView *self)
{
    const SpuRevision *revision = spu_document_get_revision(spu_page_get_document(self->page));
    clear(self);
    const SpuFunction *function = revision && gtk_widget_get_mapped(GTK_WIDGET(self))
                                      ? spu_function_at(revision->analysis, address_of_interest(self))
                                      : NULL;
    if (!function)
        return;
    g_autoptr(PangoLayout) digit = gtk_widget_create_pango_layout(GTK_WIDGET(self), "0");
    int width, height;
    pango_layout_get_pixel_size(digit, &width, &height);
    self->analysis = spu_analysis_ref(revision->analysis);
    self->graph = spu_flow_graph_new(self->analysis, function, find_hot_loop(self, self->analysis, function),
                                     NODE_CHARACTERS * width, ceil(NODE_LINES * height));
    self->buttons = g_new0(GtkWidget *, self->graph->n_nodes);
    self->wanted = find_node_to_show(self);
    gtk_widget_set_size_request(GTK_WIDGET(self), (int)ceil(self->graph->width), (int)ceil(self->graph->height));
    scrolled_cb(self);
}

static void paint_edge(cairo_t *cr, const SpuGraphEdge *edge)
{
    double x = edge->corners[edge->n_corners - 1].x, y = edge->corners[edge->n_corners - 1].y;
    double arrow = ARROW + edge->is_hot;
    for (guint i = 0; i < edge->n_corners; i++)
        cairo_line_to(cr, edge->corners[i].x, edge->corners[i].y - (i + 1 == edge->n_corners ? arrow : 0));
    cairo_set_line_width(cr, edge->is_hot ? 3 : 1.2);
    cairo_stroke(cr);
    cairo_move_to(cr, x, y);
    cairo_line_to(cr, x - arrow, y - 1.6 * arrow);
    cairo_line_to(cr, x + arrow, y - 1.6 * arrow);
    cairo_fill(cr);
}

static void paint_edges(SpuGraphView *self, cairo_t *cr, double top, double bottom, bool hot)
{
    const SpuFlowGraph *graph = self->graph;
    GtkStyleContext *style = gtk_widget_get_style_context(GTK_WIDGET(self));
    GdkRGBA color;
    gtk_style_context_get_color(style, &color);
    color.alpha *= COLD_OPACITY;
    if (hot)
        gtk_style_context_lookup_color(style, "warning_color", &color);
    gdk_cairo_set_source_rgba(cr, &color);
    for (guint i = 0; i < graph->edges->len; i++) {
        const SpuGraphEdge *edge = &g_array_index(graph->edges, SpuGraphEdge, i);
        double from = graph->nodes[edge->from].y, to = graph->nodes[edge->to].y, reach = 2 * graph->node_height;
        if (edge->is_hot == hot && MAX(from, to) + reach > top && MIN(from, to) - reach < bottom)
            paint_edge(cr, edge);
    }
}

static void spu_graph_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    SpuGraphView *self = SPU_GRAPH_VIEW(widget);
    if (self->graph) {
        double top = gtk_adjustment_get_value(self->vertical), page = gtk_adjustment_get_page_size(self->vertical);
        cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, top, self->graph->width, page));
        cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
        paint_edges(self, cr, top, top + page, false);
        paint_edges(self, cr, top, top + page, true);
        cairo_destroy(cr);
    }
    GTK_WIDGET_CLASS(spu_graph_view_parent_class)->snapshot(widget, snapshot);
}

void spu_graph_view_set_page(SpuGraphView *self, SpuPage *page)
{
    self->page = g_object_ref(page);
    self->vertical =
        g_object_ref(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(gtk_widget_get_parent(GTK_WIDGET(self)))));
    g_signal_connect_object(self->vertical, "changed", G_CALLBACK(scrolled_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->vertical, "value-changed", G_CALLBACK(scrolled_cb), self, G_CONNECT_SWAPPED);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(update), "selection", NULL);
    g_signal_connect_object(page, "heat-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "picked", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect(self, "map", G_CALLBACK(update), NULL);
    g_signal_connect(self, "unmap", G_CALLBACK(clear), NULL);
}

static void spu_graph_view_dispose(GObject *object)
{
    SpuGraphView *self = SPU_GRAPH_VIEW(object);
    spu_soon_cancel(&self->fill);
    clear(self);
    g_clear_object(&self->vertical);
    g_clear_object(&self->page);
    G_OBJECT_CLASS(spu_graph_view_parent_class)->dispose(object);
}

static void spu_graph_view_class_init(SpuGraphViewClass *class)
{
    G_OBJECT_CLASS(class)->dispose = spu_graph_view_dispose;
    GTK_WIDGET_CLASS(class)->snapshot = spu_graph_view_snapshot;
    left_signal = g_signal_new("left", SPU_TYPE_GRAPH_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void spu_graph_view_init(SpuGraphView *self)
{
    gtk_widget_add_css_class(GTK_WIDGET(self), "flow-graph");
    gtk_widget_set_direction(GTK_WIDGET(self), GTK_TEXT_DIR_LTR);
}
