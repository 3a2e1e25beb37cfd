#include "helpers.h"

#include "advice/explain.h"
#include "support.h"

#define assert_phrase(phrase, expected)                                                                                \
    G_STMT_START                                                                                                       \
    {                                                                                                                  \
        g_autofree char *text = test_english(phrase);                                                                  \
        g_assert_cmpstr(text, ==, expected);                                                                           \
    }                                                                                                                  \
    G_STMT_END

static void test_straight_stalls(void)
{
    static const struct {
        const char *source, *last_waits;
    } cases[] = {
        {".equ pixel,12\nlqd $pixel,0($3)\nlnop\nlnop\nlnop\nai $4,$pixel,1\n",
         "waits 2 cycles for $pixel, loaded on line 2"},
        {"ai $3,$3,1\nai $3,$3,1\n", "waits 1 cycle for $3, from the ai on line 1"},
        {"dfa $3,$4,$5\nil $6,0\n", "waits 6 cycles while the dfa on line 1 blocks both pipes"},
        {"mpy $3,$4,$5\nfa $6,$7,$8\n", "waits 1 cycle for the mpy on line 1 to leave the floating-point unit"},
        {"il $3,0\nil $4,0\n", NULL},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SpuRevision) revision = test_revision(cases[i].source);
        const SpuTimeline *timeline = revision->analysis->straight;
        assert_phrase(spu_explain_stall(revision->program, timeline, timeline->n_events - 1), cases[i].last_waits);
    }
}

static void test_steady_stalls(void)
{
    static const struct {
        const char *body;
        bool hinted;
        guint index;
        const char *waits;
    } cases[] = {
        {"nop", false, 0, "waits 17 cycles after the mispredicted branch on line 12"},
        {"mpy $3,$3,$4", true, 0, "waits 3 cycles for $3, from line 9 of the previous iteration"},
        {"sync", true, 1, "waits 17 cycles after the sync on line 9 flushed the pipes"},
        {"hbrr close,top; 10*nop", false, 6, "waits 5 cycles for the hint on line 9, which comes too late"},
        {"rchcnt $3,$ch0; rchcnt $4,$ch0", true, 1, "waits 18 cycles for its channel, last used on line 9"},
        {"100*lqa $3,0", true, 96, "waits 14 cycles to be fetched, behind the loads and stores up to line 104"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SpuRevision) revision = test_loop(cases[i].body, cases[i].hinted, 0);
        SpuSelection loop = test_select(revision, "top");
        g_autoptr(SpuTimeline) timeline = spu_selection_timeline(revision->analysis, &loop, SPU_VIEW_STEADY);
        /* The ghosts on either side wait for the same reason. */
        for (guint index = cases[i].index; index < timeline->n_events; index += timeline->n_events / 3)
            assert_phrase(spu_explain_stall(revision->program, timeline, index), cases[i].waits);
    }
}

static void test_pairing(void)
{
    static const struct {
        const char *source;
        guint index;
        const char *reason;
    } cases[] = {
        {"il $3,0\nlnop\n", 0, NULL},
        {"il $3,0\nil $4,0\n", 0, "cannot pair with line 2: both use the even pipe"},
        {"lnop\nlnop\n", 1, "cannot pair with line 1: both use the odd pipe"},
        {"lnop\nil $4,0\n", 0, "cannot pair with line 2: the even-pipe instruction must come first"},
        {"nop\nil $3,0\nlnop\n", 1, "cannot pair with line 3: a pair must start at a multiple of 8 bytes"},
        {"nop\nil $3,0\nlnop\n", 2, "cannot pair with line 2: a pair must start at a multiple of 8 bytes"},
        {"il $3,0\nlqd $4,0($3)\n", 0, "does not pair with line 2, which is not ready"},
        {"il $3,0\nlqd $4,0($3)\n", 1, "is not ready in time to pair with line 1"},
        {"dfa $3,$4,$5\nlnop\n", 0, "issues alone, as double precision always does"},
        {"dfa $3,$4,$5\nlnop\n", 1, "cannot pair with line 1: double precision always issues alone"},
        {"il $3,0\n", 0, "has no instruction to pair with"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SpuRevision) revision = test_revision(cases[i].source);
        assert_phrase(spu_explain_pairing(revision->program, revision->analysis->straight, cases[i].index),
                      cases[i].reason);
    }
}

static void test_bottleneck(void)
{
    static const struct {
        const char *body;
        bool hinted;
        const char *sentence;
    } cases[] = {
        {"nop", false, "Branch misses are the bottleneck: 21 cycles, 19 above the bound for these instructions."},
        {"mpy $3,$3,$4", true, "A chain carried round the loop is the bottleneck, and no schedule is faster."},
        {"20*il $3,0", true, "The even pipe is the bottleneck: 23 cycles, 2 above the bound for these instructions."},
        {".rept 9; il $3,0; fsmbi $4,0; .endr", true,
         "Both pipes are the bottleneck: 12 cycles, 2 above the bound for these instructions."},
        {"20*fsmbi $3,0", true, "The odd pipe is the bottleneck: 23 cycles, 2 above the bound for these instructions."},
        {"lqd $3,0($4); fa $5,$3,$3; fm $6,$5,$5", true,
         "Waiting for results is the bottleneck: 16 cycles, 13 above the bound for these instructions."},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SpuRevision) revision = test_loop(cases[i].body, cases[i].hinted, 0);
        SpuSelection loop = test_select(revision, "top");
        SpuFigures figures = spu_figures_measure(revision->analysis, &loop);
        assert_phrase(spu_explain_bottleneck(&figures), cases[i].sentence);
    }
}

static void test_path(void)
{
    static const struct {
        const char *body, *sentence;
    } cases[] = {
        {"nop", NULL},
        {"brz $3,skip; nop; skip: nop", "On this path the branch on line 9 falls through."},
        {"brsl $0,elsewhere", "The figure is without the call on line 9."},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SpuRevision) revision = test_loop(cases[i].body, true, 0);
        SpuSelection loop = test_select(revision, "top");
        assert_phrase(spu_explain_path(revision->analysis, &loop), cases[i].sentence);
    }
    assert_phrase(spu_explain_assumptions(0), NULL);
    assert_phrase(spu_explain_assumptions(SPU_ASSUMES_CHANNEL_READY), "Assumed: no channel blocks.");
}

static void test_operations(void)
{
    static const struct {
        const char *source, *sentence;
    } cases[] = {
        {".equ n,5\nsf $3,$4,$n", "Subtracts $4 from $n into $3. Elements: 4 words."},
        {"fs $3,$4,$5", "Subtracts $5 from $4 into $3. Elements: 4 floats."},
        {"fnms $3,$4,$5,$6", "Sets $3 to $6 − $4 × $5. Elements: 4 floats."},
        {"lqd $3,2*16($sp)", "Loads the aligned quadword at 2*16($sp) into $3."},
        {"stqx $3,$4,$5", "Stores $3 in the aligned quadword at $4 + $5."},
        {"heqi $7,$3,5", "Halts if word 0 of $3 equals 5."},
        {"heqi $3,5", "Halts if word 0 of $3 equals 5."},
        {"ceqbi $3,$4,','", "Sets $3 to all ones where $4 equals 44, else to zero. Elements: 16 bytes."},
        {"here: brnz $3,here", "Branches to here if word 0 of $3 is not zero."},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SpuRevision) revision = test_revision(cases[i].source);
        SpuStep step = spu_analysis_step(revision->analysis, 0);
        assert_phrase(spu_explain_operation(revision->program, &step), cases[i].sentence);
    }
}

static void test_every_mnemonic_is_explained_alone(void)
{
    g_autofree char *operands = spu_explain_operands(SPU_OP_STQD);
    g_assert_cmpstr(operands, ==, "rt, offset(ra)");
    assert_phrase(spu_explain_op(&spu_cpu_cell, SPU_OP_SF),
                  "Subtracts ra from rb into rt. Elements: 4 words. Even pipe, latency 2.");
    for (guint op = 0; op < SPU_N_OPS; op++) {
        g_autofree char *text = test_english(spu_explain_op(&spu_cpu_cell, op));
        g_assert_nonnull(strstr(text, spu_unit_pipe(spu_ops[op].unit) == SPU_PIPE_EVEN ? "Even pipe" : "Odd pipe"));
    }
}

static void test_every_operation_names_its_registers(void)
{
    for (guint op = 0; op < SPU_N_OPS; op++) {
        guint32 word = spu_ops[op].base_word;
        for (SpuOperand operand = SPU_OPERAND_RT; operand <= SPU_OPERAND_BASE; operand++)
            if (spu_op_has_operand(op, operand))
                word = spu_operand_insert(op, operand, word, 10 + (gint32)operand);
        SpuInsn insn = spu_insn_decode(word);
        SpuStep step = spu_step_make(&insn, 0);
        g_autofree char *text = test_english(spu_explain_operation(NULL, &step));
        const guint8 used[] = {insn.write, insn.reads[0], insn.reads[1], insn.reads[2]};
        for (guint i = 0; i < G_N_ELEMENTS(used) && insn.op != SPU_OP_STOPD; i++) {
            g_autofree char *name = g_strdup_printf("$%u", used[i]);
            if (used[i] != SPU_NO_REGISTER && !strstr(text, name))
                g_error("%s: \"%s\" lacks %s", spu_ops[op].mnemonic, text, name);
        }
    }
}

static void test_timing_and_encoding(void)
{
    SpuInsn add = spu_insn_decode(0x1c034619), load = spu_insn_decode(0x34ffc083), dfa = spu_insn_decode(0x59800000);
    g_autofree char *add_fields = spu_explain_encoding(&add), *load_fields = spu_explain_encoding(&load);
    g_assert_cmpstr(add_fields, ==, "0x1c034619: op=0x1c rt=25 ra=12 i10=13");
    g_assert_cmpstr(load_fields, ==, "0x34ffc083: op=0x34 rt=3 i10=-1 ra=1");
    assert_phrase(spu_explain_timing(&spu_cpu_cell, &load), "Odd pipe, latency 6.");
    assert_phrase(spu_explain_timing(&spu_cpu_cell, &dfa), "Even pipe, latency 13. It blocks both pipes for 6 cycles.");
    assert_phrase(spu_explain_timing(&spu_cpu_edp, &dfa), "Even pipe, latency 9.");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/explain/straight-stalls", test_straight_stalls);
    g_test_add_func("/explain/steady-stalls", test_steady_stalls);
    g_test_add_func("/explain/pairing", test_pairing);
    g_test_add_func("/explain/bottleneck", test_bottleneck);
    g_test_add_func("/explain/path", test_path);
    g_test_add_func("/explain/operations", test_operations);
    g_test_add_func("/explain/every-operation", test_every_operation_names_its_registers);
    g_test_add_func("/explain/timing-and-encoding", test_timing_and_encoding);
    g_test_add_func("/explain/every-mnemonic-alone", test_every_mnemonic_is_explained_alone);
    return g_test_run();
}
