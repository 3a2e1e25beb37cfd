#include "app/run/overview.h"

#include "app/support/chart-area.h"
#include "app/support/settings.h"
#include "app/support/wording.h"
#include "program/compiled.h"
#include "render/chart.h"
#include "render/run/strip.h"
#include "render/run/summary.h"

#include <math.h>

#define ZOOM_STEP 2.0
#define SCROLL_SHARE 0.1

struct _SpuRunOverview {
    AdwBin parent_instance;
    SpuPage *page;
    SpuPainter *painter; /* to measure with */
    SpuStrip strip;
    double breakdown_cycles[SPU_N_CYCLE_KINDS];
    double pointer_x;
    GtkLabel *verdict, *transfers, *assumptions;
    GtkBox *messages;
    SpuChartArea *breakdown, *strip_area;
};

static guint cycle_chosen_signal;

G_DEFINE_FINAL_TYPE(SpuRunOverview, spu_run_overview, ADW_TYPE_BIN)

static double draw_breakdown(SpuPainter *painter, cairo_t *cr, double width, gconstpointer cycles)
{
    return spu_chart_breakdown(painter, cr, width, cycles);
}

static double draw_strip(SpuPainter *painter, cairo_t *cr, double width, gconstpointer strip)
{
    return spu_strip_paint(strip, painter, cr, width);
}

static gboolean link_cb(SpuRunOverview *self, const char *line)
{
    spu_page_go_to_source_line(self->page, (guint)g_ascii_strtoull(line, NULL, 10));
    return TRUE;
}

/* The place is a link if it is in the document. */
static void add_message(SpuRunOverview *self, const SpuMessage *message, SpuTone tone)
{
    g_autofree char *text = spu_phrase_word(message->text, SPU_WORDING_MARKUP);
    g_autofree char *file = g_filename_display_basename(message->file ? message->file : "");
    g_autofree char *position = g_strdup_printf("%s:%u", file, message->line), *name = spu_text_new("%s", position);
    bool is_here = g_strcmp0(message->file, self->strip.run->launch->program->files->pdata[0]) == 0;
    g_autofree char *place = is_here ? g_markup_printf_escaped("<a href='%u'>%s</a>: ", message->line, name)
                                     : g_markup_printf_escaped("%s: ", name);
    g_autofree char *markup = g_strconcat(spu_direction_mark(), message->line ? place : "", text, NULL);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "use-markup", TRUE, "label", markup, "wrap", TRUE, "wrap-mode",
                                    PANGO_WRAP_WORD_CHAR, "xalign", 0.0, NULL);
    spu_widget_set_tone(label, tone);
    g_signal_connect_object(label, "activate-link", G_CALLBACK(link_cb), self, G_CONNECT_SWAPPED);
    gtk_box_append(self->messages, label);
}

static void add_warnings(SpuRunOverview *self, const SpuMessages *messages)
{
    for (guint i = 0; i < messages->list->len; i++)
        if (((const SpuMessage *)messages->list->pdata[i])->severity == SPU_SEVERITY_WARNING)
            add_message(self, messages->list->pdata[i], SPU_TONE_WARNING);
}

static void list_messages(SpuRunOverview *self, const SpuRunTrial *trial)
{
    const SpuMachine *machine = trial->run->machine;
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self->messages)));)
        gtk_box_remove(self->messages, child);
    g_autoptr(SpuPhrase) why = spu_explain_ending(machine);
    SpuPosition end = spu_program_written_position(spu_machine_program(machine), spu_machine_address(machine));
    add_message(self, &(SpuMessage){.file = (char *)end.file, .line = end.line, .text = why},
                spu_status_is_success(spu_machine_status(machine)) ? SPU_TONE_PLAIN : SPU_TONE_BAD);
    add_warnings(self, trial->messages);
    add_warnings(self, spu_machine_warnings(machine));
}

void spu_run_overview_show(SpuRunOverview *self, SpuPage *page, const SpuRunTrial *trial)
{
    SpuTone tone;
    self->page = page;
    self->strip = spu_strip_of_run(trial->run);
    spu_run_breakdown(trial->run, self->breakdown_cycles);
    spu_label_take_phrase(self->verdict, spu_run_trial_verdict(trial, &tone));
    spu_widget_set_tone(GTK_WIDGET(self->verdict), tone);
    spu_label_take_phrase(self->transfers, spu_run_describe_transfers(trial->run));
    spu_label_take_phrase(self->assumptions, spu_run_assumptions(trial->run));
    list_messages(self, trial);
    spu_chart_area_show(self->breakdown, draw_breakdown, self->breakdown_cycles);
    spu_chart_area_show(self->strip_area, draw_strip, &self->strip);
}

void spu_run_overview_mark(SpuRunOverview *self, gint64 cycle)
{
    self->strip.cursor = cycle;
    gtk_widget_queue_draw(GTK_WIDGET(self->strip_area));
}

static double cycle_at(SpuRunOverview *self, double x)
{
    return spu_strip_cycle_at(&self->strip, self->painter, gtk_widget_get_width(GTK_WIDGET(self->strip_area)), x);
}

static void clicked_cb(SpuRunOverview *self, int n_presses, double x, double y)
{
    g_signal_emit(self, cycle_chosen_signal, 0, (guint64)cycle_at(self, x));
}

static void moved_cb(SpuRunOverview *self, double x, double y)
{
    self->pointer_x = x;
}

static gboolean scrolled_cb(SpuRunOverview *self, double dx, double dy, GtkEventController *controller)
{
    GdkModifierType keys = gtk_event_controller_get_current_event_state(controller);
    if (keys & GDK_CONTROL_MASK)
        spu_strip_zoom(&self->strip, cycle_at(self, self->pointer_x), pow(ZOOM_STEP, -dy / 2));
    else if (dx != 0 || keys & GDK_SHIFT_MASK)
        spu_strip_scroll(&self->strip, SCROLL_SHARE * (dx != 0 ? dx : dy));
    else
        return FALSE;
    gtk_widget_queue_draw(GTK_WIDGET(self->strip_area));
    return TRUE;
}

/* Around the mark, which is first brought to the middle. */
static void zoom(GtkWidget *widget, const char *action, GVariant *steps)
{
    SpuRunOverview *self = SPU_RUN_OVERVIEW(widget);
    SpuStrip *strip = &self->strip;
    double centre = strip->cursor >= 0 ? (double)strip->cursor : (strip->first + strip->end) / 2;
    spu_strip_zoom(strip, centre, pow(ZOOM_STEP, g_variant_get_int32(steps)));
    spu_strip_scroll(strip, (centre - (strip->first + strip->end) / 2) / (strip->end - strip->first));
    gtk_widget_queue_draw(GTK_WIDGET(self->strip_area));
}

static void spu_run_overview_finalize(GObject *object)
{
    spu_painter_free(SPU_RUN_OVERVIEW(object)->painter);
    G_OBJECT_CLASS(spu_run_overview_parent_class)->finalize(object);
}

static void spu_run_overview_class_init(SpuRunOverviewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = spu_run_overview_finalize;
    cycle_chosen_signal = g_signal_new("cycle-chosen", SPU_TYPE_RUN_OVERVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                       G_TYPE_NONE, 1, G_TYPE_UINT64);
    g_type_ensure(SPU_TYPE_CHART_AREA);
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "run-overview.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuRunOverview, verdict);
    gtk_widget_class_bind_template_child(widget_class, SpuRunOverview, transfers);
    gtk_widget_class_bind_template_child(widget_class, SpuRunOverview, assumptions);
    gtk_widget_class_bind_template_child(widget_class, SpuRunOverview, messages);
    gtk_widget_class_bind_template_child(widget_class, SpuRunOverview, breakdown);
    gtk_widget_class_bind_template_child(widget_class, SpuRunOverview, strip_area);
    gtk_widget_class_bind_template_callback(widget_class, clicked_cb);
    gtk_widget_class_bind_template_callback(widget_class, moved_cb);
    gtk_widget_class_bind_template_callback(widget_class, scrolled_cb);
    gtk_widget_class_install_action(widget_class, "strip.zoom", "i", zoom);
}

static void spu_run_overview_init(SpuRunOverview *self)
{
    self->painter = spu_painter_new();
    gtk_widget_init_template(GTK_WIDGET(self));
}
