/* C files, through a real compiler. Without one, the tests that need it are skipped. */
#include "../cli/support-cli.h"
#include "advice/advice.h"
#include "document/document.h"

#include <glib/gstdio.h>

#define INTRINSICS "#include <spu_intrinsics.h>\n"

static bool lacks_compiler(void)
{
    g_autofree char *compiler = spu_compiler_find(NULL, NULL, NULL);
    if (!compiler)
        g_test_skip("there is no SPU compiler; build-aux/toolchain builds one");
    return !compiler;
}

static void expect_text(const char *text, const char *part)
{
    if (!strstr(text, part))
        g_error("no '%s' in:\n%s", part, text);
}

static void expect_cli(const char *arguments, int status, const char *part)
{
    g_auto(TestOutput) output = test_cli(arguments, status);
    expect_text(status ? output.err : output.out, part);
}

static void settle(SpuDocument *document)
{
    while (spu_document_get_state(document) == SPU_DOCUMENT_BUILDING)
        g_main_context_iteration(NULL, TRUE);
}

static SpuDocument *open_file(const char *name, const char *flags)
{
    g_autofree char *path = test_scratch_path(name);
    SpuDocument *document =
        spu_document_new(spu_input_open(path, NULL, NULL), &(SpuAsmOptions){.compiler_flags = flags}, NULL);
    settle(document);
    if (!spu_document_is_current(document))
        g_error("%s", spu_messages_format(spu_document_get_messages(document), SPU_WORDING_ENGLISH));
    return document;
}

static SpuDocument *open_c(const char *text, const char *flags)
{
    test_scratch_write("test.c", text);
    return open_file("test.c", flags);
}

static SpuPromises promises_of(SpuDocument *document, const char *function)
{
    const SpuRevision *revision = spu_document_get_revision(document);
    return spu_promises_at(revision->analysis, test_address(revision->program, function), NULL);
}

static void test_missing_compiler(void)
{
    test_scratch_write("a.c", "int i;\n");
    expect_cli("analyze a.c --cc no-such-gcc", 1, "no-such-gcc; name yours with --cc");
    expect_cli("optimize a.c -o a.c", 2, "writes assembly");
    expect_cli("move a.s --line 1 --before 2 -o a.c", 2, "writes assembly");
}

static void test_libraries(void)
{
    if (lacks_compiler())
        return;
    test_scratch_write("program.c",
                       "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
                       "volatile long long big = 1000000000000LL; volatile double two = 2;\n"
                       "static int order(const void *a, const void *b) { return *(char *)a - *(char *)b; }\n"
                       "int main(void) {\n"
                       "    char *word = strcpy(malloc(100), \"spuvis\"), *zeros = calloc(5000, 1);\n"
                       "    qsort(word, strlen(word), 1, order);\n"
                       "    printf(\"%s %d %lld %.4f\\n\", word, zeros[4999], big / 7, sqrt(two));\n"
                       "    free(word);\n"
                       "    exit(0);\n"
                       "}\n");
    expect_cli("run program.c", 0, "ipssuv 0 142857142857 1.4142");
}

static void test_errors(void)
{
    if (lacks_compiler())
        return;
    test_scratch_write("wrong.h", "\nint g(void) { return nothing; }\n");
    test_scratch_write("a $(name); \"x\".c", "\xef\xbb\xbf#include \"wrong.h\"\r\nint f(void)\r\n{ return 1 + ; }");
    expect_cli("analyze 'a $(name); \"x\".c'", 1, "a $(name); \"x\".c:3:");
    expect_cli("analyze 'a $(name); \"x\".c'", 1, "wrong.h:2:");
}

static void test_later_errors_name_lines_of_the_c(void)
{
    if (lacks_compiler())
        return;
    test_scratch_write("inline.c", "int f(int x)\n{\n    asm(\"bogus $3\");\n    return x;\n}\n");
    expect_cli("analyze inline.c", 1, "inline.c:3: error: ");
    expect_cli("analyze inline.c", 1, "bogus");
    expect_cli("analyze inline.c --cflags=-U__SPU__", 1, "not for the SPU");
    test_scratch_write("missing.c", "int g(void);\nint main(void)\n{\n    return g() + 1;\n}\n");
    expect_cli("run missing.c", 1, "missing.c:4: error: no file defines g");
    test_scratch_write("wild.c", "int main(void)\n{\n    ((void (*)(void))0x30000)();\n    return 1;\n}\n");
    expect_cli("run wild.c", 3, "wild.c:3: error: ");
}

static void test_database(void)
{
    if (lacks_compiler())
        return;
    g_autofree char *folder = test_scratch_path("project/include");
    g_mkdir_with_parents(folder, 0700);
    test_scratch_write("project/include/size.h", "#define SIZE (6 * FACTOR)\n");
    test_scratch_write("project/main.c", "#include <size.h>\nint printf(const char *, ...);\n"
                                         "int main(void) { printf(\"<%d>\", SIZE); return 0; }\n");
    test_scratch_write("project/compile_commands.json",
                       "[{\"directory\": \".\", \"file\": \"main.c\", \"command\": "
                       "\"other-cc -fplugin=none.so -Iinclude -DFACTOR=7 -c main.c\"}]");
    expect_cli("run project/main.c", 0, "<42>");
    expect_cli("run project/main.c -DFACTOR=8", 0, "<48>");
    expect_cli("analyze project/main.c -o project/include/size.h", 2, "overwrite");
    expect_cli("run project/main.c -o project/compile_commands.json", 2, "overwrite");
    expect_cli("disasm project/main.c -o project/main.c", 2, "overwrite");
}

/* The counts are the ABI's: a register for each scalar or vector, and for each 16 bytes of a structure. */
static const char prototypes[] =
    INTRINSICS "typedef struct { int a[9]; } Three;\n"
               "typedef struct { char a[2000]; } Huge;\n"
               "typedef int Wide __attribute__((vector_size(64)));\n"
               "int printf(const char *, ...); void sink(Three, int);\n"
               "void nothing(void) {}\n"
               "void unprototyped() {}\n"
               "long long scalar(long long a, long long b) { return a / b; }\n"
               "const vec_float4 quad(vec_float4 a) { return a; }\n"
               "Three three(Three a, int b) { sink(a, b); return a; }\n"
               "Wide wide(Wide a) { return a; }\n"
               "Huge huge(Huge *a) { return *a; }\n"
               "int many(int a, ...) { return printf(\"%d%d%d%d\", a, a, a, a); }\n"
               "void indirect(void (*f)(int, int)) { f(1, 2); }\n"
               "int renamed(void) __asm__(\"other\"); int renamed(void) { return 1; }\n"
               "void own(void) { __asm__ volatile(\"brsl $0,sink\"); printf(\"x%d\", 1); }\n";

static void test_prototypes(void)
{
    static const struct {
        const char *function, *promises;
    } cases[] = {
        {"nothing", "returns 0"},
        {"unprototyped", "returns 0"},
        {"scalar", "returns 1, arguments 2"},
        {"quad", "returns 1"},
        {"three", "returns 3, arguments 4"},
        {"wide", "returns 4"},
        {"huge", "arguments 3"},
        {"many", "returns 1, arguments 5"},
        {"indirect", "returns 0, arguments 2"},
        {"other", "returns 1"},
        {"own", "returns 0"},
    };
    static const char *const levels[] = {"-O0", "-O2 -g1 -fverbose-asm"};
    if (lacks_compiler())
        return;
    for (guint level = 0; level < G_N_ELEMENTS(levels); level++) {
        g_autoptr(SpuDocument) document = open_c(prototypes, levels[level]);
        for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
            SpuPromises promises = promises_of(document, cases[i].function);
            g_autofree char *words = spu_promises_spell(&promises);
            g_test_message("%s at %s", cases[i].function, levels[level]);
            g_assert_cmpstr(words, ==, cases[i].promises);
        }
    }
}

static void build_object(const char *debug_flag)
{
    g_autofree char *compiler = spu_compiler_find(NULL, NULL, NULL), *folder = test_scratch_path(".");
    const char *arguments[] = {compiler, debug_flag, "-O2", "-c", "test.c", NULL};
    int status;
    test_scratch_write("test.c", prototypes);
    g_assert_true(g_spawn_sync(folder, (char **)arguments, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL) && !status);
}

static void test_prototypes_in_binaries(void)
{
    if (lacks_compiler())
        return;
    build_object("-g");
    g_auto(TestOutput) full = test_cli("disasm test.o", 0);
    if (!strstr(full.out, ".loc")) {
        g_test_skip("this build reads no debug information");
        return;
    }
    expect_text(full.out, "function nothing returns 0, takes 0\n");
    expect_text(full.out, "function three returns 3, takes 4\n");
    expect_text(full.out, "function wide returns 4, takes 4\n");
    expect_text(full.out, "function many returns 1\n");
    g_assert_null(strstr(full.out, "function huge"));

    build_object("-g1");
    g_auto(TestOutput) terse = test_cli("disasm test.o", 0);
    g_assert_null(strstr(terse.out, "spuvis: function"));
}

static void test_restrict(void)
{
    static const struct {
        const char *parameters, *body;
        bool is_promised;
    } cases[] = {
        {"char *restrict a, const char *restrict b", "a[i] = b[i] + 1", true},
        {"char *a, const char *restrict b", "a[i] = b[i] + 1", true},
        {"char *restrict a, unsigned char *b, char *c", "a[i] = c[b[i]]", true},
        {"char *restrict a, unsigned char *b", "a[i] = table[b[i]]", true},
        {"vec_int4 *restrict a, vec_int4 *restrict b", "a[i] = spu_add(b[i], 1), b[i] = spu_splats(i)", true},
        {"char *a, const char *b", "a[i] = b[i] + 1", false},
        {"char *a, char *b, char *restrict c", "a[i] = b[i] + c[i]", false},
        {"char *a, char *restrict b", "a[i] = b[i] + table[i]", false},
        /* Arrays that are apart may share a quadword. */
        {"char *restrict a, char *restrict b", "a[i] = i, b[i] = 2 * i", false},
        {"char *restrict a, char **b", "a[i] = *b[i]", false},
        {"char *restrict a, char *restrict b", "a[i] = b[i], other()", false},
    };
    if (lacks_compiler())
        return;
    g_autoptr(GString) text = g_string_new(INTRINSICS "char table[256]; void other(void);\n");
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        g_string_append_printf(text, "void f%u(int n, %s) { for (int i = 0; i < n; i++) %s; }\n", i,
                               cases[i].parameters, cases[i].body);
    g_autoptr(SpuDocument) document = open_c(text->str, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strdup_printf("f%u", i);
        g_test_message("%s: %s", cases[i].parameters, cases[i].body);
        g_assert_cmpint(promises_of(document, name).no_alias, ==, cases[i].is_promised);
    }
}

#define LOOP                                                                                                           \
    "void f(unsigned char *a, unsigned char *b, int n)\n{\n"                                                           \
    "    for (int i = 0; i < n; i++) {\n"                                                                              \
    "        int x = b[i];\n"                                                                                          \
    "        a[i] = x + 1;\n    }\n}\n"

static void test_advice(void)
{
    if (lacks_compiler())
        return;
    g_autoptr(SpuDocument) document = open_c(LOOP, NULL);
    g_autoptr(GPtrArray) list = spu_advice_list(spu_document_get_revision(document), NULL);
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < list->len; i++) {
        const SpuAdvice *advice = list->pdata[i];
        g_autoptr(SpuPhrase) message = spu_advice_message(advice);
        g_autofree char *text = spu_phrase_word(message, SPU_WORDING_ENGLISH);
        g_string_append_printf(all, "%s %u: %s\n", spu_advice_kind_key(advice->kind), advice->c_line, text);
    }
    expect_text(all->str, "scalar-store 5: Line 5 ");
    expect_text(all->str, "the elements of 16 iterations");
    expect_text(all->str, "__restrict");
}

static void test_lines(void)
{
    if (lacks_compiler())
        return;
    g_autoptr(SpuDocument) document = open_c(LOOP, NULL);
    g_autoptr(GArray) cycles = spu_document_measure_lines(document);
    double sum = 0;
    for (guint line = 3; line < cycles->len; line++)
        sum += g_array_index(cycles, double, line);
    g_assert_cmpuint(cycles->len, ==, 6);
    g_assert_cmpfloat(sum, ==, spu_document_get_figures(document)->steady.cycles);

    guint32 address = spu_document_address_of_line(document, 3);
    g_assert_cmpuint(spu_document_line_of(document, address), ==, 3);
    g_assert_true(spu_selection_has(spu_document_get_revision(document)->analysis, spu_document_get_selection(document),
                                    address));
    g_assert_cmpuint(spu_document_address_of_line(document, 100), ==, SPU_NO_ADDRESS);

    spu_document_set_promises(document, &(SpuPromises){.no_alias = true});
    settle(document);
    g_assert_true(promises_of(document, "f").no_alias);
    g_assert_cmpuint(spu_document_line_of(document, address), ==, 4);
    spu_document_set_promises(document, &(SpuPromises){0});
    g_assert_false(spu_document_is_modified(document));
}

/* The host's own arithmetic says what each step must give. */
static void test_tutorial(void)
{
    static const char *const steps[] = {"1-scalar", "2-simd", "3-unrolled", "4-balanced", "5-packed"};
    if (lacks_compiler())
        return;
    g_autoptr(GString) pixels = g_string_new(NULL);
    guint8 wanted[256];
    for (guint i = 0; i < sizeof wanted; i++) {
        g_string_append_printf(pixels, "%02x", i * 37 % 256);
        wanted[i] = (guint8)MIN(i * 37 % 256 + 77, 255);
    }
    for (guint i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autofree char *name = g_strconcat(steps[i], ".c", NULL), *result = test_scratch_path("out.bin"), *got = NULL;
        g_autofree char *path = g_build_filename(g_getenv("SPUVIS_EXAMPLES"), "c", name, NULL);
        g_autofree char *quoted = g_shell_quote(path);
        g_autofree char *line = g_strdup_printf("run %s --entry brighten --reg 3=0x20000 --reg 4=0x10000 --reg 5=256 "
                                                "--reg 6=77 --load 0x10000=hex:%s --dump 0x20000:256=out.bin",
                                                quoted, pixels->str);
        gsize length;
        expect_cli(line, 0, "cycles");
        g_assert_true(g_file_get_contents(result, &got, &length, NULL));
        g_assert_cmpmem(got, length, wanted, sizeof wanted);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/c/missing-compiler", test_missing_compiler);
    g_test_add_func("/c/libraries", test_libraries);
    g_test_add_func("/c/errors", test_errors);
    g_test_add_func("/c/later-errors-name-lines-of-the-c", test_later_errors_name_lines_of_the_c);
    g_test_add_func("/c/database", test_database);
    g_test_add_func("/c/prototypes", test_prototypes);
    g_test_add_func("/c/prototypes-in-binaries", test_prototypes_in_binaries);
    g_test_add_func("/c/restrict", test_restrict);
    g_test_add_func("/c/advice", test_advice);
    g_test_add_func("/c/lines", test_lines);
    g_test_add_func("/c/tutorial", test_tutorial);
    return g_test_run();
}
