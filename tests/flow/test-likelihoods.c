/* The counts of a run, from its report to the branches of a Program, and on across an edit. */
#include "support.h"
#include "transform/flow/flow.h"

#define SOURCE                                                                                                         \
    "f: il $3,8\n"                                                                                                     \
    "top: andi $4,$3,3\n"                                                                                              \
    "skip: brnz $4,next\n"                                                                                             \
    "ai $5,$5,1\n"                                                                                                     \
    "next: ai $3,$3,-1\n"                                                                                              \
    "close: brnz $3,top\n"                                                                                             \
    "bi $0\n"
#define REPORT(rows) "{\"profile\": {\"lines\": [" rows "]}}"
#define ROW(file, line, text, counts)                                                                                  \
    "{\"file\": \"" file "\", \"line\": " #line ", \"name\": \"" text "\", " counts "}"

static SpuLikelihoods *of_run(const SpuRevision *revision)
{
    g_autoptr(SpuMachine) machine = spu_machine_new(revision->program, NULL, SPU_MACHINE_TIMED);
    g_assert_cmpint(spu_machine_run(machine, NULL, NULL), ==, SPU_STATUS_RETURNED);
    SpuProfile *profile = spu_profile_new(machine, revision->analysis->flow);
    SpuLikelihoods *likelihoods = spu_likelihoods_of_profile(profile, revision->program);
    g_assert_cmpuint(spu_likelihoods_cycles(likelihoods, 0, SPU_ADDRESS_MASK), ==, spu_machine_cycles(machine));
    spu_profile_free(profile);
    return likelihoods;
}

static SpuLikelihoods *of_report(const SpuRevision *revision, const char *report, SpuMessages *messages)
{
    g_autofree char *path = test_scratch_path("run.json");
    test_scratch_write("run.json", report);
    return spu_likelihoods_read(path, revision->program, messages);
}

static double taken_at(const SpuLikelihoods *likelihoods, const SpuRevision *revision, const char *label)
{
    return spu_likelihoods_taken(likelihoods, revision->analysis, test_address(revision->program, label));
}

static void test_run(void)
{
    g_autoptr(SpuRevision) revision = test_revision(SOURCE);
    g_autoptr(SpuLikelihoods) likelihoods = of_run(revision);
    g_assert_cmpfloat(taken_at(likelihoods, revision, "skip"), ==, 6.0 / 8);
    g_assert_cmpfloat(taken_at(likelihoods, revision, "close"), ==, 7.0 / 8);
    const SpuFlow *flow = revision->analysis->flow;
    g_assert_cmpfloat(8 * spu_likelihoods_trip_cycles(likelihoods, flow, flow->loops, flow->loops->first), ==,
                      (double)spu_likelihoods_cycles(likelihoods, flow->loops->first, flow->loops->last));
    g_assert_cmpfloat(taken_at(NULL, revision, "skip"), ==, 0.5);
    g_assert_cmpfloat(taken_at(NULL, revision, "close"), >, 0.5);
}

static void test_report(void)
{
#define OWN ROW("elsewhere/test.s", 3, "brnz $4,next", "\"entries\": 4, \"taken\": 1")
#define NAMESAKE ROW("driver/test.s", 3, "brz $9,out", "\"entries\": 4, \"taken\": 4")
#define OTHER ROW("other.s", 3, "brnz $4,next", "\"entries\": 4, \"taken\": 4")
#define CHANGED ROW("test.s", 6, "brz $3,top", "\"entries\": 4, \"taken\": 0")
    g_autoptr(SpuRevision) revision = test_revision(SOURCE);
    g_autoptr(SpuLikelihoods) likelihoods =
        of_report(revision, "\xef\xbb\xbf" REPORT(OWN "," NAMESAKE "," OTHER "," CHANGED), NULL);
    g_assert_cmpfloat(taken_at(likelihoods, revision, "skip"), ==, 0.25);
    g_assert_cmpfloat(taken_at(likelihoods, revision, "close"), ==, taken_at(NULL, revision, "close"));
}

static void test_bad_reports(void)
{
    static const char *const reports[] = {"",
                                          "cycles: 5",
                                          "[]",
                                          "{\"profile\": 1}",
                                          REPORT(""),
                                          REPORT("1, null, {\"file\": 2, \"name\": [], \"line\": \"3\"}"),
                                          REPORT(ROW("test.s", 3, "brz $4,next", "\"entries\": 4"))};
    g_autoptr(SpuRevision) revision = test_revision(SOURCE);
    for (guint i = 0; i < G_N_ELEMENTS(reports); i++) {
        g_autoptr(SpuMessages) messages = spu_messages_new();
        g_assert_null(of_report(revision, reports[i], messages));
        g_assert_nonnull(spu_messages_find(messages, "bad-profile"));
    }
}

static void test_follow(void)
{
    g_autoptr(SpuRevision) revision = test_revision(SOURCE);
    g_autoptr(SpuLikelihoods) likelihoods = of_run(revision);
    g_autoptr(SpuEdit) edit = spu_edit_new();
    gsize closing = (gsize)(strstr(SOURCE, "brnz $3") - SOURCE);
    spu_edit_splice(edit, 0, 0, "nop\n\nlnop\n", -1);
    spu_edit_splice(edit, closing, closing + strlen("brnz $3,top"), "brhnz $3,top", -1);
    g_autoptr(SpuProposal) proposal = spu_proposal_new(revision, g_steal_pointer(&edit), NULL);
    SpuChange change = {.before = revision, .after = proposal->after, .edit = proposal->edit};
    g_autoptr(SpuLikelihoods) followed = spu_likelihoods_follow(likelihoods, &change);
    g_assert_cmpfloat(taken_at(followed, change.after, "skip"), ==, 6.0 / 8);
    g_assert_cmpfloat(taken_at(followed, change.after, "close"), ==, taken_at(NULL, change.after, "close"));
}

static void test_rare_way(void)
{
    g_autoptr(SpuRevision) revision = test_revision("f: il $3,8\n"
                                                    "top: brz $4,next\nwrch $ch28,$3\n"
                                                    "next: ai $3,$3,-1\nbrnz $3,top\nbi $0\n");
    const SpuLoop *loop = revision->analysis->flow->loops;
    g_autoptr(SpuLikelihoods) likelihoods = of_run(revision);
    g_assert_null(spu_lift_branchy(revision->analysis, &(SpuPromises){0}, NULL, loop));
    g_autoptr(SpuRoutine) routine = spu_lift_branchy(revision->analysis, &(SpuPromises){0}, likelihoods, loop);
    g_assert_cmpuint(routine->exits->len, ==, 1);
    g_assert_false(g_array_index(routine->exits, SpuCondition, 0).when_zero);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/likelihoods/run", test_run);
    g_test_add_func("/likelihoods/report", test_report);
    g_test_add_func("/likelihoods/bad-reports", test_bad_reports);
    g_test_add_func("/likelihoods/follow", test_follow);
    g_test_add_func("/likelihoods/rare-way", test_rare_way);
    return g_test_run();
}
