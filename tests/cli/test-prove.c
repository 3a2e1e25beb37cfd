/* The prove command: its answers, exit codes, and inputs that run takes. */
#include "cli/support-cli.h"

#define FUNCTION(name, body) ".global " name "\n" name ":\n" body "\nbi $0\n"

static void write_versions(void)
{
    test_scratch_write("old.s", FUNCTION("same", "a $3,$3,$4") FUNCTION("gone", "il $3,1")
                                    FUNCTION("peek", "lqd $3,0($4)\nil $9,1"));
    test_scratch_write("new.s", FUNCTION("peek", "lqd $3,16($4)\nil $9,1") FUNCTION("same", "a $3,$4,$3"));
}

static void test_answers(void)
{
    write_versions();
    g_auto(TestOutput) equal = test_cli("prove old.s new.s --entry same --format json", 0);
    g_assert_true(g_regex_match_simple("\"result\": ?\"equal\"", equal.out, 0, 0));
    g_auto(TestOutput) different = test_cli("prove old.s new.s --format json", 3);
    g_assert_true(g_regex_match_simple("\"result\": ?\"different\",\\s*\"entry\": ?\"peek\",\\s*\"differs\": ?\"\\$3\"",
                                       different.out, 0, 0));
    g_auto(TestOutput) promised = test_cli("prove old.s new.s --returns 0", 0);
    g_assert_nonnull(strstr(promised.err, "has no gone"));
}

static void test_counterexample_runs(void)
{
    write_versions();
    g_auto(TestOutput) said = test_cli("prove old.s new.s", 3);
    const char *options = g_strdelimit(strstr(said.out, "  --entry"), "\r\n", ' ');
    char *ends[2];
    for (guint i = 0; i < 2; i++) {
        g_autofree char *command = g_strdup_printf("run %s --format json %s", i ? "new.s" : "old.s", options);
        g_auto(TestOutput) run = test_cli(command, 0);
        g_auto(GStrv) registers = g_strsplit(strstr(run.out, "\"registers\""), ",", 0);
        ends[i] = g_strdup(registers[3]);
    }
    g_assert_cmpstr(ends[0], !=, ends[1]);
    g_free(ends[0]);
    g_free(ends[1]);
}

static void test_failures(void)
{
    write_versions();
    g_auto(TestOutput) one = test_cli("prove old.s", 2), time = test_cli("prove old.s new.s --time 0", 2);
    g_assert_nonnull(strstr(one.err, "two files"));
    g_assert_nonnull(strstr(time.err, "--time"));
    g_auto(TestOutput) gone = test_cli("prove old.s new.s --entry gone", 1);
    g_assert_nonnull(strstr(gone.err, "new.s: error: no code has the label gone"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cli/prove/answers", test_answers);
    g_test_add_func("/cli/prove/counterexample-runs", test_counterexample_runs);
    g_test_add_func("/cli/prove/failures", test_failures);
    return g_test_run();
}
