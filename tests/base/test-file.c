#include "base/file.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

#ifdef G_OS_UNIX
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

static char *scratch; /* a folder of the running test's own */

static char *scratch_path(const char *name)
{
    return g_build_filename(scratch, name, NULL);
}

static void run_in_scratch(gconstpointer test)
{
    scratch = g_dir_make_tmp("spuvis-XXXXXX", NULL);
    g_assert_nonnull(scratch);
    ((GTestFunc)test)();
    g_autoptr(GDir) folder = g_dir_open(scratch, 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *path = scratch_path(name);
        g_assert_cmpint(g_remove(path), ==, 0);
    }
    g_clear_pointer(&folder, g_dir_close);
    g_assert_cmpint(g_rmdir(scratch), ==, 0);
    g_free(scratch);
}

static bool write_text(const char *path, const char *text, SpuMessages *messages)
{
    return spu_file_write(path, text, strlen(text), messages);
}

G_GNUC_UNUSED static void assert_holds(const char *path, const char *text)
{
    g_autofree char *found = NULL;
    g_assert_true(g_file_get_contents(path, &found, NULL, NULL));
    g_assert_cmpstr(found, ==, text);
}

static void assert_says(const SpuMessages *messages, const char *kind, const char *fragment)
{
    g_assert_nonnull(spu_messages_find(messages, kind));
    g_autofree char *text = spu_messages_format(messages, SPU_WORDING_ENGLISH);
    g_assert_nonnull(strstr(text, fragment));
}

static void test_round_trip(void)
{
    const gsize lengths[] = {200000, 65536, 1, 0};
    g_autofree char *path = scratch_path("bytes");
    g_autofree guint8 *bytes = g_malloc(lengths[0]);
    for (gsize i = 0; i < lengths[0]; i++)
        bytes[i] = i % 251;
    for (guint i = 0; i < G_N_ELEMENTS(lengths); i++) {
        g_assert_true(spu_file_write(path, bytes, lengths[i], NULL));
        g_autoptr(GBytes) found = spu_file_read(path, NULL, NULL);
        g_assert_cmpmem(g_bytes_get_data(found, NULL), g_bytes_get_size(found), bytes, lengths[i]);
    }
}

static void test_bad_paths(void)
{
    g_autofree char *path = scratch_path("no-folder/file.s");
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_assert_null(spu_file_read(path, &(SpuPosition){.file = "includer.s", .line = 3}, messages));
    assert_says(messages, "unreadable", "includer.s:3: error: cannot read");
    g_assert_null(spu_file_read(scratch, NULL, messages));
    assert_says(messages, "unreadable", "is a directory");
    g_assert_false(write_text(path, "new", messages));
    assert_says(messages, "unwritable", "file.s: error: cannot write");
    g_assert_false(write_text(scratch, "new", NULL));
}

#ifdef G_OS_UNIX
static void test_keeps_permissions(void)
{
    const int modes[] = {0600, 0666, 0755};
    g_autofree char *path = scratch_path("file.s");
    g_assert_true(write_text(path, "old", NULL));
    for (guint i = 0; i < G_N_ELEMENTS(modes); i++) {
        GStatBuf status;
        g_assert_cmpint(g_chmod(path, modes[i]), ==, 0);
        g_assert_true(write_text(path, "new", NULL));
        g_assert_cmpint(g_stat(path, &status), ==, 0);
        g_assert_cmpint(status.st_mode & 07777, ==, modes[i]);
    }
}

static void test_keeps_owner(void)
{
    g_autofree char *path = scratch_path("file.s");
    g_assert_true(write_text(path, "old", NULL));
    if (geteuid() != 0 || chown(path, 1234, 5678) != 0) {
        g_test_skip("only root may give a file away");
        return;
    }
    GStatBuf status;
    g_assert_true(write_text(path, "new", NULL));
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    g_assert_cmpuint(status.st_uid, ==, 1234);
    g_assert_cmpuint(status.st_gid, ==, 5678);
}

static void test_keeps_attributes(void)
{
    const char *name = "xattr::origin";
    g_autofree char *path = scratch_path("file.s");
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_assert_true(write_text(path, "old", NULL));
    if (!g_file_set_attribute_string(file, name, "here", G_FILE_QUERY_INFO_NONE, NULL, NULL)) {
        g_test_skip("this file system has no extended attributes");
        return;
    }
    g_assert_true(write_text(path, "new", NULL));
    g_autoptr(GFileInfo) info = g_file_query_info(file, name, G_FILE_QUERY_INFO_NONE, NULL, NULL);
    g_assert_cmpstr(g_file_info_get_attribute_string(info, name), ==, "here");
}

static char *make_link(const char *name, const char *target)
{
    char *path = scratch_path(name);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_assert_true(g_file_make_symbolic_link(file, target, NULL, NULL));
    return path;
}

static void test_follows_symlinks(void)
{
    g_autofree char *real = scratch_path("real.s"), *near = make_link("near.s", "real.s");
    g_autofree char *far = make_link("far.s", near), *endless = make_link("endless.s", "endless.s");
    g_assert_true(write_text(far, "created", NULL));
    assert_holds(real, "created");
    g_assert_true(write_text(far, "replaced", NULL));
    assert_holds(real, "replaced");
    g_assert_true(g_file_test(far, G_FILE_TEST_IS_SYMLINK) && g_file_test(near, G_FILE_TEST_IS_SYMLINK));
    g_assert_false(write_text(endless, "new", NULL));
}

/* A limit on the size of files stands in for a full disk. */
static void test_failure_keeps_the_old_file(void)
{
    g_autofree char *path = scratch_path("file.s"), *text = g_strnfill(10000, 'x');
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_assert_true(write_text(path, "old", NULL));

    struct rlimit usual;
    g_assert_cmpint(getrlimit(RLIMIT_FSIZE, &usual), ==, 0);
    signal(SIGXFSZ, SIG_DFL);
    g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max}), ==, 0);
    bool written = write_text(path, text, messages);
    g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &usual), ==, 0);

    g_assert_false(written);
    assert_says(messages, "unwritable", "cannot write");
    assert_holds(path, "old");
    g_autoptr(GDir) folder = g_dir_open(scratch, 0, NULL);
    g_assert_cmpstr(g_dir_read_name(folder), ==, "file.s");
    g_assert_null(g_dir_read_name(folder));
}

static void test_read_only(void)
{
    g_autofree char *path = scratch_path("file.s");
    g_assert_true(write_text(path, "old", NULL));
    g_assert_cmpint(g_chmod(path, 0444), ==, 0);
    if (g_access(path, W_OK) == 0) {
        g_test_skip("root may write anything");
        return;
    }
    g_assert_false(write_text(path, "new", NULL));
    g_assert_cmpint(g_chmod(path, 0644), ==, 0);
    g_assert_cmpint(g_chmod(scratch, 0500), ==, 0);
    g_assert_false(write_text(path, "new", NULL));
    g_assert_cmpint(g_chmod(scratch, 0700), ==, 0);
    assert_holds(path, "old");
}
#endif

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/file/round-trip", test_round_trip, run_in_scratch);
    g_test_add_data_func("/file/bad-paths", test_bad_paths, run_in_scratch);
#ifdef G_OS_UNIX
    g_test_add_data_func("/file/keeps-permissions", test_keeps_permissions, run_in_scratch);
    g_test_add_data_func("/file/keeps-owner", test_keeps_owner, run_in_scratch);
    g_test_add_data_func("/file/keeps-attributes", test_keeps_attributes, run_in_scratch);
    g_test_add_data_func("/file/follows-symlinks", test_follows_symlinks, run_in_scratch);
    g_test_add_data_func("/file/failure-keeps-the-old-file", test_failure_keeps_the_old_file, run_in_scratch);
    g_test_add_data_func("/file/read-only", test_read_only, run_in_scratch);
#endif
    return g_test_run();
}
