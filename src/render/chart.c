/* Charts made of bars and keys. */
#include "render/chart.h"

#include "present/figures.h"

#include <math.h>

#define LINE_HEIGHT 20
#define BAR_HEIGHT 14
#define THIN_BAR_HEIGHT 10
#define SWATCH 11
#define GAP 6
#define KEY_GAP 16
#define CORNER 3
#define HATCH_STEP 6
#define LEAST_PART 0.005 /* in cycles: what shows as more than 0 */
#define PLAIN_BAR_STRENGTH 0.55
#define MAX_NAME_SHARE 0.4

/* Entries of a key that follow each other and wrap, as words do. */
typedef struct {
    SpuPainter *painter;
    cairo_t *cr;
    double width, x, y;
} Key;

static void fill_round(SpuPainter *painter, cairo_t *cr, SpuRect rect, SpuColor color)
{
    spu_round_rect(cr, rect, spu_painter_pixels(painter, CORNER));
    spu_set_color(cr, color, 1);
    cairo_fill(cr);
}

/* Stripes tell lost cycles from useful ones without colour. */
static void hatch(SpuPainter *painter, cairo_t *cr, SpuRect rect)
{
    double step = spu_painter_pixels(painter, HATCH_STEP);
    cairo_save(cr);
    cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
    cairo_clip(cr);
    for (guint i = 0; i * step < rect.width + rect.height; i++) {
        cairo_move_to(cr, rect.x + i * step, rect.y);
        cairo_rel_line_to(cr, -rect.height, rect.height);
    }
    spu_set_color(cr, spu_painter_get_palette(painter)->background, 0.45);
    cairo_set_line_width(cr, step / 4);
    cairo_stroke(cr);
    cairo_restore(cr);
}

static void add_entry(Key *key, const char *text, SpuColor color, bool hatched)
{
    SpuPainter *painter = key->painter;
    double swatch = spu_painter_pixels(painter, SWATCH), gap = spu_painter_pixels(painter, GAP);
    double line = spu_painter_pixels(painter, LINE_HEIGHT);
    double width = swatch + gap + spu_painter_measure(painter, SPU_FONT_SMALL, text);
    if (key->x > 0 && key->x + width > key->width) {
        key->x = 0;
        key->y += line;
    }
    if (key->cr) {
        SpuRect square = {key->x, key->y + floor((line - swatch) / 2), swatch, swatch};
        fill_round(painter, key->cr, square, color);
        if (hatched)
            hatch(painter, key->cr, square);
        spu_set_color(key->cr, spu_painter_get_palette(painter)->text, 1);
        spu_painter_text(painter, key->cr, SPU_FONT_SMALL, text,
                         (SpuRect){key->x + swatch + gap, key->y, key->width - key->x - swatch - gap, line}, 0);
    }
    key->x += width + spu_painter_pixels(painter, KEY_GAP);
}

static double end_key(const Key *key)
{
    return key->y + spu_painter_pixels(key->painter, LINE_HEIGHT);
}

double spu_chart_legend(SpuPainter *painter, cairo_t *cr, double width, const SpuTimeline *timeline)
{
    bool used[SPU_N_FAMILIES] = {0};
    Key key = {painter, cr, width, 0, 0};
    for (guint i = 0; i < timeline->n_events; i++)
        used[spu_unit_family(timeline->events[i].step.insn.unit)] = true;
    for (SpuFamily family = 0; family < SPU_N_FAMILIES; family++)
        if (used[family])
            add_entry(&key, spu_family_title(family), spu_painter_get_palette(painter)->families[family], false);
    return end_key(&key);
}

static void paint_parts(SpuPainter *painter, cairo_t *cr, double width, const double cycles[SPU_N_CYCLE_KINDS])
{
    double total = 0, done = 0;
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++)
        total += cycles[kind];
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++) {
        double left = round(width * spu_ratio(done, total));
        done += cycles[kind];
        double right = round(width * spu_ratio(done, total));
        SpuRect part = {left, 0, MAX(right - left - (right < width), 1), spu_painter_pixels(painter, BAR_HEIGHT)};
        if (cycles[kind] < LEAST_PART)
            continue;
        fill_round(painter, cr, part, spu_painter_get_palette(painter)->cycles[kind]);
        if (kind >= SPU_CYCLE_DEPENDENCY)
            hatch(painter, cr, part);
    }
}

double spu_chart_breakdown(SpuPainter *painter, cairo_t *cr, double width, const double cycles[SPU_N_CYCLE_KINDS])
{
    Key key = {painter, cr, width, 0, spu_painter_pixels(painter, BAR_HEIGHT + GAP / 2.0)};
    if (cr)
        paint_parts(painter, cr, width, cycles);
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++) {
        g_autofree char *text = g_strdup_printf("%s %s", spu_cycle_kind_title(kind), spu_number(cycles[kind]).text);
        if (cycles[kind] >= LEAST_PART)
            add_entry(&key, text, spu_painter_get_palette(painter)->cycles[kind], kind >= SPU_CYCLE_DEPENDENCY);
    }
    return end_key(&key);
}

static SpuFont caption_font(const SpuBar *bar)
{
    return bar->stands_out ? SPU_FONT_SMALL_BOLD : SPU_FONT_SMALL;
}

/* A line for each bar: its name, the bar, and its caption. A @full above 0 is drawn as a track behind each. */
static double paint_bars(SpuPainter *painter, cairo_t *cr, SpuRect box, const SpuBar *bars, guint n_bars, double full)
{
    const SpuPalette *palette = spu_painter_get_palette(painter);
    double line = spu_painter_pixels(painter, LINE_HEIGHT), gap = spu_painter_pixels(painter, GAP);
    double names = 0, captions = 0, largest = full,
           thickness = spu_painter_pixels(painter, full > 0 ? THIN_BAR_HEIGHT : BAR_HEIGHT);
    for (guint i = 0; i < n_bars; i++) {
        names = MAX(names, spu_painter_measure(painter, SPU_FONT_SMALL, bars[i].name));
        captions = MAX(captions, spu_painter_measure(painter, caption_font(&bars[i]), bars[i].caption));
        largest = MAX(largest, bars[i].value);
    }
    names = MIN(names, floor(box.width * MAX_NAME_SHARE));
    double room = MAX(box.width - names - captions - 2 * gap, 1);
    for (guint i = 0; cr && i < n_bars; i++) {
        double y = box.y + i * line;
        SpuRect track = {names + gap, y + floor((line - thickness) / 2), room, thickness}, bar = track;
        bar.width = bars[i].value > 0 ? MAX(round(room * bars[i].value / largest), 1) : 0;
        if (full > 0)
            fill_round(painter, cr, track, spu_color_mix(palette->background, palette->dim, 0.2));
        fill_round(painter, cr, bar,
                   spu_color_mix(palette->background, palette->cycles[SPU_CYCLE_DUAL],
                                 bars[i].stands_out ? 1 : PLAIN_BAR_STRENGTH));
        spu_set_color(cr, palette->text, 1);
        spu_painter_text(painter, cr, SPU_FONT_SMALL, bars[i].name, (SpuRect){0, y, names, line}, 0);
        spu_painter_text(painter, cr, caption_font(&bars[i]), bars[i].caption,
                         (SpuRect){bar.x + (full > 0 ? room : bar.width) + gap, y, captions + gap, line}, 0);
    }
    return box.y + n_bars * line;
}

double spu_chart_loads(SpuPainter *painter, cairo_t *cr, double width, const SpuFigures *figures)
{
    SpuBar bars[SPU_N_FIGURES];
    guint n_bars = 0;
    for (SpuFigure figure = 0; figure < SPU_N_FIGURES; figure++) {
        if (spu_figure_table[figure].flags & SPU_FIGURE_IS_BOUND && spu_figure_applies(figure, figures))
            bars[n_bars++] = (SpuBar){.name = _(spu_figure_table[figure].title),
                                      .value = spu_figure_value(figure, figures, SPU_VIEW_STRAIGHT)};
    }
    double cost = spu_figures_cost(figures), largest = 0;
    g_autoptr(GPtrArray) captions = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < n_bars; i++)
        largest = MAX(largest, bars[i].value);
    for (guint i = 0; i < n_bars; i++) {
        g_ptr_array_add(captions, g_strdup_printf("%s / %s", spu_number(bars[i].value).text, spu_number(cost).text));
        bars[i].caption = captions->pdata[i];
        bars[i].stands_out = bars[i].value == largest;
    }
    return paint_bars(painter, cr, (SpuRect){0, 0, width, 0}, bars, n_bars, MAX(cost, 1));
}

double spu_chart_bars(SpuPainter *painter, cairo_t *cr, double width, const char *title, const SpuBar *bars,
                      guint n_bars)
{
    double top = title ? spu_painter_pixels(painter, LINE_HEIGHT + GAP / 2.0) : 0;
    if (cr && title) {
        spu_set_color(cr, spu_painter_get_palette(painter)->text, 1);
        spu_painter_text(painter, cr, SPU_FONT_BODY_BOLD, title, (SpuRect){0, 0, width, top}, 0);
    }
    return paint_bars(painter, cr, (SpuRect){0, top, width, 0}, bars, n_bars, 0);
}
