#include "helpers.h"

#include "support.h"

char *test_loop_source(const char *body, bool hinted, guint offset)
{
    GString *source = g_string_new(NULL);
    g_auto(GStrv) statements = g_strsplit(body, "; ", -1);
    g_string_printf(source, "\t.align\t7\nstart:\n\til\t$9,5\n\t%s\n\t.rept\t%u\n\tlnop\n\t.endr\ntop:\n",
                    hinted ? "hbrr\tclose,top" : "fsmbi\t$2,0", 30 + offset / 4);
    for (guint i = 0; statements[i]; i++) {
        char *rest;
        guint64 count = g_ascii_strtoull(statements[i], &rest, 10);
        for (guint64 copy = 0; copy < (*rest == '*' ? count : 1); copy++)
            g_string_append_printf(source, "\t%s\n", *rest == '*' ? rest + 1 : statements[i]);
    }
    g_string_append(source, "\tai\t$9,$9,-1\nclose:\n\tbrnz\t$9,top\nafter:\n\tstop\t0x2000\n");
    return g_string_free(source, FALSE);
}

SpuRevision *test_loop(const char *body, bool hinted, guint offset)
{
    g_autofree char *source = test_loop_source(body, hinted, offset);
    return test_revision(source);
}

SpuRevision *test_example(const char *name)
{
    g_autofree char *path = g_build_filename(g_getenv("SPUVIS_EXAMPLES"), name, NULL), *source = NULL;
    g_assert_true(g_file_get_contents(path, &source, NULL, NULL));
    return test_revision(source);
}

SpuSelection test_select(const SpuRevision *revision, const char *label)
{
    SpuSelection selection;
    g_assert_true(spu_selection_find(revision->analysis, label, &selection, NULL));
    return selection;
}

const SpuAdvice *test_find_advice(const GPtrArray *list, SpuAdviceKind kind)
{
    for (guint i = 0; i < list->len; i++)
        if (((const SpuAdvice *)list->pdata[i])->kind == kind)
            return list->pdata[i];
    return NULL;
}

char *test_advice_keys(const GPtrArray *list)
{
    GString *keys = g_string_new(NULL);
    for (guint i = 0; i < list->len; i++)
        g_string_append_printf(keys, i ? " %s" : "%s", spu_advice_kind_key(((const SpuAdvice *)list->pdata[i])->kind));
    return g_string_free(keys, FALSE);
}

char *test_english(SpuPhrase *phrase)
{
    g_autoptr(SpuPhrase) owned = phrase;
    return owned ? spu_phrase_word(owned, SPU_WORDING_ENGLISH) : NULL;
}

void test_assert_says(const SpuAdvice *advice, const char *fragment)
{
    g_assert_nonnull(advice);
    g_autofree char *message = test_english(spu_advice_message(advice));
    if (!strstr(message, fragment))
        g_error("\"%s\" lacks \"%s\"", message, fragment);
}
