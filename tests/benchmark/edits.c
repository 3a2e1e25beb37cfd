/* Times an edit of a C file on its way to the diagram, through the window's calls, beside the bare compiler. Prints
 * "name milliseconds" lines. The time is the clock's, since much of it is another program's. */
#include "document/document.h"
#include "render/diagram.h"

#include <stdio.h>

#define WIDTH 1280
#define HEIGHT 800
#define EDITS 21

static double milliseconds_since(gint64 start)
{
    return (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND;
}

static double time_compiler(const char *compiler, const char *path)
{
    g_autofree char *output = NULL;
    const char *arguments[] = {compiler, SPU_DEFAULT_COMPILER_FLAGS, "-S", "-o", "-", path, NULL};
    int status;
    gint64 start = g_get_monotonic_time();
    if (!g_spawn_sync(NULL, (char **)arguments, NULL, 0, NULL, NULL, &output, NULL, &status, NULL) || status != 0)
        g_error("cannot compile %s", path);
    return milliseconds_since(start);
}

static void wait_for_build(SpuDocument *document)
{
    while (spu_document_get_state(document) == SPU_DOCUMENT_BUILDING)
        g_main_context_iteration(NULL, TRUE);
    g_assert(spu_document_is_current(document) && spu_document_get_figures(document)->is_loop);
}

/* Changes the digit at @offset. */
static double time_edit(SpuDocument *document, gsize offset, char digit, SpuPainter *painter, cairo_t *cr)
{
    gint64 start = g_get_monotonic_time();
    spu_document_splice(document, offset, offset + 1, &digit, 1, false);
    wait_for_build(document);
    SpuAnalysis *analysis = spu_document_get_revision(document)->analysis;
    g_autoptr(SpuTimeline) timeline =
        spu_selection_timeline(analysis, spu_document_get_selection(document), SPU_VIEW_STEADY);
    g_autoptr(SpuLayout) layout = spu_layout_new(analysis, timeline, NULL);
    g_array_unref(spu_document_measure_lines(document));
    spu_diagram_paint(painter, layout, NULL, cr, (SpuRect){0, 0, WIDTH, HEIGHT});
    return milliseconds_since(start);
}

int main(int argc, char **argv)
{
    SpuInput *input = argc == 3 ? spu_input_open(argv[1], NULL, NULL) : NULL;
    if (!input) {
        g_printerr("Usage: edits FILE.c OFFSET-OF-A-DIGIT\n");
        return 2;
    }
    g_autoptr(SpuDocument) document = spu_document_new(input, NULL, NULL);
    g_autofree char *compiler = spu_compiler_find(NULL, NULL, NULL);
    if (!compiler)
        return 0;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(surface);
    SpuPainter *painter = spu_painter_new();
    spu_painter_set_room(painter, WIDTH);
    wait_for_build(document);

    double edit = G_MAXDOUBLE, bare = G_MAXDOUBLE;
    for (guint i = 0; i < EDITS; i++) {
        double own = time_edit(document, g_ascii_strtoull(argv[2], NULL, 10), (char)('1' + i % 9), painter, cr);
        double compilers = time_compiler(compiler, argv[1]);
        edit = MIN(edit, own);
        bare = MIN(bare, compilers);
    }
    printf("edit %.3f\ncompiler %.3f\n", edit, bare);
    spu_painter_free(painter);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    return 0;
}
