#include "render/picture.h"
#include "support-layout.h"
#include "support.h"

#define TALL ".rept 320\nfa $3,$3,$3\n.endr\n" /* 1,920 rows */
#define AWKWARD_TITLE "<a&b> \"\xff\n"

static bool export(const char *source, SpuPictureFormat format, const char *name, SpuMessages *messages)
{
    g_autoptr(SpuLayout) layout = test_layout(source, SPU_VIEW_STRAIGHT, NULL);
    g_autoptr(SpuPicture) picture = spu_picture_of_diagram(&(SpuPoster){.layout = layout, .title = AWKWARD_TITLE});
    g_autofree char *path = test_scratch_path(name);
    return spu_picture_write(picture, format, SPU_THEME_LIGHT, path, messages);
}

/* How many separate runs of rows have the colour of a float instruction's issue cell. */
static guint count_heads(const char *name)
{
    g_autofree char *path = test_scratch_path(name);
    cairo_surface_t *image = cairo_image_surface_create_from_png(path);
    g_assert_cmpint(cairo_surface_status(image), ==, CAIRO_STATUS_SUCCESS);
    SpuColor color = spu_palette(SPU_THEME_LIGHT)->families[SPU_FAMILY_FLOAT];
    const guint8 *row = cairo_image_surface_get_data(image);
    guint count = 0;
    bool had = false;
    for (int y = 0; y < cairo_image_surface_get_height(image); y++, row += cairo_image_surface_get_stride(image)) {
        bool has = false;
        for (int x = 0; x < cairo_image_surface_get_width(image) && !has; x++)
            has = (((const guint32 *)(const void *)row)[x] & 0xffffff) == color;
        count += has && !had;
        had = has;
    }
    cairo_surface_destroy(image);
    return count;
}

/* The legend has one more swatch than there are instructions. */
static void test_png(void)
{
    g_assert_true(export("fa $3,$3,$3; fa $3,$3,$3", SPU_PICTURE_PNG, "one.png", NULL));
    g_assert_cmpuint(count_heads("one.png"), ==, 2 + 1);
}

static void test_split_png_loses_nothing(void)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_assert_true(export(TALL, SPU_PICTURE_PNG, "v1.2.png", messages));
    g_assert_nonnull(spu_messages_find(messages, "split"));
    g_assert_cmpuint(count_heads("v1.2-1.png") + count_heads("v1.2-2.png"), ==, 320 + 1);
}

static void test_clipboard_is_never_split(void)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuLayout) layout = test_layout(TALL, SPU_VIEW_STRAIGHT, NULL);
    g_autoptr(SpuPicture) picture = spu_picture_of_diagram(&(SpuPoster){.layout = layout});
    g_assert_null(spu_picture_to_png(picture, SPU_THEME_LIGHT, messages));
    g_assert_nonnull(spu_messages_find(messages, "too-large"));
}

static void test_svg_is_well_formed(void)
{
    g_assert_true(export(TEST_LOOP, SPU_PICTURE_SVG, "one.svg", NULL));
    g_autofree char *svg = test_scratch_read("one.svg");
    static const GMarkupParser ignoring = {0};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&ignoring, 0, NULL, NULL);
    g_assert_true(g_markup_parse_context_parse(context, svg, -1, NULL));
    g_assert_true(g_markup_parse_context_end_parse(context, NULL));
    g_assert_nonnull(strstr(svg, "<svg"));
    g_assert_null(strstr(svg, "<image"));
}

static char *text_of_pdf(const char *name)
{
    g_autofree char *path = test_scratch_path(name);
    const char *command[] = {"pdftotext", "-layout", path, "-", NULL};
    char *text;
    g_assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL, NULL, NULL));
    return text;
}

static void test_pdf_has_pages_of_text(void)
{
#ifdef G_OS_WIN32
    g_test_skip("there is no pdftotext for Windows here");
    return;
#endif
    g_assert_true(export(".rept 30\nfa $3,$3,$3\n.endr\n", SPU_PICTURE_PDF, "pages.pdf", NULL));
    g_autofree char *text = text_of_pdf("pages.pdf");
    g_auto(GStrv) pages = g_strsplit(text, "\f", -1), pieces = g_strsplit(text, "$3,$3,$3", -1);
    g_assert_cmpuint(g_strv_length(pieces), ==, 30 + 1);
    g_assert_cmpuint(g_strv_length(pages), >, 3);
    for (char **page = pages; page[1]; page++)
        g_assert_true(strstr(*page, "<a&b>") && strstr(*page, "even pipe"));
}

static void cancel_cb(double fraction, guint64 done, gpointer cancellable)
{
    g_assert_true(fraction >= 0 && fraction <= 1);
    g_cancellable_cancel(cancellable);
}

static void test_cancel_leaves_no_file(void)
{
    g_autoptr(SpuLayout) layout = test_layout(TEST_LOOP, SPU_VIEW_STRAIGHT, NULL);
    g_autofree char *path = test_scratch_path("cancelled");
    for (SpuPictureFormat format = SPU_PICTURE_PNG; format <= SPU_PICTURE_PDF; format++) {
        g_autoptr(SpuMessages) messages = spu_messages_new();
        g_autoptr(GCancellable) cancellable = g_cancellable_new();
        g_autoptr(SpuPicture) picture = spu_picture_of_diagram(&(SpuPoster){.layout = layout});
        SpuJob job = {cancellable, cancel_cb, cancellable};
        spu_picture_set_job(picture, &job);
        g_assert_false(spu_picture_write(picture, format, SPU_THEME_LIGHT, path, messages));
        g_assert_nonnull(spu_messages_find(messages, "cancelled"));
        g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
    }
}

static void test_failed_write(void)
{
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_assert_false(export(TEST_LOOP, SPU_PICTURE_PNG, "no-folder/one.png", messages));
    g_assert_nonnull(spu_messages_find(messages, "unwritable"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/picture/png", test_png);
    g_test_add_func("/picture/split-png-loses-nothing", test_split_png_loses_nothing);
    g_test_add_func("/picture/clipboard-is-never-split", test_clipboard_is_never_split);
    g_test_add_func("/picture/svg-is-well-formed", test_svg_is_well_formed);
    g_test_add_func("/picture/pdf-has-pages-of-text", test_pdf_has_pages_of_text);
    g_test_add_func("/picture/cancel-leaves-no-file", test_cancel_leaves_no_file);
    g_test_add_func("/picture/failed-write", test_failed_write);
    return g_test_run();
}
