#include "app/c/line-colors.h"

#include "app/support/theme.h"

#define N_TAGS (2 * SPU_N_LINE_COLORS) /* each colour plain, and then picked */

struct _SpuLineColors {
    GObject parent_instance;
    GtkTextBuffer *buffer;
    GtkTextTag *tags[N_TAGS];
};

G_DEFINE_FINAL_TYPE(SpuLineColors, spu_line_colors, G_TYPE_OBJECT)

void spu_line_colors_clear(SpuLineColors *self)
{
    GtkTextIter begin, end;
    gtk_text_buffer_get_bounds(self->buffer, &begin, &end);
    for (guint i = 0; i < N_TAGS; i++)
        gtk_text_buffer_remove_tag(self->buffer, self->tags[i], &begin, &end);
}

/* Short of the line break: or GTK 4.8 tints a later line too, once Return has split this one. */
void spu_line_colors_add(SpuLineColors *self, guint line, guint c_line, bool is_picked)
{
    GtkTextIter begin, end;
    if (!gtk_text_buffer_get_iter_at_line(self->buffer, &begin, (int)line - 1) || gtk_text_iter_ends_line(&begin))
        return;
    end = begin;
    gtk_text_iter_forward_to_line_end(&end);
    gtk_text_buffer_apply_tag(self->buffer, self->tags[2 * (c_line % SPU_N_LINE_COLORS) + is_picked], &begin, &end);
}

static void theme_changed_cb(SpuLineColors *self)
{
    for (guint i = 0; i < N_TAGS; i++) {
        GdkRGBA color = spu_color_to_rgba(spu_palette_line(spu_palette(spu_theme_current()), i / 2, i % 2), 1);
        g_object_set(self->tags[i], "paragraph-background-rgba", &color, NULL);
    }
}

SpuLineColors *spu_line_colors_new(GtkTextBuffer *buffer)
{
    SpuLineColors *self = g_object_new(SPU_TYPE_LINE_COLORS, NULL);
    self->buffer = g_object_ref(buffer);
    for (guint i = 0; i < N_TAGS; i++) {
        self->tags[i] = gtk_text_buffer_create_tag(buffer, NULL, NULL);
        gtk_text_tag_set_priority(self->tags[i], 0);
    }
    spu_theme_watch(self, G_CALLBACK(theme_changed_cb));
    theme_changed_cb(self);
    return self;
}

static void spu_line_colors_finalize(GObject *object)
{
    g_object_unref(SPU_LINE_COLORS(object)->buffer);
    G_OBJECT_CLASS(spu_line_colors_parent_class)->finalize(object);
}

static void spu_line_colors_class_init(SpuLineColorsClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_line_colors_finalize;
}

static void spu_line_colors_init(SpuLineColors *self)
{
}
