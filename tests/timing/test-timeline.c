#include "analysis/figures.h"
#include "support.h"

static const char *const chain = "lqd $3,0($4); ai $5,$4,1; a $6,$5,$3; fa $7,$3,$3; il $3,0; a $8,$3,$6";

static void assert_indexes(GArray *indexes, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < indexes->len; i++)
        g_string_append_printf(text, i ? " %u" : "%u", g_array_index(indexes, guint, i));
    g_assert_cmpstr(text->str, ==, expected);
    g_array_unref(indexes);
}

static void test_dependences(void)
{
    g_autoptr(SpuRevision) revision = test_revision(chain);
    const SpuTimeline *timeline = revision->analysis->straight;
    g_assert_cmpint(timeline->events[2].blame, ==, 0);
    g_assert_cmpuint(timeline->events[2].issue.reg, ==, 3);
    g_assert_cmpint(timeline->events[3].blame, ==, -1);
    g_assert_cmpint(spu_timeline_producer(timeline, 5, 0), ==, 4);
    g_assert_cmpint(spu_timeline_producer(timeline, 5, 1), ==, 2);
    g_assert_cmpint(spu_timeline_producer(timeline, 0, 0), ==, -1);
    assert_indexes(spu_timeline_consumers(timeline, 0), "2 3");
    assert_indexes(spu_timeline_critical_path(timeline), "0 3");
}

static void test_slice(void)
{
    g_autoptr(SpuRevision) revision = test_revision(chain);
    g_autoptr(SpuTimeline) slice = spu_timeline_slice(revision->analysis->straight, 2, 4, 6);
    g_assert_cmpint(slice->events[0].issue.cycle, ==, 0);
    g_assert_cmpint(slice->events[0].blame, ==, -1);
    g_assert_cmpuint(slice->events[0].blame_origin, ==, 0);
    g_assert_cmpint(slice->events[3].blame, ==, 2);
}

static void test_resume(void)
{
    g_autoptr(SpuRevision) revision = test_revision(".rept 9\nlqd $3,0($4); mpy $5,$4,$4; fa $6,$4,$4; dfa $4,$5,$3\n"
                                                    "il $7,0; lnop; a $8,$7,$4\n.endr");
    const SpuTimeline *timeline = revision->analysis->straight;
    for (guint start = 0; start < timeline->n_events; start++) {
        SpuEngine engine;
        spu_timeline_resume(timeline, start, &engine);
        for (const SpuEvent *event = &timeline->events[start]; event < timeline->events + timeline->n_events; event++)
            g_assert_cmpint(spu_engine_step(&engine, &event->step, 0, 0).cycle, ==, event->issue.cycle);
    }
}

static void test_ghosts_show_carried_stalls(void)
{
    g_autoptr(SpuRevision) revision = test_revision("hbrr close,top; lnop; top: fa $3,$3,$4; close: brnz $5,top");
    SpuSelection loop = spu_selection_of_hottest(revision->analysis);
    g_autoptr(SpuTimeline) timeline = spu_selection_timeline(revision->analysis, &loop, SPU_VIEW_STEADY);
    g_assert_cmpuint(timeline->n_events, ==, 6);
    for (int i = 0; i < 6; i++) {
        const SpuEvent *event = &timeline->events[i];
        g_assert_true(event->iteration == i / 2 - 1);
        g_assert_cmpint(event->issue.cycle, ==, 6 * (i / 2 - 1));
        g_assert_true(event->dual);
        g_assert_cmpint(spu_issue_stall(&event->issue), ==, i % 2 ? 0 : 5);
        g_assert_cmpuint(event->blame_origin, ==, i % 2 ? SPU_NO_ADDRESS : loop.first);
    }
}

static void test_every_empty_cycle_has_a_culprit(void)
{
    static const struct {
        const char *body;
        SpuCycleKind cause;
        SpuOp culprit;
    } cases[] = {
        {"dfa $3,$4,$4", SPU_CYCLE_DOUBLE_PRECISION, SPU_OP_DFA},
        {"mpy $3,$4,$4; fa $5,$4,$4", SPU_CYCLE_FP_CONFLICT, SPU_OP_MPY},
        {"br .+8; nop", SPU_CYCLE_BRANCH_MISS, SPU_OP_BR},
        {"hbrr close,top\n.rept 10\nnop\n.endr", SPU_CYCLE_HINT, SPU_OP_HBRR},
        {".rept 128\nstqa $3,0\n.endr", SPU_CYCLE_FETCH, SPU_OP_STQA},
        {"rchcnt $3,$ch29", SPU_CYCLE_CHANNEL, SPU_OP_RCHCNT},
        {"wrch $ch1,$3; rchcnt $4,$ch0\n.rept 40\nnop\n.endr", SPU_CYCLE_CHANNEL, SPU_OP_WRCH},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = g_strdup_printf("hbrr close,top\ntop:\n%s\nclose: brnz $9,top", cases[i].body);
        g_autoptr(SpuRevision) revision = test_revision(source);
        SpuSelection loop = spu_selection_of_hottest(revision->analysis);
        g_autoptr(SpuTimeline) timeline = spu_selection_timeline(revision->analysis, &loop, SPU_VIEW_STEADY);
        guint n_stalls = 0;
        for (const SpuEvent *event = timeline->events; event < timeline->events + timeline->n_events; event++) {
            if (event->issue.empty == 0)
                continue;
            g_assert_cmpint(event->issue.cause, ==, cases[i].cause);
            g_assert_cmpint(spu_program_insn(revision->program, event->blame_origin)->op, ==, cases[i].culprit);
            n_stalls++;
        }
        g_assert_cmpuint(n_stalls, >=, 3);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/timeline/dependences", test_dependences);
    g_test_add_func("/timeline/slice", test_slice);
    g_test_add_func("/timeline/resume", test_resume);
    g_test_add_func("/timeline/ghosts", test_ghosts_show_carried_stalls);
    g_test_add_func("/timeline/culprits", test_every_empty_cycle_has_a_culprit);
    return g_test_run();
}
