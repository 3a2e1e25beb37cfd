#include "outcome.h"

static char *repeated(const char *before, const char *text, guint count, const char *after)
{
    GString *out = g_string_new(before);
    for (guint i = 0; i < count; i++)
        g_string_append(out, text);
    return g_string_free(g_string_append(out, after), FALSE);
}

static void test_refusals(void)
{
    static const struct {
        const char *source;
        guint line;
        const char *fragment;
    } cases[] = {
        {".rept 2000000000\n.endr", 1, "statements"},
        {".rept 100000\n.rept 100000\n.endr\n.endr", 2, "statements"},
        {".rept 70000\nlnop\n.endr", 2, "256 KB"},
        {".space 0xffffff00", 1, "256 KB"},
        {".section .debug_info\n.fill 0x7fffffff,8", 2, "not loaded"},
        {".macro m\nm\nm\n.endm\nm", 2, "call itself"},
        {".macro m a\nm \\a\\a\\a\\a\\a\\a\\a\\a\n.endm\nm x", 2, "MB"},
        {".eqv a,a+1\n.long a", 2, "nests deeper"},
        {"a: .space 4-(b-a)\nb:", 1, "depends on itself"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Outcome) outcome = outcome_of(cases[i].source, NULL);
        outcome_assert_says(&outcome, SPU_SEVERITY_ERROR, "limit", cases[i].line, cases[i].fragment);
    }
}

static void test_deep_expression(void)
{
    g_autofree char *source = repeated("il $3,", "-(", 100000, "1");
    g_auto(Outcome) outcome = outcome_of(source, NULL);
    outcome_assert_says(&outcome, SPU_SEVERITY_ERROR, "limit", 1, "nests deeper");
}

static void test_endless_include(void)
{
    static const char source[] = ".include \"self.s\"";
    g_autofree char *path = scratch_file("self.s", source);
    g_auto(Outcome) outcome = outcome_of(source, &(SpuAsmOptions){.path = path});
    outcome_assert_says(&outcome, SPU_SEVERITY_ERROR, "limit", 1, "include itself");
}

static void test_many_errors(void)
{
    g_autofree char *source = repeated("", "frob $3\n", 20000, "");
    g_auto(Outcome) outcome = outcome_of(source, NULL);
    g_assert_cmpuint(outcome.messages->n_errors, ==, 20000);
    g_assert_cmpuint(outcome.messages->list->len, ==, SPU_MAX_MESSAGES);
}

static void test_repeated_error(void)
{
    g_auto(Outcome) outcome = outcome_of(".rept 100000\nfrob $3\n.endr\nshfub", NULL);
    g_assert_cmpuint(outcome.messages->n_errors, ==, 2);
}

static void test_chain_on_a_later_symbol(void)
{
    g_auto(Outcome) outcome = outcome_of("x = later\n.rept 100000\nx = x + x - x + 1\n.endr\n.long x\nlater = 1", NULL);
    g_autofree char *words = outcome_words(&outcome);
    g_assert_cmpstr(words, ==, "000186a1");
}

static void test_long_line(void)
{
    g_autofree char *source = repeated(".long 0", " + 1", 500000, "");
    g_auto(Outcome) outcome = outcome_of(source, NULL);
    g_autofree char *words = outcome_words(&outcome);
    g_assert_cmpstr(words, ==, "0007a120");
}

static void test_full_local_store(void)
{
    g_auto(Outcome) outcome = outcome_of(".macro m\nl\\@: br l\\@\n.endm\n.rept 65536\nm\n.endr", NULL);
    g_assert_nonnull(outcome.object);
    g_assert_cmpuint(outcome.object->symbols->len, ==, 65536);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/asm/refusals", test_refusals);
    g_test_add_func("/asm/deep-expression", test_deep_expression);
    g_test_add_func("/asm/endless-include", test_endless_include);
    g_test_add_func("/asm/many-errors", test_many_errors);
    g_test_add_func("/asm/repeated-error", test_repeated_error);
    g_test_add_func("/asm/chain-on-a-later-symbol", test_chain_on_a_later_symbol);
    g_test_add_func("/asm/long-line", test_long_line);
    g_test_add_func("/asm/full-local-store", test_full_local_store);
    return g_test_run();
}
