/* The proof passes what is right, and rejects schedules that were broken on purpose. */
#include "schedule/proof.h"
#include "schedule/runs.h"
#include "support.h"

#define FUNCTION(ahead, body, after) ".global f\nf: " ahead "\ntop: " body "\nbrnz $5,top\n" after "\nbi $lr\n"
#define COPY "lqd $10,0($4); a $11,$10,$7; stqd $11,0($3); ai $4,$4,16; ai $3,$3,16; ai $5,$5,-1"
#define COPY_AHEAD "a $11,$10,$7; lqd $10,16($4); stqd $11,0($3); ai $4,$4,16; ai $3,$3,16; ai $5,$5,-1"

static bool proves(const char *before, const char *after, bool no_alias)
{
    g_autoptr(SpuRevision) revision = test_revision(before);
    g_autoptr(GBytes) bytes = g_bytes_new(after, strlen(after));
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuChange) change = spu_change_new(revision, spu_edit_between(revision->source, bytes), messages);
    SpuSelection selection;
    g_assert_nonnull(change);
    g_assert_true(spu_selection_find(revision->analysis, "top", &selection, messages));
    bool holds = spu_prove(change, &selection, no_alias, NULL, messages);
    g_assert_true(holds == (spu_messages_find(messages, "proof-failed") == NULL));
    return holds;
}

static void test_load_crosses_back_edge(void)
{
    const char *before = FUNCTION("", COPY, ""), *after = FUNCTION("lqd $10,0($4)", COPY_AHEAD, "");
    g_assert_true(proves(before, after, true));
    g_assert_false(proves(before, after, false));
    g_assert_false(proves(before, FUNCTION("", COPY_AHEAD, ""), true));
    g_assert_false(proves(before, FUNCTION("lqd $10,16($4)", COPY_AHEAD, ""), true));
}

static void test_live_value(void)
{
    g_assert_false(
        proves(FUNCTION("", COPY, "stqd $10,0($6)"), FUNCTION("lqd $10,0($4)", COPY_AHEAD, "stqd $10,0($6)"), true));
}

static void test_other_way_in(void)
{
    g_assert_false(proves(FUNCTION("brz $8,top; il $7,1", COPY, ""),
                          FUNCTION("brz $8,top; il $7,1; lqd $10,0($4)", COPY_AHEAD, ""), true));
}

static void test_loop_that_nothing_leads_to(void)
{
    g_assert_false(proves("bi $lr\ntop: " COPY "\nbrnz $5,top\nbi $lr\n",
                          "bi $lr\ntop: " COPY_AHEAD "\nbrnz $5,top\nbi $lr\n", true));
}

static void test_saved_register(void)
{
    const char *before = FUNCTION("", "lqd $10,0($4); stqd $10,0($3); ai $5,$5,-1", "");
    g_assert_true(proves(before, FUNCTION("", "lqd $79,0($4); stqd $79,0($3); ai $5,$5,-1", ""), false));
    g_assert_false(proves(before, FUNCTION("", "lqd $80,0($4); stqd $80,0($3); ai $5,$5,-1", ""), false));
}

/* Storing back what was loaded changes no byte, but would undo a transfer that lands in between. */
static void test_extra_store(void)
{
    g_assert_false(proves(FUNCTION("", COPY, ""), FUNCTION("", COPY "; lqd $12,0($3); stqd $12,0($3)", ""), true));
}

static void test_order_of_effects(void)
{
    static const struct {
        const char *first, *second;
        bool commute;
    } pairs[] = {
        {"stqd $7,0($3)", "stqd $8,16($3)", true}, {"stqd $7,0($3)", "stqd $8,0($4)", false},
        {"stqd $7,0($3)", "lqd $9,0($4)", false},  {"lqd $9,0($4)", "stqd $7,0($3)", false},
        {"stqd $7,0($3)", "wrch $ch21,$8", false}, {"rdch $10,$ch24", "lqd $9,0($4)", false},
        {"wrch $ch28,$7", "wrch $ch28,$8", false}, {"heqi $7,0", "stqd $7,0($3)", false},
        {"heqi $7,0", "lqd $9,0($4)", true},       {"fscrwr $7", "dfa $9,$9,$8", false},
    };
    for (guint i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *before = g_strdup_printf(FUNCTION("", "%s; %s; a $6,$6,$9; ai $5,$5,-1", "stqa $6,0x100"),
                                                  pairs[i].first, pairs[i].second);
        g_autofree char *after = g_strdup_printf(FUNCTION("", "%s; %s; a $6,$6,$9; ai $5,$5,-1", "stqa $6,0x100"),
                                                 pairs[i].second, pairs[i].first);
        g_assert_true(proves(before, after, false) == pairs[i].commute);
    }
}

static void test_endless_loop(void)
{
    const char *before = "f: top: rdch $7,$ch29; ai $8,$7,1; shli $9,$7,2; a $8,$8,$9; wrch $ch28,$8; br top\n";
    g_assert_true(
        proves(before, "f: top: rdch $7,$ch29; shli $9,$7,2; ai $8,$7,1; a $8,$8,$9; wrch $ch28,$8; br top\n", false));
    g_assert_false(
        proves(before, "f: top: rdch $7,$ch29; ai $8,$7,1; a $8,$8,$9; shli $9,$7,2; wrch $ch28,$8; br top\n", false));
}

static bool is_needed(const SpuInsn *insn)
{
    return !spu_insn_is_nop(insn) && insn->unit != SPU_UNIT_HB;
}

/* Each instruction of a real result is taken out in turn. The loop has no dead code, so the result has none. */
static void break_each_line(SpuOptimizeOptions options)
{
    const char *source =
        ".global f\nf:\til $7,0\ntop:\n\tlqx $10,$4,$7\n\tfma $11,$10,$8,$9\n\trotqbyi $12,$11,4\n"
        "\tstqx $12,$3,$7\n\tai $7,$7,16\n\tclgt $2,$5,$7\n\tbrnz $2,top\n\tstqd $12,0($6)\n\tbi $lr\n";
    g_autoptr(SpuOptimization) result = test_optimize(source, options);
    const SpuProgram *program = result->after.revision->program;
    g_autofree char *right = test_source_of(result->after.revision);
    g_assert_cmpuint(result->stages, >, 1);
    g_assert_true(proves(source, right, true));
    for (guint32 at = 4; at < result->after.selection.last; at += 4) {
        const SpuStatement *statement = spu_program_statement(program, at);
        if (!is_needed(spu_program_insn(program, at)))
            continue;
        g_autofree char *broken = g_strdup_printf("%.*slnop%s", (int)statement->begin, right, right + statement->end);
        if (proves(source, broken, true))
            g_error("the proof misses the loss of line %u from\n%s", statement->line, right);
    }
}

static void test_broken_pipeline(void)
{
    break_each_line((SpuOptimizeOptions){SPU_LEVEL_PIPELINE, 1, true, 0});
}

static void test_broken_unrolling(void)
{
    break_each_line((SpuOptimizeOptions){SPU_LEVEL_PIPELINE, 3, true, 0});
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/proof/load-crosses-back-edge", test_load_crosses_back_edge);
    g_test_add_func("/proof/live-value", test_live_value);
    g_test_add_func("/proof/other-way-in", test_other_way_in);
    g_test_add_func("/proof/loop-that-nothing-leads-to", test_loop_that_nothing_leads_to);
    g_test_add_func("/proof/saved-register", test_saved_register);
    g_test_add_func("/proof/extra-store", test_extra_store);
    g_test_add_func("/proof/order-of-effects", test_order_of_effects);
    g_test_add_func("/proof/endless-loop", test_endless_loop);
    g_test_add_func("/proof/broken-pipeline", test_broken_pipeline);
    g_test_add_func("/proof/broken-unrolling", test_broken_unrolling);
    return g_test_run();
}
