#include "app/support/chart-area.h"

#include "app/support/theme.h"

#include <math.h>

#define LEAST_WIDTH 200

struct _SpuChartArea {
    GtkWidget parent_instance;
    SpuPainter *painter;
    SpuDrawFunc draw;
    gconstpointer data;
};

G_DEFINE_FINAL_TYPE(SpuChartArea, spu_chart_area, GTK_TYPE_WIDGET)

void spu_chart_area_show(SpuChartArea *self, SpuDrawFunc draw, gconstpointer data)
{
    self->draw = draw;
    self->data = data;
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static GtkSizeRequestMode spu_chart_area_get_request_mode(GtkWidget *widget)
{
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void spu_chart_area_measure(GtkWidget *widget, GtkOrientation orientation, int width, int *minimum, int *natural,
                                   int *minimum_baseline, int *natural_baseline)
{
    SpuChartArea *self = SPU_CHART_AREA(widget);
    /* GTK takes the height for no given width as the least that any width needs. */
    int room = width < 0 ? G_MAXINT16 : MAX(width, LEAST_WIDTH);
    if (orientation == GTK_ORIENTATION_HORIZONTAL)
        *minimum = *natural = LEAST_WIDTH;
    else
        *minimum = *natural = self->draw ? (int)ceil(self->draw(self->painter, NULL, room, self->data)) : 0;
}

static void spu_chart_area_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    SpuChartArea *self = SPU_CHART_AREA(widget);
    int width = gtk_widget_get_width(widget);
    if (!self->draw)
        return;
    cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, width, gtk_widget_get_height(widget)));
    spu_painter_set_theme(self->painter, spu_theme_current());
    self->draw(self->painter, cr, width, self->data);
    cairo_destroy(cr);
}

static void spu_chart_area_finalize(GObject *object)
{
    spu_painter_free(SPU_CHART_AREA(object)->painter);
    G_OBJECT_CLASS(spu_chart_area_parent_class)->finalize(object);
}

static void spu_chart_area_class_init(SpuChartAreaClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = spu_chart_area_finalize;
    widget_class->get_request_mode = spu_chart_area_get_request_mode;
    widget_class->measure = spu_chart_area_measure;
    widget_class->snapshot = spu_chart_area_snapshot;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void spu_chart_area_init(SpuChartArea *self)
{
    self->painter = spu_painter_new();
    spu_theme_watch(self, G_CALLBACK(gtk_widget_queue_draw));
}
