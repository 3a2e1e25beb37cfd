/* What programs for the PS3 ask of its system, and how their runs are reported. */
#include "helpers.h"

#define MACROS                                                                                                         \
    ".macro ask word,argument; put_in SPU_WrOutMbox,\\argument; ilhu $2,\\word; wrch $SPU_WrOutIntrMbox,$2; "          \
    ".endm;" CHANNEL_MACROS

typedef struct {
    const char *name, *source, *options, *mail, *ending;
} Case;

static const Case cases[] = {
    {"send-event", "ask 0x0300,7; mail SPU_RdInMbox; mail_count SPU_RdInMbox; stop 0x2000", "", "7 3000000 0 0",
     "status 0"},
    {"throw-event", "ask 0x4300,7; mail_count SPU_RdInMbox; rdch $3,$SPU_RdInMbox", "", "7 43000000 0", "port 3"},
    {"flags", "ask 0x8000,7; mail SPU_RdInMbox; ask 0xc000,7; mail_count SPU_RdInMbox; stop 0x2000", "",
     "7 80000000 0 7 c0000000 0", "status 0"},
    {"mail-of-linux", "ask 0,7; mail SPU_RdInMbox; ask 0,7; mail SPU_RdInMbox", "--mailbox 5", "7 0 5 7 0", "waiting"},
    {"thread-exit", "stop 0x100; put_in SPU_WrOutMbox,9; stop 0x102", "", "9", "thread exited with status 9"},
    {"group-exit", "put_in SPU_WrOutMbox,3; stop 0x101", "", "3", "group exited with status 3"},
    {"receive-event", "1: put_in SPU_WrOutMbox,4; stop 0x110; .rept 4; mail SPU_RdInMbox; .endr; br 1b",
     "--mailbox 0,1,2,3", "4 0 1 2 3 4", "queue 4"},
    {"try-to-receive", "put_in SPU_WrOutMbox,4; stop 0x111; mail SPU_RdInMbox; stop 0x2000", "", "4 8001000a",
     "status 0"},
    {"monitor-channels", "put_in ch69,1; put_in ch70,1; mail_count ch71; stop 0x2000", "", "1", "status 0"},
    {"reserved-tag-update", "put_in MFC_WrTagUpdate,3; wait 1; mail_count MFC_RdTagStat; stop 0x2000", "", "0",
     "status 0"},
    {"stop-that-is-no-call", "stop 0x2100", "", "", "0x2100"},
    {"jump-into-nothing", "ila $3,0x4000; bi $3", "", "", "0x4000, where local store is empty"},
    {"branch-to-the-end", "br 1f; nop; 1:", "", "", "code 0"},
};

static void test_case(gconstpointer data)
{
    const Case *self = data;
    g_autofree char *source = g_strconcat(MACROS, self->source, NULL);
    g_autoptr(SpuRun) run = test_run(source, self->options);
    g_autoptr(SpuPhrase) ending = spu_explain_ending(run->machine);
    g_autofree char *text = spu_phrase_word(ending, SPU_WORDING_ENGLISH);
    assert_mail(run->machine, self->mail);
    g_assert_nonnull(strstr(text, self->ending));
}

static void test_printf(void)
{
    g_autoptr(SpuRun) run =
        test_run(MACROS "ask 0x0100,0x1000; mail SPU_RdInMbox; mail SPU_RdInMbox; mail SPU_RdInMbox; stop 0x2000",
                 "--mailbox 0x55 --load 0x1000=u32:0x2000,0,0,0,-3,0,0,0,f64:0.5 --load '0x2000=str:%d %.2f'");
    g_assert_cmpstr(spu_machine_output(run->machine)->str, ==, "-3 0.50");
    assert_mail(run->machine, "1000 1000000 0 7 55");
}

/* As the CellGov project observed on a console. */
static void test_wrong_channels(void)
{
    g_autoptr(SpuRun) run = test_run(
        MACROS "il $2,5; mail SPU_WrDec\nput_in SPU_RdSRR0,8; mail SPU_RdSRR0; mail_count ch99; stop 0x2000", "");
    assert_mail(run->machine, "0 0 0");
    assert_warnings(run->machine, "wrong-channel:2 wrong-channel:3");
}

static void test_idioms(void)
{
    static const char stores[] = "il $3,0x1004\nstqd $3,0($3)%s\nstqd $3,16($3)\nstqd $3,32($3)\nstop 0x2000\n%s";
    static const char *const notes[][4] = {
        {"", "", "misaligned-access:2", "2 more lines: 3, 4;"},
        {" # spuvis: ignore misaligned-access", "", "misaligned-access:3", "1 more line: 4;"},
        {"", "# spuvis: ignore dma-alignment, misaligned-access", "", ""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(notes); i++) {
        g_autofree char *source = g_strdup_printf(stores, notes[i][0], notes[i][1]);
        g_autoptr(SpuRun) run = test_run(source, "");
        g_autofree char *text = spu_messages_format(spu_machine_warnings(run->machine), SPU_WORDING_ENGLISH);
        assert_warnings(run->machine, notes[i][2]);
        g_assert_nonnull(strstr(text, notes[i][3]));
    }
}

static void test_profile_adds_up(void)
{
    g_autoptr(SpuRun) run =
        test_run("main: brsl $9,1f; lnop; 1: brsl $9,1f; lnop; 1: lqr $5,made; stqa $5,0x3000; il $7,50;"
                 "sync; brasl $8,0x3000; bi $0; .align 4; made: ai $7,$7,-1; brnz $7,made; bi $8",
                 "--clock ps3");
    guint64 cycles = 0;
    for (guint i = 0; i < run->profile->rows[SPU_PROFILE_FUNCTION]->len; i++) {
        const SpuProfileRow *row = spu_profile_row(run->profile, SPU_PROFILE_FUNCTION, i);
        g_assert_cmpuint(row->total, <=, spu_machine_cycles(run->machine));
        cycles += row->cycles;
    }
    g_assert_cmpuint(cycles, ==, spu_machine_cycles(run->machine));
    g_assert_cmpstr(spu_profile_row(run->profile, SPU_PROFILE_LINE, 0)->name, ==, "0x3004: brnz");
    g_assert_cmpfloat_with_epsilon(spu_run_microseconds(run) * 3192, cycles, 1e-6);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_CASES("/ps3/", cases, test_case);
    g_test_add_func("/ps3/printf", test_printf);
    g_test_add_func("/ps3/idioms", test_idioms);
    g_test_add_func("/ps3/profile-adds-up", test_profile_adds_up);
    g_test_add_func("/ps3/wrong-channels", test_wrong_channels);
    return g_test_run();
}
