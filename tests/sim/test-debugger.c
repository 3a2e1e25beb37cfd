/* The reference for all of the debugger's journeys is a machine that only ever goes forward. */
#include "generator.h"
#include "sim/debug/bytes.h"
#include "sim/debug/places.h"

#define FLAGS (SPU_MACHINE_TIMED | SPU_MACHINE_WATCHED)
#define CALLS                                                                                                          \
    ".equ count,9; il $count,0\n"                                                                                      \
    "top: brsl $0,outer\n"                                                                                             \
    "ai $count,$count,1\n"                                                                                             \
    "ceqi $5,$count,5; brz $5,top\n"                                                                                   \
    "stop 0x2000\n"                                                                                                    \
    "outer: brsl $6,inner\n"                                                                                           \
    "bi $0\n"                                                                                                          \
    "inner: stqa $count,0x2000\n"                                                                                      \
    "bi $6\n"
#define LONG_LOOP                                                                                                      \
    "ilhu $3,0x80; il $4,0\n1: andi $5,$3,-16; rotmi $5,$5,-6; stqd $3,0x1000($5); ai $3,$3,-1; brnz $3,1b; stop"

static const SpuMachine *go(SpuDebugger *debugger, SpuCourse course, guint64 target)
{
    spu_debugger_go(debugger, (SpuJourney){.course = course, .target = target}, NULL);
    return spu_debugger_machine(debugger);
}

static guint line_after(SpuDebugger *debugger, SpuCourse course, guint64 target)
{
    const SpuMachine *machine = go(debugger, course, target);
    return spu_program_line(spu_machine_program(machine), spu_machine_address(machine));
}

static void set_traps(SpuDebugger *debugger, const char *breakpoint, const char *watchpoint, bool in_main_memory)
{
    const SpuProgram *program = spu_debugger_launch(debugger)->program;
    g_autoptr(GArray) breakpoints = g_array_new(FALSE, FALSE, sizeof(SpuBreakpoint));
    g_autoptr(GArray) watchpoints = g_array_new(FALSE, FALSE, sizeof(SpuWatchpoint));
    if (breakpoint)
        g_assert_true(spu_places_read_breakpoint(&(SpuValueReader){program, "", breakpoint, NULL}, breakpoints));
    if (watchpoint)
        g_assert_true(spu_places_read_watchpoint(&(SpuValueReader){program, "", watchpoint, NULL}, in_main_memory,
                                                 (gpointer)g_array_set_size(watchpoints, 1)->data));
    spu_debugger_set_traps(debugger, breakpoints, watchpoints);
}

static void assert_as_straight_run(SpuLaunch *launch, const SpuMachine *machine)
{
    g_autoptr(SpuMachine) straight = spu_launch_start(launch, FLAGS);
    if (spu_machine_instructions(machine))
        spu_machine_run(straight, &(SpuGoal){.instructions = spu_machine_instructions(machine)}, NULL);
    assert_same_state(launch, straight, machine);
    g_autofree guint8 *expected = g_malloc(SPU_LOCAL_STORE_SIZE), *store = g_malloc(SPU_LOCAL_STORE_SIZE);
    spu_machine_read(straight, 0, expected, SPU_LOCAL_STORE_SIZE);
    spu_machine_read(machine, 0, store, SPU_LOCAL_STORE_SIZE);
    g_assert_cmpmem(store, SPU_LOCAL_STORE_SIZE, expected, SPU_LOCAL_STORE_SIZE);
    g_autofree char *due = spu_messages_format(spu_machine_warnings(straight), SPU_WORDING_ENGLISH);
    g_autofree char *warnings = spu_messages_format(spu_machine_warnings(machine), SPU_WORDING_ENGLISH);
    g_assert_cmpstr(warnings, ==, due);
    g_assert_cmpuint(spu_machine_activity(machine)->bytes, ==, spu_machine_activity(straight)->bytes);
    g_assert_cmpuint(spu_machine_call_depth(machine), ==, spu_machine_call_depth(straight));
}

static guint64 random_target(GRand *rand, SpuCourse course, const SpuLaunch *launch, guint64 length)
{
    if (course == SPU_GO_TO_ADDRESS)
        return 4 * (guint64)g_rand_int_range(rand, 0, (gint32)launch->program->n_words);
    if (course == SPU_GO_TO_BYTE_WRITER)
        return g_rand_int_range(rand, 0x8000, 0x8200);
    return g_rand_int_range(rand, 0, course >= SPU_GO_TO_REGISTER_WRITER ? 20 : (gint32)length);
}

static void test_back_and_forward(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(3);
    for (guint i = 0; i < (g_test_thorough() ? 400 : 25); i++) {
        g_autoptr(SpuLaunch) launch = generate_launch(rand);
        g_autoptr(SpuDebugger) debugger = spu_debugger_new(launch, SPU_CHECKPOINT_BYTES);
        guint64 length = spu_machine_instructions(go(debugger, SPU_GO_ON, 0));
        g_autofree char *breakpoint = g_strdup_printf("%u,3", (guint)random_target(rand, SPU_GO_TO_ADDRESS, launch, 0));
        set_traps(debugger, breakpoint, "0x8040:20", false);
        for (guint journey = 0; journey < 12; journey++) {
            SpuCourse course = g_rand_int_range(rand, 0, SPU_GO_TO_MAIN_BYTE_WRITER + 1);
            const SpuMachine *machine = go(debugger, course, random_target(rand, course, launch, length));
            if (g_rand_boolean(rand))
                spu_timeline_unref(spu_debugger_look(debugger).timeline);
            assert_as_straight_run(launch, machine);
        }
        set_traps(debugger, NULL, NULL, false);
        g_assert_cmpuint(spu_machine_instructions(go(debugger, SPU_GO_ON, 0)), ==, length);
        g_autoptr(SpuMachine) copy = spu_debugger_export_machine(debugger);
        assert_as_straight_run(launch, copy);
    }
}

/* A machine that takes single steps says where each trap is due. */
static void test_traps_against_single_steps(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(4);
    for (guint i = 0; i < 25; i++) {
        g_autoptr(SpuLaunch) launch = generate_launch(rand);
        g_autoptr(SpuDebugger) debugger = spu_debugger_new(launch, SPU_CHECKPOINT_BYTES);
        g_autoptr(SpuMachine) plain = spu_launch_start(launch, SPU_MACHINE_TIMED | SPU_MACHINE_PLAIN);
        guint32 address = (guint32)random_target(rand, SPU_GO_TO_ADDRESS, launch, 0);
        g_autofree char *breakpoint = g_strdup_printf("%u,2,$12>=0", address);
        set_traps(debugger, breakpoint, "0x8047:1", false);
        guint64 last_write = 0;
        for (guint pauses = 0; pauses < 40 && spu_machine_instructions(plain) < 3000;) {
            guint8 before, after;
            guint64 count = spu_machine_instructions(plain) + 1;
            bool writes = spu_machine_instruction(plain).write == 12;
            spu_machine_read(plain, 0x8047, &before, 1);
            if (spu_machine_run(plain, &(SpuGoal){.instructions = count}, NULL) != SPU_STATUS_PAUSED)
                break;
            spu_machine_read(plain, 0x8047, &after, 1);
            last_write = writes ? count : last_write;
            if (before == after && !(spu_machine_address(plain) == address && (gint32)preferred_word(plain, 12) >= 0 &&
                                     spu_machine_tallies(plain)[address / 4].executions))
                continue;
            pauses++;
            g_assert_cmpuint(spu_machine_instructions(go(debugger, SPU_GO_ON, 0)), ==, count);
            if (last_write)
                g_assert_cmpuint(spu_machine_instructions(go(debugger, SPU_GO_TO_REGISTER_WRITER, 12)), ==,
                                 last_write - 1);
            go(debugger, SPU_GO_TO_INSTRUCTION, count);
        }
    }
}

static void test_steps(void)
{
    g_autoptr(SpuLaunch) launch = test_launch(CALLS, "");
    g_autoptr(SpuDebugger) debugger = spu_debugger_new(launch, SPU_CHECKPOINT_BYTES);
    g_assert_cmpuint(line_after(debugger, SPU_GO_OVER, 0), ==, 2);
    g_assert_cmpuint(line_after(debugger, SPU_GO_OVER, 0), ==, 3);
    g_assert_cmpuint(line_after(debugger, SPU_GO_BACK, 0), ==, 7);
    g_assert_cmpuint(line_after(debugger, SPU_GO_BACK, 0), ==, 9);
    g_assert_cmpuint(spu_machine_call_depth(spu_debugger_machine(debugger)), ==, 2);
    g_assert_cmpuint(line_after(debugger, SPU_GO_OUT, 0), ==, 7);
    g_assert_cmpuint(line_after(debugger, SPU_GO_OUT, 0), ==, 3);
    SpuOutlook outlook = spu_debugger_look(debugger);
    g_assert_cmpuint(spu_quad_word(outlook.result, 0), ==, 1);
    g_assert_cmpuint(outlook.timeline->n_events, ==, 7);
    spu_timeline_unref(outlook.timeline);
    g_assert_cmpuint(preferred_word(spu_debugger_machine(debugger), 9), ==, 0);
    g_assert_cmpuint(line_after(debugger, SPU_GO_OUT, 0), ==, 5);
    g_assert_true(spu_debugger_is_at_end(debugger));
    g_assert_cmpuint(line_after(debugger, SPU_GO_BACK, 0), ==, 5);
    g_assert_false(spu_debugger_is_at_end(debugger));
}

static void test_both_directions(void)
{
    g_autoptr(SpuLaunch) launch = test_launch(CALLS, "");
    g_autoptr(SpuDebugger) debugger = spu_debugger_new(launch, SPU_CHECKPOINT_BYTES);
    set_traps(debugger, "test.s:3,$count>=3", NULL, false);
    g_assert_cmpuint(preferred_word(go(debugger, SPU_GO_ON, 0), 9), ==, 3);
    g_assert_cmpuint(preferred_word(go(debugger, SPU_GO_ON, 0), 9), ==, 4);
    g_assert_cmpuint(preferred_word(go(debugger, SPU_GO_ON_BACK, 0), 9), ==, 3);
    g_assert_cmpuint(line_after(debugger, SPU_GO_TO_BYTE_WRITER, 0x2003), ==, 8);
    g_assert_cmpuint(preferred_word(spu_debugger_machine(debugger), 9), ==, 3);
    g_assert_cmpuint(line_after(debugger, SPU_GO_TO_BYTE_WRITER, 0x2000), ==, 8);
    g_assert_cmpuint(preferred_word(spu_debugger_machine(debugger), 9), ==, 2);
    g_assert_cmpuint(line_after(debugger, SPU_GO_TO_REGISTER_WRITER, 77), ==, 8);
    g_assert_cmpint(spu_debugger_hit(debugger)->kind, ==, SPU_TRAP_NONE);
    g_assert_cmpuint(spu_machine_instructions(go(debugger, SPU_GO_ON_BACK, 0)), ==, 0);
}

static void test_transfers(void)
{
    g_autoptr(SpuLaunch) launch =
        test_launch(CHANNEL_MACROS "dma 0x40,0x2000,0,128,3\nwait 8\ndma 0x20,0x2000,128,128,0\nwait 1\nstop",
                    "--memory 0=random:128,zeros:128");
    g_autoptr(SpuDebugger) debugger = spu_debugger_new(launch, SPU_CHECKPOINT_BYTES);
    SpuQueuedDma dma;
    set_traps(debugger, NULL, "0x90:4", true);
    g_assert_cmpuint(line_after(debugger, SPU_GO_ON, 0), ==, 6);
    g_assert_cmpuint(spu_program_line(launch->program, spu_debugger_hit(debugger)->site), ==, 4);
    g_assert_cmpuint(line_after(debugger, SPU_GO_TO_BYTE_WRITER, 0x2010), ==, 3);
    g_assert_cmpuint(spu_program_line(launch->program, spu_debugger_hit(debugger)->site), ==, 2);
    g_assert_true(spu_machine_queued_dma(spu_debugger_machine(debugger), 0, &dma));
    g_assert_true(dma.tag == 3 && dma.transfer.is_get && dma.cycles_left > 0);
}

/* Each checkpoint of this program takes 128 KB, so that they must be thinned. */
static void test_cap_on_memory(void)
{
    const gsize cap = 700000;
    g_autoptr(SpuLaunch) launch = test_launch(LONG_LOOP, "");
    g_autoptr(SpuDebugger) debugger = spu_debugger_new(launch, cap);
    guint64 length = spu_machine_instructions(go(debugger, SPU_GO_ON, 0));
    g_assert_cmpuint(spu_debugger_checkpoint_bytes(debugger), <=, cap);
    g_assert_cmpuint(spu_machine_instructions(go(debugger, SPU_GO_BACK, 0)), ==, length - 1);
    assert_as_straight_run(launch, go(debugger, SPU_GO_TO_INSTRUCTION, length / 3));
    g_assert_cmpuint(spu_debugger_checkpoint_bytes(debugger), <=, cap);
    g_assert_cmpuint(spu_machine_instructions(go(debugger, SPU_GO_TO_REGISTER_WRITER, 4)), ==, 1);
}

static void test_lines_of_c(void)
{
    g_autoptr(SpuLaunch) launch = test_launch(".file 1 \"src/sum.c\"\n.loc 1 3; il $3,0\n.loc 1 4; il $4,2\n"
                                              "1: .loc 1 6; ai $3,$3,1; ai $3,$3,1\n"
                                              ".loc 1 4; ai $4,$4,-1; brnz $4,1b; stop",
                                              "");
    g_autoptr(SpuDebugger) debugger = spu_debugger_new(launch, SPU_CHECKPOINT_BYTES);
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_assert_cmpuint(spu_places_of_line(launch->program, "sum.c", 4, addresses), ==, 4);
    g_assert_cmpuint(spu_places_of_line(launch->program, "sum.c", 5, addresses), ==, 6);
    g_assert_cmpuint(spu_places_of_line(launch->program, "um.c", 4, addresses), ==, 0);
    const guint32 expected[] = {4, 16, 24, 8};
    g_assert_cmpmem(addresses->data, addresses->len * sizeof(guint32), expected, sizeof expected);
    go(debugger, SPU_GO_TO_ADDRESS, 8);
    spu_debugger_go(debugger, (SpuJourney){.course = SPU_GO_OVER, .by_compiled_lines = true}, NULL);
    g_assert_cmpuint(spu_machine_address(spu_debugger_machine(debugger)), ==, 16);
}

static void test_bytes_of_a_shuffle(void)
{
    g_autoptr(SpuLaunch) launch =
        test_launch("shufb $3,$4,$4,$5; rotqmbyi $3,$4,-15; a $3,$3,$3; stop", "--reg 5=u8:0x1f,0x80,0xc0,0xe0,0x23");
    g_autoptr(SpuMachine) machine = spu_launch_start(launch, 0);
    gint8 sources[SPU_QUAD_BYTES];
    g_assert_cmpuint(spu_trace_bytes(machine, sources), ==, 2);
    g_assert_cmpmem(sources, 6, ((gint8[]){31, SPU_NONE, SPU_NONE, SPU_NONE, 3, 0}), 6);
    spu_machine_jump(machine, 4);
    g_assert_cmpuint(spu_trace_bytes(machine, sources), ==, 1);
    g_assert_cmpmem(sources + 14, 2, ((gint8[]){SPU_NONE, 0}), 2);
    spu_machine_jump(machine, 8);
    g_assert_cmpuint(spu_trace_bytes(machine, sources), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/debugger/steps", test_steps);
    g_test_add_func("/debugger/both-directions", test_both_directions);
    g_test_add_func("/debugger/transfers", test_transfers);
    g_test_add_func("/debugger/lines-of-c", test_lines_of_c);
    g_test_add_func("/debugger/cap-on-memory", test_cap_on_memory);
    g_test_add_func("/debugger/traps-against-single-steps", test_traps_against_single_steps);
    g_test_add_func("/debugger/back-and-forward", test_back_and_forward);
    g_test_add_func("/debugger/bytes-of-a-shuffle", test_bytes_of_a_shuffle);
    return g_test_run();
}
