/* The optimize command: its files, report and exit codes. */
#include "cli/support-cli.h"

#define LOOP "top: lqd $10,0($4)\nstqd $10,0($3)\nai $4,$4,16\nai $3,$3,16\nai $5,$5,-1\nbrnz $5,top\nbi $lr\n"

static void test_writes_and_reports(void)
{
    test_scratch_write("loop.s", LOOP);
    g_auto(TestOutput) first = test_cli("optimize loop.s --no-alias --unroll 4 --format json -o fast.s", 0);
    g_assert_true(g_regex_match_simple("\"after\": ?2.25,.*\"optimal\": ?true", first.out, G_REGEX_DOTALL, 0));
    g_auto(TestOutput) second = test_cli("optimize fast.s --loop .Ltop_original --no-alias -o again.s", 0);
    g_autofree char *fast = test_scratch_read("fast.s"), *again = test_scratch_read("again.s");
    g_assert_nonnull(strstr(second.out, "The source is unchanged."));
    g_assert_nonnull(strstr(fast, "# Kernel"));
    g_assert_cmpstr(again, ==, fast);
}

static void test_all_and_passes(void)
{
    test_scratch_write("loop.s", LOOP);
    g_auto(TestOutput) said = test_cli("optimize loop.s --all --print-passes --format json -o fast.s", 0);
    g_assert_true(g_regex_match_simple("\"name\": ?\"top\",\\s*\"measure\": ?\"iteration\"", said.out, 0, 0));
    g_assert_nonnull(strstr(said.err, "line 1, lift\n"));
}

static void test_macro_that_cpp_chooses(void)
{
    if (test_lacks_cpp()) {
        g_test_skip("there is no cpp");
        return;
    }
    test_scratch_write("trace.h",
                       "#ifndef TRACE_H\n#define TRACE_H\n#if defined(DEBUG)\n#define TRACE(x) wrch $ch28,x\n"
                       "#else\n#define TRACE(x)\n#endif\n#endif\n");
    test_scratch_write("traced.S", "#include \"trace.h\"\ntop: lqd $7,0($3)\nmpyi $8,$7,3\nTRACE($8)\nstqd $8,0($3)\n"
                                   "ai $3,$3,16\nai $5,$5,-1\nbrnz $5,top\nbi $0\n");
    g_auto(TestOutput) made = test_cli("optimize traced.S --time 0 -o faster.S", 0);
    g_auto(TestOutput) today = test_cli("disasm faster.S", 0);
    g_auto(TestOutput) tomorrow = test_cli("disasm -D DEBUG faster.S", 1);
    g_assert_nonnull(strstr(tomorrow.err, "optimize the original again"));
}

static void test_fast_path_keeps_names(void)
{
    test_scratch_write("named.s", ".equ px,11\ntop: lqd $px,0($3)\nmpyi $px,$px,3\nstqd $px,0($3)\n"
                                  "ai $3,$3,16\nai $5,$5,-1\nbrnz $5,top\nbi $0\n");
    g_auto(TestOutput) made = test_cli("optimize named.s --time 0 -o named-fast.s", 0);
    g_autofree char *path = test_scratch_path("named-fast.s"), *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_nonnull(strstr(text, "$px_"));
    g_assert_false(g_regex_match_simple("\\$11\\b", text, 0, 0));
}

static void test_note_on_a_call(void)
{
    test_scratch_write("calls.s", "top: brsl $0,elsewhere\nai $80,$80,-1\nbrnz $80,top\nstop\n");
    g_auto(TestOutput) highest = test_cli("optimize calls.s --time 0 -o calls-fast.s", 0);
    g_auto(TestOutput) lower = test_cli("optimize calls.s --time 0 --level pipeline -o calls-fast.s", 0);
    g_assert_nonnull(strstr(highest.out, "The call on line 1"));
    g_assert_null(strstr(highest.out, "level rewrite"));
    g_assert_nonnull(strstr(lower.out, "level rewrite"));
}

static void test_failures_write_nothing(void)
{
    static const struct {
        const char *arguments;
        int status;
    } cases[] = {
        {"optimize loop.s", 2},
        {"optimize loop.s -o none.elf", 2},
        {"move loop.s --line 2 --before 1 -o none.o", 2},
        {"optimize loop.s --level fast -o none.s", 2},
        {"optimize loop.s --unroll 0 -o none.s", 2},
        {"optimize loop.s --all --loop top -o none.s", 2},
        {"optimize loop.s --profile absent.json -o none.s", 1},
        {"optimize loop.s --time -1 -o none.s", 2},
        {"optimize loop.s --loop bottom -o none.s", 1},
        {"optimize data.s -o none.s", 3},
    };
    g_autofree char *output = test_scratch_path("none.s");
    test_scratch_write("loop.s", LOOP);
    test_scratch_write("data.s", ".data\n.long 1\n");
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(TestOutput) said = test_cli(cases[i].arguments, cases[i].status);
        g_assert_nonnull(strstr(said.err, "error:"));
        g_assert_false(g_file_test(output, G_FILE_TEST_EXISTS));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cli-optimize/writes-and-reports", test_writes_and_reports);
    g_test_add_func("/cli-optimize/failures-write-nothing", test_failures_write_nothing);
    g_test_add_func("/cli-optimize/all-and-passes", test_all_and_passes);
    g_test_add_func("/optimize/macro-that-cpp-chooses", test_macro_that_cpp_chooses);
    g_test_add_func("/optimize/fast-path-keeps-names", test_fast_path_keeps_names);
    g_test_add_func("/optimize/note-on-a-call", test_note_on_a_call);
    return g_test_run();
}
