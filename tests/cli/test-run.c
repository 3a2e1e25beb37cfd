/* The run command, as a script sees it. */
#include "support-cli.h"

#include <json-glib/json-glib.h>
#include <signal.h>

#define CALLER "main: ori $80,$0,0\nbrsl $0,add_one\nwrch $SPU_WrOutMbox,$3\nbi $80\n"
#define CALLEE ".global add_one\nadd_one: lqa $3,0x1000\nai $3,$3,1\nstqa $3,0x1000\nbi $0\n"

static JsonObject *parse(const char *text)
{
    g_autoptr(JsonNode) root = json_from_string(text, NULL);
    return json_node_dup_object(root);
}

static void test_linked_files_with_buffers(void)
{
    test_scratch_write("caller.s", CALLER);
    test_scratch_write("callee.s", CALLEE);
    test_scratch_write("in.raw", "aaaabbbbccccdddd");
    g_auto(TestOutput) output = test_cli("run caller.s callee.s --load 0x1000=in.raw --dump 0x1004:8=out.raw "
                                         "--dump 0x1000:2 --clock 100 --format json",
                                         0);
    g_autoptr(JsonObject) report = parse(output.out);
    g_autofree char *dumped = test_scratch_read("out.raw");
    g_assert_cmpstr(dumped, ==, "bbbccccd");
    g_assert_cmpstr(json_object_get_string_member(report, "status"), ==, "returned");
    g_assert_cmpint(json_object_get_int_member(report, "instructions"), ==, 8);
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(report, "microseconds"),
                                   (double)json_object_get_int_member(report, "cycles") / 100, 1e-6);
    g_assert_cmpint(json_array_get_int_element(json_object_get_array_member(report, "mailbox"), 0), ==, 0x61616162);
    g_assert_cmpstr(json_array_get_string_element(json_object_get_array_member(report, "registers"), 3), ==,
                    "61616162626262636363636464646465");
    JsonObject *shown = json_array_get_object_element(json_object_get_array_member(report, "dumps"), 0);
    g_assert_cmpstr(json_object_get_string_member(shown, "bytes"), ==, "6161");
}

static void test_traps(void)
{
    static const struct {
        const char *trap, *file;
        int line, instructions;
    } cases[] = {
        {"--break main", "caller.s", 1, 0},
        {"--break callee.s:1", "callee.s", 2, 2},
        {"--break caller.s:3,$3==1", "caller.s", 3, 6},
        {"--watch 0x1003:1", "callee.s", 4, 5},
    };
    test_scratch_write("caller.s", CALLER);
    test_scratch_write("callee.s", CALLEE);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments = g_strconcat("run caller.s callee.s --format json ", cases[i].trap, NULL);
        g_auto(TestOutput) output = test_cli(arguments, 0);
        g_autoptr(JsonObject) report = parse(output.out);
        g_assert_cmpstr(json_object_get_string_member(report, "status"), ==, "paused");
        g_assert_cmpstr(json_object_get_string_member(report, "file"), ==, cases[i].file);
        g_assert_cmpint(json_object_get_int_member(report, "line"), ==, cases[i].line);
        g_assert_cmpint(json_object_get_int_member(report, "instructions"), ==, cases[i].instructions);
    }
}

static void test_typed_dumps(void)
{
    test_scratch_write("empty.s", "main: bi $0\n");
    g_auto(TestOutput) output = test_cli("run empty.s --load 0x100=f32:0.1,-2.5e-20,u32:0x7f800000,-2,str:Hi "
                                         "--dump 0x100:12:f32=floats.txt --dump 0x10c:4:s16 --dump 0x110:8:str "
                                         "--format json",
                                         0);
    g_autofree char *floats = test_scratch_read("floats.txt");
    g_autoptr(JsonObject) report = parse(output.out);
    JsonArray *dumps = json_object_get_array_member(report, "dumps");
    JsonArray *halves = json_object_get_array_member(json_array_get_object_element(dumps, 0), "values");
    g_assert_cmpstr(floats, ==, "0.1\n-2.5e-20\n3.4028237e+38\n");
    g_assert_cmpint(json_array_get_int_element(halves, 0), ==, -1);
    g_assert_cmpint(json_array_get_int_element(halves, 1), ==, -2);
    g_assert_cmpstr(json_object_get_string_member(json_array_get_object_element(dumps, 1), "text"), ==, "Hi");
}

static void test_exits(void)
{
    static const struct {
        const char *arguments;
        int status;
        const char *said;
    } cases[] = {
        {"run caller.s", 1, "caller.s:2: error: no file defines add_one"},
        {"run caller.s callee.s callee.s", 1, "callee.s:2: error:"},
        {"run callee.s", 1, "--entry add_one"},
        {"run callee.s --entry add_two", 1, "no symbol add_two"},
        {"run caller.s callee.s --reg 3", 2, "3=0x1000"},
        {"run caller.s callee.s --dump 0:4=callee.s", 2, "overwrite"},
        {"run caller.s callee.s -o caller.s", 2, "overwrite"},
        {"run caller.s callee.s --dump 0:4=no/such/folder", 1, "no/such/folder"},
        {"run caller.s callee.s --load 0x1000=in.raw --dump 0x1000:4=in.raw", 2, "overwrite"},
        {"run caller.s callee.s --memory 0=in.raw --dump 0:16=in.raw", 2, "overwrite"},
        {"run caller.s callee.s --load 0x1000=in.raw --dump 0x1000:16=in.raw", 0, ""},
        {"run caller.s callee.s --dump 0:6:f32", 2, "multiple of 4"},
        {"run caller.s callee.s --dump 0:8:float", 2, "f32"},
        {"run caller.s callee.s --break nowhere", 1, "no symbol nowhere"},
        {"run caller.s callee.s --break caller.s:9", 1, "line 9"},
        {"run caller.s callee.s --break main,0", 2, "loop,10"},
        {"run caller.s callee.s --break main,$200==1", 2, "no register"},
        {"run caller.s callee.s --watch 0x3ffff:2", 2, "0x3ffff"},
        {"run caller.s callee.s --max-cycles 10", 3, "--max-cycles"},
    };
    test_scratch_write("caller.s", CALLER);
    test_scratch_write("callee.s", CALLEE);
    test_scratch_write("in.raw", "aaaabbbbccccdddd");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(TestOutput) output = test_cli(cases[i].arguments, cases[i].status);
        if (!strstr(output.err, cases[i].said))
            g_error("'%s' said: %s", cases[i].arguments, output.err);
    }
}

static void test_assumed_timing_is_named(void)
{
    test_scratch_write("double.s", "main: dfa $3,$3,$3; bi $0");
    g_auto(TestOutput) text = test_cli("run double.s --cpu edp", 0);
    g_auto(TestOutput) assumed = test_cli("run double.s --cpu edp --format json", 0);
    g_auto(TestOutput) measured = test_cli("run double.s --format json", 0);
    g_auto(TestOutput) mailed = test_cli("run double.s --mailbox 1", 0);
    g_assert_nonnull(strstr(mailed.out, "Assumed: the PPU"));
    g_assert_nonnull(strstr(text.out, "Assumed, not measured"));
    g_assert_nonnull(strstr(assumed.out, "\"assumptions\": \"Assumed, not measured"));
    g_assert_nonnull(strstr(measured.out, "\"assumptions\": null"));
}

static void test_printed_text_stays_text(void)
{
    test_scratch_write("print.s",
                       "main: il $3,27; brsl $0,putchar; il $3,0; brsl $0,putchar; il $3,'x'; brsl $0,putchar; stop");
    g_auto(TestOutput) text = test_cli("run print.s", 0);
    g_auto(TestOutput) json = test_cli("run print.s --format json", 0);
    g_autoptr(JsonObject) report = parse(json.out);
    g_assert_null(strchr(text.out, '\033'));
    g_assert_cmpstr(json_object_get_string_member(report, "output"), ==, "\033\uFFFDx");
}

static void test_profile_as_csv(void)
{
    test_scratch_write("loop.s", "main: il $3,5\nagain: ai $3,$3,-1\nbrnz $3,again\nstop\n");
    g_auto(TestOutput) output = test_cli("run loop.s --format csv --clock 1", 0);
    /* Five passes of 3 cycles, four misses of 17, and the first ai waits a cycle for $3. */
    g_assert_nonnull(strstr(output.out, "\r\nloop,again,loop.s,2,4,84,84,74,84,10,1,5,16.8\r\n"));
}

#ifdef G_OS_UNIX
static GSubprocess *interrupt_after(gulong microseconds)
{
    g_autoptr(GSubprocessLauncher) launcher = test_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    GSubprocess *child = g_subprocess_launcher_spawn(launcher, NULL, g_getenv("SPUVIS_CLI"), "run", "endless.s",
                                                     "--max-cycles", "0xffffffffffff", "-o", "report.json", NULL);
    g_usleep(microseconds);
    g_subprocess_send_signal(child, SIGINT);
    g_assert_true(g_subprocess_wait(child, NULL, NULL));
    return child;
}

/* A signal that comes before the run has begun just ends the program, so the next is sent later. */
static void test_interrupt(void)
{
    test_scratch_write("endless.s", "main: br main\n");
    g_autoptr(GSubprocess) child = interrupt_after(G_USEC_PER_SEC / 10);
    for (gulong seconds = 1; seconds < 60 && g_subprocess_get_if_signaled(child); seconds *= 2) {
        g_object_unref(child);
        child = interrupt_after(seconds * G_USEC_PER_SEC);
    }
    g_assert_cmpint(g_subprocess_get_exit_status(child), ==, 3);
    g_autofree char *text = test_scratch_read("report.json");
    g_autoptr(JsonObject) report = parse(text);
    g_assert_cmpstr(json_object_get_string_member(report, "status"), ==, "interrupted");
}
#endif

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/run/linked-files-with-buffers", test_linked_files_with_buffers);
    g_test_add_func("/run/traps", test_traps);
    g_test_add_func("/run/typed-dumps", test_typed_dumps);
    g_test_add_func("/run/exits", test_exits);
    g_test_add_func("/run/assumed-timing-is-named", test_assumed_timing_is_named);
    g_test_add_func("/run/printed-text-stays-text", test_printed_text_stays_text);
    g_test_add_func("/run/profile-as-csv", test_profile_as_csv);
#ifdef G_OS_UNIX
    g_test_add_func("/run/interrupt", test_interrupt);
#endif
    return g_test_run();
}
