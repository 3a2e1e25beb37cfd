#include "base/file.h"
#include "document/document.h"
#include "move/texts.h"
#include "transform/move/move.h"

#include <glib/gstdio.h>

#define FIRST "one: ai $3,$3,1 # \xff\r\nai $3,$3,1\r\nil $4,1\r\nbr one\r\n"
#define SECOND "two: brz $3,over\r\nmpy $5,$5,$5\r\nover: br two"

static SpuInput *input_of(const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    return spu_input_from_bytes(bytes, "test.s", NULL, NULL);
}

static void assert_source(SpuDocument *document, const char *expected)
{
    g_autofree char *text = text_of(spu_document_get_source(document));
    g_assert_cmpstr(text, ==, expected);
}

static void await_build(SpuDocument *document)
{
    while (spu_document_get_state(document) == SPU_DOCUMENT_BUILDING)
        g_main_context_iteration(NULL, TRUE);
}

static void select_loop(SpuDocument *document, const char *label)
{
    SpuSelection selection;
    g_assert_true(spu_selection_find(spu_document_get_revision(document)->analysis, label, &selection, NULL));
    spu_document_select(document, &selection);
}

static void test_history(void)
{
    g_autoptr(SpuDocument) document = spu_document_new(input_of(FIRST), NULL, NULL);
    g_autoptr(SpuChange) change = spu_move_line(spu_document_get_revision(document), 3, 2, 0, NULL, NULL);
    SpuFigures opening;
    g_assert_true(spu_document_apply(document, change));
    g_assert_false(spu_document_apply(document, change));
    g_assert_true(spu_document_get_opening_figures(document, &opening));
    g_assert_cmpint(opening.cycles - spu_document_get_figures(document)->cycles, ==, 1);

    spu_document_splice(document, 0, 0, "n", 1, false);
    spu_document_splice(document, 1, 1, "op\n", 3, true);
    spu_document_undo(document);
    g_assert_true(g_bytes_equal(spu_document_get_source(document), change->after->source));
    spu_document_undo(document);
    assert_source(document, FIRST);
    g_assert_false(spu_document_is_modified(document) || spu_document_can_undo(document));
    spu_document_redo(document);
    spu_document_redo(document);
    assert_source(document, "nop\none: ai $3,$3,1 # \xff\r\nil $4,1\r\nai $3,$3,1\r\nbr one\r\n");
    g_assert_false(spu_document_can_redo(document));
}

static void test_errors_keep_the_last_revision(void)
{
    g_autoptr(SpuDocument) document = spu_document_new(input_of(FIRST SECOND), NULL, NULL);
    select_loop(document, "two");
    spu_document_set_pixels(document, 16);
    spu_document_toggle_taken(document, 5);
    spu_document_splice(document, 0, 0, "no\n", 3, false);
    await_build(document);
    g_assert_true(spu_document_has_errors(document));
    g_assert_cmpuint(spu_messages_first_error(spu_document_get_messages(document))->line, ==, 1);
    g_assert_cmpuint(spu_document_get_selection(document)->first_line, ==, 5);

    spu_document_splice(document, 2, 2, "p", 1, false);
    await_build(document);
    g_assert_cmpuint(spu_document_get_selection(document)->first_line, ==, 6);
    g_assert_cmpuint(spu_document_get_revision(document)->analysis->model.taken_lines[0], ==, 6);
    g_assert_cmpuint(spu_document_get_figures(document)->steady_instructions, ==, 2);
    select_loop(document, "one");
    select_loop(document, "two");
    g_assert_cmpfloat(spu_document_get_figures(document)->pixels, ==, 16);
}

static void test_opening_with_errors(void)
{
    g_autoptr(SpuDocument) document = spu_document_new(input_of("no\n"), NULL, NULL);
    g_assert_null(spu_document_get_figures(document));
    spu_document_set_cpu(document, &spu_cpu_edp);
    spu_document_reload(document, input_of("dfa $3,$3,$3\ndfa $4,$4,$4\n"));
    await_build(document);
    g_assert_false(spu_document_is_modified(document));
    g_assert_cmpint(spu_document_get_figures(document)->cycles, ==, 2);
    spu_document_set_cpu(document, &spu_cpu_cell);
    g_assert_cmpint(spu_document_get_figures(document)->cycles, ==, 8);
}

static void count_cb(guint *count)
{
    ++*count;
}

static void test_only_the_last_text_is_built(void)
{
    g_autoptr(SpuDocument) document = spu_document_new(input_of(FIRST), NULL, NULL);
    const SpuRevision *opened = spu_document_get_revision(document);
    guint n_revisions = 0, n_views = 0;
    g_signal_connect_swapped(document, "notify::revision", G_CALLBACK(count_cb), &n_revisions);
    g_signal_connect_swapped(document, "notify::view", G_CALLBACK(count_cb), &n_views);
    for (guint i = 0; i < 20; i++)
        spu_document_splice(document, 0, 0, "nop\n", 4, false);
    g_assert_cmpint(spu_document_get_state(document), ==, SPU_DOCUMENT_BUILDING);
    g_assert_true(spu_document_get_revision(document) == opened);

    await_build(document);
    g_assert_cmpuint(n_revisions, ==, 1);
    g_assert_cmpuint(n_views, ==, 0);
    g_assert_true(g_bytes_equal(spu_document_get_revision(document)->source, spu_document_get_source(document)));
    g_assert_cmpuint(spu_document_get_selection(document)->first_line, ==, 21);
}

static void test_closing_while_building(void)
{
    SpuDocument *document = spu_document_new(input_of(FIRST), NULL, NULL);
    g_autoptr(SpuDocument) other = spu_document_new(input_of(FIRST), NULL, NULL);
    spu_document_splice(document, 0, 0, "nop\n", 4, false);
    g_assert_finalize_object(document);
    spu_document_rebuild(other);
    await_build(other);
}

static void test_save(void)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL), *path = g_build_filename(folder, "saved.s", NULL);
    g_autofree char *nowhere = g_build_filename(folder, "missing", "saved.s", NULL);
    g_autoptr(SpuDocument) document = spu_document_new(input_of(FIRST), NULL, NULL);
    spu_document_splice(document, strlen(FIRST), strlen(FIRST), SECOND, strlen(SECOND), false);
    g_assert_false(spu_document_save(document, nowhere, NULL));
    g_assert_true(spu_document_is_modified(document));
    g_assert_true(spu_document_save(document, path, NULL));
    g_assert_false(spu_document_is_modified(document));
    g_assert_cmpstr(spu_document_get_path(document), ==, path);

    g_autoptr(GBytes) saved = spu_file_read(path, NULL, NULL);
    g_autofree char *text = text_of(saved);
    g_assert_cmpstr(text, ==, FIRST SECOND);
    g_unlink(path);
    g_rmdir(folder);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/document/history", test_history);
    g_test_add_func("/document/errors-keep-the-last-revision", test_errors_keep_the_last_revision);
    g_test_add_func("/document/opening-with-errors", test_opening_with_errors);
    g_test_add_func("/document/only-the-last-text-is-built", test_only_the_last_text_is_built);
    g_test_add_func("/document/closing-while-building", test_closing_while_building);
    g_test_add_func("/document/save", test_save);
    return g_test_run();
}
