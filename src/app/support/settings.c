#include "app/support/settings.h"

#include "base/platform.h"
#include "config.h"

#include <glib/gi18n-lib.h>

#define MAX_RECENT_FILES 8

static GSettings *settings;
static char *home;

/* Where things lie, seen from the program's folder. */
typedef struct {
    const char *schemas, *translations;
} Layout;

static const Layout layouts[] = {
    {"../data/app", "../po"},                         /* in the build tree */
    {"../share/glib-2.0/schemas", "../share/locale"}, /* installed under any prefix */
};

static GSettingsSchema *find_schema_in(const char *folder)
{
    g_autoptr(GSettingsSchemaSource) source = g_settings_schema_source_new_from_directory(folder, NULL, FALSE, NULL);
    return source ? g_settings_schema_source_lookup(source, SPU_APP_ID, FALSE) : NULL;
}

static GSettingsSchema *find_beside(const char *program)
{
    g_autofree char *path = spu_platform_find_program(program);
    home = path ? g_path_get_dirname(path) : NULL;
    for (gsize i = 0; home && i < G_N_ELEMENTS(layouts); i++) {
        g_autofree char *schemas = g_canonicalize_filename(layouts[i].schemas, home);
        g_autofree char *translations = g_canonicalize_filename(layouts[i].translations, home);
        GSettingsSchema *schema = find_schema_in(schemas);
        if (schema) {
            spu_platform_use_translations(translations);
            return schema;
        }
    }
    return NULL;
}

bool spu_settings_init(const char *program)
{
    spu_platform_use_translations(NULL);
    g_autoptr(GSettingsSchema) schema = find_beside(program);
    GSettingsSchemaSource *system = g_settings_schema_source_get_default();
    if (!schema && system)
        schema = g_settings_schema_source_lookup(system, SPU_APP_ID, TRUE);
    if (schema)
        settings = g_settings_new_full(schema, NULL, NULL);
    return schema != NULL;
}

char *spu_settings_find_beside(const char *name)
{
    g_autofree char *path = home ? g_build_filename(home, name, NULL) : NULL;
    return path ? g_find_program_in_path(path) : NULL;
}

GSettings *spu_settings(void)
{
    return settings;
}

char **spu_settings_dup_recent(void)
{
    g_autoptr(GStrvBuilder) existing = g_strv_builder_new();
    g_auto(GStrv) paths = NULL;
    g_settings_get(settings, "recent-files", "^aay", &paths);
    for (char **path = paths; *path; path++) {
        if (g_file_test(*path, G_FILE_TEST_IS_REGULAR))
            g_strv_builder_add(existing, *path);
    }
    return g_strv_builder_end(existing);
}

void spu_settings_add_recent(const char *path)
{
    g_auto(GStrv) old = spu_settings_dup_recent();
    const char *paths[MAX_RECENT_FILES + 1] = {path};
    guint count = 1;
    for (char **each = old; *each && count < MAX_RECENT_FILES; each++) {
        if (!g_str_equal(*each, path))
            paths[count++] = *each;
    }
    g_settings_set(settings, "recent-files", "^aay", paths);
}
