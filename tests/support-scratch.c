#include "support.h"

#include <glib/gstdio.h>

static char *folder;

static void remove_folder(void)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = test_scratch_path(name);
        g_remove(path);
    }
    g_rmdir(folder);
}

char *test_scratch_path(const char *name)
{
    if (!folder) {
        folder = g_dir_make_tmp("spuvis-test-XXXXXX", NULL);
        g_assert_true(folder && atexit(remove_folder) == 0);
    }
    return g_build_filename(folder, name, NULL);
}

char *test_scratch_read(const char *name)
{
    g_autofree char *path = test_scratch_path(name);
    char *text;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

void test_scratch_write(const char *name, const char *text)
{
    g_autofree char *path = test_scratch_path(name);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}
