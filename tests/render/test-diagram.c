/* What is painted where, by the pixels, and that a point finds what is painted there. */
#include "render/diagram.h"
#include "support-layout.h"

#define MIXED_CODE "lqd $4,0($5); dfa $6,$4,$4; hbrr .+400,.; ai $3,$3,1; shufb $7,$6,$6,$3; fa $8,$7,$7; nop; lnop\n"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_t, cairo_destroy)

static cairo_surface_t *paint(SpuPainter *painter, const SpuLayout *layout, const SpuHighlights *highlights,
                              SpuRect area)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)area.width, (int)area.height);
    g_autoptr(cairo_t) cr = cairo_create(surface);
    cairo_translate(cr, -area.x, -area.y);
    spu_diagram_paint(painter, layout, highlights, cr, area);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    return surface;
}

static SpuColor pixel(cairo_surface_t *surface, double x, double y)
{
    cairo_surface_flush(surface);
    const guint8 *row = cairo_image_surface_get_data(surface) + (gsize)y * cairo_image_surface_get_stride(surface);
    return ((const guint32 *)(const void *)row)[(int)x] & 0xffffff;
}

/* The first column from @left to @right that has @color at @y, or -1. */
static int find_color(cairo_surface_t *surface, double y, SpuColor color, double left, double right)
{
    for (int x = (int)left; x < right; x++)
        if (pixel(surface, x, y) == color)
            return x;
    return -1;
}

static void assert_same_pixels(cairo_surface_t *part, cairo_surface_t *whole, int top, int left)
{
    for (int y = 0; y < cairo_image_surface_get_height(part); y++)
        for (int x = left; x < cairo_image_surface_get_width(part); x++)
            g_assert_cmphex(pixel(part, x, y), ==, pixel(whole, x, top + y));
}

static void test_pairs_draw_a_v(void)
{
    g_autoptr(SpuLayout) layout = test_file_layout(".rept 20\nil $3,0; lqd $4,0($5)\n.endr\n", NULL);
    g_autoptr(SpuPainter) painter = spu_painter_new();
    SpuRect extent = spu_diagram_extent(painter, layout), even = spu_diagram_event_area(painter, layout, 0);
    g_autoptr(cairo_surface_t) surface = paint(painter, layout, NULL, extent);
    const SpuColor *colors = spu_painter_get_palette(painter)->families;
    int lefts[20], rights[20];
    for (guint i = 0; i < 20; i++) {
        double y = (i + 0.5) * spu_diagram_row_height(painter);
        lefts[i] = find_color(surface, y, colors[SPU_FAMILY_FIXED], even.x + even.width, extent.width);
        rights[i] = find_color(surface, y, colors[SPU_FAMILY_MEMORY], even.x + even.width, extent.width);
        g_assert_cmpint(lefts[i], >, 0);
        g_assert_cmpint(lefts[i], <, rights[i]);
        g_assert_cmpint(lefts[i] + rights[i], ==, lefts[0] + rights[0]);
        if (i >= SPU_LANES)
            g_assert_cmpint(lefts[i], ==, lefts[i - SPU_LANES]);
        else if (i > 0)
            g_assert_cmpint(lefts[i], >, lefts[i - 1]);
    }
}

static void test_bar_and_stall(void)
{
    g_autoptr(SpuLayout) layout = test_layout(TEST_LOOP, SPU_VIEW_STRAIGHT, NULL);
    g_autoptr(SpuPainter) painter = spu_painter_new();
    SpuRect extent = spu_diagram_extent(painter, layout);
    double row = spu_diagram_row_height(painter);
    for (SpuTheme theme = 0; theme < SPU_N_THEMES; theme++) {
        const SpuPalette *palette = spu_palette(theme);
        spu_painter_set_theme(painter, theme);
        g_autoptr(cairo_surface_t) surface = paint(painter, layout, NULL, extent);
        SpuColor load = palette->families[SPU_FAMILY_MEMORY];
        int x = find_color(surface, row / 2, load, 0, extent.width) + 2;
        g_assert_cmphex(pixel(surface, x, 5.5 * row), ==, spu_color_mix(palette->background, load, palette->tail));
        g_assert_cmphex(pixel(surface, x, 6.5 * row), ==, palette->background);
        g_assert_cmphex(pixel(surface, 1, 3.5 * row), !=, palette->background);
        g_assert_cmphex(pixel(surface, 1, 6.5 * row), ==, palette->background);
    }
}

static void test_frames_are_parts_of_the_whole(void)
{
    for (SpuDiagramKind kind = SPU_DIAGRAM_V; kind <= SPU_DIAGRAM_TIMELINE; kind++) {
        g_autoptr(SpuLayout) layout = test_layout("top: .rept 3\n" MIXED_CODE ".endr\nbrnz $3,top\n", SPU_VIEW_STEADY,
                                                  &(SpuLayoutOptions){.kind = kind, .ghost_cycles = 8});
        g_autoptr(SpuPainter) painter = spu_painter_new();
        SpuRect extent = spu_diagram_extent(painter, layout);
        g_autoptr(cairo_surface_t) whole = paint(painter, layout, NULL, extent);
        for (int top = 0; top + 50 <= extent.height; top += 47) {
            g_autoptr(cairo_surface_t) part = paint(painter, layout, NULL, (SpuRect){0, top, extent.width, 50});
            assert_same_pixels(part, whole, top, 0);
        }
    }
}

/* Its rows lie past the 2^23 pixels at which cairo's coordinates end. */
static void test_end_of_a_tall_file(void)
{
    g_autoptr(SpuLayout) layout = test_file_layout(".rept 60000\ndfa $3,$3,$3\n.endr\n", NULL);
    g_autoptr(SpuPainter) painter = spu_painter_new();
    SpuRect area = spu_diagram_event_area(painter, layout, 59990), near = spu_diagram_event_area(painter, layout, 10);
    double width = spu_diagram_extent(painter, layout).width;
    g_assert_cmpfloat(area.y, >, 1 << 23);
    g_autoptr(cairo_surface_t) deep = paint(painter, layout, NULL, (SpuRect){0, area.y, width, area.height});
    g_autoptr(cairo_surface_t) shallow = paint(painter, layout, NULL, (SpuRect){0, near.y, width, area.height});
    assert_same_pixels(deep, shallow, 0, (int)area.x);
}

static void test_highlights(void)
{
    g_autoptr(SpuLayout) layout = test_layout(TEST_LOOP, SPU_VIEW_STRAIGHT, NULL);
    g_autoptr(SpuPainter) painter = spu_painter_new();
    g_autoptr(GArray) path = spu_timeline_critical_path(spu_layout_get_timeline(layout));
    const SpuPalette *palette = spu_painter_get_palette(painter);
    SpuHighlights highlights = SPU_NO_HIGHLIGHTS;
    highlights.selected_first = highlights.selected_last = 8;
    highlights.blocker = 24;
    highlights.critical_path = path;
    g_autoptr(cairo_surface_t) surface = paint(painter, layout, &highlights, spu_diagram_extent(painter, layout));
    const SpuColor outlines[] = {palette->accent,   palette->critical, palette->critical,
                                 palette->critical, palette->stall,    palette->background};
    for (guint i = 0; i < G_N_ELEMENTS(outlines); i++) {
        SpuRect area = spu_diagram_event_area(painter, layout, i);
        g_assert_cmphex(pixel(surface, area.x, area.y + 5), ==, outlines[i]);
    }
}

static void test_drop_marks(void)
{
    g_autoptr(SpuLayout) layout = test_layout(TEST_LOOP, SPU_VIEW_STRAIGHT, NULL);
    g_autoptr(SpuPainter) painter = spu_painter_new();
    SpuRect extent = spu_diagram_extent(painter, layout);
    g_autoptr(cairo_surface_t) surface = paint(painter, layout, NULL, extent);
    g_autoptr(cairo_t) cr = cairo_create(surface);
    const SpuDrop drops[] = {{2, SPU_DROP_BEFORE, 2}, {4, SPU_DROP_BEFORE, -1}};
    spu_diagram_paint_drops(painter, layout, drops, G_N_ELEMENTS(drops), cr, extent);
    for (guint i = 0; i < G_N_ELEMENTS(drops); i++) {
        double y = spu_diagram_event_area(painter, layout, drops[i].event).y - 5;
        int x = find_color(surface, y, spu_painter_get_palette(painter)->gain, 0, extent.width);
        g_assert_cmpint(x >= 0, ==, drops[i].gain > 0);
    }
}

static void assert_hits(SpuPainter *painter, const SpuLayout *layout)
{
    for (gint32 i = 0; i < 6; i++) {
        SpuRect area = spu_diagram_event_area(painter, layout, i);
        SpuHit upper = spu_diagram_hit(painter, layout, area.x + 2, area.y + area.height / 4);
        SpuHit lower = spu_diagram_hit(painter, layout, area.x + area.width - 2, area.y + area.height * 3 / 4);
        g_assert_cmpint(upper.zone, ==, SPU_ZONE_INSTRUCTION);
        g_assert_true(upper.event == i && lower.event == i);
        g_assert_true(upper.drop.event == i && upper.drop.side == SPU_DROP_BEFORE);
        g_assert_cmpint(lower.drop.event, ==, MIN(i + 1, 5));
        g_assert_cmpint(lower.drop.side, ==, i < 5 ? SPU_DROP_BEFORE : SPU_DROP_AFTER);
    }
}

static void test_hits_at_every_size(void)
{
    const double zooms[] = {SPU_MIN_ZOOM, 1, 1.3, SPU_MAX_ZOOM}, rooms[] = {0, 300, 2000};
    g_autoptr(SpuPainter) painter = spu_painter_new();
    for (SpuDiagramKind kind = SPU_DIAGRAM_V; kind <= SPU_DIAGRAM_TIMELINE; kind++) {
        g_autoptr(SpuLayout) layout = test_layout(TEST_LOOP, SPU_VIEW_STRAIGHT, &(SpuLayoutOptions){.kind = kind});
        for (guint i = 0; i < G_N_ELEMENTS(zooms) * G_N_ELEMENTS(rooms); i++) {
            spu_painter_set_zoom(painter, zooms[i / G_N_ELEMENTS(rooms)]);
            spu_painter_set_room(painter, rooms[i % G_N_ELEMENTS(rooms)]);
            assert_hits(painter, layout);
        }
    }
}

static void test_hits_beside_instructions(void)
{
    g_autoptr(SpuLayout) layout = test_file_layout("nop; lqd $4,0($5); a $6,$4,$4", NULL);
    g_autoptr(SpuPainter) painter = spu_painter_new();
    SpuRect nop = spu_diagram_event_area(painter, layout, 0), load = spu_diagram_event_area(painter, layout, 1);
    SpuHit stall = spu_diagram_hit(painter, layout, nop.x + 2, 2.5 * nop.height);
    g_assert_true(stall.zone == SPU_ZONE_EMPTY_SLOT && stall.event == 2 && stall.drop.event == 2);
    g_assert_cmpint(spu_diagram_hit(painter, layout, nop.x + 2, nop.height / 2).drop.side, ==, SPU_DROP_ON);
    g_assert_cmpint(spu_diagram_hit(painter, layout, load.x + 2, 6.5 * nop.height).zone, ==, SPU_ZONE_EMPTY_SLOT);
    g_assert_cmpint(spu_diagram_hit(painter, layout, 1, 1).zone, ==, SPU_ZONE_GUTTER);
    g_assert_cmpint(spu_diagram_hit(painter, layout, load.x, -5).zone, ==, SPU_ZONE_NONE);
}

static void test_long_operands_fit_the_room(void)
{
    g_autoptr(SpuLayout) layout = test_file_layout(
        ".set rather_long_name,3\nselb $rather_long_name,$rather_long_name,$rather_long_name,$rather_long_name\n",
        NULL);
    g_autoptr(SpuPainter) painter = spu_painter_new();
    g_assert_cmpfloat(spu_diagram_extent(painter, layout).width, >, 600);
    spu_painter_set_room(painter, 600);
    g_assert_cmpfloat(spu_diagram_extent(painter, layout).width, <=, 600);
}

static double width_in(SpuPainter *painter, double room, const SpuLayout *layout)
{
    spu_painter_set_room(painter, room);
    return spu_diagram_extent(painter, layout).width;
}

static void test_a_narrow_room_is_used_up(void)
{
    g_autoptr(SpuLayout) layout = test_file_layout("il $3,1; shufb $100, $101, $102, $103\n", NULL);
    g_autoptr(SpuPainter) painter = spu_painter_new();
    double natural = width_in(painter, 0, layout);
    for (int lacking = 1; lacking < 150; lacking++)
        g_assert_cmpfloat_with_epsilon(width_in(painter, natural - lacking, layout), natural - lacking, 4);
}

static void test_c_lines_give_way_to_the_odd_pipe(void)
{
    const char *source = ".file 1 \"a-rather-long-name.c\"\n.loc 1 7\nil $3,1\nlqd $4,0($5)\n";
    g_autoptr(SpuLayout) plain = test_file_layout(source, NULL);
    g_autoptr(SpuLayout) traced = test_file_layout(source, &(SpuLayoutOptions){.compiled_lines = true});
    g_autoptr(SpuPainter) painter = spu_painter_new();
    double natural = width_in(painter, 0, plain);
    g_assert_cmpfloat(width_in(painter, 0, traced), >, natural);
    g_assert_cmpfloat(width_in(painter, natural - 50, traced), <=, natural - 50);
}

static void test_line_numbers_give_way_first(void)
{
    g_autoptr(SpuPainter) painter = spu_painter_new();
    for (SpuDiagramKind kind = SPU_DIAGRAM_V; kind <= SPU_DIAGRAM_TIMELINE; kind++) {
        g_autoptr(SpuLayout) plain = test_file_layout(TEST_LOOP, &(SpuLayoutOptions){.kind = kind});
        g_autoptr(SpuLayout) numbered =
            test_file_layout(TEST_LOOP, &(SpuLayoutOptions){.kind = kind, .line_numbers = true});
        g_assert_cmpfloat(width_in(painter, 1000, numbered), !=, width_in(painter, 1000, plain));
        /* Only the margin for a breakpoint stays. */
        g_assert_cmpfloat(width_in(painter, 300, numbered), ==, width_in(painter, 300, plain) + 6);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/diagram/pairs-draw-a-v", test_pairs_draw_a_v);
    g_test_add_func("/diagram/bar-and-stall", test_bar_and_stall);
    g_test_add_func("/diagram/frames-are-parts-of-the-whole", test_frames_are_parts_of_the_whole);
    g_test_add_func("/diagram/end-of-a-tall-file", test_end_of_a_tall_file);
    g_test_add_func("/diagram/highlights", test_highlights);
    g_test_add_func("/diagram/drop-marks", test_drop_marks);
    g_test_add_func("/diagram/hits-at-every-size", test_hits_at_every_size);
    g_test_add_func("/diagram/hits-beside-instructions", test_hits_beside_instructions);
    g_test_add_func("/diagram/long-operands-fit-the-room", test_long_operands_fit_the_room);
    g_test_add_func("/diagram/a-narrow-room-is-used-up", test_a_narrow_room_is_used_up);
    g_test_add_func("/diagram/c-lines-give-way-to-the-odd-pipe", test_c_lines_give_way_to_the_odd_pipe);
    g_test_add_func("/diagram/line-numbers-give-way-first", test_line_numbers_give_way_first);
    return g_test_run();
}
