#include "program/names.h"

#define LONGEST_NAME 4096 /* any number of symbols can share one long string of an ELF file */

GHashTable *spu_names_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static char *make_plain(const char *wanted)
{
    GString *name = g_string_new(NULL);
    if (!*wanted || g_ascii_isdigit(*wanted) || *wanted == '$' || g_str_equal(wanted, "."))
        g_string_append_c(name, '_');
    for (; *wanted && name->len < LONGEST_NAME; wanted++)
        g_string_append_c(name, g_ascii_isalnum(*wanted) || *wanted == '.' || *wanted == '$' ? *wanted : '_');
    return g_string_free(name, FALSE);
}

const char *spu_names_claim(GHashTable *names, const char *wanted)
{
    char *name = make_plain(wanted);
    gpointer taken, last_number;
    if (g_hash_table_lookup_extended(names, name, &taken, &last_number)) {
        guint number = GPOINTER_TO_UINT(last_number);
        do {
            g_free(name);
            name = g_strdup_printf("%s.%u", (const char *)taken, ++number);
        } while (g_hash_table_contains(names, name));
        g_hash_table_insert(names, g_strdup(taken), GUINT_TO_POINTER(number));
    }
    g_hash_table_insert(names, name, GUINT_TO_POINTER(1));
    return name;
}
