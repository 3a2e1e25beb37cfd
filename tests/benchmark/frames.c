/* Times what the window does for one frame, through the same calls. Prints "name milliseconds" lines of CPU time. */
#include "advice/advice.h"
#include "document/document.h"
#include "render/diagram.h"
#include "transform/move/move.h"

#include <stdio.h>
#include <time.h>

#define WIDTH 1280
#define HEIGHT 800
#define FRAMES 200
#define SCROLLED_ROWS 40
#define PICK_UPS 20
#define KEYSTROKES 21

typedef struct {
    SpuDocument *document;
    SpuPainter *painter;
    cairo_t *cr;
    GArray *samples; /* milliseconds */
    clock_t started;
} Bench;

static void start(Bench *self)
{
    self->started = clock();
}

static void stop(Bench *self)
{
    double milliseconds = 1000.0 * (double)(clock() - self->started) / CLOCKS_PER_SEC;
    g_array_append_val(self->samples, milliseconds);
}

static int compare_samples(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_median(Bench *self, const char *name)
{
    g_assert(self->samples->len > 0);
    g_array_sort(self->samples, compare_samples);
    printf("%s %.3f\n", name, g_array_index(self->samples, double, self->samples->len / 2));
    g_array_set_size(self->samples, 0);
}

static void paint(Bench *self, const SpuLayout *layout, guint row)
{
    double top = row * spu_diagram_row_height(self->painter);
    cairo_save(self->cr);
    cairo_translate(self->cr, 0, -top);
    spu_diagram_paint(self->painter, layout, NULL, self->cr, (SpuRect){0, top, WIDTH, HEIGHT});
    cairo_restore(self->cr);
}

static SpuLayout *lay_out_file(const Bench *self)
{
    SpuAnalysis *analysis = spu_document_get_revision(self->document)->analysis;
    return spu_layout_new(analysis, analysis->straight, NULL);
}

/* The last row that can be at the top, with room to scroll on. */
static guint last_top(const Bench *self, const SpuLayout *layout)
{
    guint needed = (guint)(HEIGHT / spu_diagram_row_height(self->painter)) + 1 + SCROLLED_ROWS;
    g_assert(spu_layout_count_rows(layout) > needed);
    return spu_layout_count_rows(layout) - needed;
}

static void time_frame(Bench *self, const SpuLayout *layout, guint row)
{
    start(self);
    paint(self, layout, row);
    stop(self);
}

/* The two take turns, so that a busy spell of the machine falls on both alike. */
static void time_painting(Bench *large, Bench *small)
{
    g_autoptr(SpuLayout) large_layout = lay_out_file(large), small_layout = lay_out_file(small);
    for (guint frame = 0; frame < FRAMES; frame++) {
        time_frame(large, large_layout, last_top(large, large_layout) / 2 + frame % SCROLLED_ROWS);
        time_frame(small, small_layout, last_top(small, small_layout) / 2 + frame % SCROLLED_ROWS);
    }
    print_median(large, "scroll");
    print_median(small, "scroll-small");
    for (guint frame = 0; frame < FRAMES; frame++)
        time_frame(large, large_layout, last_top(large, large_layout) * frame / FRAMES);
    print_median(large, "jump");
}

static void time_previews(Bench *self, SpuDrag *drag)
{
    const GArray *places = spu_drag_places(drag);
    for (guint i = 0; i < places->len; i++) {
        SpuFigures figures;
        start(self);
        g_autoptr(SpuTimeline) timeline =
            spu_drag_preview(drag, g_array_index(places, SpuMovePlace, i), SPU_VIEW_STEADY, &figures);
        g_autoptr(SpuLayout) layout =
            spu_layout_new(spu_document_get_revision(self->document)->analysis, timeline, NULL);
        paint(self, layout, spu_layout_count_rows(layout) / 2);
        stop(self);
    }
}

static void time_drags(Bench *self)
{
    const SpuSelection *loop = spu_document_get_selection(self->document);
    guint32 stride = (loop->last - loop->first) / 4 / PICK_UPS * 4;
    for (guint32 address = loop->first + 4; address < loop->last; address += stride) {
        g_autoptr(SpuDrag) drag = spu_drag_new(spu_document_get_revision(self->document), loop, address, address,
                                               SPU_MOVE_KEEP_PAIRS | SPU_MOVE_REWRITE, NULL);
        time_previews(self, drag);
    }
    print_median(self, "drag");
}

/* Types a digit at the end of the loop's first instruction, or takes it away again. */
static void time_keystrokes(Bench *self)
{
    const SpuProgram *program = spu_document_get_revision(self->document)->program;
    gsize end = spu_program_statement(program, spu_document_get_selection(self->document)->first)->end;
    for (guint key = 0; key < KEYSTROKES; key++) {
        start(self);
        spu_document_splice(self->document, end, end + key % 2, "0", 1 - key % 2, false);
        while (spu_document_get_state(self->document) == SPU_DOCUMENT_BUILDING)
            g_main_context_iteration(NULL, TRUE);
        g_assert(spu_document_is_current(self->document) && spu_document_get_figures(self->document)->is_loop);
        SpuRevision *revision = spu_document_get_revision(self->document);
        const SpuSelection *loop = spu_document_get_selection(self->document);
        g_ptr_array_unref(spu_advice_list(revision, loop));
        g_autoptr(SpuTimeline) timeline = spu_selection_timeline(revision->analysis, loop, SPU_VIEW_STEADY);
        g_autoptr(SpuLayout) layout = spu_layout_new(revision->analysis, timeline, NULL);
        paint(self, layout, spu_layout_count_rows(layout) / 2);
        stop(self);
    }
    print_median(self, "key");
}

static Bench open_bench(const char *path)
{
    SpuInput *input = spu_input_open(path, NULL, NULL);
    if (!input)
        g_error("cannot open %s", path);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
    Bench self = {spu_document_new(input, NULL, NULL), spu_painter_new(), cairo_create(surface),
                  g_array_new(FALSE, FALSE, sizeof(double)), 0};
    cairo_surface_destroy(surface);
    spu_painter_set_room(self.painter, WIDTH);

    const SpuAnalysis *analysis = spu_document_get_revision(self.document)->analysis;
    SpuSelection middle = spu_selection_of_loop(analysis, &analysis->flow->loops[analysis->flow->n_loops / 2]);
    spu_document_select(self.document, &middle);
    return self;
}

static void close_bench(Bench *self)
{
    g_array_unref(self->samples);
    cairo_destroy(self->cr);
    spu_painter_free(self->painter);
    g_object_unref(self->document);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        g_printerr("Usage: frames LARGE-FILE SMALL-FILE\n");
        return 2;
    }
    Bench large = open_bench(argv[1]), small = open_bench(argv[2]);
    time_painting(&large, &small);
    time_drags(&large);
    time_keystrokes(&large);
    close_bench(&large);
    close_bench(&small);
    return 0;
}
