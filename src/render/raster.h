/* A Picture's pages as PNG files, painted a band at a time on several threads. Private to this folder. */
#pragma once
#include "render/sheet.h"

/* A GBytes for each of @pages (SpuSheetPage). NULL if the picture's job is cancelled, or with @status set if cairo
 * fails. The calling thread uses @painter, and the others take its theme. */
GPtrArray *spu_raster_pages(const SpuPicture *picture, SpuPainter *painter, SpuTheme theme, const GArray *pages,
                            cairo_status_t *status);
