#include "render/painter.h"

#include <math.h>
#include <pango/pangocairo.h>

#define FIRST_ASCII ' '
#define N_ASCII ('~' - FIRST_ASCII + 1)
#define MAX_GLYPHS 256             /* in a run of code; longer text is left to Pango */
#define MAX_SHAPED_TEXTS 512       /* cached for each font */
#define MAX_SHAPED_CHARACTERS 4096 /* more than any column shows; Pango's widths overflow at two million pixels */
#define CODE_FAMILY "Monospace"
#define TEXT_FAMILY "Cantarell,Sans"

static const struct {
    const char *family;
    double size;
    PangoWeight weight;
} faces[SPU_N_FONTS] = {
    [SPU_FONT_CODE] = {CODE_FAMILY, 12, PANGO_WEIGHT_NORMAL},
    [SPU_FONT_CODE_BOLD] = {CODE_FAMILY, 12, PANGO_WEIGHT_BOLD},
    [SPU_FONT_SMALL] = {TEXT_FAMILY, 12, PANGO_WEIGHT_NORMAL},
    [SPU_FONT_SMALL_BOLD] = {TEXT_FAMILY, 11, PANGO_WEIGHT_BOLD},
    [SPU_FONT_BODY] = {TEXT_FAMILY, 13, PANGO_WEIGHT_NORMAL},
    [SPU_FONT_BODY_BOLD] = {TEXT_FAMILY, 13, PANGO_WEIGHT_BOLD},
    [SPU_FONT_TITLE] = {TEXT_FAMILY, 17, PANGO_WEIGHT_BOLD},
};

typedef struct {
    PangoFontDescription *description;
    PangoFont *font;
    GHashTable *shaped; /* text to PangoLayout */
    double baseline;    /* below the middle of a line */

    /* Code is nearly all ASCII in cells of one width. Its glyphs need no shaping, which would be most of a frame. */
    bool is_code;
    double cell;
    unsigned long glyphs[N_ASCII];
} Font;

struct SpuPainter {
    const SpuPalette *palette;
    double zoom, room;
    PangoContext *context;
    Font fonts[SPU_N_FONTS];
};

static void unload_fonts(SpuPainter *self)
{
    for (Font *font = self->fonts; font < self->fonts + SPU_N_FONTS; font++) {
        g_clear_pointer(&font->shaped, g_hash_table_unref);
        g_clear_pointer(&font->description, pango_font_description_free);
        g_clear_object(&font->font);
    }
}

SpuPainter *spu_painter_new(void)
{
    SpuPainter *self = g_new0(SpuPainter, 1);
    self->palette = spu_palette(SPU_THEME_LIGHT);
    self->zoom = 1;
    return self;
}

void spu_painter_free(SpuPainter *self)
{
    unload_fonts(self);
    g_clear_object(&self->context);
    g_free(self);
}

void spu_painter_set_theme(SpuPainter *self, SpuTheme theme)
{
    self->palette = spu_palette(theme);
}

const SpuPalette *spu_painter_get_palette(const SpuPainter *self)
{
    return self->palette;
}

void spu_painter_set_zoom(SpuPainter *self, double zoom)
{
    zoom = CLAMP(zoom, SPU_MIN_ZOOM, SPU_MAX_ZOOM);
    if (zoom != self->zoom)
        unload_fonts(self);
    self->zoom = zoom;
}

double spu_painter_get_zoom(const SpuPainter *self)
{
    return self->zoom;
}

void spu_painter_set_room(SpuPainter *self, double width)
{
    self->room = width;
}

double spu_painter_get_room(const SpuPainter *self)
{
    return self->room;
}

double spu_painter_pixels(const SpuPainter *self, double size)
{
    return MAX(1, round(size * self->zoom));
}

static PangoContext *new_context(void)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_ON);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    return context;
}

static cairo_scaled_font_t *scaled_font(const Font *font)
{
    return font->font ? pango_cairo_font_get_scaled_font(PANGO_CAIRO_FONT(font->font)) : NULL;
}

static bool look_up_ascii(Font *font)
{
    char ascii[N_ASCII];
    cairo_glyph_t *glyphs = NULL;
    int n_glyphs = 0;
    for (guint i = 0; i < N_ASCII; i++)
        ascii[i] = (char)(FIRST_ASCII + i);
    if (!scaled_font(font) || cairo_scaled_font_text_to_glyphs(scaled_font(font), 0, 0, ascii, N_ASCII, &glyphs,
                                                               &n_glyphs, NULL, NULL, NULL) != CAIRO_STATUS_SUCCESS)
        return false;
    for (int i = 0; i < MIN(n_glyphs, N_ASCII); i++)
        font->glyphs[i] = glyphs[i].index;
    font->cell = n_glyphs == N_ASCII ? glyphs['1' - FIRST_ASCII].x - glyphs['0' - FIRST_ASCII].x : 0;
    cairo_glyph_free(glyphs);
    return font->cell > 0;
}

static Font *load_font(SpuPainter *self, SpuFont which)
{
    Font *font = &self->fonts[which];
    if (font->description)
        return font;
    if (!self->context)
        self->context = new_context();
    double size = faces[which].size * self->zoom;
    font->description = pango_font_description_new();
    pango_font_description_set_family(font->description, faces[which].family);
    pango_font_description_set_weight(font->description, faces[which].weight);
    pango_font_description_set_absolute_size(font->description, size * PANGO_SCALE);
    font->font = pango_context_load_font(self->context, font->description);
    font->shaped = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    /* Capitals are about 0.7 of the size high in any font, and a line looks centred when they are. */
    font->baseline = 0.35 * size;
    font->is_code = which <= SPU_FONT_CODE_BOLD && look_up_ascii(font);
    return font;
}

static PangoLayout *new_layout(SpuPainter *self, const Font *font, const char *text)
{
    PangoLayout *layout = pango_layout_new(self->context);
    pango_layout_set_font_description(layout, font->description);
    /* Digits of one width line up in a column, and do not jump as a figure changes. */
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
    pango_layout_set_attributes(layout, attributes);
    pango_layout_set_auto_dir(layout, !font->is_code);
    bool is_long = g_utf8_strlen(text, -1) > MAX_SHAPED_CHARACTERS;
    pango_layout_set_text(layout, text,
                          is_long ? (int)(g_utf8_offset_to_pointer(text, MAX_SHAPED_CHARACTERS) - text) : -1);
    return layout;
}

/* The cache owns the result. */
static PangoLayout *shape(SpuPainter *self, Font *font, const char *text)
{
    PangoLayout *layout = g_hash_table_lookup(font->shaped, text);
    if (layout)
        return layout;
    if (g_hash_table_size(font->shaped) >= MAX_SHAPED_TEXTS)
        g_hash_table_remove_all(font->shaped);
    layout = new_layout(self, font, text);
    g_hash_table_insert(font->shaped, g_strdup(text), layout);
    return layout;
}

static PangoRectangle extent_of(PangoLayout *layout)
{
    PangoRectangle logical;
    pango_layout_get_pixel_extents(layout, NULL, &logical);
    return logical;
}

/* How many glyphs of the table spell @text; -1 if they cannot. */
static int count_glyphs(const Font *font, const char *text)
{
    int count = 0;
    while (font->is_code && count < MAX_GLYPHS && g_ascii_isprint(text[count]))
        count++;
    return text[count] ? -1 : count;
}

double spu_painter_measure(SpuPainter *self, SpuFont font, const char *text)
{
    Font *loaded = load_font(self, font);
    int count = count_glyphs(loaded, text);
    return count >= 0 ? count * loaded->cell : extent_of(shape(self, loaded, text)).width;
}

static void show_code(const Font *font, cairo_t *cr, const char *text, int count, double x, double y)
{
    cairo_glyph_t glyphs[MAX_GLYPHS];
    for (int i = 0; i < count; i++)
        glyphs[i] = (cairo_glyph_t){font->glyphs[text[i] - FIRST_ASCII], x + i * font->cell, y};
    cairo_set_scaled_font(cr, scaled_font(font));
    cairo_show_glyphs(cr, glyphs, count);
}

static double show_shaped(SpuPainter *self, Font *font, cairo_t *cr, const char *text, SpuRect box, double align)
{
    PangoLayout *layout = shape(self, font, text);
    g_autoptr(PangoLayout) cut = NULL;
    if (extent_of(layout).width > box.width) {
        layout = cut = new_layout(self, font, text);
        pango_layout_set_ellipsize(cut, PANGO_ELLIPSIZE_END);
        pango_layout_set_width(cut, (int)(box.width * PANGO_SCALE));
    }
    double width = extent_of(layout).width;
    if (width > box.width + 1)
        return 0;
    cairo_move_to(cr, round(box.x + (box.width - width) * align), round(box.y + box.height / 2 + font->baseline));
    pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(layout, 0));
    cairo_new_path(cr);
    return width;
}

double spu_painter_text(SpuPainter *self, cairo_t *cr, SpuFont font, const char *text, SpuRect box, double align)
{
    if (!*text || box.width <= 0)
        return 0;
    Font *loaded = load_font(self, font);
    int count = count_glyphs(loaded, text);
    if (count < 0)
        return show_shaped(self, loaded, cr, text, box, align);

    int room = (int)(box.width / loaded->cell + 0.01), shown = count <= room ? count : MAX(room - 1, 0);
    double width = MIN(count, room) * loaded->cell, x = round(box.x + (box.width - width) * align);
    show_code(loaded, cr, text, shown, x, round(box.y + box.height / 2 + loaded->baseline));
    if (shown < count && room > 0)
        show_shaped(self, loaded, cr, "…", (SpuRect){x + shown * loaded->cell, box.y, 2 * loaded->cell, box.height}, 0);
    return width;
}

double spu_painter_paragraph(SpuPainter *self, cairo_t *cr, SpuFont font, const char *text, SpuRect box)
{
    g_autoptr(PangoLayout) layout = new_layout(self, load_font(self, font), text);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_width(layout, (int)(box.width * PANGO_SCALE));
    if (cr) {
        cairo_move_to(cr, box.x, box.y);
        pango_cairo_show_layout(cr, layout);
        cairo_new_path(cr);
    }
    return extent_of(layout).height;
}

void spu_set_color(cairo_t *cr, SpuColor color, double opacity)
{
    cairo_set_source_rgba(cr, (color >> 16) / 255.0, (color >> 8 & 0xff) / 255.0, (color & 0xff) / 255.0, opacity);
}

void spu_fill_rect(cairo_t *cr, SpuRect rect)
{
    cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
    cairo_fill(cr);
}

void spu_round_rect(cairo_t *cr, SpuRect rect, double radius)
{
    radius = MIN(radius, MIN(rect.width, rect.height) / 2);
    double left = rect.x + radius, right = rect.x + rect.width - radius;
    double top = rect.y + radius, bottom = rect.y + rect.height - radius;
    cairo_new_sub_path(cr);
    cairo_arc(cr, right, top, radius, -G_PI_2, 0);
    cairo_arc(cr, right, bottom, radius, 0, G_PI_2);
    cairo_arc(cr, left, bottom, radius, G_PI_2, G_PI);
    cairo_arc(cr, left, top, radius, G_PI, 3 * G_PI_2);
    cairo_close_path(cr);
}
