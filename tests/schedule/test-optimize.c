/* What each level reaches, and what is said when one cannot be used. Each bound is counted by hand in its comment. */
#include "analysis/hang.h"
#include "schedule/all.h"
#include "schedule/runs.h"
#include "support.h"

#define MOST_TRIPS 60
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

#define APART .promises.no_alias = true

static void expect(const char *source, SpuOptimizeOptions options, double cycles, SpuLimit limit)
{
    options.seconds = SECONDS;
    g_autoptr(SpuOptimization) result = test_optimize(source, options);
    g_assert_cmpfloat(result->after.cycles, ==, cycles);
    g_assert_cmpint(result->bound.limit, ==, limit);
    g_assert_true(result->optimal);
    g_assert_true(test_reaches_kernel(result, MOST_TRIPS));
    test_every_count(result, MOST_TRIPS, options.promises.no_alias ? TEST_FAR_APART : 16);
}

static void test_levels(void)
{
    /* The load, the multiply and the store take 6 + 6 + 1 cycles, and the branch one more. */
    expect(LOOP(SCALE), (SpuOptimizeOptions){.level = SPU_LEVEL_REORDER}, 14, SPU_LIMIT_CHAIN);
    /* The next load can follow the store at once. */
    expect(LOOP(SCALE), (SpuOptimizeOptions){SPU_LEVEL_PIPELINE, .unroll = 1}, 13, SPU_LIMIT_ALIAS);
    /* Four loads, four stores and a branch. */
    expect(LOOP(SCALE), (SpuOptimizeOptions){SPU_LEVEL_PIPELINE, 4, APART}, 2.25, SPU_LIMIT_ODD_PIPE);
    expect(LOOP("lqd $10,0($4)\nfa $6,$6,$10\nstqd $6,0($3)\n" ADVANCE),
           (SpuOptimizeOptions){SPU_LEVEL_PIPELINE, 2, APART}, 6, SPU_LIMIT_RECURRENCE);
}

/* Without the promise it is as fast, and still right at every distance. */
static void test_overlap_is_tested(void)
{
    g_autoptr(SpuOptimization) result =
        test_optimize(LOOP(SCALE), (SpuOptimizeOptions){SPU_LEVEL_REWRITE, 4, .seconds = SECONDS});
    g_assert_cmpfloat(result->after.cycles, ==, 2.25);
    g_assert_cmpuint(result->tricks->len, ==, 1);
    g_assert_true(test_reaches_kernel(result, MOST_TRIPS));
    for (gint32 gap = -64; gap <= 256; gap += 8)
        test_runs_alike(result, (TestCall){MOST_TRIPS, gap});
}

/* A channel can be used every sixth cycle. */
static void test_channel(void)
{
    expect(LOOP("lqd $10,0($4)\nwrch $ch28,$7\nai $4,$4,16\nai $5,$5,-1\nlnop\nnop\nlnop\nnop"),
           (SpuOptimizeOptions){SPU_LEVEL_PIPELINE, 1, APART}, 6, SPU_LIMIT_ORDER);
}

/* However high its count, a fast path would only cost its entry. */
static void test_loop_up_to_a_boundary(void)
{
    g_autoptr(SpuOptimization) result = test_optimize(
        "f: hbrr again,top\nnop\ntop: lqd $7,0($4)\nai $9,$4,13\nlqd $6,0($3)\ncbd $8,0($3)\nrotqby $7,$7,$9\n"
        "shufb $7,$7,$6,$8\nstqd $7,0($3)\nai $3,$3,1\nai $4,$4,1\nai $5,$5,-1\nbrz $5,out\nandi $9,$3,15\n"
        "again: brnz $9,top\nout: bi $lr\n",
        (SpuOptimizeOptions){.level = SPU_LEVEL_REWRITE});
    g_autofree char *text = test_source_of(result->after.revision);
    g_assert_null(strstr(text, "_fast"));
}

static void test_count_in_a_halfword(void)
{
    g_autoptr(SpuOptimization) result = test_optimize(
        ".align 3\n.global f\nf: hbrr again,top\nnop\ntop: lqd $10,0($4)\nmpyi $11,$10,3\nstqd $11,0($3)\n"
        "ai $4,$4,16\nai $3,$3,16\nahi $5,$5,-1\nagain: brhnz $5,top\nbi $lr\n",
        (SpuOptimizeOptions){.level = SPU_LEVEL_REWRITE});
    test_every_count(result, MOST_TRIPS, TEST_FAR_APART);
    for (guint count = 1; count <= MOST_TRIPS; count++)
        g_assert_cmpint(test_cycles(result->after.revision, count), <=,
                        test_cycles(result->before.revision, count) + 6);
    g_assert_cmpint(test_cycles(result->after.revision, MOST_TRIPS), <,
                    test_cycles(result->before.revision, MOST_TRIPS));
}

static void test_other_shapes(void)
{
    static const char *const sources[] = {
        "f: hbrr again,top\ntop: brz $5,out\n" SCALE "\nagain: br top\nout: bi $lr\n",
        "f: nop\ntop: " SCALE "\nbiz $5,$lr\nbr top\n",
        "f: br test\ntop: lqd $10,0($4)\nfm $11,$10,$7\nstqd $11,0($3)\nai $4,$4,16\nai $3,$3,16\n"
        "test: ai $5,$5,-1\nbrnz $5,top\nbi $lr\n",
        "bi $lr\nf:\ntop: " SCALE "\nbrnz $5,top\nbi $lr\n",
        ".global f\n.set f,top\ntop: " SCALE "\nbrnz $5,top\nbi $lr\n",
        ".macro scale\n.Lscale\\@: " SCALE "\nbrnz $5,.Lscale\\@\n.endm\n.global f\nf: nop\ntop: scale\nbi $lr\n",
        ".global f\nf: hbrr .L6+4,top\ntop: " SCALE "\n.L6: nop\nbrnz $5,top\nbi $lr\n",
    };
    for (guint i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_autoptr(SpuOptimization) result =
            test_optimize(sources[i], (SpuOptimizeOptions){SPU_LEVEL_REWRITE, 4, APART});
        g_assert_cmpfloat(result->after.cycles, <, 4);
        g_assert_true(test_reaches_kernel(result, MOST_TRIPS));
        test_every_count(result, MOST_TRIPS, TEST_FAR_APART);
    }
}

static void test_short_counts_pay_little(void)
{
    static const char *const sources[] = {LOOP(SCALE), ".global f\nf: nop\ntop: " SCALE "\nbrnz $5,top\nbi $lr\n"};
    for (guint i = 0; i < G_N_ELEMENTS(sources); i++) {
        for (SpuLevel level = SPU_LEVEL_RENAME; level < SPU_N_LEVELS; level++) {
            g_autoptr(SpuOptimization) result = test_optimize(sources[i], (SpuOptimizeOptions){.level = level});
            g_assert_nonnull(result->change);
            for (guint count = 1; count <= MOST_TRIPS; count++)
                g_assert_cmpint(test_cycles(result->after.revision, count), <=,
                                test_cycles(result->before.revision, count) + 6);
        }
    }
}

/* Three rows of $5 quadwords. Each row that is no multiple of four falls back on the original for its last trips. */
static void test_nest(void)
{
    const char *source = ".global f\nf: il $8,3\nrow: hbrr again,top\nori $9,$5,0\ntop: lqd $10,0($4)\nfm $11,$10,$7\n"
                         "stqd $11,0($3)\nai $4,$4,16\nai $3,$3,16\nai $9,$9,-1\nagain: brnz $9,top\nai $3,$3,32\n"
                         "ai $8,$8,-1\nbrnz $8,row\nbi $lr\n";
    g_autoptr(SpuOptimization) result = test_optimize(source, (SpuOptimizeOptions){SPU_LEVEL_REWRITE, .unroll = 4});
    g_autofree char *text = test_source_of(result->after.revision);
    g_assert_nonnull(strstr(text, "_row:"));
    g_assert_true(strstr(text, "borrowed") < strstr(text, "_row:"));
    for (gint32 gap = 0; gap <= 1024; gap += 512)
        test_every_count(result, MOST_TRIPS, gap);
    for (guint count = result->threshold; count <= MOST_TRIPS; count++)
        g_assert_cmpint(test_cycles(result->after.revision, count), <, test_cycles(result->before.revision, count));
}

static void test_renaming(void)
{
    const char *source = LOOP("lqd $10,0($4)\nstqd $10,0($3)\nlqd $10,16($4)\nstqd $10,16($3)\n" ADVANCE);
    /* Two loads of 6 cycles and a store each, one after the other; then side by side. */
    expect(source, (SpuOptimizeOptions){SPU_LEVEL_REORDER, APART}, 15, SPU_LIMIT_CHAIN);
    expect(source, (SpuOptimizeOptions){SPU_LEVEL_RENAME, APART}, 9, SPU_LIMIT_SEARCH);
}

static void test_promises_are_named_for_a_gain(void)
{
    g_autoptr(SpuOptimization) scale =
        test_optimize(LOOP(SCALE), (SpuOptimizeOptions){SPU_LEVEL_PIPELINE, .unroll = 1});
    const SpuProspect *first = &g_array_index(scale->prospects, SpuProspect, 0);
    g_assert_cmpuint(scale->prospects->len, >, 0);
    g_assert_true(first->promise.no_alias);
    g_assert_cmpfloat(first->cycles, >, 4);
    g_autoptr(SpuOptimization) sum =
        test_optimize(LOOP("lqd $10,0($4)\nmpy $10,$10,$10\na $3,$3,$10\nai $4,$4,16\nai $5,$5,-1"),
                      (SpuOptimizeOptions){.level = SPU_LEVEL_PIPELINE});
    for (guint i = 0; i < sum->prospects->len; i++)
        g_assert_true(g_array_index(sum->prospects, SpuProspect, i).promise.has_returns);
}

static void test_trace(void)
{
    g_autoptr(GString) trace = g_string_new(NULL);
    g_autoptr(SpuOptimization) result =
        test_optimize(LOOP("lqd $10,0($4)\nnor $10,$10,$10\nand $10,$7,$10\nstqd $10,0($3)\n" ADVANCE),
                      (SpuOptimizeOptions){SPU_LEVEL_REWRITE, 1, .trace = trace});
    g_assert_nonnull(strstr(trace->str, "line 6, lift\n"));
    g_assert_nonnull(strstr(trace->str, "= andc "));
    g_assert_true(result->is_rewritten);
}

static void test_same_every_time(void)
{
    SpuOptimizeOptions options = {SPU_LEVEL_PIPELINE, 3, APART, .seconds = SECONDS};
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
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SpuOptimization) result = test_optimize(
            cases[i].source, (SpuOptimizeOptions){.level = SPU_LEVEL_PIPELINE, .unroll = cases[i].unroll});
        g_assert_true(says(result, cases[i].words));
    }
}

/* Every register is live, so all are borrowed; and where the code is no function, it has no stack to save them on. */
static void test_few_registers(void)
{
    for (guint returns = 0; returns < 2; returns++) {
        g_autoptr(GString) source =
            g_string_new(".global f\nf: hbrr again,top\nnop\ntop:\n" SCALE "\nagain: brnz $5,top\n");
        for (guint reg = 2; reg < 80; reg++)
            g_string_append_printf(source, "stqd $%u,%u($6)\n", reg, 16 * reg);
        g_string_append(source, returns ? "bi $lr\n" : "ori $2,$lr,0\nbi $2\n");
        g_autoptr(SpuOptimization) result = test_optimize(source->str, (SpuOptimizeOptions){SPU_LEVEL_PIPELINE, APART});
        g_autofree char *text = test_source_of(result->after.revision);
        g_assert_cmpfloat(result->after.cycles, <, returns ? 3 : result->before.cycles);
        g_assert_true(returns ? strstr(text, "borrowed") != NULL : says(result, "Too few registers"));
        test_every_count(result, MOST_TRIPS, TEST_FAR_APART);
    }
}

static void test_loop_of_many_pieces(void)
{
    const char *source =
        ".global f\nf:\ntop:\n.rept 40\n.irp r,10,11,12,13\n.rept 8\nroti $\\r,$\\r,3\n.endr\n.endr\n.endr\n"
        "ai $5,$5,-1\nbrnz $5,top\nbi $lr\n";
    g_autoptr(SpuOptimization) result = test_optimize(source, (SpuOptimizeOptions){.level = SPU_LEVEL_REWRITE});
    g_assert_cmpfloat(result->after.cycles, <, result->before.cycles / 3);
    test_every_count(result, 2, TEST_FAR_APART);
}

/* Past 255 instructions the hint must be inside the loop. */
static void test_long_loops(void)
{
    for (guint copies = 16; copies <= 64; copies *= 4) {
        g_autofree char *source =
            g_strdup_printf(".global f\nf:\ntop:\n.rept %u\n" SCALE "\n.endr\nbrnz $5,top\nbi $lr\n", copies);
        g_autoptr(SpuOptimization) result = test_optimize(source, (SpuOptimizeOptions){SPU_LEVEL_PIPELINE, 1, APART});
        SpuHintedRun run = spu_hinted_run(result->after.revision->program, result->after.selection.first);
        g_assert_true(run.can_hang == (run.second_guard != SPU_NO_ADDRESS));
        g_assert_cmpfloat(result->after.cycles, <, 1.1 * (2 * copies + 1));
        test_runs_alike(result, (TestCall){12 * copies, TEST_FAR_APART});
    }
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
        g_autoptr(SpuOptimization) result = test_optimize(source, (SpuOptimizeOptions){SPU_LEVEL_RENAME, 4, APART});
        g_assert_cmpuint(result->unroll, ==, 4);
        test_every_count(result, MOST_TRIPS, TEST_FAR_APART);
    }
}

static void test_block(void)
{
    g_autoptr(SpuRevision) revision = test_revision(".global f\nf: lqd $10,0($4)\nai $10,$10,1\nstqd $10,0($3)\n"
                                                    "lqd $10,16($4)\nai $10,$10,2\nstqd $10,16($3)\nend: bi $lr\n");
    SpuSelection selection;
    g_assert_true(spu_selection_of_lines(revision->analysis, 2, 7, &selection, NULL));
    g_autoptr(SpuOptimization) result = spu_optimize(
        revision, &selection, &(SpuOptimizeOptions){SPU_LEVEL_RENAME, 1, APART, .seconds = SECONDS}, NULL, NULL);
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
                               &(SpuOptimizeOptions){SPU_LEVEL_PIPELINE, 1, APART, .seconds = SECONDS},
                               &(SpuJob){.cancellable = cancellable}, messages));
    g_assert_nonnull(spu_messages_find(messages, "cancelled"));
}

static void test_sweep(void)
{
    static const guint factors[] = {1, 2, 3, 4, 6, 7};
    g_autoptr(SpuRevision) revision = test_revision(LOOP(SCALE));
    SpuSelection selection = spu_selection_of_hottest(revision->analysis);
    g_autoptr(GPtrArray) results =
        spu_optimize_sweep(revision, &selection, &(SpuOptimizeOptions){SPU_LEVEL_RENAME, 7, APART}, NULL, NULL);
    g_assert_cmpuint(results->len, ==, G_N_ELEMENTS(factors));
    for (guint i = 0; i < results->len; i++)
        g_assert_cmpuint(((const SpuOptimization *)results->pdata[i])->unroll, ==, factors[i]);
}

static void test_all(void)
{
    g_autoptr(SpuRevision) revision = test_revision(".global g\ng: bi $lr\n.global h\nh: hbrr 2f,1f\n1:" SCALE
                                                    "\n2: brnz $5,1b\nbi $lr\n" LOOP(SCALE));
    SpuOptimizeOptions options = {SPU_LEVEL_REWRITE, .unroll = 2};
    g_autoptr(SpuOverhaul) all = spu_optimize_all(revision, &options, NULL, NULL, NULL);
    g_autoptr(SpuOverhaul) one = spu_optimize_all(revision, &options, (const char *const[]){"f", NULL}, NULL, NULL);
    const SpuFunctionRow *rows = &g_array_index(all->rows, SpuFunctionRow, 0);
    g_assert_cmpuint(all->rows->len, ==, 3);
    g_assert_cmpstr(rows[2].name, ==, "g");
    g_assert_nonnull(rows[2].reason);
    for (guint i = 0; i < 2; i++) {
        g_assert_cmpint(rows[i].measure, ==, SPU_MEASURE_ITERATION);
        g_assert_cmpfloat(rows[i].after, <, rows[i].before / 2);
    }
    g_assert_cmpint(rows[0].growth + rows[1].growth, <=, all->budget);
    g_assert_cmpuint(one->rows->len, ==, 1);
    g_assert_cmpuint(spu_program_code_bytes(one->after->program), <, spu_program_code_bytes(all->after->program));
    test_every_count(&(SpuOptimization){.before.revision = revision, .after.revision = all->after}, MOST_TRIPS, 16);
}

/* With the local store full, a loop gets only what takes no room. */
static void test_budget(void)
{
    g_autoptr(SpuRevision) revision = test_revision(LOOP(SCALE) ".bss\n.space 256000\n");
    g_autoptr(SpuOverhaul) all =
        spu_optimize_all(revision, &(SpuOptimizeOptions){.level = SPU_LEVEL_REWRITE}, NULL, NULL, NULL);
    g_assert_cmpint(all->budget, ==, 0);
    g_assert_cmpuint(spu_program_code_bytes(all->after->program), <=, spu_program_code_bytes(revision->program));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/optimize/levels", test_levels);
    g_test_add_func("/optimize/overlap-is-tested", test_overlap_is_tested);
    g_test_add_func("/optimize/channel", test_channel);
    g_test_add_func("/optimize/other-shapes", test_other_shapes);
    g_test_add_func("/optimize/short-counts-pay-little", test_short_counts_pay_little);
    g_test_add_func("/optimize/nest", test_nest);
    g_test_add_func("/optimize/renaming", test_renaming);
    g_test_add_func("/optimize/promises-are-named-for-a-gain", test_promises_are_named_for_a_gain);
    g_test_add_func("/optimize/trace", test_trace);
    g_test_add_func("/optimize/same-every-time", test_same_every_time);
    g_test_add_func("/optimize/nothing-to-gain", test_nothing_to_gain);
    g_test_add_func("/optimize/reasons", test_reasons);
    g_test_add_func("/optimize/few-registers", test_few_registers);
    g_test_add_func("/optimize/loop-of-many-pieces", test_loop_of_many_pieces);
    g_test_add_func("/optimize/long-loops", test_long_loops);
    g_test_add_func("/optimize/limits-that-wrap", test_limits_that_wrap);
    g_test_add_func("/optimize/block", test_block);
    g_test_add_func("/optimize/cancel", test_cancel);
    g_test_add_func("/optimize/sweep", test_sweep);
    g_test_add_func("/optimize/all", test_all);
    g_test_add_func("/optimize/budget", test_budget);
    g_test_add_func("/optimize/loop-up-to-a-boundary", test_loop_up_to_a_boundary);
    g_test_add_func("/optimize/count-in-a-halfword", test_count_in_a_halfword);
    return g_test_run();
}
