#include "helpers.h"

#include "advice/explain.h"
#include "sim/machine.h"
#include "support.h"

#define BUFFER 0x8000
#define MISPAIRED "ai $3,$3,1; rotqbyi $4,$4,1; ai $5,$5,2; rotqbyi $6,$6,1; ai $7,$7,3; rotqbyi $8,$8,1"

static SpuMachine *run(SpuProgram *program)
{
    SpuMachine *machine = spu_machine_new(program, NULL, 0);
    for (guint reg = 3; reg < SPU_N_REGISTERS; reg++)
        spu_machine_set_register(machine, reg, spu_quad_of_words(reg * 0x01234567, reg, ~reg, reg << 20));
    g_assert_cmpint(spu_machine_run(machine, &(SpuGoal){.instructions = 100000}, NULL), ==, SPU_STATUS_STOPPED);
    return machine;
}

static void assert_harmless(const SpuChange *change)
{
    g_autoptr(SpuMachine) before = run(change->before->program), after = run(change->after->program);
    /* The stack pointer holds the room that the program leaves, which changes with its size. */
    for (guint reg = 2; reg < SPU_N_REGISTERS; reg++) {
        SpuQuad expected = spu_machine_register(before, reg), found = spu_machine_register(after, reg);
        g_assert_cmpmem(expected.bytes, SPU_QUAD_BYTES, found.bytes, SPU_QUAD_BYTES);
    }
    guint8 expected[64], found[64];
    spu_machine_read(before, BUFFER, expected, sizeof expected);
    spu_machine_read(after, BUFFER, found, sizeof found);
    g_assert_cmpmem(expected, sizeof expected, found, sizeof found);
    g_assert_cmpuint(test_address(change->before->program, "after") % 8, ==,
                     test_address(change->after->program, "after") % 8);
}

static double cycles_of(const SpuRevision *revision)
{
    SpuSelection loop = spu_selection_of_hottest(revision->analysis);
    return spu_figures_measure(revision->analysis, &loop).steady.cycles;
}

/* NULL if there is none; the advice must be due. */
static SpuRemedy *checked_remedy(const char *source, SpuAdviceKind kind)
{
    g_autoptr(SpuRevision) revision = test_revision(source);
    g_autoptr(GPtrArray) list = spu_advice_list(revision, NULL);
    const SpuAdvice *advice = test_find_advice(list, kind);
    g_assert_nonnull(advice);
    SpuRemedy *remedy = spu_advice_find_remedy(revision, advice, NULL);
    if (remedy) {
        assert_harmless(remedy->change);
        g_assert_cmpfloat(remedy->gain, ==, cycles_of(revision) - cycles_of(remedy->change->after));
    }
    return remedy;
}

typedef struct {
    SpuAdviceKind kind;
    const char *body;
    bool hinted;
    guint offset;
    const char *label;
    double cycles_after;
} Case;

static const Case cases[] = {
    {SPU_ADVICE_UNHINTED_BRANCH, "ai $3,$3,1", false, 0, "Add a hint", 4},
    {SPU_ADVICE_UNHINTED_BRANCH, "ai $3,$3,1", false, 4, "Add a hint", 4},
    {SPU_ADVICE_UNHINTED_BRANCH, "sync; 20*il $3,1", true, 0, "Add a hint", 42},
    /* Out of reach from ahead of the loop: the hint and its guards go inside it. */
    {SPU_ADVICE_UNHINTED_BRANCH, "300*il $3,1", false, 0, "Add a hint", 304},
    {SPU_ADVICE_LATE_HINT, "hbrr close,top; 10*il $3,1", false, 0, "Hoist the hint", 13},
    {SPU_ADVICE_LOST_DUAL_ISSUE, MISPAIRED, true, 4, "Align the loop", 6},
    {SPU_ADVICE_LOST_DUAL_ISSUE, "il $10,0; fsmbi $11,0; il $12,0; " MISPAIRED, true, 0, "Pad the pairs", 8},
    {SPU_ADVICE_LOST_DUAL_ISSUE, "fsmbi $4,1; il $3,0; il $5,0; fsmbi $6,1", true, 0, "Swap the pair", 5},
    {SPU_ADVICE_FETCH_STARVATION, "160*stqa $3,0x8000", true, 0, "Add hbrp", 0},
    {SPU_ADVICE_PIPE_IMBALANCE, "4*ori $3,$4,0; 4*lr $5,$6", true, 0, "Move work to the other pipe", 0},
    {SPU_ADVICE_PIPE_IMBALANCE, "8*rotqbyi $3,$4,0", true, 0, "Move work to the other pipe", 0},
};

static void test_case(gconstpointer data)
{
    const Case *self = data;
    g_autofree char *source = test_loop_source(self->body, self->hinted, self->offset);
    g_autoptr(SpuRemedy) remedy = checked_remedy(source, self->kind);
    g_assert_nonnull(remedy);
    g_autofree char *label = spu_phrase_word(remedy->label, SPU_WORDING_ENGLISH);
    g_assert_cmpstr(label, ==, self->label);
    if (self->cycles_after > 0)
        g_assert_cmpfloat(cycles_of(remedy->change->after), ==, self->cycles_after);
    g_autoptr(GPtrArray) list = spu_advice_list(remedy->change->after, NULL);
    g_assert_null(test_find_advice(list, self->kind));
}

static void assert_text(const SpuRemedy *remedy, const char *expected)
{
    gsize length;
    g_assert_nonnull(remedy);
    const char *bytes = g_bytes_get_data(remedy->change->after->source, &length);
    g_autofree char *text = g_strndup(bytes, length);
    g_assert_cmpstr(text, ==, expected);
}

static void test_layout_is_kept(void)
{
    g_autoptr(SpuRemedy) remedy = checked_remedy("  il      $9,3\r\n"
                                                 "# spuvis: 4 pixels\r\n"
                                                 "1:\r\n"
                                                 "  ai      $9,$9,-1 # count\r\n"
                                                 "  brnz    $9,1b\r\n"
                                                 "after: stop 0x2000\r\n",
                                                 SPU_ADVICE_UNHINTED_BRANCH);
    assert_text(remedy, "  il      $9,3\r\n"
                        "  hbrr    .Lloop_branch,.Lloop_top\r\n"
                        "  nop\r\n"
                        "# spuvis: 4 pixels\r\n"
                        "1:\r\n"
                        ".Lloop_top:\r\n"
                        "  ai      $9,$9,-1 # count\r\n"
                        ".Lloop_branch:\r\n"
                        "  brnz    $9,1b\r\n"
                        "after: stop 0x2000\r\n");
}

static void test_loop_entered_in_the_middle(void)
{
    g_autoptr(SpuRemedy) remedy = checked_remedy("\til\t$9,3\n\tbr\ttest\ntop:\n\tai\t$9,$9,-1\ntest:\n\tnop\n"
                                                 "close:\n\tbrnz\t$9,top\nafter:\n\tstop\t0x2000\n",
                                                 SPU_ADVICE_UNHINTED_BRANCH);
    assert_text(remedy, "\til\t$9,3\n\thbrr\tclose,top\n\tnop\n\tbr\ttest\ntop:\n\tai\t$9,$9,-1\ntest:\n\tnop\n"
                        "close:\n\tbrnz\t$9,top\nafter:\n\tstop\t0x2000\n");
}

/* The branch has no label, and a macro's text serves its other calls too. */
static void test_call_is_written_out(void)
{
    g_autoptr(SpuRemedy) remedy =
        checked_remedy(".macro next\nai $9,$9,-1\nbrnz $9,top\n.endm\nil $9,3\ntop:\nnext\nafter: stop 0x2000\n",
                       SPU_ADVICE_UNHINTED_BRANCH);
    assert_text(remedy, ".macro next\nai $9,$9,-1\nbrnz $9,top\n.endm\nil $9,3\nhbrr .Ltop_branch,top\nnop\ntop:\n"
                        "# Expanded: next\nai $9,$9,-1\n.Ltop_branch:\nbrnz $9,top\nafter: stop 0x2000\n");
}

static void test_shuffle_gets_its_constant(void)
{
    g_autoptr(SpuRevision) revision =
        test_revision(".global f\n.align 3\nf: hbrr close,top\n.rept 21\nlnop\n.endr\ntop: ai $9,$9,-1\n"
                      "rotmi $10,$3,-8\nrotmi $11,$4,-8\nrotmi $12,$5,-8\nrotmi $13,$6,-8\n"
                      "il $14,1\nil $15,1\nil $16,1\nil $17,1\nclose: brnz $9,top\nbi $0\n");
    g_autoptr(GPtrArray) list = spu_advice_list(revision, NULL);
    g_autoptr(SpuRemedy) remedy =
        spu_advice_find_remedy(revision, test_find_advice(list, SPU_ADVICE_PIPE_IMBALANCE), NULL);
    g_assert_nonnull(remedy);
    g_assert_cmpfloat(remedy->gain, >=, 3);
}

static void test_long_run_is_guarded(void)
{
    g_autofree char *source = test_loop_source("60*il $3,1", false, 0);
    g_autoptr(SpuRemedy) remedy = checked_remedy(source, SPU_ADVICE_UNHINTED_BRANCH);
    const SpuProgram *program = remedy->change->after->program;
    guint32 top = test_address(program, "top");
    guint early = 0, in_all = 0;
    for (guint i = 0; i < 22; i++) {
        bool is_guard = spu_program_insn(program, top + 4 * i)->op == SPU_OP_HBRP;
        early += is_guard && i < 6;
        in_all += is_guard;
    }
    g_assert_cmpuint(early, >=, 1);
    g_assert_cmpuint(in_all, ==, 2);
}

static void test_refusals(void)
{
    static const struct {
        SpuAdviceKind kind;
        const char *source;
    } refused[] = {
        /* The only places for the outer loop's hint would cancel the inner loop's. */
        {SPU_ADVICE_UNHINTED_BRANCH,
         "il $9,3\ntop: hbrr close,inner\nil $8,9\nlnop\n.rept 20\nnop\n.endr\n"
         "inner: ai $8,$8,-1\nclose: brnz $8,inner\nai $9,$9,-1\nbrnz $9,top\nafter: stop 0x2000\n"},
        /* A symbol that is 0 today need not stay so. */
        {SPU_ADVICE_PIPE_IMBALANCE, ".equ K,0\nil $9,3\nhbrr close,top\ntop: ai $9,$9,-1\nori $3,$4,K\nori $3,$4,K\n"
                                    "ori $3,$4,K\nori $3,$4,K\nclose: brnz $9,top\nafter: stop 0x2000\n"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(SpuRemedy) remedy = checked_remedy(refused[i].source, refused[i].kind);
        g_assert_null(remedy);
    }
}

static void append_random_statement(GString *body, GRand *rand)
{
    guint a = g_rand_int_range(rand, 10, 18), b = g_rand_int_range(rand, 10, 18);
    static const char *const binary[] = {"ori", "ai", "rotqbyi", "shlqbyi", "rotmi", "mpyi"};
    static const char *const others[] = {"nop", "lnop", "hbrr close,top", "brz $10,.+8; ai $11,$11,1", ".align 3"};
    guint choice = g_rand_int_range(rand, 0, 20);
    if (choice < 14)
        g_string_append_printf(body, "%s $%u,$%u,%d", binary[choice % G_N_ELEMENTS(binary)], a, b,
                               choice % G_N_ELEMENTS(binary) == 4 ? -1 : g_rand_int_range(rand, 0, 2));
    else if (choice < 18)
        g_string_append_printf(body, "%s $%u,%u", choice % 2 ? "lqa" : "stqa", a, BUFFER + b % 4 * 16);
    else
        g_string_append(body, others[g_rand_int_range(rand, 0, G_N_ELEMENTS(others))]);
}

static void test_random_loops(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(4);
    guint n_remedies = 0;
    for (guint trial = 0; trial < 150; trial++) {
        g_autoptr(GString) body = g_string_new("nop");
        for (gint32 count = g_rand_int_range(rand, 2, 60); count > 0; count--)
            append_random_statement(g_string_append(body, "; "), rand);
        g_autoptr(SpuRevision) revision = test_loop(body->str, trial % 3 == 0, trial % 2 * 4);
        g_autoptr(GPtrArray) list = spu_advice_list(revision, NULL);
        for (guint i = 0; i < list->len; i++) {
            g_autoptr(SpuRemedy) remedy = spu_advice_find_remedy(revision, list->pdata[i], NULL);
            if (!remedy)
                continue;
            g_test_message("%s", body->str);
            assert_harmless(remedy->change);
            g_assert_cmpfloat(cycles_of(remedy->change->after), <, cycles_of(revision));
            n_remedies++;
        }
    }
    g_assert_cmpuint(n_remedies, >, 100);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strdup_printf("/remedy/%s/%u", spu_advice_kind_key(cases[i].kind), i);
        g_test_add_data_func(name, &cases[i], test_case);
    }
    g_test_add_func("/remedy/layout-is-kept", test_layout_is_kept);
    g_test_add_func("/remedy/entered-in-the-middle", test_loop_entered_in_the_middle);
    g_test_add_func("/remedy/long-run-is-guarded", test_long_run_is_guarded);
    g_test_add_func("/remedy/shuffle-gets-its-constant", test_shuffle_gets_its_constant);
    g_test_add_func("/remedy/refusals", test_refusals);
    g_test_add_func("/remedy/random-loops", test_random_loops);
    g_test_add_func("/remedy/call-is-written-out", test_call_is_written_out);
    return g_test_run();
}
