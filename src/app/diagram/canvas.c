#include "app/diagram/canvas-private.h"

#include "app/support/settings.h"
#include "app/support/theme.h"

#include <math.h>

#define GHOST_CYCLES 6
#define ZOOM_STEP 1.125
#define ROWS_OF_CONTEXT 2 /* that stay in view beyond the cursor */
#define LEAST_SIZE 120

enum { PROP_HADJUSTMENT = 1, PROP_VADJUSTMENT, PROP_HSCROLL_POLICY, PROP_VSCROLL_POLICY };

static guint changed_signal;

G_DEFINE_FINAL_TYPE_WITH_CODE(SpuCanvas, spu_canvas, GTK_TYPE_WIDGET, G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

const SpuLayout *spu_canvas_get_layout(SpuCanvas *self)
{
    return self->layout;
}

const SpuProgram *spu_canvas_get_program(SpuCanvas *self)
{
    return self->analysis->program;
}

gint32 spu_canvas_get_cursor(SpuCanvas *self)
{
    return self->cursor;
}

SpuLayoutOptions spu_canvas_get_options(SpuCanvas *self)
{
    GSettings *settings = spu_settings();
    SpuLayoutOptions options = {
        .kind = g_settings_get_boolean(settings, "timeline") ? SPU_DIAGRAM_TIMELINE : SPU_DIAGRAM_V,
        .line_numbers = true,
        .addresses = g_settings_get_boolean(settings, "addresses"),
        .compiled_lines = g_settings_get_boolean(settings, "compiled-lines"),
        .fold_calls = g_settings_get_boolean(settings, "fold-calls") && !spu_page_get_stretch(self->page),
        .ghost_cycles = GHOST_CYCLES,
    };
    options.unfolded = spu_page_get_unfolded(self->page, &options.n_unfolded);
    return options;
}

static double scroll_of(SpuCanvas *self, GtkOrientation orientation)
{
    return self->adjustments[orientation] ? round(gtk_adjustment_get_value(self->adjustments[orientation])) : 0;
}

SpuRect spu_canvas_visible(SpuCanvas *self)
{
    double height = gtk_widget_get_height(GTK_WIDGET(self)) - spu_diagram_row_height(self->painter);
    return (SpuRect){scroll_of(self, GTK_ORIENTATION_HORIZONTAL), scroll_of(self, GTK_ORIENTATION_VERTICAL),
                     gtk_widget_get_width(GTK_WIDGET(self)), MAX(height, 0)};
}

SpuHit spu_canvas_hit(SpuCanvas *self, double x, double y)
{
    SpuRect visible = spu_canvas_visible(self);
    return spu_diagram_hit(self->painter, self->layout, x + visible.x,
                           y + visible.y - spu_diagram_row_height(self->painter));
}

GdkRectangle spu_canvas_event_area(SpuCanvas *self, gint32 event)
{
    SpuRect visible = spu_canvas_visible(self);
    SpuRect area = spu_diagram_event_area(self->painter, self->layout, event);
    return (GdkRectangle){(int)(area.x - visible.x), (int)(area.y - visible.y + spu_diagram_row_height(self->painter)),
                          (int)area.width, (int)area.height};
}

static void set_cursor(SpuCanvas *self, gint32 event, bool reveals)
{
    self->cursor = event;
    self->reveals_cursor |= reveals;
    gtk_widget_queue_allocate(GTK_WIDGET(self));
    g_signal_emit(self, changed_signal, 0);
}

/* The stretch's program has other addresses, but its first file is the document. */
static void pick_in_stretch(SpuCanvas *self, gint32 event)
{
    const SpuProgram *program = self->analysis->program;
    const SpuRevision *revision = spu_document_get_revision(spu_page_get_document(self->page));
    SpuPosition position = spu_program_position(program, spu_canvas_event(self, event)->step.origin);
    bool is_here = g_strcmp0(position.file, program->files->pdata[0]) == 0;
    guint32 address = is_here ? spu_program_address_of_line(revision->program, position.line) : SPU_NO_ADDRESS;
    spu_page_pick(self->page, address, address);
    set_cursor(self, event, true);
}

void spu_canvas_pick(SpuCanvas *self, gint32 first, gint32 last, bool extends)
{
    if (spu_page_get_stretch(self->page)) {
        pick_in_stretch(self, first);
        return;
    }
    SpuPick pick = spu_page_get_pick(self->page);
    guint32 top = spu_canvas_event(self, first)->step.origin, bottom = spu_canvas_event(self, last)->step.origin;
    if (!extends || pick.anchor == SPU_NO_ADDRESS)
        spu_page_pick(self->page, top, bottom);
    else
        spu_page_pick(self->page, pick.anchor, top < pick.anchor ? top : bottom);
}

static void find_cursor(SpuCanvas *self, bool reveals)
{
    const SpuRunStretch *stretch = spu_page_get_stretch(self->page);
    guint32 address = spu_page_get_pick(self->page).cursor;
    if (stretch)
        set_cursor(self, stretch->current, true);
    else
        set_cursor(self, self->layout && address != SPU_NO_ADDRESS ? spu_layout_find(self->layout, address) : SPU_NONE,
                   reveals);
}

static void use_analysis(SpuCanvas *self, SpuAnalysis *analysis)
{
    g_clear_pointer(&self->analysis, spu_analysis_unref);
    self->analysis = analysis;
}

static SpuTimeline *take_stretch(SpuCanvas *self, const SpuRunStretch *stretch)
{
    if (!self->analysis || self->analysis->program != stretch->program)
        use_analysis(self, spu_analysis_new(stretch->program, &(SpuModel){stretch->timeline->cpu, NULL, 0}, NULL));
    return self->analysis ? spu_timeline_ref(stretch->timeline) : NULL;
}

static SpuTimeline *take_selection(SpuCanvas *self)
{
    SpuDocument *document = spu_page_get_document(self->page);
    const SpuRevision *revision = spu_document_get_revision(document);
    const SpuSelection *selection = spu_document_get_selection(document);
    if (!revision)
        return NULL;
    bool is_other_code = self->analysis && self->analysis->program == revision->program &&
                         (self->first != selection->first || self->last != selection->last);
    if (is_other_code && self->adjustments[GTK_ORIENTATION_VERTICAL])
        gtk_adjustment_set_value(self->adjustments[GTK_ORIENTATION_VERTICAL], 0);
    use_analysis(self, spu_analysis_ref(revision->analysis));
    self->first = selection->first;
    self->last = selection->last;
    self->view = spu_document_get_view(document);
    return spu_selection_timeline(self->analysis, selection, self->view);
}

/* Allocating the canvas alone is not enough: its scrolled window must be laid out too, in case a scrollbar comes or
 * goes. */
static void announce_extent(SpuCanvas *self)
{
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static void lay_out(SpuCanvas *self)
{
    spu_canvas_end_drag(self, false);
    self->pressed.zone = SPU_ZONE_NONE;
    self->hovered = self->hovered_margin = self->cursor = SPU_NONE;
    spu_canvas_forget_breaks(self);
    g_clear_pointer(&self->layout, spu_layout_free);
    g_clear_pointer(&self->critical_path, g_array_unref);
    spu_canvas_forget_items(self);

    const SpuRunStretch *stretch = spu_page_get_stretch(self->page);
    g_autoptr(SpuTimeline) timeline = stretch ? take_stretch(self, stretch) : take_selection(self);
    if (timeline) {
        SpuLayoutOptions options = spu_canvas_get_options(self);
        self->layout = spu_layout_new(self->analysis, timeline, &options);
        if (g_settings_get_boolean(spu_settings(), "critical-path"))
            self->critical_path = spu_timeline_critical_path(timeline);
    }
    find_cursor(self, false);
    announce_extent(self);
}

static void document_changed_cb(SpuCanvas *self)
{
    SpuDocument *document = spu_page_get_document(self->page);
    const SpuRevision *revision = spu_document_get_revision(document);
    const SpuSelection *selection = spu_document_get_selection(document);
    if (!spu_document_is_current(document))
        spu_canvas_end_drag(self, false);
    if (!revision || spu_page_get_stretch(self->page))
        return;
    if (revision->analysis != self->analysis || selection->first != self->first || selection->last != self->last ||
        spu_document_get_view(document) != self->view)
        lay_out(self);
}

static void picked_cb(SpuCanvas *self)
{
    spu_canvas_end_drag(self, false);
    if (spu_page_get_stretch(self->page))
        return;
    /* The page hears of a new revision before the canvas does. */
    document_changed_cb(self);
    find_cursor(self, self->pressed.zone == SPU_ZONE_NONE);
}

static void heat_changed_cb(SpuCanvas *self)
{
    const SpuHeat *heat = spu_page_get_heat(self->page);
    self->hottest_line = heat ? spu_heat_hottest_line(heat) : 0;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void zoom_changed_cb(SpuCanvas *self)
{
    double row = spu_diagram_row_height(self->painter);
    GtkAdjustment *vertical = self->adjustments[GTK_ORIENTATION_VERTICAL];
    spu_painter_set_zoom(self->painter, g_settings_get_double(spu_settings(), "zoom"));
    double scale = spu_diagram_row_height(self->painter) / row;
    if (vertical) {
        double top = gtk_adjustment_get_value(vertical) * scale;
        gtk_adjustment_set_upper(vertical, gtk_adjustment_get_upper(vertical) * MAX(scale, 1));
        gtk_adjustment_set_value(vertical, top);
    }
    announce_extent(self);
}

void spu_canvas_zoom(double steps)
{
    double zoom = steps == 0 ? 1 : g_settings_get_double(spu_settings(), "zoom") * pow(ZOOM_STEP, steps);
    g_settings_set_double(spu_settings(), "zoom", CLAMP(zoom, SPU_MIN_ZOOM, SPU_MAX_ZOOM));
}

void spu_canvas_set_page(SpuCanvas *self, SpuPage *page)
{
    static const char *const layout_keys[] = {"changed::timeline", "changed::addresses", "changed::compiled-lines",
                                              "changed::fold-calls", "changed::critical-path"};
    self->page = g_object_ref(page);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(document_changed_cb), "state", "selection", "view",
                       NULL);
    g_signal_connect_object(page, "picked", G_CALLBACK(picked_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(spu_page_get_breaks(page), "changed", G_CALLBACK(spu_canvas_forget_breaks), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "folded", G_CALLBACK(lay_out), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "stretch-changed", G_CALLBACK(lay_out), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "heat-changed", G_CALLBACK(heat_changed_cb), self, G_CONNECT_SWAPPED);
    for (gsize i = 0; i < G_N_ELEMENTS(layout_keys); i++)
        g_signal_connect_object(spu_settings(), layout_keys[i], G_CALLBACK(lay_out), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(spu_settings(), "changed::zoom", G_CALLBACK(zoom_changed_cb), self, G_CONNECT_SWAPPED);
    zoom_changed_cb(self);
    lay_out(self);
}

static double heat_of(guint32 origin, gpointer data)
{
    SpuCanvas *self = data;
    guint64 cycles = spu_heat_of_line(spu_page_get_heat(self->page), spu_program_line(self->analysis->program, origin));
    return spu_ratio((double)cycles, (double)self->hottest_line);
}

static SpuHighlights find_highlights(SpuCanvas *self)
{
    SpuDocument *document = spu_page_get_document(self->page);
    SpuHighlights highlights = SPU_NO_HIGHLIGHTS;
    highlights.hovered = self->hovered;
    highlights.focus = self->hovered != SPU_NONE ? self->hovered : self->cursor;
    highlights.critical_path = self->critical_path;
    if (spu_page_get_stretch(self->page)) {
        if (self->cursor != SPU_NONE)
            highlights.selected_first = highlights.selected_last = spu_canvas_event(self, self->cursor)->step.origin;
        return highlights;
    }
    highlights.selected_first = spu_page_get_pick(self->page).first;
    highlights.selected_last = spu_page_get_pick(self->page).last;
    highlights.heat = spu_page_get_heat(self->page) ? heat_of : NULL;
    highlights.heat_data = self;
    if (spu_document_is_c(document)) {
        highlights.c_file = self->analysis->program->files->pdata[0];
        highlights.picked_c_line = spu_document_line_of(document, spu_page_get_pick(self->page).cursor);
    }
    return highlights;
}

static void paint(SpuCanvas *self, cairo_t *cr)
{
    SpuRect visible = spu_canvas_visible(self);
    SpuHighlights highlights = find_highlights(self);
    spu_painter_set_theme(self->painter, spu_theme_current());
    cairo_save(cr);
    cairo_translate(cr, -visible.x, spu_diagram_row_height(self->painter) - visible.y);
    if (self->lift)
        spu_lift_paint(self->lift, self->painter, highlights, cr, visible);
    else
        spu_diagram_paint(self->painter, self->layout, &highlights, cr, visible);
    cairo_restore(cr);
    if (!self->lift)
        spu_canvas_paint_breaks(self, cr);
    if (spu_canvas_paint_wrap_band(self, cr))
        return;
    cairo_translate(cr, -visible.x, 0);
    spu_diagram_paint_header(self->painter, self->layout, cr, visible.x + visible.width);
}

void spu_canvas_paint_strip(SpuCanvas *self, cairo_t *cr, SpuRect area)
{
    spu_painter_set_theme(self->painter, spu_theme_current());
    if (self->layout)
        spu_diagram_paint_strip(self->painter, self->layout, cr, area);
}

static void spu_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    SpuCanvas *self = SPU_CANVAS(widget);
    if (!self->layout)
        return;
    cairo_t *cr = gtk_snapshot_append_cairo(
        snapshot, &GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)));
    paint(self, cr);
    cairo_destroy(cr);
}

static void configure(GtkAdjustment *adjustment, double extent, double room, double step)
{
    double upper = MAX(extent, room);
    gtk_adjustment_configure(adjustment, MIN(gtk_adjustment_get_value(adjustment), upper - room), 0, upper, step,
                             MAX(room - step, step), room);
}

static void reveal_cursor(SpuCanvas *self)
{
    SpuRect area = spu_diagram_event_area(self->painter, self->layout, self->cursor);
    double context = ROWS_OF_CONTEXT * area.height;
    gtk_adjustment_clamp_page(self->adjustments[GTK_ORIENTATION_VERTICAL], area.y - context,
                              area.y + area.height + context);
    gtk_adjustment_clamp_page(self->adjustments[GTK_ORIENTATION_HORIZONTAL], area.x, area.x + area.width);
}

static bool is_cursor_in_page(SpuCanvas *self)
{
    GtkAdjustment *vertical = self->adjustments[GTK_ORIENTATION_VERTICAL];
    double y = spu_diagram_event_area(self->painter, self->layout, self->cursor).y - gtk_adjustment_get_value(vertical);
    return y >= 0 && y < gtk_adjustment_get_page_size(vertical);
}

static void spu_canvas_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    SpuCanvas *self = SPU_CANVAS(widget);
    spu_painter_set_room(self->painter, width);
    SpuRect extent = self->layout ? spu_diagram_extent(self->painter, self->layout) : (SpuRect){0};
    double row = spu_diagram_row_height(self->painter);
    bool shrinks = MAX(height - row, 0) < gtk_adjustment_get_page_size(self->adjustments[GTK_ORIENTATION_VERTICAL]);
    /* The line under the diagram may grow during a drag, and nothing must move then. */
    if (shrinks && self->cursor != SPU_NONE && self->pressed.zone == SPU_ZONE_NONE && !self->lift)
        self->reveals_cursor |= is_cursor_in_page(self);
    configure(self->adjustments[GTK_ORIENTATION_HORIZONTAL], extent.width, width, row);
    configure(self->adjustments[GTK_ORIENTATION_VERTICAL], extent.height, MAX(height - row, 0), row);
    if (self->reveals_cursor && self->cursor != SPU_NONE)
        reveal_cursor(self);
    self->reveals_cursor = false;
    spu_canvas_place_items(self);
    gtk_popover_present(GTK_POPOVER(self->menu));
    gtk_widget_queue_draw(widget);
}

static void spu_canvas_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                               int *minimum_baseline, int *natural_baseline)
{
    *minimum = *natural = LEAST_SIZE;
}

static gboolean spu_canvas_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(SPU_CANVAS(widget)->cursor_item.widget);
}

/* Going backwards, GTK would try the canvas after its item, and so hand the focus straight back. */
static gboolean spu_canvas_focus(GtkWidget *widget, GtkDirectionType direction)
{
    return !gtk_widget_is_focus(SPU_CANVAS(widget)->cursor_item.widget) &&
           GTK_WIDGET_CLASS(spu_canvas_parent_class)->focus(widget, direction);
}

static void set_adjustment(SpuCanvas *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
    if (self->adjustments[orientation])
        g_signal_handlers_disconnect_by_data(self->adjustments[orientation], self);
    g_set_object(&self->adjustments[orientation], adjustment);
    if (adjustment)
        g_signal_connect_swapped(adjustment, "value-changed", G_CALLBACK(gtk_widget_queue_allocate), self);
}

static void spu_canvas_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
        set_adjustment(SPU_CANVAS(object), id - PROP_HADJUSTMENT, g_value_get_object(value));
}

static void spu_canvas_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
        g_value_set_object(value, SPU_CANVAS(object)->adjustments[id - PROP_HADJUSTMENT]);
    else
        g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void spu_canvas_dispose(GObject *object)
{
    SpuCanvas *self = SPU_CANVAS(object);
    g_clear_pointer(&self->lift, spu_lift_free);
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self)));)
        gtk_widget_unparent(child);
    set_adjustment(self, GTK_ORIENTATION_HORIZONTAL, NULL);
    set_adjustment(self, GTK_ORIENTATION_VERTICAL, NULL);
    g_clear_pointer(&self->layout, spu_layout_free);
    g_clear_pointer(&self->critical_path, g_array_unref);
    g_clear_pointer(&self->analysis, spu_analysis_unref);
    g_clear_pointer(&self->breaks, g_hash_table_unref);
    g_clear_pointer(&self->painter, spu_painter_free);
    g_clear_object(&self->page);
    G_OBJECT_CLASS(spu_canvas_parent_class)->dispose(object);
}

static void spu_canvas_class_init(SpuCanvasClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->set_property = spu_canvas_set_property;
    object_class->get_property = spu_canvas_get_property;
    object_class->dispose = spu_canvas_dispose;
    widget_class->snapshot = spu_canvas_snapshot;
    widget_class->measure = spu_canvas_measure;
    widget_class->size_allocate = spu_canvas_size_allocate;
    widget_class->focus = spu_canvas_focus;
    widget_class->grab_focus = spu_canvas_grab_focus;

    g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
    g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
    g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
    g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
    changed_signal = g_signal_new("changed", SPU_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_LIST);
    gtk_widget_class_set_css_name(widget_class, "diagram");
    spu_canvas_add_bindings(widget_class);
}

static void spu_canvas_init(SpuCanvas *self)
{
    self->painter = spu_painter_new();
    self->cursor = self->hovered = self->hovered_margin = SPU_NONE;
    gtk_widget_set_direction(GTK_WIDGET(self), GTK_TEXT_DIR_LTR);
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
    spu_canvas_init_items(self);
    spu_canvas_init_pointer(self);
    spu_canvas_init_keys(self);
    spu_theme_watch(self, G_CALLBACK(gtk_widget_queue_draw));
}
