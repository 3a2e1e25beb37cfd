#include "render/raster.h"

#include "render/png.h"

#define MAX_DOUBLED_HEIGHT 4096 /* a PNG up to this high has two pixels to a point, to stay sharp */
#define BAND_HEIGHT 512         /* pixels: a band stays in the processor's cache */
#define MAX_THREADS 4           /* each holds a page's pixels, some 80 MB */

typedef struct {
    const SpuPicture *picture;
    SpuTheme theme;
    const GArray *pages;
    GPtrArray *files;
    int n_bands;
    int next_page, bands_done, status; /* atomic */
} Raster;

static int scale_of(const SpuSheetPage *page)
{
    return page->count == 1 && page->height <= MAX_DOUBLED_HEIGHT ? 2 : 1;
}

static bool goes_on(Raster *self)
{
    return g_atomic_int_get(&self->status) == CAIRO_STATUS_SUCCESS && !spu_job_is_cancelled(self->picture->job);
}

static bool paint_band(Raster *self, SpuPainter *painter, const SpuSheetPage *page, cairo_surface_t *band, int top)
{
    cairo_t *cr = cairo_create(band);
    cairo_translate(cr, 0, -top);
    cairo_scale(cr, scale_of(page), scale_of(page));
    spu_sheet_paint(self->picture, painter, cr, page);
    if (cairo_status(cr) != CAIRO_STATUS_SUCCESS)
        g_atomic_int_set(&self->status, cairo_status(cr));
    cairo_destroy(cr);
    return goes_on(self);
}

/* @job is NULL on every thread but its own. */
static void take_pages(Raster *self, SpuPainter *painter, const SpuJob *job)
{
    g_autoptr(SpuPng) png = spu_png_new();
    for (guint index; goes_on(self) && (index = g_atomic_int_add(&self->next_page, 1)) < self->pages->len;) {
        const SpuSheetPage *page = &g_array_index(self->pages, SpuSheetPage, index);
        int width = (int)spu_sheet_width(self->picture, painter) * scale_of(page);
        int height = (int)page->height * scale_of(page);
        cairo_surface_t *band = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, BAND_HEIGHT);
        for (int top = 0; top < height && paint_band(self, painter, page, band, top); top += BAND_HEIGHT) {
            spu_png_add_rows(png, band, MIN(BAND_HEIGHT, height - top));
            int done = g_atomic_int_add(&self->bands_done, 1) + 1;
            spu_job_report(job, (double)done / self->n_bands, done);
        }
        cairo_surface_destroy(band);
        if (goes_on(self))
            self->files->pdata[index] = spu_png_finish(png);
    }
}

static gpointer help(gpointer data)
{
    Raster *self = data;
    g_autoptr(SpuPainter) painter = spu_painter_new();
    spu_painter_set_theme(painter, self->theme);
    take_pages(self, painter, NULL);
    return NULL;
}

GPtrArray *spu_raster_pages(const SpuPicture *picture, SpuPainter *painter, SpuTheme theme, const GArray *pages,
                            cairo_status_t *status)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    Raster self = {.picture = picture, .theme = theme, .pages = pages, .files = files};
    g_ptr_array_set_size(files, (int)pages->len);
    for (guint i = 0; i < pages->len; i++) {
        const SpuSheetPage *page = &g_array_index(pages, SpuSheetPage, i);
        self.n_bands += ((int)page->height * scale_of(page) + BAND_HEIGHT - 1) / BAND_HEIGHT;
    }
    GThread *helpers[MAX_THREADS];
    guint n_threads = MIN(MIN(pages->len, g_get_num_processors()), MAX_THREADS);
    for (guint i = 1; i < n_threads; i++)
        helpers[i] = g_thread_new("png", help, &self);
    take_pages(&self, painter, picture->job);
    for (guint i = 1; i < n_threads; i++)
        g_thread_join(helpers[i]);
    *status = self.status;
    return goes_on(&self) ? g_steal_pointer(&files) : NULL;
}
