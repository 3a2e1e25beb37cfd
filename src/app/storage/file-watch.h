/* Watching a file that may be a symbolic link. */
#pragma once
#include <gio/gio.h>

/* Calls @changed (owner) when @path changes, or anything that it leads to, until the monitors that this returns are
 * freed. A link that has changed needs a new watch. */
GPtrArray *spu_file_watch_new(const char *path, gpointer owner, GCallback changed);
