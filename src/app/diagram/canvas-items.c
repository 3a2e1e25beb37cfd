/* The instructions in view, as children that screen readers can find and name. */
#include "app/diagram/canvas-private.h"

#include "app/support/wording.h"

#include <adwaita.h>

#define STALE (-2) /* the event of an item whose name is from another layout */

static GtkWidget *add_item(SpuCanvas *self, bool is_focusable)
{
    GtkWidget *widget = g_object_new(ADW_TYPE_BIN, "accessible-role", GTK_ACCESSIBLE_ROLE_LIST_ITEM, "can-target",
                                     FALSE, "focusable", is_focusable, NULL);
    gtk_widget_set_parent(widget, GTK_WIDGET(self));
    return widget;
}

void spu_canvas_init_items(SpuCanvas *self)
{
    spu_widget_take_name(GTK_WIDGET(self), g_strdup(_("Pipeline diagram")));
    self->cursor_item = (SpuCanvasItem){add_item(self, true), STALE};
    for (guint i = 0; i < SPU_CANVAS_ITEMS; i++)
        self->items[i] = (SpuCanvasItem){add_item(self, false), STALE};
}

void spu_canvas_forget_items(SpuCanvas *self)
{
    self->cursor_item.event = STALE;
    for (guint i = 0; i < SPU_CANVAS_ITEMS; i++) {
        if (self->items[i].event != SPU_NONE)
            self->items[i].event = STALE;
    }
}

static void name_item(SpuCanvas *self, GtkWidget *widget, gint32 event)
{
    guint row = spu_layout_row_of(self->layout, event);
    const SpuEvent *facts = spu_canvas_event(self, event);
    bool is_call = spu_layout_row(self->layout, row).kind == SPU_ROW_CALL;
    g_autofree char *text =
        is_call ? g_strdup(spu_layout_call(self->layout, event)->text) : spu_layout_spell(self->layout, event);
    g_autofree char *description = spu_layout_describe_row(self->layout, row);
    guint line = spu_program_line(self->analysis->program, facts->step.origin);
    spu_widget_take_name(widget, spu_text_new(facts->iteration < 0   ? N_("Previous iteration, line %u: %s")
                                              : facts->iteration > 0 ? N_("Next iteration, line %u: %s")
                                                                     : N_("Line %u: %s"),
                                              line, text));
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
}

static void place_item(SpuCanvas *self, SpuCanvasItem *item, gint32 event)
{
    GdkRectangle area = event == SPU_NONE ? (GdkRectangle){0, 0, 0, 0} : spu_canvas_event_area(self, event);
    bool is_cursor = item == &self->cursor_item;
    gtk_widget_measure(item->widget, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
    gtk_widget_size_allocate(item->widget, &area, -1);
    if (event == item->event)
        return;
    item->event = event;
    if (event != SPU_NONE)
        name_item(self, item->widget, event);
    else
        spu_widget_take_name(item->widget, g_strdup(is_cursor ? _("No instruction is picked") : ""));
    gtk_accessible_update_state(GTK_ACCESSIBLE(item->widget), GTK_ACCESSIBLE_STATE_HIDDEN,
                                event == SPU_NONE && !is_cursor, GTK_ACCESSIBLE_STATE_SELECTED,
                                event != SPU_NONE && is_cursor, -1);
}

/* An event keeps its item while it scrolls, so only those that come into view are named. */
static void find_events_in_view(SpuCanvas *self, gint32 events[SPU_CANVAS_ITEMS])
{
    SpuRect visible = spu_canvas_visible(self);
    double height = spu_diagram_row_height(self->painter);
    guint end = MIN((guint)((visible.y + visible.height) / height), spu_layout_count_rows(self->layout));
    for (guint index = (guint)((visible.y + height - 1) / height); index < end; index++) {
        SpuRow row = spu_layout_row(self->layout, index);
        if (row.kind == SPU_ROW_STALL || row.kind == SPU_ROW_DRAIN)
            continue;
        bool has_cursor = self->cursor >= row.first && self->cursor <= row.last;
        for (gint32 event = row.first; event <= (row.kind == SPU_ROW_CALL ? row.first : row.last); event++) {
            if (row.kind == SPU_ROW_CALL ? !has_cursor : event != self->cursor)
                events[event % SPU_CANVAS_ITEMS] = event;
        }
    }
}

void spu_canvas_place_items(SpuCanvas *self)
{
    gint32 events[SPU_CANVAS_ITEMS];
    for (guint i = 0; i < SPU_CANVAS_ITEMS; i++)
        events[i] = SPU_NONE;
    if (self->layout)
        find_events_in_view(self, events);
    for (guint i = 0; i < SPU_CANVAS_ITEMS; i++)
        place_item(self, &self->items[i], events[i]);
    place_item(self, &self->cursor_item, self->cursor);
}
