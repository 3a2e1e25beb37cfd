#include "app/support/clipping.h"

static int width_of_child(GtkWidget *bin, int room)
{
    int least;
    gtk_widget_measure(adw_bin_get_child(ADW_BIN(bin)), GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
    return MAX(room, least);
}

static GtkSizeRequestMode get_request_mode(GtkWidget *bin)
{
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void measure(GtkWidget *bin, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                    int *minimum_baseline, int *natural_baseline)
{
    bool is_width = orientation == GTK_ORIENTATION_HORIZONTAL;
    int for_width = is_width || for_size < 0 ? -1 : width_of_child(bin, for_size);
    gtk_widget_measure(adw_bin_get_child(ADW_BIN(bin)), orientation, for_width, minimum, natural, NULL, NULL);
    if (is_width)
        *minimum = 0;
}

static void allocate(GtkWidget *bin, int width, int height, int baseline)
{
    gtk_widget_allocate(adw_bin_get_child(ADW_BIN(bin)), width_of_child(bin, width), height, baseline, NULL);
}

void spu_clip_width(AdwBin *bin)
{
    gtk_widget_set_overflow(GTK_WIDGET(bin), GTK_OVERFLOW_HIDDEN);
    gtk_widget_set_layout_manager(GTK_WIDGET(bin), gtk_custom_layout_new(get_request_mode, measure, allocate));
}
