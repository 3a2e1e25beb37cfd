/* What is made of a run: its profile and its outputs. */
#include "helpers.h"
#include "sim/outputs.h"

static const char nested[] = "main:   il $3,4\n"
                             "outer:  il $4,5\n"
                             "inner:  brsl $0,leaf\n"
                             "        ai $4,$4,-1; brnz $4,inner\n"
                             "        ai $3,$3,-1; brnz $3,outer\n"
                             "        il $4,7; br test\n"
                             "body:   ai $4,$4,-1; nop; nop\n"
                             "test:   brnz $4,body\n"
                             "        stop 0x2000\n"
                             "leaf:   hbr back,$0; .rept 15; ai $5,$5,1; .endr\n"
                             "back:   bi $0\n";

static const SpuProfileRow *find_row(const SpuRun *run, SpuProfileKind kind, guint line)
{
    for (guint i = 0; i < run->profile->rows[kind]->len; i++)
        if (spu_profile_row(run->profile, kind, i)->line == line)
            return spu_profile_row(run->profile, kind, i);
    g_assert_not_reached();
}

static void test_trip_counts(void)
{
    static const guint loops[][3] = {{2, 1, 4}, {3, 4, 20}, {7, 1, 7}}; /* line, entries and iterations */
    g_autoptr(SpuRun) run = test_run(nested, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(loops); i++) {
        g_assert_cmpuint(find_row(run, SPU_PROFILE_LOOP, loops[i][0])->entries, ==, loops[i][1]);
        g_assert_cmpuint(find_row(run, SPU_PROFILE_LOOP, loops[i][0])->iterations, ==, loops[i][2]);
    }
    g_assert_cmpuint(find_row(run, SPU_PROFILE_FUNCTION, 10)->entries, ==, 20);
    g_assert_cmpuint(find_row(run, SPU_PROFILE_LINE, 4)->instructions, ==, 40);
}

/* The call misses and the return does not, so each miss must be counted on its own side. */
static void test_calls(void)
{
    g_autoptr(SpuRun) run = test_run(nested, NULL);
    const SpuProfileRow *loop = find_row(run, SPU_PROFILE_LOOP, 3), *leaf = find_row(run, SPU_PROFILE_FUNCTION, 10);
    g_assert_cmpuint(loop->total, ==, loop->cycles + leaf->cycles);
    g_assert_cmpuint(find_row(run, SPU_PROFILE_FUNCTION, 1)->total, ==, spu_machine_cycles(run->machine));
    g_assert_cmpuint(find_row(run, SPU_PROFILE_LINE, 3)->stalls, >=, 20 * 17);
    g_assert_cmpuint(find_row(run, SPU_PROFILE_LINE, 11)->stalls, ==, 0);
}

static void test_recursion_and_exit(void)
{
    g_autoptr(SpuRun) run = test_run("main: il $3,5; brsl $0,down; stop\n"
                                     "down: ai $3,$3,-1; brz $3,1f; brsl $0,down; 1: stop 0x2000\n",
                                     NULL);
    const SpuProfileRow *down = find_row(run, SPU_PROFILE_FUNCTION, 2);
    g_assert_cmpuint(down->total, ==, down->cycles);
    g_assert_cmpuint(find_row(run, SPU_PROFILE_FUNCTION, 1)->total, ==, spu_machine_cycles(run->machine));
}

static void test_run_ends_in_a_loop(void)
{
    g_autoptr(SpuRun) run = test_run("nop\n1: rdch $3,$SPU_RdInMbox; br 1b", "--mailbox 1,2,3");
    g_assert_cmpuint(find_row(run, SPU_PROFILE_LOOP, 2)->entries, ==, 1);
    g_assert_cmpuint(find_row(run, SPU_PROFILE_LOOP, 2)->iterations, ==, 3);
}

static void cancel_cb(double fraction, guint64 cycles, gpointer cancellable)
{
    if (cycles > 0)
        g_cancellable_cancel(cancellable);
}

static void test_cancel(void)
{
    g_autoptr(SpuLaunch) launch = test_launch("main: br main", NULL);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(SpuRun) run = spu_run_new(launch, &(SpuJob){cancellable, cancel_cb, cancellable}, NULL);
    assert_ending(run->machine, SPU_STATUS_INTERRUPTED, 1, "interrupted");
    g_assert_cmpuint(find_row(run, SPU_PROFILE_LOOP, 1)->cycles, ==, spu_machine_cycles(run->machine));
}

static void test_outputs(void)
{
    static const struct {
        const char *before, *after;
        SpuOutputKind differs;
    } pairs[] = {
        {"il $3,1; bi $0", "il $3,2; bi $0", SPU_OUTPUT_RESULT},
        {"il $3,1; stqd $3,-16($1); bi $0", "il $3,1; stqd $4,-32($1); bi $0", SPU_N_OUTPUTS},
        {"stqa $4,0x8000; bi $0", "il $3,2; stqa $4,0x8000; bi $0", SPU_N_OUTPUTS},
        {"stqa $4,0x8000; bi $0", "stqa $1,0x8000; bi $0", SPU_OUTPUT_LOCAL_STORE},
        {"stqr $0,x; bi $0; .bss; .align 4; x: .space 16",
         "nop; nop; nop; stqr $0,x; bi $0; .bss; .align 4; x: .space 16", SPU_N_OUTPUTS},
        {"wrch $ch28,$0; bi $0", "wrch $ch28,$1; bi $0", SPU_OUTPUT_MAILBOX},
        {"stop 0x2000", "stop 0x2001", SPU_OUTPUT_ENDING},
        {"il $3,65; br putchar", "il $3,66; br putchar", SPU_OUTPUT_TEXT},
        {CHANNEL_MACROS "dma 0x20,0,0,16,0; bi $0", CHANNEL_MACROS "dma 0x20,0x8000,0,16,0; bi $0",
         SPU_OUTPUT_MAIN_MEMORY},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(SpuRun) before = test_run(pairs[i].before, "--memory 0=zeros:16");
        g_autoptr(SpuRun) after = test_run(pairs[i].after, "--memory 0=zeros:16");
        SpuOutputs a = spu_outputs_measure(before->launch, before->machine);
        SpuOutputs b = spu_outputs_measure(after->launch, after->machine);
        g_assert_cmpint(spu_outputs_compare(&a, &b), ==, pairs[i].differs);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/profile/trip-counts", test_trip_counts);
    g_test_add_func("/profile/calls", test_calls);
    g_test_add_func("/profile/recursion-and-exit", test_recursion_and_exit);
    g_test_add_func("/profile/run-ends-in-a-loop", test_run_ends_in_a_loop);
    g_test_add_func("/profile/cancel", test_cancel);
    g_test_add_func("/profile/outputs", test_outputs);
    return g_test_run();
}
