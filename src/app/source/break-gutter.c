#include "app/source/break-gutter.h"

#include "app/support/break-mark.h"
#include "app/support/theme.h"
#include "app/support/wording.h"

#define WIDTH 16
#define RADIUS 5
#define AFTER_LINE_NUMBERS (-20) /* at the very edge, GTK 4.8 gives a click to the handle between the panes */

struct _SpuBreakGutter {
    GtkSourceGutterRenderer parent_instance;
    SpuPage *page;
    SpuBreakKind kind;
    guint paused, hovered; /* lines, or 0 */
};

G_DEFINE_FINAL_TYPE(SpuBreakGutter, spu_break_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static void paint_arrow(cairo_t *cr, double x, double y)
{
    const SpuPalette *palette = spu_palette(spu_theme_current());
    cairo_move_to(cr, x - RADIUS + 2, y - RADIUS);
    cairo_line_to(cr, x + RADIUS + 2, y);
    cairo_line_to(cr, x - RADIUS + 2, y + RADIUS);
    cairo_close_path(cr);
    spu_set_color(cr, palette->accent, 1);
    cairo_fill_preserve(cr);
    spu_set_color(cr, palette->background, 1);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

static void spu_break_gutter_snapshot_line(GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot,
                                           GtkSourceGutterLines *lines, guint index)
{
    SpuBreakGutter *self = SPU_BREAK_GUTTER(renderer);
    guint line = index + 1;
    const SpuBreak *here = spu_break_list_at_line(spu_page_get_breaks(self->page), self->kind, line);
    if (!here && line != self->paused && line != self->hovered)
        return;
    int y, height;
    gtk_source_gutter_lines_get_line_yrange(lines, index, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &y, &height);
    cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, y, WIDTH, height));
    if (here || line == self->hovered)
        spu_paint_break_mark(cr, WIDTH / 2.0, y + height / 2.0, RADIUS, here);
    if (line == self->paused)
        paint_arrow(cr, WIDTH / 2.0, y + height / 2.0);
    cairo_destroy(cr);
}

static void spu_break_gutter_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                                     int *natural, int *minimum_baseline, int *natural_baseline)
{
    *minimum = *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? WIDTH : 0;
}

static guint line_at(SpuBreakGutter *self, double y)
{
    GtkTextView *view = GTK_TEXT_VIEW(gtk_source_gutter_renderer_get_view(GTK_SOURCE_GUTTER_RENDERER(self)));
    GtkTextIter place;
    int buffer_y, top, height;
    gtk_text_view_window_to_buffer_coords(view, GTK_TEXT_WINDOW_LEFT, 0, (int)y, NULL, &buffer_y);
    gtk_text_view_get_line_at_y(view, &place, buffer_y, NULL);
    gtk_text_view_get_line_yrange(view, &place, &top, &height);
    return buffer_y < top + height ? (guint)gtk_text_iter_get_line(&place) + 1 : 0;
}

static void pressed_cb(SpuBreakGutter *self, int n_presses, double x, double y, GtkGesture *gesture)
{
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    if (line_at(self, y))
        spu_page_toggle_break(self->page, self->kind, line_at(self, y));
}

static void set_hovered(SpuBreakGutter *self, guint line)
{
    if (line != self->hovered)
        gtk_widget_queue_draw(GTK_WIDGET(self));
    self->hovered = line;
}

static void moved_cb(SpuBreakGutter *self, double x, double y)
{
    set_hovered(self, line_at(self, y));
}

static void left_cb(SpuBreakGutter *self)
{
    set_hovered(self, 0);
}

static void pause_moved_cb(SpuBreakGutter *self, guint line)
{
    SpuDocument *document = spu_page_get_document(self->page);
    if (line && self->kind == SPU_BREAK_AT_LINE && spu_document_is_c(document))
        line = spu_document_line_of(document,
                                    spu_program_address_of_line(spu_document_get_revision(document)->program, line));
    self->paused = line;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* GtkSourceView 5.6 marks the line under the pointer, and fails an assertion if a panel has unfolded over that. */
static void stop_own_hovering(GtkSourceGutter *gutter)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(gutter));
    for (guint i = g_list_model_get_n_items(controllers); i-- > 0;) {
        g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_EVENT_CONTROLLER_MOTION(controller))
            gtk_widget_remove_controller(GTK_WIDGET(gutter), controller);
    }
}

void spu_add_break_gutter(GtkSourceView *view, SpuPage *page, SpuBreakKind kind)
{
    GtkSourceGutter *gutter = gtk_source_view_get_gutter(view, GTK_TEXT_WINDOW_LEFT);
    SpuBreakGutter *self = g_object_new(SPU_TYPE_BREAK_GUTTER, "tooltip-text", _("Click to pause at this line"), NULL);
    self->page = g_object_ref(page);
    self->kind = kind;
    gtk_source_gutter_insert(gutter, GTK_SOURCE_GUTTER_RENDERER(self), AFTER_LINE_NUMBERS);
    spu_widget_take_name(GTK_WIDGET(self), g_strdup(_("Breakpoint column")));
    g_signal_connect_object(spu_page_get_breaks(page), "changed", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(page, "pause-moved", G_CALLBACK(pause_moved_cb), self, G_CONNECT_SWAPPED);

    stop_own_hovering(gutter);
    GtkEventController *click = GTK_EVENT_CONTROLLER(gtk_gesture_click_new());
    GtkEventController *motion = gtk_event_controller_motion_new();
    gtk_event_controller_set_propagation_phase(click, GTK_PHASE_CAPTURE);
    g_signal_connect_object(click, "pressed", G_CALLBACK(pressed_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(motion, "motion", G_CALLBACK(moved_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(motion, "leave", G_CALLBACK(left_cb), self, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(GTK_WIDGET(gutter), click);
    gtk_widget_add_controller(GTK_WIDGET(gutter), motion);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(gutter), "pointer");
}

static void spu_break_gutter_finalize(GObject *object)
{
    g_object_unref(SPU_BREAK_GUTTER(object)->page);
    G_OBJECT_CLASS(spu_break_gutter_parent_class)->finalize(object);
}

static void spu_break_gutter_class_init(SpuBreakGutterClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_break_gutter_finalize;
    GTK_WIDGET_CLASS(class)->measure = spu_break_gutter_measure;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
    GTK_SOURCE_GUTTER_RENDERER_CLASS(class)->snapshot_line = spu_break_gutter_snapshot_line;
}

static void spu_break_gutter_init(SpuBreakGutter *self)
{
}
