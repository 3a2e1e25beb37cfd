/* The keys that move the canvas's cursor, and those that mean something only while it has the focus. */
#include "app/diagram/canvas-private.h"

/* The nearest event from @from on, going by @step, that is no ghost; SPU_NONE if there is none. */
static gint32 find_real(SpuCanvas *self, gint32 from, int step)
{
    gint32 count = (gint32)spu_layout_get_timeline(self->layout)->n_events;
    for (gint32 event = from; event >= 0 && event < count; event += step) {
        if (spu_canvas_event(self, event)->iteration == 0)
            return event;
    }
    return SPU_NONE;
}

static SpuRow row_of(SpuCanvas *self, gint32 event)
{
    return spu_layout_row(self->layout, spu_layout_row_of(self->layout, event));
}

static gint32 find_end(SpuCanvas *self, int step)
{
    return step < 0 ? find_real(self, 0, 1)
                    : find_real(self, (gint32)spu_layout_get_timeline(self->layout)->n_events - 1, -1);
}

static gint32 find_next(SpuCanvas *self, int step)
{
    SpuRow row = row_of(self, self->cursor);
    gint32 edge = step < 0 ? row.first : row.last;
    return find_real(self, (row.kind == SPU_ROW_CALL ? edge : self->cursor) + step, step);
}

static gint32 find_a_page_away(SpuCanvas *self, int step)
{
    gint32 rows = (gint32)(spu_canvas_visible(self).height / spu_diagram_row_height(self->painter));
    gint32 target = spu_layout_row_of(self->layout, self->cursor) + step * rows;
    SpuRow row = spu_layout_row(self->layout, CLAMP(target, 0, (gint32)spu_layout_count_rows(self->layout) - 1));
    return row.iteration == 0 ? row.first : find_end(self, step);
}

/* Up and Down follow the source's order, and so zigzag between the pipes. */
static bool find_target(SpuCanvas *self, guint key, gint32 *event)
{
    int step = key == GDK_KEY_Up || key == GDK_KEY_Page_Up || key == GDK_KEY_Home ? -1 : 1;
    bool has_cursor = self->cursor != SPU_NONE;
    switch (key) {
    case GDK_KEY_Up:
    case GDK_KEY_Down:
        *event = has_cursor ? find_next(self, step) : find_end(self, -1);
        return true;
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
        *event = has_cursor ? find_a_page_away(self, step) : find_end(self, -1);
        return true;
    case GDK_KEY_Home:
    case GDK_KEY_End:
        *event = find_end(self, step);
        return true;
    case GDK_KEY_Left:
    case GDK_KEY_Right:
        *event = has_cursor ? row_of(self, self->cursor).slots[key == GDK_KEY_Right] : SPU_NONE;
        return true;
    default:
        return false;
    }
}

static bool is_shift(guint key)
{
    return key == GDK_KEY_Shift_L || key == GDK_KEY_Shift_R;
}

static gboolean key_pressed_cb(SpuCanvas *self, guint key, guint code, GdkModifierType state)
{
    if (self->lift) {
        if (key == GDK_KEY_Escape)
            spu_canvas_end_drag(self, false);
        else if (is_shift(key))
            spu_canvas_continue_drag(self, true);
        return GDK_EVENT_STOP;
    }
    if (!self->layout || gtk_widget_get_visible(self->menu) || state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return GDK_EVENT_PROPAGATE;
    if (key == GDK_KEY_Escape) {
        spu_page_set_stretch(self->page, NULL);
        spu_page_pick(self->page, SPU_NO_ADDRESS, SPU_NO_ADDRESS);
        return GDK_EVENT_STOP;
    }
    gint32 event;
    if (!find_target(self, key, &event))
        return GDK_EVENT_PROPAGATE;
    if (event != SPU_NONE) {
        SpuRow row = row_of(self, event);
        bool is_call = row.kind == SPU_ROW_CALL;
        self->hovered = SPU_NONE;
        spu_canvas_pick(self, is_call ? row.first : event, is_call ? row.last : event, state & GDK_SHIFT_MASK);
    }
    return GDK_EVENT_STOP;
}

static void key_released_cb(SpuCanvas *self, guint key)
{
    if (self->lift && is_shift(key))
        spu_canvas_continue_drag(self, false);
}

void spu_canvas_init_keys(SpuCanvas *self)
{
    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(key_pressed_cb), self);
    g_signal_connect_swapped(keys, "key-released", G_CALLBACK(key_released_cb), self);
    gtk_widget_add_controller(GTK_WIDGET(self), keys);
}

static gboolean menu_key_cb(GtkWidget *widget, GVariant *arguments, gpointer data)
{
    SpuCanvas *self = SPU_CANVAS(widget);
    GdkRectangle corner = {0, 0, 1, 1};
    spu_canvas_show_menu(self, self->cursor == SPU_NONE ? corner : spu_canvas_event_area(self, self->cursor));
    return TRUE;
}

void spu_canvas_add_bindings(GtkWidgetClass *class)
{
    gtk_widget_class_add_binding(class, GDK_KEY_Menu, 0, menu_key_cb, NULL);
    gtk_widget_class_add_binding(class, GDK_KEY_F10, GDK_SHIFT_MASK, menu_key_cb, NULL);
    gtk_widget_class_add_binding_action(class, GDK_KEY_Delete, 0, "win.delete-nop", NULL);
    gtk_widget_class_add_binding_action(class, GDK_KEY_n, 0, "win.insert-nop", NULL);
    gtk_widget_class_add_binding_action(class, GDK_KEY_l, 0, "win.insert-lnop", NULL);
    gtk_widget_class_add_binding_action(class, GDK_KEY_f, 0, "win.follow", NULL);
    gtk_widget_class_add_binding_action(class, GDK_KEY_t, 0, "win.flip-branch", NULL);
    gtk_widget_class_add_binding_action(class, GDK_KEY_space, 0, "win.fold-call", NULL);
    gtk_widget_class_add_binding_action(class, GDK_KEY_Return, 0, "win.edit-line", NULL);
    gtk_widget_class_add_binding_action(class, GDK_KEY_c, GDK_CONTROL_MASK, "win.copy-text", NULL);
}
