/* Fonts, colours and zoom, and the few strokes that every picture is made of. */
#pragma once
#include "render/palette.h"

#include <cairo.h>

#define SPU_MIN_ZOOM 0.25
#define SPU_MAX_ZOOM 4.0

typedef struct {
    double x, y, width, height;
} SpuRect;

typedef enum {
    SPU_FONT_CODE,
    SPU_FONT_CODE_BOLD,
    SPU_FONT_SMALL,
    SPU_FONT_SMALL_BOLD,
    SPU_FONT_BODY,
    SPU_FONT_BODY_BOLD,
    SPU_FONT_TITLE,
    SPU_N_FONTS,
} SpuFont;

/* Keep one for as long as a widget lives: it caches shaped text. It belongs to the thread that made it. */
typedef struct SpuPainter SpuPainter;

/* Light, at zoom 1. Loads no font until text is measured or drawn. */
SpuPainter *spu_painter_new(void);
void spu_painter_free(SpuPainter *self);

void spu_painter_set_theme(SpuPainter *self, SpuTheme theme);
const SpuPalette *spu_painter_get_palette(const SpuPainter *self);
/* Clamps @zoom. Every size that this folder returns or takes is in pixels at the zoom. */
void spu_painter_set_zoom(SpuPainter *self, double zoom);
double spu_painter_get_zoom(const SpuPainter *self);
/* The width that diagrams should fill. They cut long operands to fit, down to a least width; 0 cuts none. */
void spu_painter_set_room(SpuPainter *self, double width);
double spu_painter_get_room(const SpuPainter *self);
/* @size at the zoom, as a whole number of pixels and at least one, so that edges are sharp. */
double spu_painter_pixels(const SpuPainter *self, double size);

/* Draws one line of plain UTF-8 in the current source, centred vertically in @box and cut with an ellipsis to fit it.
 * @align is 0 for the left, 0.5 for the middle and 1 for the right. Returns the width drawn. */
double spu_painter_text(SpuPainter *self, cairo_t *cr, SpuFont font, const char *text, SpuRect box, double align);
double spu_painter_measure(SpuPainter *self, SpuFont font, const char *text);
/* Wraps @text to @box's width, from its top. Returns the height, and only measures if @cr is NULL. */
double spu_painter_paragraph(SpuPainter *self, cairo_t *cr, SpuFont font, const char *text, SpuRect box);

void spu_set_color(cairo_t *cr, SpuColor color, double opacity);
void spu_fill_rect(cairo_t *cr, SpuRect rect);
/* Adds the outline to the path. */
void spu_round_rect(cairo_t *cr, SpuRect rect, double radius);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuPainter, spu_painter_free)
