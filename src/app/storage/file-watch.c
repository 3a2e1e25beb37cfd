#include "app/storage/file-watch.h"

#define MOST_LINKS 40

GPtrArray *spu_file_watch_new(const char *path, gpointer owner, GCallback changed)
{
    GPtrArray *monitors = g_ptr_array_new_with_free_func(g_object_unref);
    g_autofree char *step = g_strdup(path);
    for (guint i = 0; step && i < MOST_LINKS; i++) {
        g_autoptr(GFile) file = g_file_new_for_path(step);
        GFileMonitor *monitor = g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, NULL);
        if (monitor) {
            g_signal_connect_object(monitor, "changed", changed, owner, G_CONNECT_SWAPPED);
            g_ptr_array_add(monitors, monitor);
        }
        g_autofree char *target = g_file_read_link(step, NULL), *folder = g_path_get_dirname(step);
        g_free(step);
        step =
            !target || g_path_is_absolute(target) ? g_steal_pointer(&target) : g_build_filename(folder, target, NULL);
    }
    return monitors;
}
