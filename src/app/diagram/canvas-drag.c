/* The canvas during a drag: following the pointer, scrolling at the edges, and the way into the previous iteration. */
#include "app/diagram/canvas-private.h"

#include "app/support/wording.h"

#include <math.h>

#define EDGE 20            /* pixels from the top or bottom within which the view scrolls */
#define SCROLL_RATE 14     /* pixels a second, for each pixel by which the pointer is past that */
#define LONGEST_FRAME 0.05 /* seconds: a late frame must not make the view leap */

static void aim(SpuCanvas *self)
{
    bool is_loop = spu_document_get_selection(spu_page_get_document(self->page))->loop != NULL;
    bool was_off_top = self->is_off_top;
    self->is_off_top =
        is_loop && self->pointer_y < spu_diagram_row_height(self->painter) && spu_canvas_visible(self).y == 0;
    bool is_other = self->is_off_top
                        ? spu_lift_aim_off_top(self->lift)
                        : spu_lift_aim(self->lift, spu_canvas_hit(self, self->pointer_x, self->pointer_y).drop);
    if (is_other || was_off_top != self->is_off_top)
        gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void scroll_at_edges(SpuCanvas *self, double seconds)
{
    GtkAdjustment *vertical = self->adjustments[GTK_ORIENTATION_VERTICAL];
    double top = spu_diagram_row_height(self->painter) + EDGE, bottom = gtk_widget_get_height(GTK_WIDGET(self)) - EDGE;
    double past = self->pointer_y < top ? self->pointer_y - top : MAX(self->pointer_y - bottom, 0);
    gtk_adjustment_set_value(vertical,
                             gtk_adjustment_get_value(vertical) + past * SCROLL_RATE * MIN(seconds, LONGEST_FRAME));
}

static gboolean tick_cb(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    SpuCanvas *self = SPU_CANVAS(widget);
    gint64 now = gdk_frame_clock_get_frame_time(clock);
    scroll_at_edges(self, (double)(now - self->last_frame) / G_USEC_PER_SEC);
    self->last_frame = now;
    aim(self);

    SpuRect visible = spu_canvas_visible(self);
    double row = spu_diagram_row_height(self->painter);
    if (spu_lift_work(self->lift, (gint32)(visible.y / row), (gint32)((visible.y + visible.height) / row) + 1))
        gtk_widget_queue_draw(widget);
    return G_SOURCE_CONTINUE;
}

void spu_canvas_begin_drag(SpuCanvas *self, bool literal)
{
    GtkWidget *widget = GTK_WIDGET(self);
    self->lift = spu_lift_new(self->page, self->layout, literal);
    self->last_frame = gdk_frame_clock_get_frame_time(gtk_widget_get_frame_clock(widget));
    self->tick = gtk_widget_add_tick_callback(widget, tick_cb, NULL, NULL);
    gtk_widget_set_cursor_from_name(widget, "grabbing");
    gtk_widget_queue_draw(widget);
}

void spu_canvas_continue_drag(SpuCanvas *self, bool literal)
{
    if (literal == spu_lift_is_literal(self->lift))
        return;
    spu_lift_free(self->lift);
    self->lift = spu_lift_new(self->page, self->layout, literal);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void spu_canvas_end_drag(SpuCanvas *self, bool drops)
{
    if (!self->lift)
        return;
    if (drops)
        aim(self);
    SpuMovePlace place;
    bool moves = drops && spu_lift_get_place(self->lift, &place);
    bool literal = spu_lift_is_literal(self->lift);
    g_clear_pointer(&self->lift, spu_lift_free);
    self->pressed.zone = SPU_ZONE_NONE;
    self->hovered = SPU_NONE;
    gtk_widget_remove_tick_callback(GTK_WIDGET(self), self->tick);
    gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
    gtk_widget_queue_draw(GTK_WIDGET(self));
    spu_page_notify(self->page, NULL);
    if (moves)
        spu_move_pick(GTK_WIDGET(self), self->page, place, literal);
}

bool spu_canvas_paint_wrap_band(SpuCanvas *self, cairo_t *cr)
{
    double gain;
    if (!self->lift || !spu_lift_can_wrap(self->lift, &gain))
        return false;
    SpuPhrase *phrase = spu_phrase_new(N_("Drop here for the previous iteration."));
    g_autofree char *text =
        spu_phrase_take_text(spu_phrase_append(phrase, isnan(gain) ? NULL : spu_phrase_of_gain(gain)));
    const SpuPalette *palette = spu_painter_get_palette(self->painter);
    SpuColor color = !isnan(gain) && spu_tone_of_gain(gain) == SPU_TONE_GOOD ? palette->gain : palette->accent;
    SpuRect band = {0, 0, gtk_widget_get_width(GTK_WIDGET(self)), spu_diagram_row_height(self->painter)};
    spu_set_color(cr, self->is_off_top ? color : spu_color_mix(palette->background, color, palette->tint), 1);
    spu_fill_rect(cr, band);
    spu_set_color(cr, self->is_off_top ? palette->background : color, 1);
    spu_painter_text(self->painter, cr, SPU_FONT_SMALL_BOLD, text, band, 0.5);
    return true;
}
