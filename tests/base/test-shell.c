#include "base/shell.h"

static void assert_splits(const char *text, const char *const *expected)
{
    g_auto(GStrv) words = spu_shell_split(text);
    g_assert_cmpstrv(words, expected);
}

static void test_split(void)
{
    assert_splits(" \t", (const char *const[]){NULL});
    assert_splits(" -O2  \"-Ia b\"", (const char *const[]){"-O2", "-Ia b", NULL});
#ifdef G_OS_WIN32
    assert_splits("-IC:\\O'Brien\\日本語 \\\\host\\share",
                  (const char *const[]){"-IC:\\O'Brien\\日本語", "\\\\host\\share", NULL});
#else
    assert_splits("a\\ b 'c\\d'", (const char *const[]){"a b", "c\\d", NULL});
    g_assert_null(spu_shell_split("'open"));
#endif
}

static void test_quoted_words_come_back(void)
{
    const char *const words[] = {"", "a b", "C:\\a b\\", "\\\"", "it's", "#1", "N=\"x\"", "日本語", "a\\\\b c", NULL};
    for (const char *const *word = words; *word; word++) {
        g_autofree char *quoted = spu_shell_quote(*word);
        assert_splits(quoted, (const char *const[]){*word, NULL});
    }
    g_autofree char *plain = spu_shell_quote("--load=0x80=a.bin");
    g_assert_cmpstr(plain, ==, "--load=0x80=a.bin");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/shell/split", test_split);
    g_test_add_func("/shell/quoted-words-come-back", test_quoted_words_come_back);
    return g_test_run();
}
