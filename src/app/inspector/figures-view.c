#include "app/inspector/figures-view.h"

#include "advice/explain.h"
#include "app/support/chart-area.h"
#include "app/support/numbers.h"
#include "app/support/settings.h"
#include "app/support/wording.h"
#include "present/headline.h"
#include "present/text.h"
#include "render/chart.h"

#include <math.h>

/* Under the row of the views' titles. */
static const SpuFigure rows[] = {
    SPU_FIGURE_CYCLES, SPU_FIGURE_CYCLES_PER_PIXEL, SPU_FIGURE_INSTRUCTIONS, SPU_FIGURE_INSTRUCTIONS_PER_PIXEL,
    SPU_FIGURE_IPC,    SPU_FIGURE_IPC_WITHOUT_NOPS,
};
enum { END_ROW = 1 + G_N_ELEMENTS(rows) };
enum { COLUMN_TITLE, COLUMN_STRAIGHT, COLUMN_STEADY, N_COLUMNS };

struct _SpuFiguresView {
    AdwBin parent_instance;
    SpuPage *page;
    SpuDocument *document;
    GtkLabel *cost, *change;
    GtkGrid *table;
    GtkLabel *pixels_title;
    GtkEditable *pixels;
    GtkLabel *bottleneck, *caveats;
    SpuChartArea *breakdown_chart, *loads_chart;

    SpuFigures figures;
    double breakdown[SPU_N_CYCLE_KINDS];
    bool is_updating;
};

G_DEFINE_FINAL_TYPE(SpuFiguresView, spu_figures_view, ADW_TYPE_BIN)

static GtkLabel *cell_at(SpuFiguresView *self, int column, int row)
{
    return GTK_LABEL(gtk_grid_get_child_at(self->table, column, row));
}

static void fill_titles(SpuFiguresView *self, const char *unit)
{
    for (int row = 1; row < END_ROW; row++)
        spu_label_take_text(cell_at(self, COLUMN_TITLE, row), spu_figure_title(rows[row - 1], unit));
    bool is_inferred = spu_document_get_pixels_origin(self->document) == SPU_PIXELS_INFERRED;
    const char *title = is_inferred ? _("Pixels per iteration (inferred)") : _("Pixels per iteration");
    spu_label_take_text(self->pixels_title, unit ? spu_text_new(N_("Count of %s"), unit) : g_strdup(title));
    gtk_widget_set_tooltip_text(
        GTK_WIDGET(self->pixels_title),
        is_inferred ? _("The bytes by which the loop moves on. Type another count to overrule it.") : NULL);
}

static void fill_column(SpuFiguresView *self, SpuView view)
{
    const SpuFigures *figures = &self->figures;
    bool is_steady = view == SPU_VIEW_STEADY;
    int column = is_steady ? COLUMN_STEADY : COLUMN_STRAIGHT;
    spu_label_take_text(cell_at(self, column, 0), figures->is_loop ? g_strdup(spu_view_title(view)) : NULL);
    for (int row = 1; row < END_ROW; row++)
        spu_label_take_text(
            cell_at(self, column, row),
            is_steady && !figures->is_loop ? NULL : g_strdup(spu_figure_text(rows[row - 1], figures, view).text));
}

static void show_change(SpuFiguresView *self)
{
    SpuFigures opening;
    if (!spu_document_get_opening_figures(self->document, &opening))
        opening = self->figures;
    double gain = spu_gain_between(&opening, &self->figures);
    SpuTone tone = spu_tone_of_gain(gain);
    g_autofree char *change = g_strconcat(gain > 0 ? "−" : "+", spu_number(fabs(gain)).text, NULL);
    SpuPhrase *text = spu_phrase_of_speed_up(&opening, &self->figures);
    if (!text && tone != SPU_TONE_PLAIN)
        text = spu_phrase_new(N_("%s since opened"), change);
    spu_label_take_phrase(self->cost, spu_phrase_of_cycles(spu_figures_cost(&self->figures)));
    spu_label_take_phrase(self->change, text);
    spu_widget_set_tone(GTK_WIDGET(self->change), tone);
}

static double draw_breakdown(SpuPainter *painter, cairo_t *cr, double width, gconstpointer cycles)
{
    return spu_chart_breakdown(painter, cr, width, cycles);
}

static double draw_loads(SpuPainter *painter, cairo_t *cr, double width, gconstpointer figures)
{
    return spu_chart_loads(painter, cr, width, figures);
}

static void show_charts(SpuFiguresView *self)
{
    spu_figures_breakdown(&self->figures, self->figures.is_loop ? SPU_VIEW_STEADY : SPU_VIEW_STRAIGHT, self->breakdown);
    spu_chart_area_show(self->breakdown_chart, draw_breakdown, self->breakdown);
    spu_chart_area_show(self->loads_chart, draw_loads, &self->figures);

    GString *parts = g_string_new(NULL);
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++) {
        if (self->breakdown[kind] > 0)
            g_string_append_printf(parts, "%s%s %s", parts->len ? ", " : "", spu_cycle_kind_title(kind),
                                   spu_number(self->breakdown[kind]).text);
    }
    spu_widget_take_name(GTK_WIDGET(self->breakdown_chart), g_string_free(parts, FALSE));
    spu_widget_take_name(
        GTK_WIDGET(self->loads_chart),
        spu_text_new(N_("Even pipe %u, odd pipe %u"), self->figures.bounds.even, self->figures.bounds.odd));
}

/* 0 unless the field holds a count. */
static double typed_pixels(SpuFiguresView *self)
{
    return spu_parse_pixels(gtk_editable_get_text(self->pixels));
}

static void show_pixels(SpuFiguresView *self, double pixels)
{
    if (pixels == typed_pixels(self))
        return;
    self->is_updating = true;
    gtk_editable_set_text(self->pixels, spu_number(pixels).text);
    self->is_updating = false;
}

static void update(SpuFiguresView *self)
{
    const SpuSelection *selection = spu_document_get_selection(self->document);
    if (!selection)
        return;
    self->figures = *spu_document_get_figures(self->document);
    show_change(self);
    fill_titles(self, selection->unit);
    fill_column(self, SPU_VIEW_STRAIGHT);
    fill_column(self, SPU_VIEW_STEADY);
    show_charts(self);
    show_pixels(self, selection->pixels);
    spu_label_take_phrase(self->bottleneck, spu_explain_bottleneck(&self->figures));
    SpuPhrase *path = spu_explain_path(spu_document_get_revision(self->document)->analysis, selection);
    if (path && spu_page_follows_run(self->page))
        path = spu_phrase_append(spu_phrase_new(N_("Steady follows the path that the last run took most.")), path);
    spu_label_take_phrase(self->caveats, spu_phrase_append(path, spu_explain_assumptions(self->figures.assumptions)));
}

static void pixels_changed_cb(SpuFiguresView *self)
{
    double pixels = typed_pixels(self);
    spu_widget_set_tone(GTK_WIDGET(self->pixels), pixels > 0 ? SPU_TONE_PLAIN : SPU_TONE_BAD);
    if (!self->is_updating && pixels > 0)
        spu_document_set_pixels(self->document, pixels);
}

void spu_figures_view_set_page(SpuFiguresView *self, SpuPage *page)
{
    self->page = g_object_ref(page);
    g_signal_connect_object(page, "heat-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    self->document = g_object_ref(spu_page_get_document(page));
    spu_document_watch(self->document, self, G_CALLBACK(update), "selection", NULL);
    update(self);
}

static void spu_figures_view_dispose(GObject *object)
{
    g_clear_object(&SPU_FIGURES_VIEW(object)->page);
    g_clear_object(&SPU_FIGURES_VIEW(object)->document);
    G_OBJECT_CLASS(spu_figures_view_parent_class)->dispose(object);
}

static void spu_figures_view_class_init(SpuFiguresViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = spu_figures_view_dispose;
    g_type_ensure(SPU_TYPE_CHART_AREA);
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "figures-view.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuFiguresView, cost);
    gtk_widget_class_bind_template_child(widget_class, SpuFiguresView, change);
    gtk_widget_class_bind_template_child(widget_class, SpuFiguresView, table);
    gtk_widget_class_bind_template_child(widget_class, SpuFiguresView, pixels_title);
    gtk_widget_class_bind_template_child(widget_class, SpuFiguresView, pixels);
    gtk_widget_class_bind_template_child(widget_class, SpuFiguresView, bottleneck);
    gtk_widget_class_bind_template_child(widget_class, SpuFiguresView, caveats);
    gtk_widget_class_bind_template_child(widget_class, SpuFiguresView, breakdown_chart);
    gtk_widget_class_bind_template_child(widget_class, SpuFiguresView, loads_chart);
    gtk_widget_class_bind_template_callback(widget_class, pixels_changed_cb);
}

static void spu_figures_view_init(SpuFiguresView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (int row = 0; row < END_ROW; row++) {
        for (int column = 0; column < N_COLUMNS; column++) {
            bool is_title = column == COLUMN_TITLE;
            GtkWidget *cell = g_object_new(GTK_TYPE_LABEL, "xalign", is_title ? 0.0 : 1.0, "hexpand", is_title,
                                           "ellipsize", is_title ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE, NULL);
            gtk_widget_add_css_class(cell, is_title || row == 0 ? "dim-label" : "numeric");
            if (row == 0)
                gtk_widget_add_css_class(cell, "caption");
            gtk_grid_attach(self->table, cell, column, row, 1, 1);
        }
    }
}
