#include "app/diagram/diagram-pane.h"

#include "app/outline/graph-view.h"
#include "app/outline/trail.h"
#include "app/support/chart-area.h"
#include "app/support/scrolling.h"
#include "app/support/settings.h"
#include "app/support/wording.h"
#include "render/chart.h"

#define STALE_OPACITY 0.4

struct _SpuDiagramPane {
    AdwBin parent_instance;
    SpuPage *page;
    GtkLabel *title;
    GtkWidget *switches, *back;
    GtkWidget *errors_banner;
    GtkLabel *errors;
    GtkWidget *diagram_screen, *errors_screen, *empty_screen;
    GtkWidget *arrows, *graph_screen;
    GtkToggleButton *graph_switch;
    SpuGraphView *graph;
    GtkScrolledWindow *scroller;
    SpuCanvas *canvas;
    GtkDrawingArea *strip;
    SpuChartArea *legend;
    GtkWidget *notice_bar;
    GtkLabel *notice;
    GtkButton *notice_button;
    bool has_notice;
};

G_DEFINE_FINAL_TYPE(SpuDiagramPane, spu_diagram_pane, ADW_TYPE_BIN)

SpuCanvas *spu_diagram_pane_get_canvas(SpuDiagramPane *self)
{
    return self->canvas;
}

/* Errors come and go at nearly every key, so their banner takes the hint's place and the diagram stays still. */
static void show_hint(SpuDiagramPane *self)
{
    bool can_drag = gtk_widget_get_visible(self->switches) && !gtk_widget_get_visible(self->errors_banner);
    gtk_label_set_text(self->notice,
                       spu_document_is_c(spu_page_get_document(self->page))
                           ? _("Edit the C, and the diagram follows. Click an instruction to see its line.")
                           : _("Drag an instruction to move it. Shift+click picks several."));
    if (gtk_widget_get_visible(self->graph_screen))
        spu_label_take_phrase(self->notice, spu_graph_view_explain(self->graph));
    gtk_widget_set_visible(self->notice_bar, can_drag);
}

static void notice_cb(SpuDiagramPane *self, const SpuNotice *notice)
{
    bool has_button = notice && notice->button;
    self->has_notice = notice != NULL;
    gtk_widget_set_visible(self->notice_bar, TRUE);
    if (notice)
        spu_label_take_text(self->notice, spu_phrase_as_sentence(notice->text));
    else
        show_hint(self);
    spu_widget_set_tone(GTK_WIDGET(self->notice), notice ? notice->tone : SPU_TONE_PLAIN);
    gtk_widget_set_visible(GTK_WIDGET(self->notice_button), has_button);
    if (has_button) {
        gtk_button_set_label(self->notice_button, notice->button);
        gtk_actionable_set_action_name(GTK_ACTIONABLE(self->notice_button), notice->action);
    }
}

static char *make_title(SpuDiagramPane *self)
{
    SpuDocument *document = spu_page_get_document(self->page);
    const SpuRunStretch *stretch = spu_page_get_stretch(self->page);
    if (stretch || !spu_document_get_revision(document))
        return g_strdup(stretch ? stretch->title : "");
    g_autofree char *name = spu_phrase_take_text(spu_phrase_of_selection(spu_document_get_selection(document)));
    const SpuFigures *figures = spu_document_get_figures(document);
    SpuPhrase *cost = spu_phrase_of_cycles(spu_figures_cost(figures));
    if (spu_document_get_view(document) == SPU_VIEW_STRAIGHT && spu_figures_cost(figures) != (double)figures->cycles)
        cost = spu_phrase_append(cost, spu_phrase_new(N_("(%lld straight)"), (long long)figures->cycles));
    g_autofree char *cycles = spu_phrase_take_text(cost);
    return g_strdup_printf("%s · %s", name, cycles);
}

static void update(SpuDiagramPane *self)
{
    SpuDocument *document = spu_page_get_document(self->page);
    const SpuSelection *selection = spu_document_get_selection(document);
    bool has_stretch = spu_page_get_stretch(self->page) != NULL;
    bool is_stale = selection && spu_document_has_errors(document);
    bool has_code = has_stretch || (selection && selection->first <= selection->last);
    bool has_graph = has_code && !has_stretch && gtk_toggle_button_get_active(self->graph_switch);
    const SpuTrail *trail = spu_trail_of(self->page);
    gtk_widget_set_visible(self->arrows, spu_trail_can_step(trail, -1) || spu_trail_can_step(trail, 1));
    gtk_widget_set_visible(self->graph_screen, has_graph);
    gtk_widget_set_visible(self->diagram_screen, has_code && !has_graph);
    gtk_widget_set_visible(self->errors_screen, !selection && spu_document_has_errors(document));
    gtk_widget_set_visible(self->empty_screen, selection && !has_code);
    spu_label_take_text(self->title, make_title(self));
    gtk_widget_set_visible(self->switches, has_code && !has_stretch);
    gtk_widget_set_visible(self->back, has_stretch);
    gtk_widget_set_opacity(GTK_WIDGET(self->scroller), is_stale ? STALE_OPACITY : 1);
    gtk_widget_set_visible(self->errors_banner, is_stale);
    if (!self->has_notice)
        show_hint(self);
    guint n_errors = spu_document_get_messages(document)->n_errors;
    spu_label_take_phrase(self->errors,
                          spu_phrase_new_plural(n_errors, "The source has %u error. This is the last good diagram.",
                                                "The source has %u errors. This is the last good diagram.", n_errors));
}

static double draw_legend(SpuPainter *painter, cairo_t *cr, double width, gconstpointer canvas)
{
    const SpuLayout *layout = spu_canvas_get_layout((SpuCanvas *)canvas);
    return layout ? spu_chart_legend(painter, cr, width, spu_layout_get_timeline(layout)) : 0;
}

static void canvas_changed_cb(SpuDiagramPane *self)
{
    spu_chart_area_show(self->legend, draw_legend, self->canvas);
    gtk_widget_queue_draw(GTK_WIDGET(self->strip));
}

static void draw_strip(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    SpuDiagramPane *self = data;
    GtkAdjustment *vertical = gtk_scrolled_window_get_vadjustment(self->scroller);
    if (gtk_adjustment_get_upper(vertical) > gtk_adjustment_get_page_size(vertical))
        spu_canvas_paint_strip(self->canvas, cr, (SpuRect){0, 0, width, height});
}

static void strip_pressed_cb(SpuDiagramPane *self, int n_presses, double x, double y)
{
    GtkAdjustment *vertical = gtk_scrolled_window_get_vadjustment(self->scroller);
    double middle = gtk_adjustment_get_upper(vertical) * y / gtk_widget_get_height(GTK_WIDGET(self->strip));
    gtk_adjustment_set_value(vertical, middle - gtk_adjustment_get_page_size(vertical) / 2);
}

void spu_diagram_pane_toggle_graph(SpuDiagramPane *self)
{
    gtk_toggle_button_set_active(self->graph_switch, !gtk_toggle_button_get_active(self->graph_switch));
}

static void graph_toggled_cb(SpuDiagramPane *self)
{
    spu_page_notify(self->page, NULL);
    update(self);
    if (!gtk_toggle_button_get_active(self->graph_switch))
        gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
}

void spu_diagram_pane_set_page(SpuDiagramPane *self, SpuPage *page)
{
    self->page = g_object_ref(page);
    g_signal_connect_object(self->canvas, "changed", G_CALLBACK(canvas_changed_cb), self, G_CONNECT_SWAPPED);
    spu_canvas_set_page(self->canvas, page);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(update), "state", "selection", "view", NULL);
    spu_graph_view_set_page(self->graph, page);
    g_signal_connect_object(self->graph, "left", G_CALLBACK(spu_diagram_pane_toggle_graph), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->graph_switch, "toggled", G_CALLBACK(graph_toggled_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "picked", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "heat-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "stretch-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "notice", G_CALLBACK(notice_cb), self, G_CONNECT_SWAPPED);
    update(self);
    notice_cb(self, NULL);
}

static void spu_diagram_pane_dispose(GObject *object)
{
    g_clear_object(&SPU_DIAGRAM_PANE(object)->page);
    G_OBJECT_CLASS(spu_diagram_pane_parent_class)->dispose(object);
}

static void spu_diagram_pane_class_init(SpuDiagramPaneClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = spu_diagram_pane_dispose;
    g_type_ensure(SPU_TYPE_CANVAS);
    g_type_ensure(SPU_TYPE_GRAPH_VIEW);
    g_type_ensure(SPU_TYPE_CHART_AREA);
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "diagram-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, title);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, switches);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, back);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, errors_banner);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, errors);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, diagram_screen);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, errors_screen);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, empty_screen);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, arrows);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, graph_screen);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, graph_switch);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, graph);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, scroller);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, canvas);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, strip);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, legend);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, notice_bar);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, notice);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPane, notice_button);
    gtk_widget_class_bind_template_callback(widget_class, strip_pressed_cb);
}

static void spu_diagram_pane_init(SpuDiagramPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    spu_relay_scrolling(self->scroller);
    gtk_widget_set_direction(GTK_WIDGET(self->scroller), GTK_TEXT_DIR_LTR);
    gtk_widget_set_direction(gtk_widget_get_parent(GTK_WIDGET(self->scroller)), GTK_TEXT_DIR_LTR);
    gtk_drawing_area_set_draw_func(self->strip, draw_strip, self, NULL);
    g_signal_connect_object(gtk_scrolled_window_get_vadjustment(self->scroller), "changed",
                            G_CALLBACK(gtk_widget_queue_draw), self->strip, G_CONNECT_SWAPPED);
}
