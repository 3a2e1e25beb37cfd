/* Timelines short enough to check by hand against docs/model.md, and the engine's saved state. */
#include "support.h"
#include "timing/steady.h"

typedef struct {
    const char *name;
    const SpuCpu *cpu;
    const char *source;
    const char *issues; /* each instruction's cycle, with its stall and cause if it has one */
} Case;

static const Case straight_cases[] = {
    {"pair", &spu_cpu_cell, "il $3,0; fsmbi $4,0; il $5,0; fsmbi $6,0", "0 0 1 1"},
    {"odd-first", &spu_cpu_cell, "fsmbi $4,0; il $3,0; fsmbi $6,0; il $5,0", "0 1 2 3"},
    {"second-not-ready", &spu_cpu_cell, "il $3,0; rotqbyi $4,$3,1; il $5,0; lnop", "0 2(2 dependency) 3 3"},
    {"latencies", &spu_cpu_cell, "lqa $3,0; shli $3,$3,1; fa $3,$3,$3; mpy $3,$3,$3; cntb $3,$3; fsm $3,$3; a $3,$3,$3",
     "0 6(5 dependency) 10(3 dependency) 16(5 dependency) 23(6 dependency) 27(4 dependency) 31(3 dependency)"},
    {"destination-is-read", &spu_cpu_cell, "lqa $3,0; iohl $3,1", "0 6(5 dependency)"},
    {"store-waits-for-data", &spu_cpu_cell, "lqa $3,0; stqa $3,16", "0 6(5 dependency)"},
    {"memory-is-no-dependence", &spu_cpu_cell, "stqa $3,0; lqa $4,0", "0 1"},
    {"later-write-replaces", &spu_cpu_cell, "lqa $3,0; il $3,0; ai $4,$3,1", "0 1 3(1 dependency)"},
    {"dummy-register", &spu_cpu_cell, "heqi $3,$4,1; ai $5,$3,1", "0 1"},
    {"multiply-then-float", &spu_cpu_cell, "mpy $3,$4,$4; fa $5,$4,$4", "0 2(1 fp_conflict)"},
    {"double-blocks", &spu_cpu_cell, "dfa $3,$4,$4; lnop; dfa $5,$3,$3", "0 7(6 double_precision) 13(5 dependency)"},
    {"edp-pairs", &spu_cpu_edp, "dfa $3,$4,$4; lnop; dfa $5,$3,$3", "0 0 9(8 dependency)"},
    {"edp-slips", &spu_cpu_edp, "mpy $3,$4,$4; dfa $5,$4,$4", "0 2(1 fp_conflict)"},
    {"front-end-is-free", &spu_cpu_cell, "sync; br .+4; rdch $3,$ch8; rdch $4,$ch8", "0 1 2 3"},
};

/* Each goes straight through, so a branch to the next word counts as falling through. */
static const Case run_cases[] = {
    {"sync", &spu_cpu_cell, "sync; nop", "0 18(17 branch_miss)"},
    {"channel-retry", &spu_cpu_cell, "rdch $3,$ch8; rdch $4,$ch8", "0 19(18 channel)"},
    {"event-channels-are-one", &spu_cpu_cell, "wrch $ch1,$3; wrch $ch2,$3", "0 19(18 channel)"},
    {"other-channels", &spu_cpu_cell, "wrch $ch16,$3; wrch $ch17,$3", "0 1"},
    {"hint-gate", &spu_cpu_cell, "hbrr .+32,.+36; lnop; lnop", "0 1 11(9 hint)"},
    {"hint-without-gate", &spu_cpu_cell, "hbrr .+28,.+32; lnop; lnop", "0 1 2"},
};

static void assert_issues(const Case *self, SpuEngine *engine)
{
    g_autoptr(SpuProgram) program = test_program(self->source);
    g_autoptr(GString) issues = g_string_new(NULL);
    for (guint32 address = 0; spu_program_is_code(program, address); address += 4) {
        SpuStep step = spu_step_make(spu_program_insn(program, address), address);
        SpuIssue issue = spu_engine_step(engine, &step, address + 4, 0);
        g_string_append_printf(issues, address ? " %d" : "%d", (int)issue.cycle);
        if (spu_issue_stall(&issue))
            g_string_append_printf(issues, "(%d %s)", (int)spu_issue_stall(&issue), spu_cycle_kind_key(issue.cause));
    }
    g_assert_cmpstr(issues->str, ==, self->issues);
}

static void test_straight(gconstpointer data)
{
    SpuEngine engine;
    spu_engine_init_straight(&engine, ((const Case *)data)->cpu);
    assert_issues(data, &engine);
}

static void test_run(gconstpointer data)
{
    SpuEngine engine;
    spu_engine_init_run(&engine, ((const Case *)data)->cpu, 0);
    assert_issues(data, &engine);
}

/* A loop from @top of every kind of instruction that the engine tells apart, some with long runs of loads. */
static GArray *random_loop(GRand *rand, guint32 top)
{
    static const SpuOp ops[] = {SPU_OP_A,    SPU_OP_FA,     SPU_OP_MPY,  SPU_OP_NOP,  SPU_OP_LNOP, SPU_OP_SHUFB,
                                SPU_OP_STQD, SPU_OP_RCHCNT, SPU_OP_HBRR, SPU_OP_BRNZ, SPU_OP_DFA,  SPU_OP_SYNC};
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(SpuStep));
    gint32 count = g_rand_int_range(rand, 1, 200), variety = g_rand_int_range(rand, 1, G_N_ELEMENTS(ops) + 1);
    gint32 rarity = g_rand_boolean(rand) ? 1 : 20;
    for (gint32 i = 0; i < count; i++) {
        SpuOp op = g_rand_int_range(rand, 0, rarity) ? SPU_OP_LQA : ops[g_rand_int_range(rand, 0, variety)];
        SpuInsn insn =
            spu_insn_decode(spu_ops[i + 1 < count ? op : SPU_OP_BRNZ].base_word | (g_rand_int(rand) & 0x387));
        SpuStep step = spu_step_make(&insn, top + 4 * i);
        if (insn.flags & SPU_IS_HINT) {
            step.hint_branch = top + 4 * (g_rand_boolean(rand) ? count - 1 : g_rand_int_range(rand, 0, count));
            step.hint_target = top;
        }
        g_array_append_val(steps, step);
    }
    return steps;
}

static bool is_same_event(const SpuEvent *found, const SpuEvent *expected, gint32 first, gint64 zero)
{
    return found->issue.cycle == expected->issue.cycle - zero && found->dual == expected->dual &&
           found->blame == MAX(expected->blame - first, -1) &&
           (found->blame < 0 || found->blame_origin == expected->blame_origin);
}

/* @plain has every issue of 80 passes. */
static void assert_recorded_passes_occur(const SpuTimeline *timeline, const SpuTimeline *plain, guint n_steps)
{
    for (guint first = 20 * n_steps; first < 77 * n_steps; first += n_steps) {
        const SpuEvent *from = plain->events + first;
        guint same = 0;
        while (same < timeline->n_events &&
               is_same_event(&timeline->events[same], &from[same], (gint32)first, from[n_steps].issue.cycle))
            same++;
        if (same == 3 * n_steps)
            return;
    }
    g_assert_not_reached();
}

/* The steady view stops at the first repeated state, and a run resumes from saved ones. Both must equal plain
 * stepping. */
static void test_saved_state(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (guint trial = 0; trial < 200; trial++) {
        const SpuCpu *cpu = trial % 4 ? &spu_cpu_cell : &spu_cpu_edp;
        guint32 top = 4 * g_rand_int_range(rand, 0, 64);
        g_autoptr(GArray) steps = random_loop(rand, top);
        SpuPass pass = {&g_array_index(steps, SpuStep, 0), steps->len,
                        trial % 3 ? top + 4 * (steps->len - 1) : SPU_NO_ADDRESS, top};
        SpuEngine plain, resumed;
        spu_engine_init_run(&plain, cpu, top);
        spu_engine_set_hint(&plain, pass.hint_branch, pass.hint_target);
        resumed = plain;

        g_autoptr(SpuTimeline) stepped = spu_timeline_new(cpu, 0);
        for (guint i = 0; i < 80 * pass.n_steps; i++) {
            const SpuStep *step = &pass.steps[i % pass.n_steps];
            guint32 next = pass.steps[(i + 1) % pass.n_steps].address;
            SpuIssue expected = spu_timeline_step(stepped, &plain, step, next)->issue;
            SpuIssue found = spu_engine_step(&resumed, step, next, 0);
            g_assert_cmpint(found.cycle, ==, expected.cycle);
            g_assert_cmpint(found.cause, ==, expected.cause);
            if (i % 7 == 0) {
                SpuEngineKey key;
                spu_engine_save(&resumed, &key);
                spu_engine_init_run(&resumed, cpu, 0);
                spu_engine_restore(&resumed, &key, found.cycle);
            }
        }
        double cycles = (double)(plain.cycle - stepped->events[20 * pass.n_steps - 1].issue.cycle) / 60;
        SpuSteady steady;
        g_autoptr(SpuTimeline) timeline = spu_steady_record(cpu, &pass, &steady);
        g_assert_cmpfloat(spu_steady_measure(cpu, &pass).cycles, ==, cycles);
        g_assert_cmpfloat(steady.cycles, ==, cycles);
        assert_recorded_passes_occur(timeline, stepped, pass.n_steps);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(straight_cases); i++) {
        g_autofree char *name = g_strconcat("/engine/straight/", straight_cases[i].name, NULL);
        g_test_add_data_func(name, &straight_cases[i], test_straight);
    }
    for (guint i = 0; i < G_N_ELEMENTS(run_cases); i++) {
        g_autofree char *name = g_strconcat("/engine/run/", run_cases[i].name, NULL);
        g_test_add_data_func(name, &run_cases[i], test_run);
    }
    g_test_add_func("/engine/saved-state", test_saved_state);
    return g_test_run();
}
