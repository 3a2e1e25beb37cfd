#include "app/optimize/sweep-view.h"

#include "app/support/chart-area.h"
#include "app/support/wording.h"
#include "render/chart.h"

#define SPACING 12
#define PLOT_HEIGHT 340
#define LIST_WIDTH 250

typedef enum { COST_BYTES, COST_REGISTERS, N_COSTS } Cost;

typedef struct {
    const SpuSweepView *view;
    Cost cost;
    SpuChartArea *area;
} Plot;

struct _SpuSweepView {
    AdwBin parent_instance;
    GtkListBox *list;
    Plot plots[N_COSTS];
    GPtrArray *results; /* or NULL */
    guint chosen;
};

G_DEFINE_FINAL_TYPE(SpuSweepView, spu_sweep_view, ADW_TYPE_BIN)

static guint chosen_signal;

static const char *unit_of(const SpuOptimization *result)
{
    return result->before.selection.unit ? result->before.selection.unit : _("pixel");
}

static double cycles_per_pixel(const SpuOptimization *result)
{
    return result->after.cycles / result->before.selection.pixels;
}

static int compare_costs(const void *a, const void *b)
{
    double first = ((const SpuPoint *)a)->x, second = ((const SpuPoint *)b)->x;
    return (first > second) - (first < second);
}

static double draw_plot(SpuPainter *painter, cairo_t *cr, double width, gconstpointer data)
{
    const Plot *plot = data;
    const GPtrArray *results = plot->view->results;
    g_autofree SpuPoint *points = g_new0(SpuPoint, results->len);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < results->len; i++) {
        const SpuOptimization *result = results->pdata[i];
        g_ptr_array_add(names, g_strdup_printf("×%u", result->unroll));
        points[i] = (SpuPoint){plot->cost == COST_BYTES ? result->after.code_bytes : result->after.registers,
                               cycles_per_pixel(result), names->pdata[i], i == plot->view->chosen};
    }
    qsort(points, results->len, sizeof *points, compare_costs);
    g_autofree char *y_title = g_strdup_printf(_("Cycles/%s"), unit_of(results->pdata[0]));
    const char *x_title = plot->cost == COST_BYTES ? _("Code bytes") : _("Registers");
    return spu_chart_plot(painter, cr, width, &(SpuPlot){x_title, y_title, points, results->len, PLOT_HEIGHT});
}

static void row_selected_cb(SpuSweepView *self, GtkListBoxRow *row)
{
    if (!row || !self->results)
        return;
    self->chosen = gtk_list_box_row_get_index(row);
    for (Cost cost = 0; cost < N_COSTS; cost++)
        spu_chart_area_show(self->plots[cost].area, draw_plot, &self->plots[cost]);
    g_signal_emit(self, chosen_signal, 0, self->results->pdata[self->chosen]);
}

static GtkWidget *row_new(const SpuOptimization *result)
{
    g_autofree char *title =
        spu_text_new(N_("×%u: %.3g cycles/%s"), result->unroll, cycles_per_pixel(result), unit_of(result));
    g_autofree char *subtitle =
        spu_text_new(N_("Bytes: %u, registers: %u"), result->after.code_bytes, result->after.registers);
    return g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", title, "subtitle", subtitle, NULL);
}

void spu_sweep_view_show(SpuSweepView *self, GPtrArray *results)
{
    guint best = 0;
    g_clear_pointer(&self->results, g_ptr_array_unref);
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    for (guint i = 0; i < results->len; i++) {
        gtk_list_box_append(self->list, row_new(results->pdata[i]));
        best = cycles_per_pixel(results->pdata[i]) < cycles_per_pixel(results->pdata[best]) ? i : best;
    }
    self->results = g_ptr_array_ref(results);
    gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, (int)best));
}

static void spu_sweep_view_dispose(GObject *object)
{
    g_clear_pointer(&SPU_SWEEP_VIEW(object)->results, g_ptr_array_unref);
    G_OBJECT_CLASS(spu_sweep_view_parent_class)->dispose(object);
}

static void spu_sweep_view_class_init(SpuSweepViewClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = spu_sweep_view_dispose;
    chosen_signal = g_signal_new("chosen", SPU_TYPE_SWEEP_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                 G_TYPE_POINTER);
}

static void spu_sweep_view_init(SpuSweepView *self)
{
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", SPACING, "margin-top", SPACING, "margin-bottom", SPACING,
                               "margin-start", SPACING, "margin-end", SPACING, NULL);
    self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_BROWSE, "valign", GTK_ALIGN_START,
                              "width-request", LIST_WIDTH, "hexpand", FALSE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->list), "boxed-list");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->list), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Unroll factors"), -1);
    g_signal_connect_swapped(self->list, "row-selected", G_CALLBACK(row_selected_cb), self);
    gtk_box_append(box, GTK_WIDGET(self->list));
    for (Cost cost = 0; cost < N_COSTS; cost++) {
        self->plots[cost] = (Plot){self, cost, g_object_new(SPU_TYPE_CHART_AREA, "hexpand", TRUE, NULL)};
        gtk_box_append(box, GTK_WIDGET(self->plots[cost].area));
    }
    adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                                  "child", box, NULL));
}
