/* Generated programs must give the same bits and cycles whether they run block by block with remembered timing and the
 * host's vector instructions, or one plain instruction at a time. */
#include "generator.h"

#define PROGRAMS 150

static void assert_cycles_add_up(const SpuMachine *machine)
{
    guint64 by_kind = 0, by_instruction = 0;
    for (guint kind = 0; kind < SPU_N_CYCLE_KINDS; kind++)
        by_kind += spu_machine_breakdown(machine)[kind];
    for (guint i = 0; i < spu_machine_program(machine)->n_words; i++)
        by_instruction += spu_machine_tallies(machine)[i].cycles;
    g_assert_cmpuint(by_kind, ==, spu_machine_cycles(machine));
    g_assert_cmpuint(by_instruction, ==, spu_machine_cycles(machine));
}

static void test_whole_runs(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (guint i = 0; i < PROGRAMS; i++) {
        g_autoptr(SpuLaunch) launch = generate_launch(rand);
        g_autoptr(SpuMachine) plain =
            spu_launch_start(launch, SPU_MACHINE_TIMED | SPU_MACHINE_WATCHED | SPU_MACHINE_PLAIN);
        g_autoptr(SpuMachine) watched = spu_launch_start(launch, SPU_MACHINE_TIMED | SPU_MACHINE_WATCHED);
        g_autoptr(SpuMachine) fast = spu_launch_start(launch, SPU_MACHINE_TIMED);
        g_assert_cmpint(spu_machine_run(plain, NULL, NULL), ==, SPU_STATUS_STOPPED);
        spu_machine_run(watched, NULL, NULL);
        spu_machine_run(fast, NULL, NULL);
        assert_same_state(launch, plain, watched);
        assert_same_state(launch, plain, fast);
        assert_cycles_add_up(fast);
        g_autofree char *expected = spu_messages_format(spu_machine_warnings(plain), SPU_WORDING_ENGLISH);
        g_autofree char *warnings = spu_messages_format(spu_machine_warnings(watched), SPU_WORDING_ENGLISH);
        g_assert_cmpstr(warnings, ==, expected);
    }
}

/* Both stop at the same place for each goal, and the pauses change nothing. */
static void test_pauses(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(2);
    for (guint i = 0; i < PROGRAMS / 2; i++) {
        g_autoptr(SpuLaunch) launch = generate_launch(rand);
        g_autoptr(SpuMachine) plain = spu_launch_start(launch, SPU_MACHINE_TIMED | SPU_MACHINE_PLAIN);
        g_autoptr(SpuMachine) fast = spu_launch_start(launch, SPU_MACHINE_TIMED);
        g_autoptr(SpuMachine) unpaused = spu_launch_start(launch, SPU_MACHINE_TIMED);
        for (guint pause = 0; spu_machine_status(plain) != SPU_STATUS_STOPPED; pause++) {
            guint32 address = 4 * g_rand_int_range(rand, 0, (gint32)launch->program->n_words);
            guint64 distance = g_rand_int_range(rand, 1, 20000);
            const SpuTraps traps = {
                .breakpoints = &(SpuBreakpoint){.address = address}, .n_breakpoints = 1, .resumes = true};
            const SpuGoal goals[] = {{.cycles = spu_machine_cycles(plain) + distance},
                                     {.instructions = spu_machine_instructions(plain) + distance / 4 + 1},
                                     {&traps, spu_machine_instructions(plain) + distance, 0}};
            spu_machine_run(plain, &goals[pause % 3], NULL);
            spu_machine_run(fast, &goals[pause % 3], NULL);
            assert_same_state(launch, plain, fast);
        }
        spu_machine_run(unpaused, NULL, NULL);
        assert_same_state(launch, plain, unpaused);
    }
}

/* Enough different blocks and states to fill the clock's memory, which then starts afresh. */
static void test_many_states(void)
{
    g_autoptr(SpuLaunch) launch = test_launch("il $3,3; il $4,1\ntop: .rept 12000; mpyi $4,$4,77; ai $4,$4,1;"
                                              "andi $5,$4,64; brz $5,.+8; lnop; .endr\n"
                                              "ai $3,$3,-1; brnz $3,top; stop",
                                              "");
    g_autoptr(SpuMachine) plain = spu_launch_start(launch, SPU_MACHINE_TIMED | SPU_MACHINE_PLAIN);
    g_autoptr(SpuMachine) fast = spu_launch_start(launch, SPU_MACHINE_TIMED);
    spu_machine_run(plain, NULL, NULL);
    spu_machine_run(fast, NULL, NULL);
    assert_same_state(launch, plain, fast);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/fast-paths/whole-runs", test_whole_runs);
    g_test_add_func("/fast-paths/pauses", test_pauses);
    g_test_add_func("/fast-paths/many-states", test_many_states);
    return g_test_run();
}
