/* What each level reaches, and what is said when one cannot be used. Each bound is counted by hand in its comment. */
#include "analysis/hang.h"
#include "schedule/runs.h"
#include "support.h"

#define SECONDS 600 /* never reached */
#define LOOP(body) ".align 3\n.global f\nf: hbrr again,top\nnop\ntop:\n" body "\nagain: brnz $5,top\nbi $lr\n"
#define ADVANCE "ai $4,$4,16\nai $3,$3,16\nai $5,$5,-1"
#define SCALE "lqd $10,0($4)\nfm $11,$10,$7\nstqd $11,0($3)\n" ADVANCE

static bool says(const SpuOptimization *result, const char *words)
{
    for (guint i = 0; i < result->notes->len; i++) {
        g_autofree char *note = spu_phrase_word(result->notes->pdata[i], SPU_WORDING_ENGLISH);
        if (strstr(note, words))
            return true;
    }
    return false;
}

static void expect(const char *source, SpuOptimizeOptions options, double cycles, SpuLimit limit)
{
    options.seconds = SECONDS;
    g_autoptr(SpuOptimization) result = test_optimize(source, options);
    g_assert_cmpfloat(result->after.cycles, ==, cycles);
    g_assert_cmpint(result->bound.limit, ==, limit);
    g_assert_true(result->optimal);
    test_every_count(result, 20, options.promises.no_alias ? TEST_FAR_APART : 16);
}

static void test_levels(void)
{
    /* The load, the multiply and the store take 6 + 6 + 1 cycles, and the branch one more. */
    expect(LOOP(SCALE), (SpuOptimizeOptions){.level = SPU_LEVEL_REORDER}, 14, SPU_LIMIT_CHAIN);
    /* The next load can follow the store at once. */
    expect(LOOP(SCALE), (SpuOptimizeOptions){.level = SPU_LEVEL_PIPELINE}, 13, SPU_LIMIT_ALIAS);
    /* fm and three ai. */
    expect(LOOP(SCALE), (SpuOptimizeOptions){.level = SPU_LEVEL_PIPELINE, .promises.no_alias = true}, 4,
           SPU_LIMIT_EVEN_PIPE);
    /* Four loads, four stores and a branch. */
    expect(LOOP(SCALE), (SpuOptimizeOptions){SPU_LEVEL_PIPELINE, 4, .promises.no_alias = true}, 2.25,
           SPU_LIMIT_ODD_PIPE);
    expect(LOOP("lqd $10,0($4)\nfa $6,$6,$10\nstqd $6,0($3)\n" ADVANCE),
           (SpuOptimizeOptions){.level = SPU_LEVEL_PIPELINE, .promises.no_alias = true}, 6, SPU_LIMIT_RECURRENCE);
}

/* A channel can be used every sixth cycle. */
static void test_channel(void)
{
    expect(LOOP("lqd $10,0($4)\nwrch $ch28,$7\nai $4,$4,16\nai $5,$5,-1"),
           (SpuOptimizeOptions){SPU_LEVEL_PIPELINE, 2, {.no_alias = true}, .seconds = 0}, 6, SPU_LIMIT_ORDER);
}

static void test_exit_ahead_of_a_jump(void)
{
    static const char *const sources[] = {
        "f: hbrr again,top\ntop: brz $5,out\n" SCALE "\nagain: br top\nout: bi $lr\n",
        "f: nop\ntop: " SCALE "\nbiz $5,$lr\nbr top\n",
        "f: nop\ntop: lqd $10,0($4); ai $5,$5,-1; brz $5,1f\nfm $11,$10,$7\nstqd $11,0($3)\n"
        "ai $4,$4,16\nai $3,$3,16\nbr top\nstop\n1: stqd $10,0($6)\nbi $lr\n",
    };
    /* fm and three ai, as if the test had been at the end. */
    for (guint i = 0; i < G_N_ELEMENTS(sources); i++)
        expect(sources[i], (SpuOptimizeOptions){.level = SPU_LEVEL_PIPELINE, .promises.no_alias = true}, 4,
               SPU_LIMIT_EVEN_PIPE);
    g_autoptr(SpuOptimization) result =
        test_optimize(sources[0], (SpuOptimizeOptions){SPU_LEVEL_PIPELINE, 4, {.no_alias = true}, .seconds = 0});
    g_assert_cmpuint(result->unroll, ==, 4);
    test_runs_alike(result, (TestCall){0, TEST_FAR_APART});
    test_every_count(result, 20, TEST_FAR_APART);
}

static void test_local_function_that_begins_with_its_loop(void)
{
    expect("bi $lr\nf:\ntop: " SCALE "\nbrnz $5,top\nbi $lr\n",
           (SpuOptimizeOptions){.level = SPU_LEVEL_PIPELINE, .promises.no_alias = true}, 4, SPU_LIMIT_EVEN_PIPE);
}

static void test_renaming(void)
{
    const char *source = LOOP("lqd $10,0($4)\nstqd $10,0($3)\nlqd $10,16($4)\nstqd $10,16($3)\n" ADVANCE);
    /* Two loads of 6 cycles and a store each, one after the other; then side by side. */
    expect(source, (SpuOptimizeOptions){.level = SPU_LEVEL_REORDER, .promises.no_alias = true}, 15, SPU_LIMIT_CHAIN);
    expect(source, (SpuOptimizeOptions){.level = SPU_LEVEL_RENAME, .promises.no_alias = true}, 9, SPU_LIMIT_SEARCH);
}

static void test_same_every_time(void)
{
    SpuOptimizeOptions options = {SPU_LEVEL_PIPELINE, 3, {.no_alias = true}, .seconds = SECONDS};
    g_autoptr(SpuOptimization) first = test_optimize(LOOP(SCALE), options),
                               second = test_optimize(LOOP(SCALE), options);
    g_assert_true(g_bytes_equal(first->after.revision->source, second->after.revision->source));
}

static void test_nothing_to_gain(void)
{
    g_autoptr(SpuOptimization) result =
        test_optimize(LOOP("ai $5,$5,-1\nlnop\nfa $3,$3,$7"), (SpuOptimizeOptions){.level = SPU_LEVEL_PIPELINE});
    g_assert_null(result->change);
    g_assert_true(result->optimal);
}

static void test_reasons(void)
{
    static const struct {
        const char *source;
        guint unroll;
        const char *words;
    } cases[] = {
        {LOOP("brsl $lr,g\n" SCALE), 1, "call on line 6"},
        {LOOP("brz $7,1f\nai $6,$6,1\n1:" SCALE), 1, "branch on line 6"},
        {LOOP("lqd $5,0($4)\nfm $11,$5,$7\nstqd $11,0($3)\nai $4,$4,16"), 2, "trip count is unknown"},
        {LOOP("biz $7,$lr\n" SCALE), 1, "exit on line 6"},
        {LOOP(SCALE), 1, "--no-alias"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SpuOptimization) result = test_optimize(
            cases[i].source, (SpuOptimizeOptions){.level = SPU_LEVEL_PIPELINE, .unroll = cases[i].unroll});
        g_assert_true(says(result, cases[i].words));
    }
}

static void test_too_few_registers(void)
{
    g_autoptr(GString) source = g_string_new(".global f\nf:\ntop:\n" SCALE "\nbrnz $5,top\n");
    for (guint reg = 2; reg < 80; reg++)
        g_string_append_printf(source, "stqd $%u,%u($6)\n", reg, 16 * reg);
    g_string_append(source, "bi $lr\n");
    g_autoptr(SpuOptimization) result =
        test_optimize(source->str, (SpuOptimizeOptions){.level = SPU_LEVEL_PIPELINE, .promises.no_alias = true});
    g_assert_true(says(result, "Too few registers"));
    g_assert_cmpfloat(result->after.cycles, <, result->before.cycles);
    test_every_count(result, 8, TEST_FAR_APART);
}

/* Past 255 instructions the hint must be inside the loop. */
static void test_long_loops(void)
{
    for (guint copies = 16; copies <= 64; copies *= 4) {
        g_autofree char *source =
            g_strdup_printf(".global f\nf:\ntop:\n.rept %u\n" SCALE "\n.endr\nbrnz $5,top\nbi $lr\n", copies);
        g_autoptr(SpuOptimization) result =
            test_optimize(source, (SpuOptimizeOptions){.level = SPU_LEVEL_PIPELINE, .promises.no_alias = true});
        SpuHintedRun run = spu_hinted_run(result->after.revision->program, result->after.selection.first);
        g_assert_true(run.can_hang == (run.second_guard != SPU_NO_ADDRESS));
        g_assert_cmpfloat(result->after.cycles, <, 1.1 * (2 * copies + 1));
        test_runs_alike(result, (TestCall){3 * copies, TEST_FAR_APART});
    }
}

/* The run from `outer` is 44 instructions until the loop gets a prologue. */
static void test_run_into_loop(void)
{
    const char *source =
        ".align 3\n.global f\nf: hbrr jump,outer\njump: br outer\nouter:\n.rept 36\nai $7,$7,1\n.endr\n"
        "top:\n" SCALE "\nbrnz $5,top\nbi $lr\n";
    g_autoptr(SpuOptimization) result =
        test_optimize(source, (SpuOptimizeOptions){SPU_LEVEL_PIPELINE, 1, {.no_alias = true}, .seconds = 0});
    const SpuProgram *before = result->before.revision->program, *after = result->after.revision->program;
    SpuHintedRun run = spu_hinted_run(after, test_address(after, "outer"));
    g_assert_false(spu_hinted_run(before, test_address(before, "outer")).can_hang);
    g_assert_true(run.can_hang);
    g_assert_cmpuint(run.first_guard, !=, SPU_NO_ADDRESS);
    g_assert_cmpuint(run.second_guard, !=, SPU_NO_ADDRESS);
    g_assert_cmpfloat(result->after.cycles, ==, 4);
    test_every_count(result, 8, TEST_FAR_APART);
}

/* At each end of the range, an unrolled loop must not mistake its limit. */
static void test_limits_that_wrap(void)
{
    static const char *const starts[] = {"il $7,0", "il $7,-13", "ilhu $7,0x8000", "ilhu $7,0x7fff; iohl $7,0xfff3"};
    for (guint i = 0; i < 2 * G_N_ELEMENTS(starts); i++) {
        g_autofree char *source =
            g_strdup_printf(".global f\nf: %s\na $8,$7,$5\ntop: lqd $10,0($4)\nstqd $10,0($3)\n"
                            "ai $4,$4,16\nai $3,$3,16\nai $7,$7,1\n%s $5,$8,$7\nbrnz $5,top\nbi $lr\n",
                            starts[i / 2], i % 2 ? "cgt" : "clgt");
        g_autoptr(SpuOptimization) result =
            test_optimize(source, (SpuOptimizeOptions){SPU_LEVEL_RENAME, 4, {.no_alias = true}, .seconds = 0});
        g_assert_cmpuint(result->unroll, ==, 4);
        test_every_count(result, 16, TEST_FAR_APART);
    }
}

static void test_block(void)
{
    g_autoptr(SpuRevision) revision = test_revision(".global f\nf: lqd $10,0($4)\nai $10,$10,1\nstqd $10,0($3)\n"
                                                    "lqd $10,16($4)\nai $10,$10,2\nstqd $10,16($3)\nend: bi $lr\n");
    SpuSelection selection;
    g_assert_true(spu_selection_of_lines(revision->analysis, 2, 7, &selection, NULL));
    g_autoptr(SpuOptimization) result =
        spu_optimize(revision, &selection,
                     &(SpuOptimizeOptions){SPU_LEVEL_RENAME, 1, {.no_alias = true}, .seconds = SECONDS}, NULL, NULL);
    g_assert_cmpfloat(result->before.cycles, ==, 18);
    g_assert_cmpfloat(result->after.cycles, ==, 10);
    g_assert_cmpuint(test_address(result->after.revision->program, "end") % 8, ==, 0);
    test_every_count(result, 1, TEST_FAR_APART);
}

static void test_cancel(void)
{
    g_autoptr(SpuRevision) revision = test_revision(LOOP(SCALE));
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(SpuMessages) messages = spu_messages_new();
    SpuSelection selection = spu_selection_of_hottest(revision->analysis);
    g_cancellable_cancel(cancellable);
    g_assert_null(spu_optimize(revision, &selection,
                               &(SpuOptimizeOptions){SPU_LEVEL_PIPELINE, 1, {.no_alias = true}, .seconds = SECONDS},
                               &(SpuJob){.cancellable = cancellable}, messages));
    g_assert_nonnull(spu_messages_find(messages, "cancelled"));
}

static void test_sweep(void)
{
    static const guint factors[] = {1, 2, 3, 4, 6, 7};
    g_autoptr(SpuRevision) revision = test_revision(LOOP(SCALE));
    SpuSelection selection = spu_selection_of_hottest(revision->analysis);
    g_autoptr(GPtrArray) results = spu_optimize_sweep(
        revision, &selection, &(SpuOptimizeOptions){SPU_LEVEL_RENAME, 7, {.no_alias = true}, .seconds = 0}, NULL, NULL);
    g_assert_cmpuint(results->len, ==, G_N_ELEMENTS(factors));
    for (guint i = 0; i < results->len; i++)
        g_assert_cmpuint(((const SpuOptimization *)results->pdata[i])->unroll, ==, factors[i]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/optimize/levels", test_levels);
    g_test_add_func("/optimize/channel", test_channel);
    g_test_add_func("/optimize/exit-ahead-of-a-jump", test_exit_ahead_of_a_jump);
    g_test_add_func("/optimize/local-function-that-begins-with-its-loop",
                    test_local_function_that_begins_with_its_loop);
    g_test_add_func("/optimize/renaming", test_renaming);
    g_test_add_func("/optimize/same-every-time", test_same_every_time);
    g_test_add_func("/optimize/nothing-to-gain", test_nothing_to_gain);
    g_test_add_func("/optimize/reasons", test_reasons);
    g_test_add_func("/optimize/too-few-registers", test_too_few_registers);
    g_test_add_func("/optimize/long-loops", test_long_loops);
    g_test_add_func("/optimize/run-into-loop", test_run_into_loop);
    g_test_add_func("/optimize/limits-that-wrap", test_limits_that_wrap);
    g_test_add_func("/optimize/block", test_block);
    g_test_add_func("/optimize/cancel", test_cancel);
    g_test_add_func("/optimize/sweep", test_sweep);
    return g_test_run();
}
