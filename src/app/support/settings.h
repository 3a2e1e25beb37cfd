/* The app's preferences and translations, found beside the program whether or not it is installed. */
#pragma once
#include <gio/gio.h>
#include <stdbool.h>

#define SPU_RESOURCES "/org/spuvis/Spuvis/"

/* Call once, first of all, with argv[0]. Fails if the settings' schema is nowhere. */
bool spu_settings_init(const char *program);
GSettings *spu_settings(void);
/* The path of the program @name in this one's folder, or NULL. The caller frees it. */
char *spu_settings_find_beside(const char *name);

/* Puts @path first among the recent files. */
void spu_settings_add_recent(const char *path);
/* The recent files that still exist. The caller frees them. */
char **spu_settings_dup_recent(void);
