/* The text that the optimizer writes. */
#include "schedule/runs.h"
#include "support.h"

#define AHEAD "\xef\xbb\xbf# caf\xe9\r\n  .equ src, 4\r\n  .equ px, 10\r\n  .global f\r\nf:\r\n"
#define BEHIND "  bi    $lr   # no line end"

static const SpuOptimizeOptions pipeline = {SPU_LEVEL_PIPELINE, 1, {.no_alias = true}, .seconds = 0};

static guint occurrences(const char *text, const char *part)
{
    g_auto(GStrv) pieces = g_strsplit(text, part, -1);
    return g_strv_length(pieces) - 1;
}

static char *optimized(const char *source, SpuOptimizeOptions options)
{
    g_autoptr(SpuOptimization) result = test_optimize(source, options);
    g_assert_nonnull(result->change);
    test_every_count(result, 40, TEST_FAR_APART);
    return test_source_of(result->after.revision);
}

static void test_keeps_what_the_user_wrote(void)
{
    const char *source = AHEAD "top:  # the label's\r\n"
                               "  # above the load\r\n"
                               "  lqd   $px, 2*16($src)   # na\xefve\r\n"
                               "  lnop                    # on padding\r\n"
                               "  /* two\r\n     lines */\r\n"
                               "  FM    $11, $px, $7\r\n"
                               "  stqd  $11, 0($3)\r\n"
                               "  ai $src,$src,16 ; ai $3,$3,16 ; ai $5,$5,-1\r\n"
                               "  brnz  $5, top\r\n" BEHIND;
    g_autofree char *text = optimized(source, pipeline);
    g_assert_true(g_str_has_prefix(text, AHEAD));
    g_assert_nonnull(strstr(text, BEHIND));
    g_assert_cmpuint(occurrences(text, "\n"), ==, occurrences(text, "\r\n"));
    for (const char *const *once = (const char *const[]){"top:  # the label's", "# above the load", "# on padding",
                                                         "/* two\r\n     lines */", "# Kernel", NULL};
         *once; once++)
        g_assert_cmpuint(occurrences(text, *once), ==, 1);
    g_assert_cmpuint(occurrences(text, "# na\xefve"), >=, 1);
    g_assert_cmpuint(occurrences(text, "lqd   $px"), >, 1);
    g_assert_nonnull(strstr(text, "FM    $"));
}

static void test_blocks_keep_the_style(void)
{
    g_autofree char *text = optimized("f:\tnop\ntop:\tlqd\t$10, 0($4)\n\tbrz\t$10, on\n\til\t$10, 1\n"
                                      "on:\tmpy\t$11, $10, $7\n\tstqd\t$11, 0($3)\n\tai\t$4, $4, 16\n"
                                      "\tai\t$5, $5, -1\n\tbrnz\t$5, top\n\tbi\t$lr\n",
                                      pipeline);
    g_assert_cmpuint(occurrences(text, "\t\n"), ==, 0);
    g_assert_cmpuint(occurrences(text, ","), ==, occurrences(text, ", "));
}

static void test_macros_and_symbols(void)
{
    g_autofree char *text = optimized(".macro step r\nlqd \\r,i*16($4)\nlqr $12,table+i*16\na \\r,\\r,$12\n"
                                      "stqd \\r,i*16($3)\n.set i,i+1\n.endm\n"
                                      ".global f\nf: hbrr 2f,1f\ntop:\n1: .set i,0\nstep $10\nstep $11\n"
                                      "ai $4,$4,32\nai $3,$3,32\nai $5,$5,-1\n2: brnz $5,1b; il $3,i\nbi $lr\n"
                                      ".data\n.align 4\ntable: .long 1,2,3,4,5,6,7,8\n",
                                      pipeline);
    g_assert_nonnull(strstr(text, "\nstep $10\nstep $11\n"));
    g_assert_cmpuint(occurrences(text, "lqr"), >, 2);
}

static void test_pixels_follow(void)
{
    const char *source = ".global f\nf:\n# spuvis: 4 samples\ntop: lqd $10,0($4)\nstqd $10,0($3)\nai $4,$4,16\n"
                         "ai $3,$3,16\nai $5,$5,-1\nbrnz $5,top\nbi $lr\n";
    for (guint unroll = 1; unroll <= 3; unroll++) {
        g_autoptr(SpuOptimization) result =
            test_optimize(source, (SpuOptimizeOptions){SPU_LEVEL_PIPELINE, unroll, {.no_alias = true}, .seconds = 0});
        SpuSelection reopened = spu_selection_of_loop(result->after.revision->analysis, result->after.selection.loop);
        g_assert_cmpfloat(reopened.pixels, ==, 4 * result->iterations);
        g_assert_cmpstr(reopened.unit, ==, "sample");
    }
}

static void test_reopens_at_the_kernel(void)
{
    const char *source = ".global f\nf:\ntop: lqd $10,0($4)\nnop\nlnop\nnop\nlnop\nnop\nlnop\nnop\nlnop\n"
                         "stqd $10,0($3)\nai $4,$4,16\nai $3,$3,16\nai $5,$5,-1\nbrnz $5,top\nbi $lr\n";
    g_autoptr(SpuOptimization) result =
        test_optimize(source, (SpuOptimizeOptions){SPU_LEVEL_PIPELINE, 2, {.no_alias = true}, .seconds = 0});
    const SpuAnalysis *analysis = result->after.revision->analysis;
    SpuSelection reopened = spu_selection_of_hottest(analysis);
    g_assert_cmpuint(analysis->flow->n_loops, ==, 2);
    g_assert_cmpuint(reopened.loop->n_instructions, <, result->before.selection.loop->n_instructions);
    g_assert_true(reopened.loop == result->after.selection.loop);
    g_assert_cmpfloat(reopened.pixels, ==, 32);
}

static void test_refusals(void)
{
    static const char *const sources[] = {
        "top: lqr $3,.+64\nfm $3,$3,$3\nstqd $3,0($6)\nbrnz $5,top\n",
        "br .+16\ntop: lqd $3,0($4)\nstqd $3,0($6)\nbrnz $5,top\nbi $lr\n",
        "il $3,end-top\ntop: lqd $7,0($4)\nstqd $7,0($6)\nbrnz $5,top\nend: bi $lr\n",
    };
    for (guint i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_autoptr(SpuRevision) revision = test_revision(sources[i]);
        g_autoptr(SpuMessages) messages = spu_messages_new();
        SpuSelection selection = spu_selection_of_hottest(revision->analysis);
        g_autoptr(SpuOptimization) result = spu_optimize(revision, &selection, &pipeline, NULL, messages);
        g_assert_true(result ? !result->change : spu_messages_find(messages, "cannot-optimize") != NULL);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/source/keeps-what-the-user-wrote", test_keeps_what_the_user_wrote);
    g_test_add_func("/source/macros-and-symbols", test_macros_and_symbols);
    g_test_add_func("/source/blocks-keep-the-style", test_blocks_keep_the_style);
    g_test_add_func("/source/pixels-follow", test_pixels_follow);
    g_test_add_func("/source/reopens-at-the-kernel", test_reopens_at_the_kernel);
    g_test_add_func("/source/refusals", test_refusals);
    return g_test_run();
}
