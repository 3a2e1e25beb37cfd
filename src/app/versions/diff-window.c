#include "app/versions/diff-window.h"

#include "app/support/scrolling.h"
#include "app/support/settings.h"
#include "app/support/theme.h"
#include "app/support/wording.h"
#include "document/diff.h"

#define TINT 0.18

static GtkTextTag *tint_new(GtkTextBuffer *buffer, SpuColor color)
{
    GdkRGBA tint = spu_color_to_rgba(color, TINT);
    return gtk_text_buffer_create_tag(buffer, NULL, "paragraph-background-rgba", &tint, NULL);
}

static void color_lines(GtkTextBuffer *buffer)
{
    const SpuPalette *palette = spu_palette(spu_theme_current());
    GtkTextTag *tags[] = {tint_new(buffer, palette->stall), tint_new(buffer, palette->gain),
                          tint_new(buffer, palette->dim)};
    static const char signs[] = "-+@";
    GtkTextIter begin;
    for (gtk_text_buffer_get_start_iter(buffer, &begin); !gtk_text_iter_is_end(&begin);
         gtk_text_iter_forward_line(&begin)) {
        const char *sign = strchr(signs, (int)gtk_text_iter_get_char(&begin));
        GtkTextIter end = begin;
        gtk_text_iter_forward_to_line_end(&end);
        if (sign)
            gtk_text_buffer_apply_tag(buffer, tags[sign - signs], &begin, &end);
    }
}

void spu_show_differences(GtkWidget *owner, const char *old_name, GBytes *old_text, const char *new_name,
                          GBytes *new_text)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(SPU_RESOURCES "differences.ui");
    GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, "window"));
    GtkWidget *view = GTK_WIDGET(gtk_builder_get_object(builder, "view")), *scroller = gtk_widget_get_parent(view);
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
    g_autofree char *text = spu_diff_print(old_text, new_text);
    g_autofree char *subtitle = spu_text_new(N_("From %s to %s"), old_name, new_name);
    adw_window_title_set_subtitle(ADW_WINDOW_TITLE(gtk_builder_get_object(builder, "title")), subtitle);
    gtk_text_buffer_set_text(buffer, *text ? text : _("The two texts are the same."), -1);
    if (*text)
        color_lines(buffer);
    gtk_widget_set_direction(view, GTK_TEXT_DIR_LTR);
    gtk_widget_set_direction(scroller, GTK_TEXT_DIR_LTR);
    spu_relay_scrolling(GTK_SCROLLED_WINDOW(scroller));
    gtk_window_set_transient_for(window, GTK_WINDOW(gtk_widget_get_root(owner)));
    gtk_window_present(window);
}
