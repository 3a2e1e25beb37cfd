#include "base/limits.h"
#include "base/message.h"

static void assert_worded(SpuPhrase *phrase, SpuWording wording, const char *expected)
{
    g_autoptr(SpuPhrase) copy = spu_phrase_copy(phrase);
    spu_phrase_free(phrase);
    g_autofree char *text = spu_phrase_word(copy, wording);
    g_assert_cmpstr(text, ==, expected);
}

static void test_conversions(void)
{
    assert_worded(
        spu_phrase_new("%d %u 0x%05x %llu %zu %c %g %.2f%%", -1, 2u, 0xabu, 1ull << 40, (size_t)3, 'x', 0.5, 2.0),
        SPU_WORDING_ENGLISH, "-1 2 0x000ab 1099511627776 3 x 0.5 2.00%");
    assert_worded(spu_phrase_append(spu_phrase_new_plural(1, "%d cycle.", "%d cycles.", 1),
                                    spu_phrase_new_plural(0, "%d cycle.", "%d cycles.", 0)),
                  SPU_WORDING_LOCAL, "1 cycle. 0 cycles.");
}

static void test_fragments_stay_text(void)
{
    assert_worded(spu_phrase_new("%s!", "%s\033[2J\xe9"), SPU_WORDING_ENGLISH, "%s [2J\xef\xbf\xbd!");
    assert_worded(spu_phrase_new("%s", "<b>&"), SPU_WORDING_MARKUP,
                  "\xe2\x81\xa6"
                  "&lt;b&gt;&amp;\xe2\x81\xa9");
}

static void test_caret(void)
{
    const char *line = "\t/*値*/ ai $3,,1\nnext";
    g_autoptr(SpuMessages) messages = spu_messages_new();
    spu_error(messages, "syntax", &(SpuPosition){"a.s", 7, 16, line, strcspn(line, "\n")}, "no %s", "operand");
    spu_warning(messages, "other", NULL, "beware");
    g_autofree char *text = spu_messages_format(messages, SPU_WORDING_ENGLISH);
    g_assert_cmpstr(text, ==,
                    "a.s:7: error: no operand\n"
                    "     /*値*/ ai $3,,1\n"
                    "                  ^\n"
                    "spuvis: warning: beware\n");
}

static void test_output_is_bounded(void)
{
    g_autofree char *line = g_strnfill(1000000, 'x');
    g_autoptr(SpuMessages) many = spu_messages_new(), all = spu_messages_new();
    for (guint i = 0; i < SPU_MAX_MESSAGES + 5; i++)
        spu_warning(many, "long", &(SpuPosition){"a.s", i + 1, 500000, line, 1000000}, "warning");
    spu_error(many, "late", NULL, "%s", line);
    spu_messages_extend(all, many);

    g_assert_cmpstr(spu_messages_first_error(all)->kind, ==, "late");
    g_autofree char *text = spu_messages_format(all, SPU_WORDING_ENGLISH);
    g_assert_cmpuint(strlen(text), <, 50000);
    g_assert_true(g_str_has_suffix(text, "note: 5 more messages are not shown\n"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/phrase/conversions", test_conversions);
    g_test_add_func("/phrase/fragments-stay-text", test_fragments_stay_text);
    g_test_add_func("/message/caret", test_caret);
    g_test_add_func("/message/output-is-bounded", test_output_is_bounded);
    return g_test_run();
}
