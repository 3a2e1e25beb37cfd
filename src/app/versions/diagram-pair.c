#include "app/versions/diagram-pair.h"

#include "app/support/settings.h"
#include "app/support/theme.h"
#include "app/support/wording.h"
#include "present/headline.h"
#include "render/diagram.h"

#include <math.h>

#define GHOST_CYCLES 4
#define ROWS_PER_NOTCH 3
#define ZOOM_STEP 0.05

typedef struct {
    GtkLabel *title, *figures;
    GtkDrawingArea *area;
    SpuLayout *layout;
} Side;

struct _SpuDiagramPair {
    AdwBin parent_instance;
    Side sides[2];
    GtkAdjustment *scroll;
    SpuPainter *painter;
};

G_DEFINE_FINAL_TYPE(SpuDiagramPair, spu_diagram_pair, ADW_TYPE_BIN)

static SpuRect measure_both(SpuDiagramPair *self)
{
    SpuRect both = {0};
    for (Side *side = self->sides; side < self->sides + 2; side++) {
        SpuRect extent = side->layout ? spu_diagram_extent(self->painter, side->layout) : both;
        both.width = MAX(both.width, extent.width);
        both.height = MAX(both.height, extent.height);
    }
    return both;
}

static void redraw(SpuDiagramPair *self)
{
    for (Side *side = self->sides; side < self->sides + 2; side++)
        gtk_widget_queue_draw(GTK_WIDGET(side->area));
}

/* Zooms out until the wider diagram fits, since half of a V says nothing. */
static void fit(SpuDiagramPair *self)
{
    GtkWidget *area = GTK_WIDGET(self->sides[0].area);
    double width = gtk_widget_get_width(area);
    if (width <= 0)
        return;
    spu_painter_set_room(self->painter, width);
    spu_painter_set_zoom(self->painter, 1);
    while (measure_both(self).width > width && spu_painter_get_zoom(self->painter) > SPU_MIN_ZOOM)
        spu_painter_set_zoom(self->painter, spu_painter_get_zoom(self->painter) - ZOOM_STEP);

    double row = spu_diagram_row_height(self->painter), page = MAX(gtk_widget_get_height(area) - row, row);
    double upper = MAX(measure_both(self).height, page);
    gtk_adjustment_configure(self->scroll, MIN(gtk_adjustment_get_value(self->scroll), upper - page), 0, upper,
                             ROWS_PER_NOTCH * row, page - row, page);
    redraw(self);
}

void spu_diagram_pair_show(SpuDiagramPair *self, guint side, const char *title, SpuRevision *revision,
                           const SpuSelection *selection, SpuView view)
{
    g_return_if_fail(side < G_N_ELEMENTS(self->sides));
    Side *shown = &self->sides[side];
    SpuFigures figures = spu_figures_measure(revision->analysis, selection);
    view = figures.is_loop ? view : SPU_VIEW_STRAIGHT;
    g_autoptr(SpuTimeline) timeline = spu_selection_timeline(revision->analysis, selection, view);
    g_clear_pointer(&shown->layout, spu_layout_free);
    const SpuLayoutOptions options = {.line_numbers = true, .ghost_cycles = GHOST_CYCLES};
    shown->layout = spu_layout_new(revision->analysis, timeline, &options);
    gtk_label_set_text(shown->title, title);
    spu_label_take_text(shown->figures, spu_headline(&figures, view, selection->unit));
    spu_widget_take_name(GTK_WIDGET(shown->area), spu_text_new(N_("Diagram of %s"), title));
    fit(self);
}

static void draw_cb(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    SpuDiagramPair *self = data;
    const SpuLayout *layout = self->sides[area != self->sides[0].area].layout;
    double top = round(gtk_adjustment_get_value(self->scroll)), header = spu_diagram_row_height(self->painter);
    if (!layout)
        return;
    spu_painter_set_theme(self->painter, spu_theme_current());
    spu_diagram_paint_header(self->painter, layout, cr, width);
    cairo_translate(cr, 0, header - top);
    spu_diagram_paint(self->painter, layout, NULL, cr, (SpuRect){0, top, width, MAX(height - header, 0)});
}

static gboolean scroll_by(SpuDiagramPair *self, double pixels)
{
    gtk_adjustment_set_value(self->scroll, gtk_adjustment_get_value(self->scroll) + pixels);
    return TRUE;
}

static gboolean scroll_cb(SpuDiagramPair *self, double across, double down, GtkEventControllerScroll *controller)
{
    bool is_wheel = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
    return scroll_by(self, down * (is_wheel ? gtk_adjustment_get_step_increment(self->scroll) : 1));
}

static gboolean key_cb(SpuDiagramPair *self, guint key)
{
    double sign = key == GDK_KEY_Up || key == GDK_KEY_Page_Up || key == GDK_KEY_Home ? -1 : 1;
    if (key == GDK_KEY_Up || key == GDK_KEY_Down)
        return scroll_by(self, sign * gtk_adjustment_get_step_increment(self->scroll));
    if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
        return scroll_by(self, sign * gtk_adjustment_get_page_increment(self->scroll));
    return (key == GDK_KEY_Home || key == GDK_KEY_End) &&
           scroll_by(self, sign * gtk_adjustment_get_upper(self->scroll));
}

static void spu_diagram_pair_finalize(GObject *object)
{
    SpuDiagramPair *self = SPU_DIAGRAM_PAIR(object);
    for (Side *side = self->sides; side < self->sides + 2; side++)
        g_clear_pointer(&side->layout, spu_layout_free);
    spu_painter_free(self->painter);
    G_OBJECT_CLASS(spu_diagram_pair_parent_class)->finalize(object);
}

static void spu_diagram_pair_class_init(SpuDiagramPairClass *class)
{
    static const struct {
        const char *name;
        gssize offset;
    } children[] = {
        {"first_title", offsetof(SpuDiagramPair, sides[0].title)},
        {"first_figures", offsetof(SpuDiagramPair, sides[0].figures)},
        {"first_area", offsetof(SpuDiagramPair, sides[0].area)},
        {"second_title", offsetof(SpuDiagramPair, sides[1].title)},
        {"second_figures", offsetof(SpuDiagramPair, sides[1].figures)},
        {"second_area", offsetof(SpuDiagramPair, sides[1].area)},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = spu_diagram_pair_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "diagram-pair.ui");
    for (guint i = 0; i < G_N_ELEMENTS(children); i++)
        gtk_widget_class_bind_template_child_full(widget_class, children[i].name, FALSE, children[i].offset);
    gtk_widget_class_bind_template_child(widget_class, SpuDiagramPair, scroll);
    gtk_widget_class_bind_template_callback(widget_class, fit);
    gtk_widget_class_bind_template_callback(widget_class, redraw);
    gtk_widget_class_bind_template_callback(widget_class, scroll_cb);
    gtk_widget_class_bind_template_callback(widget_class, key_cb);
}

static void spu_diagram_pair_init(SpuDiagramPair *self)
{
    self->painter = spu_painter_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    for (Side *side = self->sides; side < self->sides + 2; side++)
        gtk_drawing_area_set_draw_func(side->area, draw_cb, self, NULL);
    spu_theme_watch(self, G_CALLBACK(redraw));
}
