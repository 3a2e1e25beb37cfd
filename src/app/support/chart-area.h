/* Shows a drawing of src/render in the desktop's style, as wide as there is room and as high as it then needs. */
#pragma once
#include "render/picture.h"

#include <gtk/gtk.h>

#define SPU_TYPE_CHART_AREA (spu_chart_area_get_type())
G_DECLARE_FINAL_TYPE(SpuChartArea, spu_chart_area, SPU, CHART_AREA, GtkWidget)

/* Borrows @data. Call it again when that has changed. With a NULL @draw the area is empty. */
void spu_chart_area_show(SpuChartArea *self, SpuDrawFunc draw, gconstpointer data);
