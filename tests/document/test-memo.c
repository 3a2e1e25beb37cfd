/* What is remembered about a file between sessions. */
#include "document/memo.h"
#include "support.h"

#include <glib/gstdio.h>
#include <string.h>

#define SUBJECT "/somewhere/kernel.s"

static char *only_stored_file(void)
{
    g_autofree char *folder = g_build_filename(g_get_user_state_dir(), "spuvis", "files", NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    const char *name = entries ? g_dir_read_name(entries) : NULL;
    char *file = name ? g_build_filename(folder, name, NULL) : NULL;
    g_assert_true(!name || !g_dir_read_name(entries));
    return file;
}

static void store_count(const char *path, const char *member, guint32 count)
{
    g_autoptr(SpuMemo) memo = spu_memo_new();
    spu_memo_open(memo, path, member);
    spu_memo_set(memo, "count", g_variant_new_uint32(count));
}

static guint32 recall_count(const char *path, const char *member)
{
    g_autoptr(SpuMemo) memo = spu_memo_new();
    spu_memo_open(memo, path, member);
    g_assert_null(spu_memo_get(memo, "count", "s"));
    GVariant *count = spu_memo_get(memo, "count", "u");
    return count ? g_variant_get_uint32(count) : 0;
}

static void test_each_file_has_its_own(void)
{
    g_assert_cmpuint(recall_count(SUBJECT, NULL), ==, 0);
    g_assert_null(only_stored_file());
    store_count(SUBJECT, NULL, 7);
    store_count(SUBJECT, "2", 8);
    g_assert_cmpuint(recall_count("/somewhere/else/../kernel.s", NULL), ==, 7);
    g_assert_cmpuint(recall_count(SUBJECT, "2"), ==, 8);
}

static void test_a_change_is_stored_before_any_crash(void)
{
    g_autoptr(SpuMemo) memo = spu_memo_new();
    spu_memo_set(memo, "count", g_variant_new_uint32(3));
    spu_memo_move(memo, SUBJECT);
    while (g_main_context_iteration(NULL, FALSE))
        continue;
    g_assert_cmpuint(recall_count(SUBJECT, NULL), ==, 3);
    spu_memo_forget(memo);
    g_assert_null(only_stored_file());
}

/* Its bytes are spelled out, so that the format cannot change unnoticed. */
static void test_version_1(void)
{
    static const char stored[] = "spuvis state 1\ncount\0\0\0\x2a\x2a\x2a\x2a\0u\x06\x0f";
    store_count(SUBJECT, NULL, 1);
    g_autofree char *file = only_stored_file();
    for (gsize length = 0; length < sizeof stored; length++) {
        g_assert_true(g_file_set_contents(file, stored, (gssize)length, NULL));
        g_assert_cmpuint(recall_count(SUBJECT, NULL), ==, length == sizeof stored - 1 ? 0x2a2a2a2a : 0);
    }
}

static void test_a_newer_version_is_spared(void)
{
    static const char newer[] = "spuvis state 2\nanything";
    store_count(SUBJECT, NULL, 1);
    g_autofree char *file = only_stored_file(), *after = NULL;
    g_assert_true(g_file_set_contents(file, newer, -1, NULL));
    store_count(SUBJECT, NULL, 2);
    g_assert_true(g_file_get_contents(file, &after, NULL, NULL));
    g_assert_cmpstr(after, ==, newer);
}

static void remove_tree(const char *path)
{
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        remove_tree(child);
    }
    g_remove(path);
}

/* G_TEST_OPTION_ISOLATE_DIRS would give each test an empty folder too, but it leaks. */
static void run_isolated(gconstpointer data)
{
    g_autofree char *state = test_scratch_path("state");
    g_assert_cmpstr(g_get_user_state_dir(), ==, state);
    (*(const GTestFunc *)data)();
    remove_tree(state);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *path;
        GTestFunc run;
    } tests[] = {
        {"/memo/each-file-has-its-own", test_each_file_has_its_own},
        {"/memo/a-change-is-stored-before-any-crash", test_a_change_is_stored_before_any_crash},
        {"/memo/version-1", test_version_1},
        {"/memo/a-newer-version-is-spared", test_a_newer_version_is_spared},
    };
    g_autofree char *state = test_scratch_path("state");
    g_setenv("XDG_STATE_HOME", state, TRUE);
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(tests); i++)
        g_test_add_data_func(tests[i].path, &tests[i].run, run_isolated);
    return g_test_run();
}
