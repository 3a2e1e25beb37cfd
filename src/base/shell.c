#include "base/shell.h"

#ifdef G_OS_WIN32
#include <windows.h>

#include <shellapi.h>

#define PLAIN_MARKS "_-+=.,:/@\\"

/* The first word, a program's name, is read by other rules. */
static char **split(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1), *line = g_strconcat("program ", valid, NULL);
    g_autofree wchar_t *wide = g_utf8_to_utf16(line, -1, NULL, NULL, NULL);
    int count = 1;
    wchar_t **parts = CommandLineToArgvW(wide, &count);
    char **words = g_new0(char *, count);
    for (int i = 1; i < count; i++)
        words[i - 1] = g_utf16_to_utf8(parts[i], -1, NULL, NULL, NULL);
    LocalFree(parts);
    return words;
}

/* Backslashes are doubled only ahead of a quotation mark. */
static char *quote(const char *word)
{
    GString *quoted = g_string_new("\"");
    for (; *word; word++) {
        char after = word[strspn(word, "\\")];
        if (after == '"' || after == '\0')
            g_string_append_c(quoted, '\\');
        g_string_append_c(quoted, *word);
    }
    return g_string_free(g_string_append_c(quoted, '"'), FALSE);
}
#else
#define PLAIN_MARKS "_-+=.,:/@%"

static char **split(const char *text)
{
    char **words = NULL;
    g_shell_parse_argv(text, NULL, &words, NULL);
    return words;
}

static char *quote(const char *word)
{
    return g_shell_quote(word);
}
#endif

char **spu_shell_split(const char *text)
{
    return text[strspn(text, " \t\r\n")] ? split(text) : g_new0(char *, 1);
}

char *spu_shell_quote(const char *word)
{
    const char *end = word + strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS PLAIN_MARKS);
    return *word && !*end ? g_strdup(word) : quote(word);
}
