#include "asm/c-text.h"

#include "asm/scanner.h"

#define LONGEST_PROLOGUE (64u << 10)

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
