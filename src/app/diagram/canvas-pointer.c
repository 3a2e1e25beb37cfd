/* What the pointer does on the canvas: hovering, clicking, sweeping a run in the gutter, and starting a drag. */
#include "app/diagram/canvas-private.h"

#include "app/diagram/links.h"
#include "app/support/settings.h"
#include "app/support/wording.h"

#define DRAG_THRESHOLD 4

static bool holds_shift(gpointer controller)
{
    return gtk_event_controller_get_current_event_state(controller) & GDK_SHIFT_MASK;
}

static bool is_editable(SpuCanvas *self)
{
    return spu_document_is_current(spu_page_get_document(self->page)) && !spu_page_is_proving(self->page) &&
           !spu_page_get_stretch(self->page);
}

/* The header hides the row that has scrolled under it. */
static SpuHit hit_in_view(SpuCanvas *self, double x, double y)
{
    if (!self->layout || y < spu_diagram_row_height(self->painter))
        return (SpuHit){.row = SPU_NONE, .event = SPU_NONE};
    return spu_canvas_hit(self, x, y);
}

static bool is_picked(SpuCanvas *self, gint32 event)
{
    SpuPick pick = spu_page_get_pick(self->page);
    guint32 origin = spu_canvas_event(self, event)->step.origin;
    return origin >= pick.first && origin <= pick.last && !spu_page_get_stretch(self->page);
}

static void pick_row(SpuCanvas *self, gint32 index, bool extends)
{
    SpuRow row = spu_layout_row(self->layout, index);
    if (row.iteration == 0)
        spu_canvas_pick(self, row.first, row.last, extends);
}

static void press_cb(GtkGestureDrag *gesture, double x, double y, SpuCanvas *self)
{
    SpuHit hit = self->pressed = hit_in_view(self, x, y);
    self->has_moved = false;
    gtk_widget_grab_focus(GTK_WIDGET(self));
    gint32 margin = holds_shift(gesture) ? SPU_NONE : spu_canvas_hit_margin(self, hit, x);
    if (margin != SPU_NONE) {
        self->pressed.zone = SPU_ZONE_NONE;
        spu_canvas_toggle_break(self, margin);
        return;
    }
    if (hit.zone == SPU_ZONE_GUTTER)
        pick_row(self, hit.row, holds_shift(gesture));
    else if (hit.zone == SPU_ZONE_INSTRUCTION && !holds_shift(gesture) && !is_picked(self, hit.event))
        spu_canvas_pick(self, hit.event, hit.last_event, false);
}

static void lift_pressed(SpuCanvas *self, bool literal)
{
    if (!is_picked(self, self->pressed.event))
        spu_canvas_pick(self, self->pressed.event, self->pressed.last_event, false);
    if (spu_document_is_c(spu_page_get_document(self->page)))
        spu_page_offer_assembly(self->page);
    else if (is_editable(self) && spu_page_get_pick(self->page).first != SPU_NO_ADDRESS)
        spu_canvas_begin_drag(self, literal);
}

static void move_cb(GtkGestureDrag *gesture, double dx, double dy, SpuCanvas *self)
{
    double x, y;
    gtk_gesture_drag_get_start_point(gesture, &x, &y);
    self->pointer_x = x + dx;
    self->pointer_y = y + dy;
    self->has_moved |= MAX(ABS(dx), ABS(dy)) >= DRAG_THRESHOLD;
    if (self->lift) {
        spu_canvas_continue_drag(self, holds_shift(gesture));
    } else if (self->has_moved && self->pressed.zone == SPU_ZONE_INSTRUCTION) {
        gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
        lift_pressed(self, holds_shift(gesture));
    } else if (self->has_moved && self->pressed.zone == SPU_ZONE_GUTTER) {
        gint32 row = spu_canvas_hit(self, self->pointer_x, self->pointer_y).row;
        if (row != SPU_NONE)
            pick_row(self, row, true);
    }
}

static void click(SpuCanvas *self, SpuHit hit, bool extends)
{
    guint32 origin = hit.event == SPU_NONE ? SPU_NO_ADDRESS : spu_canvas_event(self, hit.event)->step.origin;
    if (hit.zone == SPU_ZONE_FOLD)
        spu_page_toggle_fold(self->page, origin);
    else if (hit.zone == SPU_ZONE_BRANCH && is_editable(self))
        spu_document_toggle_taken(spu_page_get_document(self->page), spu_program_line(self->analysis->program, origin));
    else if (hit.zone != SPU_ZONE_GUTTER && hit.event != SPU_NONE)
        spu_canvas_pick(self, hit.event, hit.last_event, extends);
    else if (hit.zone == SPU_ZONE_EMPTY_SLOT)
        spu_page_pick(self->page, SPU_NO_ADDRESS, SPU_NO_ADDRESS);
}

static void release_cb(GtkGestureDrag *gesture, double dx, double dy, SpuCanvas *self)
{
    GdkEvent *event = gtk_event_controller_get_current_event(GTK_EVENT_CONTROLLER(gesture));
    GdkEventType type = event ? gdk_event_get_event_type(event) : GDK_GRAB_BROKEN;
    bool is_released = type == GDK_BUTTON_RELEASE || type == GDK_TOUCH_END;
    if (is_released)
        move_cb(gesture, dx, dy, self);
    if (self->lift)
        spu_canvas_end_drag(self, is_released);
    else if (is_released && !self->has_moved && self->pressed.zone != SPU_ZONE_NONE)
        click(self, self->pressed, holds_shift(gesture));
    self->pressed.zone = SPU_ZONE_NONE;
}

static void set_hovered(SpuCanvas *self, gint32 event, gint32 margin)
{
    if (event != self->hovered || margin != self->hovered_margin)
        gtk_widget_queue_draw(GTK_WIDGET(self));
    self->hovered = event;
    self->hovered_margin = margin;
}

static void hover_cb(SpuCanvas *self, double x, double y)
{
    /* GTK repeats the position after a layout, but what has come to lie under a resting pointer is of no interest. */
    bool rests = x == self->hover_x && y == self->hover_y;
    self->hover_x = x;
    self->hover_y = y;
    if (self->lift || rests)
        return;
    SpuHit hit = hit_in_view(self, x, y);
    gint32 margin = spu_canvas_hit_margin(self, hit, x);
    const char *cursor = NULL;
    if (margin != SPU_NONE || hit.zone == SPU_ZONE_BRANCH || hit.zone == SPU_ZONE_FOLD)
        cursor = "pointer";
    else if (hit.zone == SPU_ZONE_INSTRUCTION && is_editable(self))
        cursor = "grab";
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), cursor);
    set_hovered(self, hit.zone == SPU_ZONE_GUTTER ? SPU_NONE : hit.event, margin);
}

static void leave_cb(SpuCanvas *self)
{
    set_hovered(self, SPU_NONE, SPU_NONE);
}

static gboolean tooltip_cb(SpuCanvas *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
    SpuHit hit = hit_in_view(self, x, y);
    if (self->lift || by_keyboard || hit.event == SPU_NONE || hit.event != self->hovered)
        return FALSE;
    g_autofree char *text = NULL;
    if (self->hovered_margin != SPU_NONE)
        text = g_strdup(_("Click to pause at this instruction"));
    else if (hit.zone == SPU_ZONE_BRANCH)
        text = g_strdup(_("Click to say whether this branch is taken"));
    else if (hit.event == hit.last_event && hit.zone != SPU_ZONE_FOLD)
        text = spu_describe_links(self->analysis->program, spu_layout_get_timeline(self->layout), hit.event);
    gtk_tooltip_set_text(tooltip, text);
    return text != NULL;
}

void spu_canvas_show_menu(SpuCanvas *self, GdkRectangle area)
{
    gtk_popover_set_pointing_to(GTK_POPOVER(self->menu), &area);
    gtk_popover_popup(GTK_POPOVER(self->menu));
}

static void secondary_press_cb(SpuCanvas *self, int n_presses, double x, double y)
{
    if (self->lift)
        return;
    SpuHit hit = hit_in_view(self, x, y);
    gtk_widget_grab_focus(GTK_WIDGET(self));
    if (hit.event != SPU_NONE && !is_picked(self, hit.event))
        spu_canvas_pick(self, hit.event, hit.last_event, false);
    spu_canvas_show_menu(self, (GdkRectangle){(int)x, (int)y, 1, 1});
}

static gboolean scroll_cb(GtkEventController *controller, double dx, double dy)
{
    if (!(gtk_event_controller_get_current_event_state(controller) & GDK_CONTROL_MASK))
        return GDK_EVENT_PROPAGATE;
    if (dy != 0)
        spu_canvas_zoom(CLAMP(-dy, -1, 1));
    return GDK_EVENT_STOP;
}

void spu_canvas_init_pointer(SpuCanvas *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(SPU_RESOURCES "diagram-menu.ui");
    self->menu = gtk_popover_menu_new_from_model(G_MENU_MODEL(gtk_builder_get_object(builder, "menu")));
    gtk_popover_set_has_arrow(GTK_POPOVER(self->menu), FALSE);
    gtk_widget_set_halign(self->menu, GTK_ALIGN_START);
    gtk_widget_set_parent(self->menu, widget);

    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect(drag, "drag-begin", G_CALLBACK(press_cb), self);
    g_signal_connect(drag, "drag-update", G_CALLBACK(move_cb), self);
    g_signal_connect(drag, "drag-end", G_CALLBACK(release_cb), self);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drag));

    GtkGesture *secondary = gtk_gesture_click_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(secondary), GDK_BUTTON_SECONDARY);
    g_signal_connect_swapped(secondary, "pressed", G_CALLBACK(secondary_press_cb), self);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(secondary));

    GtkEventController *motion = gtk_event_controller_motion_new();
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(hover_cb), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(leave_cb), self);
    gtk_widget_add_controller(widget, motion);

    GtkEventController *scroll = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
    g_signal_connect(scroll, "scroll", G_CALLBACK(scroll_cb), NULL);
    gtk_widget_add_controller(widget, scroll);

    gtk_widget_set_has_tooltip(widget, TRUE);
    g_signal_connect(self, "query-tooltip", G_CALLBACK(tooltip_cb), NULL);
}
