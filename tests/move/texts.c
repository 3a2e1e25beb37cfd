#include "texts.h"

char *text_of(GBytes *source)
{
    return g_strndup(g_bytes_get_size(source) ? g_bytes_get_data(source, NULL) : "", g_bytes_get_size(source));
}

void assert_text(SpuChange *change, const SpuMessages *messages, const char *expected)
{
    if (!change)
        g_error("%s\ninstead of\n%s", spu_messages_format(messages, SPU_WORDING_ENGLISH), expected);
    g_autofree char *text = text_of(change->after->source);
    g_assert_cmpstr(text, ==, expected);
    spu_change_free(change);
}

void assert_refused(SpuChange *change, const SpuMessages *messages, const char *kind, guint line, const char *words)
{
    if (change)
        g_error("not refused over \"%s\":\n%s", words, text_of(change->after->source));
    const SpuMessage *error = spu_messages_first_error(messages);
    g_autofree char *text = spu_phrase_word(error->text, SPU_WORDING_ENGLISH);
    if (!strstr(text, words) || error->line != line)
        g_error("\"%s\" at line %u, instead of \"%s\" at line %u", text, error->line, words, line);
    g_assert_cmpstr(error->kind, ==, kind);
}
