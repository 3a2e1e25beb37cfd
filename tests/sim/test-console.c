/* What programs print, against the host's printf given the same literal format. */
#include "helpers.h"

#define CALL(function) "brsl $0," function "; stop 0x2000"

static void assert_printed(const char *format, const char *registers, const char *expected)
{
    g_autofree char *options =
        g_strdup_printf("--reg 3=0x1000 --load '0x1000=str:%s' --load 0x2000=str:spu %s", format, registers);
    g_autoptr(SpuRun) run = test_run(CALL("printf"), options);
    g_assert_cmpstr(spu_machine_output(run->machine)->str, ==, expected);
    g_assert_cmpuint(preferred_word(run->machine, 3), ==, strlen(expected));
}

#define ASSERT_LIKE_HOST(format, registers, ...)                                                                       \
    G_STMT_START                                                                                                       \
    {                                                                                                                  \
        g_autofree char *expected = g_strdup_printf(format, __VA_ARGS__);                                              \
        assert_printed(format, registers, expected);                                                                   \
    }                                                                                                                  \
    G_STMT_END

static void test_formats(void)
{
    ASSERT_LIKE_HOST("%d|%5d|%-5d|%05d|%+d", "--reg 4=-1 --reg 5=2 --reg 6=3 --reg 7=-4 --reg 8=5", -1, 2, 3, -4, 5);
    ASSERT_LIKE_HOST("%u %#x %#X %#o %.4x", "--reg 4=-1 --reg 5=255 --reg 6=255 --reg 7=8 --reg 8=10", ~0u, 255, 255, 8,
                     10);
    ASSERT_LIKE_HOST("%lld %hhd %hu 100%%", "--reg 4=u64:-5000000000 --reg 5=255 --reg 6=65537", -5000000000LL,
                     (signed char)-1, (unsigned short)1);
    ASSERT_LIKE_HOST("%c%5s|%-5.2s|%*d", "--reg 4=65 --reg 5=0x2000 --reg 6=0x2000 --reg 7=-3 --reg 8=1", 'A', "spu",
                     "spu", -3, 1);
    ASSERT_LIKE_HOST("%f %8.2e %g %010.3f %a",
                     "--reg 4=f64:1.5 --reg 5=f64:-1234.5 --reg 6=f64:1e-7 --reg 7=f64:-2.25 "
                     "--reg 8=f64:0.1",
                     1.5, -1234.5, 1e-7, -2.25, 0.1);
}

static void test_odd_formats(void)
{
    assert_printed("ab%hhn%s", "--reg 4=0x2001 --reg 5=0x2000", "abs\2u");
    assert_printed("%1$s %y %", "", "%1$s %y %");
}

static void test_other_builtins(void)
{
    g_autoptr(SpuRun) run = test_run("brsl $0,puts; il $3,'!';" CALL("putchar"), "--reg 3=0x1000 --load 0x1000=str:%d");
    g_assert_cmpstr(spu_machine_output(run->machine)->str, ==, "%d\n!");
}

static void test_own_definition_wins(void)
{
    g_autoptr(SpuRun) run = test_run(CALL("puts") "; .global puts; puts: il $3,7; bi $0", "");
    g_assert_cmpuint(spu_machine_output(run->machine)->len, ==, 0);
    g_assert_cmpuint(preferred_word(run->machine, 3), ==, 7);
}

static void test_output_limit(void)
{
    g_autoptr(SpuRun) run = test_run("il $5,3\n1: ila $3,0x1000\nbrsl $0,printf\nai $5,$5,-1; brnz $5,1b; stop",
                                     "--load 0x1000=str:%999999999999d");
    g_assert_cmpuint(spu_machine_output(run->machine)->len, ==, SPU_MAX_OUTPUT_BYTES);
    assert_warnings(run->machine, "output-limit:3");
}

/* Each argument is a quadword at 0x1000, and "spu %d" is at 0x2000. */
static SpuRun *call_ppu(guint code, guint call, const char *arguments)
{
    g_autofree char *source =
        g_strdup_printf("stop %u; .long %u << 24 | 0x1000\nlqa $3,0x1000; stop 0x2000", code, call);
    g_autofree char *options =
        g_strdup_printf("--load '0x2000=str:spu %%d' --load 0x3000=u32:42 --load 0x1000=u32:%s", arguments);
    return test_run(source, options);
}

static void test_newlib(void)
{
    static const struct {
        guint code, call;
        const char *arguments, *printed;
        guint32 result;
    } calls[] = {
        {0x2101, 27, "1,0,0,0,0x2000,0,0,0,3", "spu", 3},                         /* write */
        {0x2100, 25, "0x2000", "spu %d\n", 7},                                    /* puts */
        {0x2100, 37, "0x2000,0,0,0,0x3000,0,0,0,0x4000", "spu 42", 6},            /* vprintf */
        {0x2100, 18, "0x2000,0,0,0,2,0,0,0,2,0,0,0,3", "spu ", 2},                /* fwrite to stderr */
        {0x2100, 22, "0x2000,0,0,0,2", "spu %d: No such file or directory\n", 0}, /* perror */
        {0x2100, 20, "0", "", -1},                                                /* getchar */
        {0x2100, 10, "0x2000,0,0,0,0x2000", "", 0},                               /* fopen */
        {0x2101, 27, "3,0,0,0,0x2000,0,0,0,3", "", -1},                           /* write to no file */
        {0x2104, 0, "0,5", "", -1},                                               /* the system call open */
    };
    for (gsize i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autoptr(SpuRun) run = call_ppu(calls[i].code, calls[i].call, calls[i].arguments);
        g_assert_cmpstr(spu_machine_output(run->machine)->str, ==, calls[i].printed);
        g_assert_cmpuint(preferred_word(run->machine, 3), ==, calls[i].result);
        g_assert_cmphex(spu_machine_stop_code(run->machine), ==, 0x2000);
    }
}

static void test_no_files(void)
{
    g_autoptr(SpuRun) opens = call_ppu(0x2100, 10, "0x2000,0,0,0,0x2000");
    g_assert_nonnull(spu_messages_find(spu_machine_warnings(opens->machine), "unserved-call"));
    g_assert_cmpuint(spu_quad_word(spu_machine_register(opens->machine, 3), 3), ==, 2);
}

static void test_sscanf(void)
{
    g_autoptr(SpuRun) run = test_run(
        "stop 0x2100; .long 41 << 24 | 0x1000; lqa $3,0x1000; lqa $4,0x3000; stop 0x2000",
        "--load '0x2000=str: -12 skip,1.5 ab1 x' --load '0x2100=str:%d %*[a-z],%f%3s%hhn%d' "
        "--load 0x1000=u32:0x2000,0,0,0,0x2100,0,0,0,0x1030,0,0,0,0x3000,0,0,0,0x3004,0,0,0,0x3008,0,0,0,0x300f");
    SpuQuad expected = spu_quad_of_words(-12, 0x3fc00000, 0x61623100, 17);
    g_assert_cmpuint(preferred_word(run->machine, 3), ==, 3);
    g_assert_cmpmem(spu_machine_register(run->machine, 4).bytes, SPU_QUAD_BYTES, expected.bytes, SPU_QUAD_BYTES);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/console/formats", test_formats);
    g_test_add_func("/console/odd-formats", test_odd_formats);
    g_test_add_func("/console/other-builtins", test_other_builtins);
    g_test_add_func("/console/own-definition-wins", test_own_definition_wins);
    g_test_add_func("/console/output-limit", test_output_limit);
    g_test_add_func("/console/newlib", test_newlib);
    g_test_add_func("/console/no-files", test_no_files);
    g_test_add_func("/console/sscanf", test_sscanf);
    return g_test_run();
}
