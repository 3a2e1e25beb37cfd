#include "app/source/gutter.h"

#include "app/support/settings.h"
#include "app/support/theme.h"

#define WIDEST_TEXT "EO +999"
#define PADDING 4
#define HOTTEST_OPACITY 0.5

typedef struct {
    guint8 pipes; /* 1 << SpuPipe for each that the line uses */
    guint32 stall;
} GutterLine;

struct _SpuGutter {
    GtkSourceGutterRendererText parent_instance;
    SpuPage *page;
    GArray *lines; /* GutterLine, by number; NULL until it is needed */
    guint64 hottest;
};

G_DEFINE_FINAL_TYPE(SpuGutter, spu_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT)

static GutterLine *line_of(SpuGutter *self, const SpuProgram *program, const SpuEvent *event)
{
    guint number = spu_program_line(program, event->step.origin);
    if (number >= self->lines->len)
        g_array_set_size(self->lines, number + 1);
    return &g_array_index(self->lines, GutterLine, number);
}

/* The lines that @timeline has forget what they held. A line waits for as long as the diagram says: the V has
 * a red row for each empty cycle, and none ahead of its first instruction. */
static void record(SpuGutter *self, const SpuProgram *program, const SpuTimeline *timeline)
{
    bool is_v = !g_settings_get_boolean(spu_settings(), "timeline");
    for (guint i = 0; i < timeline->n_events; i++)
        *line_of(self, program, &timeline->events[i]) = (GutterLine){0};
    for (const SpuEvent *event = timeline->events; event < timeline->events + timeline->n_events; event++) {
        GutterLine *line = line_of(self, program, event);
        line->pipes |= 1 << spu_insn_pipe(&event->step.insn);
        if (event->iteration == 0 && !(is_v && event == timeline->events))
            line->stall += (guint32)(is_v ? event->issue.empty : spu_issue_stall(&event->issue));
    }
}

static void measure_lines(SpuGutter *self)
{
    SpuDocument *document = spu_page_get_document(self->page);
    const SpuHeat *heat = spu_page_get_heat(self->page);
    self->lines = g_array_new(FALSE, TRUE, sizeof(GutterLine));
    self->hottest = heat ? spu_heat_hottest_line(heat) : 0;
    if (!spu_document_is_current(document))
        return;
    const SpuRevision *revision = spu_document_get_revision(document);
    const SpuSelection *selection = spu_document_get_selection(document);
    record(self, revision->program, revision->analysis->straight);
    g_autoptr(SpuTimeline) shown =
        spu_selection_timeline(revision->analysis, selection, spu_document_get_view(document));
    record(self, revision->program, shown);
}

static void spu_gutter_query_data(GtkSourceGutterRenderer *renderer, GtkSourceGutterLines *lines, guint index)
{
    static const char *const pipes[] = {"  ", "E ", " O", "EO"};
    SpuGutter *self = SPU_GUTTER(renderer);
    if (!self->lines)
        measure_lines(self);
    GutterLine line =
        index + 1 < self->lines->len ? g_array_index(self->lines, GutterLine, index + 1) : (GutterLine){0};
    const SpuPalette *palette = spu_palette(spu_theme_current());
    g_autoptr(GString) markup = g_string_new(NULL);
    g_string_printf(markup, "<span color='#%06x'>%s</span>", palette->dim, pipes[line.pipes]);
    if (line.stall)
        g_string_append_printf(markup, " <span color='#%06x' weight='bold'>+%u</span>", palette->stall, line.stall);
    gtk_source_gutter_renderer_text_set_markup(GTK_SOURCE_GUTTER_RENDERER_TEXT(self), markup->str, -1);
}

static void spu_gutter_snapshot_line(GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot,
                                     GtkSourceGutterLines *lines, guint index)
{
    SpuGutter *self = SPU_GUTTER(renderer);
    const SpuHeat *heat = spu_page_get_heat(self->page);
    if (heat) {
        int y, height;
        double share = spu_ratio((double)spu_heat_of_line(heat, index + 1), (double)self->hottest);
        GdkRGBA color = spu_color_to_rgba(spu_palette(spu_theme_current())->critical, share * HOTTEST_OPACITY);
        gtk_source_gutter_lines_get_line_yrange(lines, index, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &y,
                                                &height);
        gtk_snapshot_append_color(snapshot, &color,
                                  &GRAPHENE_RECT_INIT(0, y, gtk_widget_get_width(GTK_WIDGET(self)), height));
    }
    GTK_SOURCE_GUTTER_RENDERER_CLASS(spu_gutter_parent_class)->snapshot_line(renderer, snapshot, lines, index);
}

static void spu_gutter_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                               int *minimum_baseline, int *natural_baseline)
{
    int width = 0;
    if (orientation == GTK_ORIENTATION_HORIZONTAL)
        gtk_source_gutter_renderer_text_measure(GTK_SOURCE_GUTTER_RENDERER_TEXT(widget), WIDEST_TEXT, &width, NULL);
    *minimum = *natural = width ? width + 2 * PADDING : 0;
}

/* The old marks stay while the new text is built, or they would blink at every key. */
static void forget_lines(SpuGutter *self)
{
    if (spu_document_get_state(spu_page_get_document(self->page)) == SPU_DOCUMENT_BUILDING)
        return;
    g_clear_pointer(&self->lines, g_array_unref);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

GtkSourceGutterRenderer *spu_gutter_new(SpuPage *page)
{
    SpuGutter *self = g_object_new(SPU_TYPE_GUTTER, "xpad", PADDING, "tooltip-text",
                                   _("Even or odd pipe, and the cycles that the line waits"), NULL);
    self->page = g_object_ref(page);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(forget_lines), "state", "selection", "view", NULL);
    g_signal_connect_object(page, "heat-changed", G_CALLBACK(forget_lines), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(spu_settings(), "changed::timeline", G_CALLBACK(forget_lines), self, G_CONNECT_SWAPPED);
    return GTK_SOURCE_GUTTER_RENDERER(self);
}

static void spu_gutter_finalize(GObject *object)
{
    SpuGutter *self = SPU_GUTTER(object);
    g_clear_pointer(&self->lines, g_array_unref);
    g_object_unref(self->page);
    G_OBJECT_CLASS(spu_gutter_parent_class)->finalize(object);
}

static void spu_gutter_class_init(SpuGutterClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_gutter_finalize;
    GTK_WIDGET_CLASS(class)->measure = spu_gutter_measure;
    GTK_SOURCE_GUTTER_RENDERER_CLASS(class)->query_data = spu_gutter_query_data;
    GTK_SOURCE_GUTTER_RENDERER_CLASS(class)->snapshot_line = spu_gutter_snapshot_line;
}

static void spu_gutter_init(SpuGutter *self)
{
}
