/* A Picture's pages in each file format. */
#include "render/raster.h"

#include "base/file.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

#define CAIRO_IMAGE_LIMIT 32767.0
#define CAIRO_COORDINATE_LIMIT 4000000.0 /* well inside its 24.8 fixed point */
#define A4_WIDTH 595.0
#define A4_HEIGHT 842.0
#define PAGE_MARGIN 14.0
#define POINTS_PER_PIXEL 0.75

typedef struct {
    const SpuPicture *picture;
    SpuPainter *painter;
    SpuTheme theme;
    double width;
    GArray *pages;
    SpuMessages *messages;
    const char *path;
} Job;

static void clear_job(Job *job)
{
    spu_painter_free(job->painter);
    g_clear_pointer(&job->pages, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, clear_job)

static Job start_job(const SpuPicture *picture, SpuTheme theme, const char *path, SpuMessages *messages)
{
    Job job = {.picture = picture, .painter = spu_painter_new(), .theme = theme, .messages = messages, .path = path};
    spu_painter_set_theme(job.painter, theme);
    job.width = spu_sheet_width(picture, job.painter);
    return job;
}

static const SpuSheetPage *page_at(const Job *job, guint index)
{
    return &g_array_index(job->pages, SpuSheetPage, index);
}

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned int length)
{
    g_string_append_len(bytes, (const char *)data, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t paint_page(const Job *job, cairo_surface_t *surface, const SpuSheetPage *page, double scale,
                                 double margin)
{
    cairo_t *cr = cairo_create(surface);
    cairo_translate(cr, margin, margin);
    cairo_scale(cr, scale, scale);
    spu_sheet_paint(job->picture, job->painter, cr, page);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    return status;
}

static void report_failure(const Job *job, cairo_status_t status)
{
    SpuPosition position = {.file = job->path};
    if (status == CAIRO_STATUS_SUCCESS)
        spu_error(job->messages, "cancelled", &position, N_("cancelled; no picture was written"));
    else
        spu_error(job->messages, "unwritable", &position, N_("cannot draw this picture: %s; select less code"),
                  cairo_status_to_string(status));
}

/* Takes @surface and @bytes, which it writes to. */
static GBytes *finish(const Job *job, cairo_surface_t *surface, cairo_status_t status, GString *bytes)
{
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (status == CAIRO_STATUS_SUCCESS && !spu_job_is_cancelled(job->picture->job))
        return g_string_free_to_bytes(bytes);
    g_string_free(bytes, TRUE);
    report_failure(job, status);
    return NULL;
}

static GPtrArray *encode_pngs(const Job *job)
{
    cairo_status_t status;
    GPtrArray *files = spu_raster_pages(job->picture, job->painter, job->theme, job->pages, &status);
    if (!files)
        report_failure(job, status);
    return files;
}

static GBytes *encode_svg(const Job *job, const SpuSheetPage *page)
{
    GString *bytes = g_string_new(NULL);
    cairo_surface_t *surface = cairo_svg_surface_create_for_stream(append_bytes, bytes, job->width, page->height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    return finish(job, surface, paint_page(job, surface, page, 1, 0), bytes);
}

static GPtrArray *encode_svgs(const Job *job)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0; i < job->pages->len; i++) {
        spu_job_report(job->picture->job, (double)i / job->pages->len, i);
        GBytes *file = encode_svg(job, page_at(job, i));
        if (!file)
            return NULL;
        g_ptr_array_add(files, file);
    }
    return g_steal_pointer(&files);
}

static GBytes *encode_pdf(Job *job)
{
    GString *bytes = g_string_new(NULL);
    double scale = fmin((A4_WIDTH - 2 * PAGE_MARGIN) / job->width, POINTS_PER_PIXEL);
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(append_bytes, bytes, A4_WIDTH, A4_HEIGHT);
    cairo_status_t status = CAIRO_STATUS_SUCCESS;
    job->pages = spu_sheet_paginate(job->picture, job->painter, (A4_HEIGHT - 2 * PAGE_MARGIN) / scale);
    for (guint i = 0; i < job->pages->len && status == CAIRO_STATUS_SUCCESS; i++) {
        spu_job_report(job->picture->job, (double)i / job->pages->len, i);
        if (spu_job_is_cancelled(job->picture->job))
            break;
        cairo_pdf_surface_set_size(surface, A4_WIDTH,
                                   fmax(A4_HEIGHT, page_at(job, i)->height * scale + 2 * PAGE_MARGIN));
        status = paint_page(job, surface, page_at(job, i), scale, PAGE_MARGIN);
        cairo_surface_show_page(surface);
    }
    return finish(job, surface, status, bytes);
}

/* Takes @bytes, which is NULL after an error. */
static bool write_bytes(const Job *job, const char *path, GBytes *bytes)
{
    g_autoptr(GBytes) owned = bytes;
    return bytes && spu_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), job->messages);
}

/* Every number has as many digits as the last, so that the names sort. */
static char *numbered_path(const char *path, guint number, guint count)
{
    g_autofree char *name = g_path_get_basename(path);
    const char *dot = strrchr(name, '.'), *extension = dot && dot != name ? dot : "";
    int digits = (int)log10(count) + 1;
    return g_strdup_printf("%.*s-%0*u%s", (int)(strlen(path) - strlen(extension)), path, digits, number, extension);
}

static bool refuse_split(const Job *job)
{
    return spu_error(job->messages, "too-large", &(SpuPosition){.file = job->path},
                     N_("this diagram is too tall for one picture; export it to a file, or select less code"));
}

static bool write_pages(const Job *job, GPtrArray *(*encode)(const Job *job))
{
    guint count = job->pages->len;
    bool is_stream = g_file_test(job->path, G_FILE_TEST_EXISTS) && !g_file_test(job->path, G_FILE_TEST_IS_REGULAR);
    if (count > 1 && (is_stream || g_str_equal(job->path, "-")))
        return refuse_split(job);
    g_autoptr(GPtrArray) files = encode(job);
    if (!files)
        return false;
    if (count == 1)
        return write_bytes(job, job->path, g_bytes_ref(files->pdata[0]));
    for (guint i = 0; i < count; i++) {
        g_autofree char *path = numbered_path(job->path, i + 1, count);
        if (!write_bytes(job, path, g_bytes_ref(files->pdata[i])))
            return false;
    }
    g_autofree char *first = numbered_path(job->path, 1, count), *last = numbered_path(job->path, count, count);
    spu_messages_add(job->messages, SPU_SEVERITY_NOTE, "split", &(SpuPosition){.file = job->path},
                     spu_phrase_new(N_("the diagram is too tall for one picture, so it is in %s to %s"), first, last));
    return true;
}

bool spu_picture_write(SpuPicture *self, SpuPictureFormat format, SpuTheme theme, const char *path,
                       SpuMessages *messages)
{
    g_auto(Job) job = start_job(self, theme, path, messages);
    if (format == SPU_PICTURE_PDF)
        return write_bytes(&job, path, encode_pdf(&job));
    bool is_png = format == SPU_PICTURE_PNG;
    job.pages = spu_sheet_paginate(self, job.painter, is_png ? CAIRO_IMAGE_LIMIT : CAIRO_COORDINATE_LIMIT);
    return write_pages(&job, is_png ? encode_pngs : encode_svgs);
}

GBytes *spu_picture_to_png(SpuPicture *self, SpuTheme theme, SpuMessages *messages)
{
    g_auto(Job) job = start_job(self, theme, NULL, messages);
    job.pages = spu_sheet_paginate(self, job.painter, CAIRO_IMAGE_LIMIT);
    if (job.pages->len > 1) {
        refuse_split(&job);
        return NULL;
    }
    g_autoptr(GPtrArray) files = encode_pngs(&job);
    return files ? g_bytes_ref(files->pdata[0]) : NULL;
}
