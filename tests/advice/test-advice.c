#include "helpers.h"

#include "support.h"

#define PAIR "il $3,0; fsmbi $4,1; "
#define COPY "lqd $3,0($4); stqd $3,0($5); "
#define MISPAIRED "il $3,0; fsmbi $4,1; il $5,0; fsmbi $6,1; il $7,0; fsmbi $8,1"

typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): the order suits the table */
    SpuAdviceKind kind;
    const char *body;
    bool hinted;
    guint offset;
    guint line;
    const char *says; /* NULL if the advice is not due */
} Case;

static const Case cases[] = {
    {SPU_ADVICE_UNHINTED_BRANCH, "nop", false, 0, 12, "costs 17 of its 21 cycles"},
    {SPU_ADVICE_UNHINTED_BRANCH, "sync", true, 0, 12, "No hint outlasts the sync on line 9"},
    {SPU_ADVICE_UNHINTED_BRANCH, "sync; 20*nop", true, 0, 32, "just after the sync on line 9"},
    {SPU_ADVICE_UNHINTED_BRANCH, "300*nop", false, 0, 311, "Put an hbrr in the loop"},
    {SPU_ADVICE_UNHINTED_BRANCH, "brsl $0,elsewhere", false, 0, 12, "after the call on line 9"},
    {SPU_ADVICE_UNHINTED_BRANCH, "hbrr skip,after; 20*nop; skip: brnz $3,after", true, 0, 33,
     "outlasts the brnz on line 30"},
    {SPU_ADVICE_UNHINTED_BRANCH, "nop", true, 0, 0, NULL},
    {SPU_ADVICE_UNHINTED_BRANCH, "hbrr close,top; nop", false, 0, 0, NULL},

    {SPU_ADVICE_LATE_HINT, "hbrr close,top; 10*nop", false, 0, 9, "costs 5 of the loop's 19 cycles"},
    {SPU_ADVICE_LATE_HINT, "sync; hbrr close,top; nop", false, 0, 10, "its branch on line 14"},
    /* The gate holds the second mpy, which waits as long for the first. */
    {SPU_ADVICE_LATE_HINT, "hbrr close,top; 3*nop; mpy $3,$4,$4; mpy $5,$3,$3; 4*nop", false, 0, 0, NULL},
    /* This one misses only in the first pass. */
    {SPU_ADVICE_LATE_HINT, "hbrr close,top; nop", false, 0, 0, NULL},
    {SPU_ADVICE_LATE_HINT, "hbrr close,top; 30*nop", false, 0, 0, NULL},

    {SPU_ADVICE_PIPE_IMBALANCE, "8*ori $3,$4,0", true, 0, 9, "9 instructions for the even pipe and only 1"},
    {SPU_ADVICE_PIPE_IMBALANCE, "7*fa $3,$4,$4; ori $5,$4,0", true, 0, 9, "The ori on line 16 can be “rotqbyi”"},
    {SPU_ADVICE_PIPE_IMBALANCE, "7*fa $3,$4,$4; rotmi $5,$4,-8", true, 0, 9, "The rotmi on line 16 can be “shufb”"},
    {SPU_ADVICE_PIPE_IMBALANCE, "7*lqa $3,0; rotqbyi $5,$4,0", true, 0, 9, "The rotqbyi on line 16 can be “ori”"},
    {SPU_ADVICE_PIPE_IMBALANCE, "8*ai $3,$3,1", true, 0, 9, "That gains nothing until the chain"},
    {SPU_ADVICE_PIPE_IMBALANCE, "3*il $3,0", true, 0, 0, NULL},
    {SPU_ADVICE_PIPE_IMBALANCE, "30*nop", true, 0, 0, NULL},

    {SPU_ADVICE_LOST_DUAL_ISSUE, MISPAIRED, true, 4, 9, "Lines 9, 11, 13 could each share"},
    {SPU_ADVICE_LOST_DUAL_ISSUE, "fsmbi $4,1; il $3,0; 2*il $5,0", true, 0, 9, "Line 9 could share"},
    {SPU_ADVICE_LOST_DUAL_ISSUE, MISPAIRED, true, 0, 0, NULL},
    /* The chain through $20 hides the lost pair. */
    {SPU_ADVICE_LOST_DUAL_ISSUE, "mpy $20,$20,$20; " PAIR "mpy $20,$20,$20", true, 0, 0, NULL},

    {SPU_ADVICE_LATENCY_BOUND, "lqd $3,0($4); fa $5,$3,$3; fm $6,$5,$5", true, 0, 10, "Unroll"},
    {SPU_ADVICE_LATENCY_BOUND, "fa $3,$3,$4; fm $3,$3,$5", true, 0, 10, "takes 12 cycles is carried"},
    {SPU_ADVICE_LATENCY_BOUND, "rdch $3,$ch29; mpy $3,$3,$3; wrch $ch28,$3", true, 0, 11,
     "Start the slow instructions earlier"},
    {SPU_ADVICE_LATENCY_BOUND, COPY COPY COPY "nop", true, 0, 10, "Loads wait their turn behind stores"},
    {SPU_ADVICE_LATENCY_BOUND, MISPAIRED, true, 0, 0, NULL},

    {SPU_ADVICE_SCALAR_LOAD, "lqd $3,0($4); rotqby $3,$3,$4; ai $4,$4,4", true, 0, 9, "elements of 4 iterations"},
    {SPU_ADVICE_SCALAR_LOAD, "lqd $3,32($1); rotqbyi $3,$3,4", true, 0, 9, "keep the value in a register"},
    {SPU_ADVICE_SCALAR_LOAD, "lqd $3,0($4); rotqbyi $5,$3,4; fa $6,$3,$5", true, 0, 0, NULL},
    {SPU_ADVICE_SCALAR_STORE, "lqd $3,0($4); chd $5,0($4); shufb $3,$6,$3,$5; stqd $3,0($4); ai $4,$4,2", true, 0, 12,
     "elements of 8 iterations"},
    {SPU_ADVICE_SCALAR_STORE, "lqd $3,0($4); shufb $3,$6,$3,$5; stqd $3,0($4)", true, 0, 0, NULL},

    {SPU_ADVICE_BRANCH_TO_SELECT, "brz $6,keep; ori $4,$5,0; keep: nop", true, 0, 9, "decides on 1 instruction,"},
    {SPU_ADVICE_BRANCH_TO_SELECT, "brz $6,else; il $4,1; br join; else: il $4,2; join: nop", true, 0, 9,
     "decides on 2 instructions"},
    {SPU_ADVICE_BRANCH_TO_SELECT, "brz $6,keep; wrch $ch28,$4; keep: nop", true, 0, 0, NULL},
    {SPU_ADVICE_BRANCH_TO_SELECT, "brz $6,keep; 20*ai $4,$4,1; keep: nop", true, 0, 0, NULL},
    {SPU_ADVICE_BRANCH_TO_SELECT, "brz $6,after; ori $4,$5,0", true, 0, 0, NULL},

    {SPU_ADVICE_INNER_MISS, "br on; stop; on: nop", true, 0, 9, "on line 9 is mispredicted, which costs 17 of"},
    {SPU_ADVICE_INNER_MISS, "brsl $0,callee; .section .text.callee,\"ax\"; callee: bi $0; .text", true, 0, 9,
     "Write the callee's code into the loop"},
    {SPU_ADVICE_INNER_MISS, "hbrr jump,on; 20*nop; jump: br on; stop; on: nop", false, 0, 0, NULL},
    {SPU_ADVICE_INNER_MISS, "brz $6,else; il $4,1; br join; else: il $4,2; join: nop", true, 0, 0, NULL},
    {SPU_ADVICE_INNER_MISS, "nop", false, 0, 0, NULL},

    {SPU_ADVICE_FETCH_STARVATION, "128*lqa $3,0", true, 0, 105, "14 of the loop's 145 cycles"},
    {SPU_ADVICE_FETCH_STARVATION, "64*lqa $3,0", true, 0, 0, NULL},

    {SPU_ADVICE_DOUBLE_PRECISION, "dfa $3,$4,$5", true, 0, 9, "6 of the loop's 10 cycles"},

    {SPU_ADVICE_MISALIGNED_OFFSET, "nop; stqd $3,16+8($1)", true, 0, 10,
     "is 24, which is not a multiple of 16, so it "
     "acts as 16"},
    {SPU_ADVICE_MISALIGNED_OFFSET, "lqd $3,-4($1)", true, 0, 9,
     "is -4, which is not a multiple of 16, so it acts as -16"},
    {SPU_ADVICE_MISALIGNED_OFFSET, "lqd $3,-32($1); cwd $4,4($1)", true, 0, 0, NULL},

    {SPU_ADVICE_LITTLE_OVERLAP, "8*fsmbi $4,1; 8*il $3,0", true, 0, 9, "where 9 could do"},

    {SPU_ADVICE_STACK_TRAFFIC, "lqd $3,32($1); lqd $4,48($1); lqd $5,64($1); stqd $3,32($1)", true, 0, 9,
     "compile with -O2"},
    {SPU_ADVICE_STACK_TRAFFIC, "lqd $3,32($2); lqd $4,48($2); lqd $5,64($2); stqd $3,32($2)", true, 0, 0, NULL},
    {SPU_ADVICE_STACK_TRAFFIC, "3*lqd $3,32($1); 20*il $4,0", true, 0, 0, NULL},
};

static void test_case(gconstpointer data)
{
    const Case *self = data;
    g_autoptr(SpuRevision) revision = test_loop(self->body, self->hinted, self->offset);
    g_autoptr(GPtrArray) list = spu_advice_list(revision, NULL);
    const SpuAdvice *advice = test_find_advice(list, self->kind);
    if (!self->says) {
        g_assert_null(advice);
        return;
    }
    test_assert_says(advice, self->says);
    g_assert_cmpuint(advice->line, ==, self->line);
    for (guint i = 1; i < list->len; i++)
        g_assert_cmpfloat(((SpuAdvice *)list->pdata[i - 1])->cycles, >=, ((SpuAdvice *)list->pdata[i])->cycles);
}

static void test_shuffle_patterns(void)
{
    static const struct {
        const char *second, *pattern, *says;
    } patterns[] = {
        {"$4", "0x80018003, 0x80158017, 0x8009800b, 0x800d800f", "only masks, which “and” can do"},
        {"$zero", "0x10011003, 0x10051007, 0x1009100b, 0x100d100f", "only masks, which “and” can do"},
        {"$4", "0xc0010203, 0xc0050607, 0xc0090a0b, 0xc00d0e0f", "only masks, which “or” can do"},
        {"$5", "0x10011203, 0x14051607, 0x18091a0b, 0x1c0d1e0f", "only masks, which “selb” can do"},
        {"$4", "0x80008002, 0x80048006, 0x8008800a, 0x800c800e", "can be “rothmi”"},
        {"$4", "0x02038080, 0x06078080, 0x0a0b8080, 0x0e0f8080", "can be “shli”"},
        {"$4", "0x01020300, 0x05060704, 0x090a0b08, 0x0d0e0f0c", "can be “roti”"},
        {"$5", "0x00011011, 0x02031213, 0x04051415, 0x06071617", NULL},
    };
    for (guint i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autofree char *source = g_strdup_printf(
            ".equ zero,7\nlqr $6,pattern\nil $zero,0\ntop:\n.rept 8\nshufb $3,$4,%s,$6\n.endr\nbrnz $9,top\n"
            ".section .rodata\n.align 4\npattern: .long %s\n",
            patterns[i].second, patterns[i].pattern);
        g_autoptr(SpuRevision) revision = test_revision(source);
        g_autoptr(GPtrArray) list = spu_advice_list(revision, NULL);
        const SpuAdvice *advice = test_find_advice(list, SPU_ADVICE_PIPE_IMBALANCE);
        g_autofree char *message = test_english(spu_advice_message(advice));
        if (patterns[i].says)
            test_assert_says(advice, patterns[i].says);
        else
            g_assert_null(strstr(message, "shufb"));
    }
}

static void test_inner_loops_answer_for_themselves(void)
{
    g_autoptr(SpuRevision) revision = test_revision("outer: hbrr close,inner\n"
                                                    "inner: dfa $3,$4,$5\n"
                                                    "close: brnz $6,inner\n"
                                                    "       brnz $7,outer\n");
    SpuSelection outer = test_select(revision, "outer"), inner = test_select(revision, "inner");
    g_autoptr(GPtrArray) outer_list = spu_advice_list(revision, &outer), inner_list = spu_advice_list(revision, &inner);
    g_autofree char *outer_keys = test_advice_keys(outer_list), *inner_keys = test_advice_keys(inner_list);
    g_assert_cmpstr(outer_keys, ==, "unhinted-branch");
    g_assert_cmpstr(inner_keys, ==, "double-precision");

    /* The outer loop loses more cycles in an iteration, but goes round less often. */
    g_autoptr(GPtrArray) all = spu_advice_list(revision, NULL);
    g_autofree char *all_keys = test_advice_keys(all);
    g_assert_cmpstr(all_keys, ==, "double-precision unhinted-branch");
}

static void test_good_code(void)
{
    g_autoptr(SpuRevision) revision = test_revision("hbrr close,top\nlnop\n"
                                                    "top: ai $9,$9,-1\nlqd $3,0($4)\n"
                                                    "il $5,0\nlqd $6,16($4)\n"
                                                    "il $7,0\nclose: brnz $9,top\n");
    g_autoptr(GPtrArray) list = spu_advice_list(revision, NULL);
    g_assert_cmpuint(list->len, ==, 0);
    SpuSelection loop = test_select(revision, "top");
    g_autofree char *beyond = test_english(spu_advice_beyond_moves(revision, &loop));
    g_assert_nonnull(strstr(beyond, "No order of these instructions is faster"));
}

static void test_beyond_moves(void)
{
    g_autoptr(SpuRevision) revision = test_loop("nop", false, 0);
    SpuSelection loop = test_select(revision, "top");
    g_autofree char *beyond = test_english(spu_advice_beyond_moves(revision, &loop));
    g_assert_cmpstr(beyond, ==, "No single move gains a cycle. The advice names what would.");
}

static void test_no_code(void)
{
    g_autoptr(SpuRevision) revision = test_revision(".data\n.long 1\n");
    g_autoptr(GPtrArray) list = spu_advice_list(revision, NULL);
    g_assert_cmpuint(list->len, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strdup_printf("/advice/%s/%u", spu_advice_kind_key(cases[i].kind), i);
        g_test_add_data_func(name, &cases[i], test_case);
    }
    g_test_add_func("/advice/shuffle-patterns", test_shuffle_patterns);
    g_test_add_func("/advice/nested", test_inner_loops_answer_for_themselves);
    g_test_add_func("/advice/good-code", test_good_code);
    g_test_add_func("/advice/beyond-moves", test_beyond_moves);
    g_test_add_func("/advice/no-code", test_no_code);
    return g_test_run();
}
