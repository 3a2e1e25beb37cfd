#include "app/c/c-gutter.h"

#include "app/c/line-colors.h"
#include "app/support/soon.h"
#include "app/support/theme.h"
#include "present/text.h"

#define WIDEST_TEXT "999.5"
#define PADDING 4
#define HOTTEST_OPACITY 0.5

struct _SpuCGutter {
    GtkSourceGutterRendererText parent_instance;
    SpuPage *page;
    SpuLineColors *colors;
    GArray *cycles, *heat; /* double, by line: in an iteration, and in the last run */
    double hottest;
    SpuSoon update;
};

G_DEFINE_FINAL_TYPE(SpuCGutter, spu_c_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT)

static double value_at(const GArray *values, guint line)
{
    return line < values->len ? g_array_index(values, double, line) : 0;
}

static void measure_heat(SpuCGutter *self, SpuDocument *document, const SpuHeat *heat)
{
    const SpuProgram *program = spu_document_get_revision(document)->program;
    for (guint32 at = 0, counted = 0; at < 4 * program->n_words; at += 4) {
        guint line = spu_document_line_of(document, at), assembly_line = spu_program_line(program, at);
        if (!line || assembly_line == counted)
            continue;
        counted = assembly_line;
        g_array_set_size(self->heat, MAX(self->heat->len, line + 1));
        g_array_index(self->heat, double, line) += (double)spu_heat_of_line(heat, assembly_line);
        self->hottest = MAX(self->hottest, value_at(self->heat, line));
    }
}

/* The old marks stay while the new text is built, or they would blink at every key. */
static void update_cb(gpointer data)
{
    SpuCGutter *self = data;
    SpuDocument *document = spu_page_get_document(self->page);
    if (spu_document_get_state(document) == SPU_DOCUMENT_BUILDING)
        return;
    guint picked = spu_document_line_of(document, spu_page_get_pick(self->page).cursor);
    g_array_unref(self->cycles);
    self->cycles = spu_document_measure_lines(document);
    g_array_set_size(self->heat, 0);
    self->hottest = 0;
    if (spu_page_get_heat(self->page))
        measure_heat(self, document, spu_page_get_heat(self->page));
    spu_line_colors_clear(self->colors);
    for (guint line = 1; line < self->cycles->len; line++)
        if (value_at(self->cycles, line) > 0)
            spu_line_colors_add(self->colors, line, line, line == picked);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void changed_cb(SpuCGutter *self)
{
    spu_soon(&self->update, update_cb, self);
}

static void spu_c_gutter_query_data(GtkSourceGutterRenderer *renderer, GtkSourceGutterLines *lines, guint index)
{
    double cycles = value_at(SPU_C_GUTTER(renderer)->cycles, index + 1);
    g_autofree char *markup = g_strdup_printf("<span color='#%06x'>%s</span>", spu_palette(spu_theme_current())->text,
                                              cycles > 0 ? spu_number(cycles).text : "");
    gtk_source_gutter_renderer_text_set_markup(GTK_SOURCE_GUTTER_RENDERER_TEXT(renderer), markup, -1);
}

static void spu_c_gutter_snapshot_line(GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot,
                                       GtkSourceGutterLines *lines, guint index)
{
    SpuCGutter *self = SPU_C_GUTTER(renderer);
    double heat = value_at(self->heat, index + 1);
    if (heat > 0) {
        int y, height;
        GdkRGBA color =
            spu_color_to_rgba(spu_palette(spu_theme_current())->critical, HOTTEST_OPACITY * heat / self->hottest);
        gtk_source_gutter_lines_get_line_yrange(lines, index, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &y,
                                                &height);
        gtk_snapshot_append_color(snapshot, &color,
                                  &GRAPHENE_RECT_INIT(0, y, gtk_widget_get_width(GTK_WIDGET(self)), height));
    }
    GTK_SOURCE_GUTTER_RENDERER_CLASS(spu_c_gutter_parent_class)->snapshot_line(renderer, snapshot, lines, index);
}

static void spu_c_gutter_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                                 int *natural, int *minimum_baseline, int *natural_baseline)
{
    int width = 0;
    if (orientation == GTK_ORIENTATION_HORIZONTAL)
        gtk_source_gutter_renderer_text_measure(GTK_SOURCE_GUTTER_RENDERER_TEXT(widget), WIDEST_TEXT, &width, NULL);
    *minimum = *natural = width ? width + 2 * PADDING : 0;
}

GtkSourceGutterRenderer *spu_c_gutter_new(SpuPage *page, GtkTextBuffer *buffer)
{
    SpuCGutter *self = g_object_new(SPU_TYPE_C_GUTTER, "xpad", PADDING, "xalign", 1.0, "tooltip-text",
                                    _("The line’s share of the cycles in the diagram"), NULL);
    self->page = g_object_ref(page);
    self->colors = spu_line_colors_new(buffer);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(changed_cb), "state", "selection", NULL);
    g_signal_connect_object(page, "picked", G_CALLBACK(changed_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "heat-changed", G_CALLBACK(changed_cb), self, G_CONNECT_SWAPPED);
    changed_cb(self);
    return GTK_SOURCE_GUTTER_RENDERER(self);
}

static void spu_c_gutter_finalize(GObject *object)
{
    SpuCGutter *self = SPU_C_GUTTER(object);
    spu_soon_cancel(&self->update);
    g_array_unref(self->cycles);
    g_array_unref(self->heat);
    g_object_unref(self->colors);
    g_object_unref(self->page);
    G_OBJECT_CLASS(spu_c_gutter_parent_class)->finalize(object);
}

static void spu_c_gutter_class_init(SpuCGutterClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_c_gutter_finalize;
    GTK_WIDGET_CLASS(class)->measure = spu_c_gutter_measure;
    GTK_SOURCE_GUTTER_RENDERER_CLASS(class)->query_data = spu_c_gutter_query_data;
    GTK_SOURCE_GUTTER_RENDERER_CLASS(class)->snapshot_line = spu_c_gutter_snapshot_line;
}

static void spu_c_gutter_init(SpuCGutter *self)
{
    self->cycles = g_array_new(FALSE, TRUE, sizeof(double));
    self->heat = g_array_new(FALSE, TRUE, sizeof(double));
}
