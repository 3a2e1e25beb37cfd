#include "app/debug/controls.h"
#include "app/debug/range.h"
#include "app/debug/views.h"
#include "app/support/numbers.h"
#include "app/support/wording.h"

#include <math.h>

#define MEMO_NAME "image"
#define MEMO_TYPE "(bsssu)" /* in main memory, the three entries, and the layout */
#define MOST_PIXELS_A_SIDE 4096
#define MARGIN 6

/* The order is stored. */
static const struct {
    SpuDataType type; /* of a channel; a float runs from 0 to 1 */
    guint8 n_channels, red, green, blue;
} layouts[] = {
    {SPU_AS_U8, 1, 0, 0, 0}, {SPU_AS_U8, 3, 0, 1, 2},     {SPU_AS_U8, 4, 0, 1, 2},
    {SPU_AS_U8, 4, 1, 2, 3}, {SPU_AS_FLOATS, 1, 0, 0, 0}, {SPU_AS_FLOATS, 4, 0, 1, 2},
};
static const char *const layout_titles[] = {N_("Grey"),       "RGB", "RGBA", "ARGB", N_("Float grey"),
                                            N_("Float RGBA"), NULL};

enum { ADDRESS, WIDTH, HEIGHT, N_ENTRIES };

typedef struct {
    SpuSession *session;
    GtkDropDown *space, *layout;
    GtkEditable *entries[N_ENTRIES];
    GtkWidget *area;
    GtkLabel *hint;
    cairo_surface_t *pixels; /* NULL until it is drawn */
    SpuByteRange range;      /* empty if the entries name nothing */
    guint32 width, height;
} ImageView;

static guint pixel_bytes(const ImageView *self)
{
    guint layout = gtk_drop_down_get_selected(self->layout);
    return layouts[layout].n_channels * spu_data_type_size(layouts[layout].type);
}

static guint32 level(SpuDataType type, const guint8 *pixel, gsize channel)
{
    if (type == SPU_AS_U8)
        return pixel[channel];
    return (guint32)lround(fmin(fmax(spu_data_number(type, pixel + channel * sizeof(float)), 0), 1) * G_MAXUINT8);
}

static cairo_surface_t *read_pixels(const ImageView *self)
{
    guint layout = gtk_drop_down_get_selected(self->layout), size = pixel_bytes(self);
    SpuDataType type = layouts[layout].type;
    g_autofree guint8 *bytes = g_malloc0(self->range.length);
    spu_byte_range_fetch(&self->range, spu_session_get_pause(self->session), bytes);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)self->width, (int)self->height);
    const guint8 *pixel = bytes;
    for (gsize y = 0; y < self->height; y++) {
        guint32 *row = (void *)(cairo_image_surface_get_data(surface) + y * cairo_image_surface_get_stride(surface));
        for (guint x = 0; x < self->width; x++, pixel += size)
            row[x] = level(type, pixel, layouts[layout].red) << 16 | level(type, pixel, layouts[layout].green) << 8 |
                     level(type, pixel, layouts[layout].blue);
    }
    cairo_surface_mark_dirty(surface);
    return surface;
}

static void draw_cb(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer state)
{
    ImageView *self = state;
    if (!self->range.length)
        return;
    if (!self->pixels)
        self->pixels = read_pixels(self);
    double scale = MIN((double)width / self->width, (double)height / self->height);
    scale = scale > 1 ? floor(scale) : scale;
    cairo_translate(cr, floor((width - scale * self->width) / 2), floor((height - scale * self->height) / 2));
    cairo_scale(cr, scale, scale);
    cairo_set_source_surface(cr, self->pixels, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), scale >= 1 ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_BILINEAR);
    cairo_paint(cr);
}

static bool read_side(ImageView *self, guint entry, guint32 *side)
{
    const char *text = gtk_editable_get_text(self->entries[entry]);
    bool is_side = spu_parse_number(text, side) && *side > 0 && *side <= MOST_PIXELS_A_SIDE;
    spu_widget_set_tone(GTK_WIDGET(self->entries[entry]), is_side || !*text ? SPU_TONE_PLAIN : SPU_TONE_BAD);
    return is_side;
}

/* Returns what stands in the picture's place, or NULL. */
static SpuPhrase *read_entries(ImageView *self, const SpuPause *pause)
{
    const char *text = gtk_editable_get_text(self->entries[ADDRESS]);
    bool has_width = read_side(self, WIDTH, &self->width), has_height = read_side(self, HEIGHT, &self->height);
    bool has_address = pause && spu_byte_range_read(pause, gtk_drop_down_get_selected(self->space), text, &self->range);
    spu_widget_set_tone(GTK_WIDGET(self->entries[ADDRESS]),
                        pause && *text && !has_address ? SPU_TONE_BAD : SPU_TONE_PLAIN);
    if (!has_address || !has_width || !has_height)
        return spu_phrase_new(N_("Give a buffer’s address, and its width and height in pixels, up to %d."),
                              MOST_PIXELS_A_SIDE);
    self->range.length = (guint64)self->width * self->height * pixel_bytes(self);
    guint64 room = spu_byte_range_room(&self->range, pause);
    if (self->range.length <= room)
        return NULL;
    return spu_phrase_new(N_("This image takes %llu bytes, and only %llu follow that address."),
                          (unsigned long long)self->range.length, (unsigned long long)room);
}

static void update(gpointer state)
{
    ImageView *self = state;
    SpuPhrase *problem = read_entries(self, spu_session_get_pause(self->session));
    if (problem)
        self->range.length = 0;
    spu_widget_take_name(self->area, problem ? g_strdup("")
                                             : spu_text_new(N_("Image of %u by %u pixels"), self->width, self->height));
    spu_label_take_phrase(self->hint, problem);
    g_clear_pointer(&self->pixels, cairo_surface_destroy);
    gtk_widget_queue_draw(self->area);
}

static void changed_cb(ImageView *self)
{
    if (!self->area)
        return;
    spu_memo_set(spu_page_get_memo(spu_session_get_page(self->session)), MEMO_NAME,
                 g_variant_new(MEMO_TYPE, gtk_drop_down_get_selected(self->space),
                               gtk_editable_get_text(self->entries[ADDRESS]),
                               gtk_editable_get_text(self->entries[WIDTH]),
                               gtk_editable_get_text(self->entries[HEIGHT]), gtk_drop_down_get_selected(self->layout)));
    update(self);
}

static void add_controls(ImageView *self, GtkBox *bar)
{
    GVariant *stored = spu_memo_get(spu_page_get_memo(spu_session_get_page(self->session)), MEMO_NAME, MEMO_TYPE);
    const char *names[] = {_("Image address"), _("Width"), _("Height")}, *texts[] = {"", "", ""};
    gboolean in_main_memory = FALSE;
    guint32 layout = 0;
    if (stored)
        g_variant_get(stored, "(b&s&s&su)", &in_main_memory, &texts[ADDRESS], &texts[WIDTH], &texts[HEIGHT], &layout);
    self->space = spu_debug_add_space_choice(bar, G_CALLBACK(changed_cb), self);
    for (guint i = 0; i < N_ENTRIES; i++) {
        self->entries[i] = spu_debug_add_entry(bar, names[i], texts[i], G_CALLBACK(changed_cb), self);
        g_object_set(self->entries[i], "hexpand", i == ADDRESS, "max-width-chars", 7, NULL);
    }
    self->layout = spu_debug_add_choice(bar, _("Layout of a Pixel"), layout_titles, G_CALLBACK(changed_cb), self);
    gtk_drop_down_set_selected(self->space, in_main_memory);
    gtk_drop_down_set_selected(self->layout, layout < G_N_ELEMENTS(layouts) ? layout : 0);
}

static void view_free(gpointer state)
{
    g_clear_pointer(&((ImageView *)state)->pixels, cairo_surface_destroy);
    g_free(state);
}

GtkWidget *spu_image_view_new(SpuSession *session)
{
    ImageView *self = g_new0(ImageView, 1);
    GtkBox *bar, *view = spu_debug_view_new(session, self, view_free, update, &bar);
    self->session = session;
    add_controls(self, bar);
    self->area = g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw_cb, self, NULL);
    self->hint = g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "justify", GTK_JUSTIFY_CENTER, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->hint), "dim-label");
    GtkWidget *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", self->area, "vexpand", TRUE, "margin-start", MARGIN,
                                      "margin-end", MARGIN, "margin-bottom", MARGIN, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), GTK_WIDGET(self->hint));
    gtk_box_append(view, overlay);
    update(self);
    return GTK_WIDGET(view);
}
