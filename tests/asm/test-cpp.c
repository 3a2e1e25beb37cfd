#include "base/process.h"
#include "outcome.h"
#include "support.h"

static Outcome preprocessed(const char *source, SpuAsmOptions options)
{
    g_autofree char *path = scratch_file(options.path ? options.path : "test.S", NULL);
    options.path = path;
    return outcome_of(source, &options);
}

static void assert_words(const char *source, SpuAsmOptions options, const char *expected)
{
    g_auto(Outcome) outcome = preprocessed(source, options);
    g_autofree char *words = outcome_words(&outcome);
    g_assert_cmpstr(words, ==, expected);
}

static void test_predefined(void)
{
    assert_words("#if __SPU__ && __ASSEMBLER__\nlinux: unix: .long unix + 1\n#endif", (SpuAsmOptions){0}, "00000001");
}

static void test_options(void)
{
    g_autofree char *header = scratch_file("a folder/size.h", "#define SIZE 2");
    g_autofree char *folder = g_path_get_dirname(header);
    g_free(scratch_file("beside.h", "#define NEAR 1"));
    assert_words("#include \"beside.h\"\n#include <size.h>\n.long NEAR, SIZE, SET, TWICE(2)",
                 (SpuAsmOptions){.include_dirs = (const char *[]){folder, NULL},
                                 .defines = (const char *[]){"SET", "TWICE(x)=x + x", NULL}},
                 "00000001 00000002 00000001 00000004");
}

static void test_names_add_no_option(void)
{
    g_free(scratch_file("more", "X -DADDED"));
    assert_words("#ifndef ADDED\nlnop\n#endif",
                 (SpuAsmOptions){.path = "-DADDED $(x);.S", .include_dirs = (const char *[]){"@more", "-DADDED", NULL}},
                 "00200000");
    g_auto(Outcome) outcome = preprocessed("", (SpuAsmOptions){.defines = (const char *[]){"@more", NULL}});
    outcome_assert_says(&outcome, SPU_SEVERITY_ERROR, "preprocessor", 0, "NAME=VALUE");
}

static void test_ranges(void)
{
    static const char source[] = "\xef\xbb\xbf#include \"names.h\"\r\n"
                                 "#include \"code.h\"\r\n"
                                 "#define BOTH(a, b) ai a,a,1; \\\r\n ai b,b,1\r\n"
                                 "# 77 \"other.c\" 1\r\n"
                                 "#line 900\r\n"
                                 "top: il count,1 // caf\xe9\r\n"
                                 "x: BOTH(count,\r\n $4) ; lnop\r\n"
                                 "#if 0\r\nskipped (\r\n#endif\r\n"
                                 "/* a\r\nb */ shared # spuvis: 4 rows\r\n";
    g_free(scratch_file("names.h", "#define count $3"));
    g_free(scratch_file("code.h", ".macro shared\nnop\n.endm\nlnop"));
    g_auto(Outcome) outcome = preprocessed(source, (SpuAsmOptions){0});
    g_autofree char *outline = outcome_outline(&outcome, source);
    g_assert_cmpstr(outline, ==,
                    "1 define:#include \"names.h\"\n2 call:#include \"code.h\"\n"
                    "3 define:#define BOTH(a, b) ai a,a,1; \\\r\n ai b,b,1\n"
                    "7 label:top:\n7 insn:il count,1\n8 label:x:\n8 call:BOTH(count,\r\n $4)\n"
                    " 8 insn:BOTH(count,\r\n $4)\n 8 insn:BOTH(count,\r\n $4)\n9 insn:lnop\n"
                    "10 if:#if 0\n12 if:#endif\n14 call:shared\n14 note:# spuvis: 4 rows\n");
    g_autofree char *words = outcome_words(&outcome);
    g_assert_cmpstr(words, ==, "00200000 40800083 1c004183 1c004204 00200000 40200000");
}

static void test_joined_lines(void)
{
    assert_words(".macro m a, /* first */ \\\n b\n.long \\a, \\b\n.endm\nm 1, \\\n 2", (SpuAsmOptions){0},
                 "00000001 00000002");
}

static void test_register_names(void)
{
    static const char *const cases[][2] = {
        {"ai count, count, ONE", "ai count, count, 1"},   {"lqd $N, 16(count)", "lqd $N, 16(count)"},
        {"ai count, $4, SIZE", "ai count, $4, (1 << 4)"}, {"a BOTH, count", "a $3,$4, $3"},
        {"lqd count, SLOT(N)", "lqd count, 5*16($1)"},    {"il NEXT, 0", "il $3+1, 0"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *defines[] = {"count=$3",         "N=5", "ONE=1", "SIZE=(1 << 4)", "BOTH=$3,$4", "NEXT=$3+1",
                                 "SLOT(n)=n*16($1)", NULL};
        g_auto(Outcome) outcome = preprocessed(cases[i][0], (SpuAsmOptions){.defines = defines});
        g_assert_nonnull(outcome.object);
        g_assert_cmpstr(outcome.object->statements[0].text, ==, cases[i][1]);
    }
}

static void test_errors(void)
{
    static const struct {
        const char *source, *kind, *fragment;
    } cases[] = {
        {"\n#include \"absent.h\"", "missing-include", "'absent.h'"},
        {"\n#include <stdio.h>", "missing-include", "'stdio.h'"},
        {"\n#error no size", "preprocessor", "no size"},
        {"#define BIG 999\nai $3,$3,BIG", "range", "999"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Outcome) outcome = preprocessed(cases[i].source, (SpuAsmOptions){0});
        outcome_assert_says(&outcome, SPU_SEVERITY_ERROR, cases[i].kind, 2, cases[i].fragment);
    }
}

static void test_missing_cpp(void)
{
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_autofree char *empty = scratch_file("bin", NULL);
    g_setenv("PATH", empty, TRUE);
    g_auto(Outcome) outcome = preprocessed("lnop", (SpuAsmOptions){0});
    g_setenv("PATH", path, TRUE);
    outcome_assert_says(&outcome, SPU_SEVERITY_ERROR, "missing-cpp", 0, "install");
}

static void test_endless_expansion(void)
{
    g_autoptr(GString) source = g_string_new("#define A0 lnop;\n");
    for (guint i = 0; i < 50; i++)
        g_string_append_printf(source, "#define A%u A%u A%u\n", i + 1, i, i);
    g_auto(Outcome) outcome = preprocessed(g_string_append(source, "A50")->str, (SpuAsmOptions){0});
    outcome_assert_says(&outcome, SPU_SEVERITY_ERROR, "limit", 0, "limits of");
}

static void test_idle_program(void)
{
    g_autofree char *program = g_find_program_in_path("sleep");
    const SpuProcess process = {.argv = (const char *[]){program, "3600", NULL},
                                .input = "",
                                .max_seconds = 1,
                                .max_processor_seconds = 1,
                                .max_memory_bytes = SPU_MAX_CPP_MEMORY_BYTES,
                                .max_output_bytes = 1};
    g_auto(SpuProcessResult) result = {0};
    g_assert_true(spu_process_run(&process, &result, NULL));
    g_assert_false(result.succeeded);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cpp/missing", test_missing_cpp);
    if (test_lacks_cpp())
        return g_test_run();
    g_test_add_func("/cpp/predefined", test_predefined);
    g_test_add_func("/cpp/options", test_options);
    g_test_add_func("/cpp/names-add-no-option", test_names_add_no_option);
    g_test_add_func("/cpp/ranges", test_ranges);
    g_test_add_func("/cpp/joined-lines", test_joined_lines);
    g_test_add_func("/cpp/register-names", test_register_names);
    g_test_add_func("/cpp/errors", test_errors);
    g_test_add_func("/cpp/endless-expansion", test_endless_expansion);
    g_test_add_func("/cpp/idle-program", test_idle_program);
    return g_test_run();
}
