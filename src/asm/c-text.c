#include "asm/c-text.h"

#include "asm/scanner.h"

#define LONGEST_PROLOGUE (64u << 10)
#define FILE_DIRECTIVE "\t.file\t"
#define LOC_DIRECTIVE "\t.loc\t"

bool spu_looks_like_c(const char *text, gsize length, guint *line)
{
    static const char *const keywords[] = {"void",   "static", "unsigned", "vector",   "typedef",
                                           "struct", "int",    "float",    "const",    "extern",
                                           "inline", "char",   "double",   "volatile", NULL};
    g_auto(AsmScanner) scanner = {0};
    Clause first = {.line = 1};
    asm_scanner_start(&scanner, text, MIN(length, LONGEST_PROLOGUE), 0);
    bool has_statement = asm_scanner_next(&scanner, &first);
    *line = first.line;
    if (!has_statement || !memchr(text, '{', length))
        return false;
    g_autofree char *word = g_strndup(first.text, strcspn(first.text, " "));
    return g_strv_contains(keywords, word) || g_str_has_prefix(word, "vec_");
}

/* For each line from 0, that of the C by the last .loc, or 0 where that names a header. */
static GArray *list_c_lines(const char *path, const char *text, gsize length)
{
    g_autofree char *copy = g_strndup(text, length), *name = g_path_get_basename(path);
    g_autofree char *quoted = g_strconcat(name, "\"", NULL);
    GArray *lines = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(guint)), 1);
    guint64 own_file = 1;
    guint present = 0;
    for (char *line = copy, *end; (end = strchr(line, '\n')); line = end + 1) {
        char *rest;
        *end = '\0';
        if (g_str_has_prefix(line, FILE_DIRECTIVE) && g_str_has_suffix(line, quoted)) {
            own_file = MAX(g_ascii_strtoull(line + strlen(FILE_DIRECTIVE), NULL, 10), 1);
        } else if (g_str_has_prefix(line, LOC_DIRECTIVE)) {
            bool is_own = g_ascii_strtoull(line + strlen(LOC_DIRECTIVE), &rest, 10) == own_file;
            present = is_own ? (guint)g_ascii_strtoull(rest, NULL, 10) : 0;
        } else if (g_str_has_prefix(line, "\t.size\t")) {
            present = 0;
        }
        g_array_append_val(lines, present);
    }
    return lines;
}

void asm_place_messages_in_c(SpuMessages *messages, const char *path, const char *text, gsize length)
{
    if (!messages->list->len)
        return;
    g_autoptr(GArray) lines = list_c_lines(path, text, length);
    for (guint i = 0; i < messages->list->len; i++) {
        SpuMessage *message = messages->list->pdata[i];
        if (g_strcmp0(message->file, path) != 0)
            continue;
        message->line = message->line < lines->len ? g_array_index(lines, guint, message->line) : 0;
        message->column = 0;
    }
}
