/* The commands as scripts see them: options, streams and exit codes. */
#define _XOPEN_SOURCE 700
#include "support-cli.h"

#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

/* 9 cycles straight. Settled it takes 26, with the miss of its closing branch. */
#define LOOP                                                                                                           \
    "top: ai $3,$3,16\n"                                                                                               \
    "lqd $4,0($5)\n"                                                                                                   \
    "a $6,$4,$4\n"                                                                                                     \
    "lnop\n"                                                                                                           \
    "fa $7,$6,$6\n"                                                                                                    \
    "brnz $3,top\n"

typedef struct {
    const char *arguments;
    int status;
    const char *out, *err; /* a part of each; NULL if it must be empty */
} Case;

static const Case cases[] = {
    {"--version", 0, "spuvis-cli ", NULL},
    {"--help", 0, "  disasm ", NULL},
    {"analyze --help", 0, "--fail-above=CYCLES", NULL},
    {"", 2, NULL, "Usage:"},
    {"analyse a.s", 2, NULL, "analyse is not a command"},
    {"analyze", 2, NULL, "needs a file"},
    {"analyze a.s b.s", 2, NULL, "takes one file"},
    {"analyze a.s --bogus", 2, NULL, "--bogus"},
    {"analyze a.s --format hex", 2, NULL, "text|timing|csv|json|png|svg|pdf"},
    {"analyze a.s --cpu ppu", 2, NULL, "cell|edp"},
    {"analyze a.s --view sideways", 2, NULL, "straight|steady"},
    {"analyze a.s --pixels 0", 2, NULL, "--pixels"},
    {"analyze a.s --pixels nan", 2, NULL, "--pixels"},
    {"analyze a.s --fail-above -1", 2, NULL, "from 0 up"},
    {"optimize a.s --time -1 -o b.s", 2, NULL, "from 0 up"},
    {"optimize a.s --time 0.0 -o b.s", 0, "From 26 to", NULL},
    {"analyze a.s --lines 5:2", 2, NULL, "--lines"},
    {"analyze a.s --lines 1:2 --loop top", 2, NULL, "not both"},
    {"analyze a.s -o a.s", 2, NULL, "overwrite"},
    {"analyze includes.s -o a.s", 2, NULL, "overwrite"},
    {"analyze embeds.s -o a.s", 2, NULL, "overwrite"},
    {"analyze preprocessed.S -o a.s", 2, NULL, "overwrite"},
    {"optimize includes.s -o a.s", 2, NULL, "overwrite"},
    {"optimize stops.s --profile a.s -o a.s", 2, NULL, "overwrite"},
    {"run includes.s --entry top -o a.s", 2, NULL, "overwrite"},
    {"run stops.s --load 0x1000=a.s -o a.s", 2, NULL, "overwrite"},
    {"compare stops.s --run --memory 0x1000=a.s -o a.s", 2, NULL, "overwrite"},

    {"analyze missing.s", 1, NULL, "missing.s: error: "},
    {"analyze bad.s", 1, NULL, "bad.s:2: error: "},
    {"analyze a.s --loop nowhere", 1, NULL, "top"},
    {"analyze a.s --lines 90:99", 1, NULL, "error: "},
    {"analyze a.s --taken 2", 1, NULL, "a.s:2: error: "},
    {"analyze a.s -o missing/a.csv", 1, NULL, "cannot write"},

    {"analyze a.s --pixels 4.5", 0, "2.00 cycles/pixel", NULL},
    {"analyze noted.s", 0, "3.00 cycles/sample", NULL},
    {"analyze noted.s --pixels 9", 0, "1.00 cycles/sample", NULL},
    {"analyze a.s --lines 2:3 --format csv --summary", 0, "\r\n,2,3,1,7,2,", NULL},
    {"analyze a.s --view steady", 0, "ai waits 17 after a branch miss", NULL},
    {"analyze a.s --diagram timeline", 0, " -----67 ", NULL},
    {"analyze a.s --addresses", 0, "00004 34000284 lqd", NULL},
    {"analyze a.s --cpu edp --format json", 0, "\"cpu\": \"edp\"", NULL},
    {"analyze skip.s --taken 1", 0, "branch miss 34", NULL},
    {"analyze exits.s --taken 1", 0, "falls through", "exits.s:1: warning: taking this branch would leave"},
    {"analyze twins.s --loop 1", 0, "ai   $3", "for the one on line 2, give its address, 0x8"},
    {"analyze twins.s --loop 0x8", 0, "ai   $4", NULL},
    {"analyze twins.s --loop 2", 1, NULL, "these loops: 1, 0x8"},
    {"analyze defined.S -DSTEP=5 --format csv", 0, "ai $3,$3,5", NULL},

    {"analyze a.s --fail-above 26", 0, "26 cycles", NULL},
    {"analyze a.s --fail-above 25.5", 3, "26 cycles", "a.s:1: error: loop top takes 26 cycles"},
    {"analyze a.s --lines 2:3 --fail-above 0", 3, "7 cycles", "takes 7 cycles"},

    {"move a.s --line 4 --before 3", 0, "lqd $4,0($5)\nlnop\na $6,$4,$4\n", NULL},
    {"move a.s --line 3 --before 2", 3, NULL, "$4"},
    {"move a.s --line 99 --before 2", 1, NULL, "error: "},
    {"move a.s --line 3", 2, NULL, "--before"},
    {"move alias.s --line 2 --before 1", 3, NULL, "error: "},
    {"move alias.s --line 2 --before 1 --no-alias", 0, "lqd $5,0($6)\nstqd $3,0($4)\n", NULL},

    {"disasm a.s --format hex", 0, "1c040183\n34000284\n", NULL},
    {"disasm a.s", 0, "brnz", NULL},

    {"compare a.s a.s:top:3 --format json", 0, "\"speedup\": 3", NULL},
    {"compare a.s noted.s", 0, "3.00×", NULL},
    {"compare with:colon.s with:colon.s::2", 0, "2.00×", NULL},
    {"compare a.s:top:many", 2, NULL, "'many'"},
    {"compare a.s:nowhere missing.s", 1, NULL, "missing.s: error: "},
    {"compare a.s --reg 3=1", 2, NULL, "--run"},
    {"compare stops.s --run --clock 1 --format json", 0, "\"microseconds\": 2,", NULL},
    {"compare a.s --run --entry top --reg 3=1 --max-cycles 100", 3, NULL, "error: "},
};

static void assert_holds(const Case *self, const char *text, const char *part)
{
    if (part ? !strstr(text, part) : *text)
        g_error("'%s' gave '%s' instead of '%s'", self->arguments, text, part ? part : "");
}

static void test_cases(void)
{
    test_scratch_write("a.s", LOOP);
    test_scratch_write("with:colon.s", LOOP);
    test_scratch_write("includes.s", ".include \"a.s\"\n");
    test_scratch_write("preprocessed.S", "#include \"a.s\"\n");
    test_scratch_write("embeds.s", "nop\n.data\n.incbin \"a.s\"\n");
    test_scratch_write("noted.s", "# spuvis: 3 samples\n" LOOP);
    test_scratch_write("bad.s", "nop\nfrobnicate $3\n");
    test_scratch_write("skip.s", "top: brz $4,on\nil $5,0\non: brnz $3,top\n");
    test_scratch_write("exits.s", "top: brz $4,out\nbr top\nout: stop\n");
    test_scratch_write("twins.s", "1: ai $3,$3,-1; brnz $3,1b\n1: ai $4,$4,-1; brnz $4,1b\n");
    test_scratch_write("defined.S", "ai $3,$3,STEP\n");
    test_scratch_write("alias.s", "stqd $3,0($4)\nlqd $5,0($6)\n");
    test_scratch_write("stops.s", "_start: lnop\nstop 0x2000\n");
    for (const Case *self = cases; self < cases + G_N_ELEMENTS(cases); self++) {
        if (strstr(self->arguments, ".S") && test_lacks_cpp())
            continue;
        g_auto(TestOutput) output = test_cli(self->arguments, self->status);
        assert_holds(self, output.out, self->out);
        assert_holds(self, output.err, self->err);
    }
}

static void test_extension_implies_format(void)
{
    static const char *const starts[][2] = {
        {"r.JSON", "{"},    {"r.csv", "address,"}, {"r.png", "\x89PNG"},
        {"r.svg", "<?xml"}, {"r.pdf", "%PDF"},     {"r.txt", "a.s, loop “top”"},
    };
    test_scratch_write("a.s", LOOP);
    for (guint i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autofree char *arguments = g_strconcat("analyze a.s -o ", starts[i][0], NULL);
        g_auto(TestOutput) output = test_cli(arguments, 0);
        g_autofree char *written = test_scratch_read(starts[i][0]);
        g_assert_cmpstr(output.out, ==, "");
        g_assert_true(g_str_has_prefix(written, starts[i][1]));
    }
}

static void test_standard_input(void)
{
    g_autoptr(GSubprocessLauncher) launcher =
        test_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_auto(TestOutput) output = test_launch(launcher, "analyze -", LOOP, 0);
    g_assert_true(g_str_has_prefix(output.out, "standard input, loop “top”\n"));
}

static void test_move_in_place(void)
{
    test_scratch_write("a.s", "il $3,0\r\nfsm $4,$3\r\nil $5,0\r\n");
    g_auto(TestOutput) refused = test_cli("move a.s --line 2 --before 1 -o a.s", 3);
    g_auto(TestOutput) moved = test_cli("move a.s --line 3 --before 2 -o a.s", 0);
    g_autofree char *text = test_scratch_read("a.s");
    g_assert_cmpstr(text, ==, "il $3,0\r\nil $5,0\r\nfsm $4,$3\r\n");
}

/* The report is long enough to go to standard output in pieces. */
static void test_long_report(void)
{
    test_scratch_write("a.s", ".rept 2000\nai $3,$3,1\n.endr\n");
    g_auto(TestOutput) piped = test_cli("analyze a.s --format json", 0), saved = test_cli("analyze a.s -o a.json", 0);
    g_autofree char *text = test_scratch_read("a.json");
    g_assert_true(g_str_equal(piped.out, text));
    g_assert_cmpstr(saved.out, ==, "");

#ifdef G_OS_UNIX
    g_autoptr(GSubprocessLauncher) launcher = test_launcher_new(0);
    g_subprocess_launcher_set_stdout_file_path(launcher, "/dev/full");
    g_auto(TestOutput) failed = test_launch(launcher, "analyze a.s --format json", NULL, 1);
    g_assert_nonnull(strstr(failed.err, "cannot write"));
    g_assert_true(strstr(failed.err, "cannot write") == g_strrstr(failed.err, "cannot write"));
#endif
}

#ifdef G_OS_UNIX
static bool colors_terminal(const char *arguments, const char *no_color, int status)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    g_assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    g_autoptr(GSubprocessLauncher) launcher = test_launcher_new(0);
    g_subprocess_launcher_take_stdout_fd(launcher, open(ptsname(terminal), O_WRONLY | O_NOCTTY));
    g_subprocess_launcher_setenv(launcher, "TERM", "xterm", TRUE);
    g_subprocess_launcher_setenv(launcher, "NO_COLOR", no_color, TRUE);
    g_auto(TestOutput) output = test_launch(launcher, arguments, NULL, status);
    char shown[256];
    gssize length = read(terminal, shown, sizeof shown);
    close(terminal);
    g_assert_cmpint(length > 0, ==, status == 0);
    return length > 0 && memchr(shown, '\033', length);
}

static void test_terminal(void)
{
    test_scratch_write("a.s", "nop\n");
    g_assert_true(colors_terminal("analyze a.s", "", 0));
    g_assert_false(colors_terminal("analyze a.s", "1", 0));
    g_assert_false(colors_terminal("analyze a.s --format png", "", 2));
    g_auto(TestOutput) piped = test_cli("analyze a.s", 0);
    g_assert_null(strchr(piped.out, '\033'));
}
#endif

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cli/cases", test_cases);
    g_test_add_func("/cli/extension-implies-format", test_extension_implies_format);
    g_test_add_func("/cli/standard-input", test_standard_input);
    g_test_add_func("/cli/move-in-place", test_move_in_place);
    g_test_add_func("/cli/long-report", test_long_report);
#ifdef G_OS_UNIX
    g_test_add_func("/cli/terminal", test_terminal);
#endif
    return g_test_run();
}
