/* Straightened functions compute what they did, in fewer cycles of the simulator. */
#include "loops.h"
#include "support.h"
#include "transform/flow/straighten.h"
#include "trial.h"

#define N_CALLS 16
#define SLACK_CYCLES 6
#define PROOF_SECONDS 300

typedef struct {
    const char *name, *source;
    bool is_profiled;
    const char *trick; /* NULL if it is left alone */
    const char *has, *lacks;
} StraightenCase;

/* The count in $6 is under 100, and seldom under 4. */
#define FILL "a $3,$3,$4; xor $3,$3,$5; a $3,$3,$6; xor $3,$3,$7\n"
#define COIN "clgti $9,$6,49\n"
#define RARELY "clgti $9,$6,3\n"
#define FRAME "stqd $0,16($1); stqd $1,-32($1); ai $1,$1,-32\n"
#define UNFRAME "ai $1,$1,32; lqd $0,16($1); bi $0\n"

static const StraightenCase cases[] = {
    {"if", COIN "brz $9,1f\na $3,$3,$4\n1: xor $3,$3,$5\nbi $0", false, "selects", "selb", "brz"},
    {"if-else", COIN "brz $9,1f\na $3,$3,$4\nbr 2f\n1: sf $3,$3,$5\n2: xor $3,$3,$5\nbi $0", false, "selects", "selb",
     "brz"},
    {"far-arm", COIN "brnz $9,2f\n1: xor $3,$3,$5\nbi $0\n2: ai $3,$3,7\nbr 1b", false, "selects", "selb", "brnz"},
    {"early-return", "hbr 1f,$0\n" FILL FILL COIN "binz $9,$0\nai $3,$3,1\n1: bi $0", true, "selects", "selb", "binz"},
    {"half-constant", COIN "brz $9,1f\niohl $3,5\n1: xor $3,$3,$5\nbi $0", true, "selects", "selb", "brz"},
    {"store", COIN "brz $9,1f\nstqd $5,16($4)\n1: " FILL "bi $0", true, "selects", "scratch", "brz"},
    {"leaf", FRAME "brsl $0,leaf\n" UNFRAME ".global leaf\nleaf: a $3,$3,$4\nbi $0", false, "Inlined", "leaf:", "brsl"},
    {"leaf-with-branches",
     FRAME "brsl $0,leaf\n" UNFRAME "leaf: " COIN "biz $9,$0\nandi $9,$6,2\nbrz $9,1f\n" FILL "1: bi $0", false,
     "Inlined", "leaf:", "brsl"},
    {"weak-leaf", FRAME FILL FILL "brsl $0,leaf\n" UNFRAME ".weak leaf\nleaf: a $3,$3,$4\nbi $0", false, "hints",
     "brsl", "inlined"},
    {"return", FILL FILL FILL "bi $0", false, "hints", "hbr", "selb"},
    {"short-return", FILL "bi $0", false, "hints", "hbr", "selb"},
    {"rare-block", RARELY "brnz $9,1f\n" FILL FILL FILL FILL "1: " FILL "bi $0", true, "likely way", "brz", "brnz"},
    {"likely-block", RARELY "brnz $9,2f\n1: " FILL "bi $0\n2: " FILL FILL FILL FILL "br 1b", true, "likely way", "brz",
     "brnz"},
    {"no-guess", RARELY "brnz $9,1f\n" FILL FILL FILL FILL "1: " FILL "bi $0", false, "hints", "brnz", "brz"},
    {"callers-hint", FILL "bi $0\n.global g\ng: " FRAME "hbrr 2f,1f\n1: brsl $0,f\n2: brnz $3,1b\n" UNFRAME, false,
     NULL, NULL, NULL},
    {"flags", COIN "brz $9,1f\nfa $3,$3,$4\n1: bi $0", false, NULL, NULL, NULL},
    {"lifted-loop", "ai $6,$6,1\n1: " COIN "brz $9,2f\nai $3,$3,1\n2: ai $6,$6,-1\nbrnz $6,1b\nbi $0", false, NULL,
     NULL, NULL},
};

static FlowCall nth_call(guint index)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(index);
    return flow_call_random(random, 4);
}

static SpuMachine *run(const SpuRevision *revision, guint index)
{
    SpuMachine *machine = spu_machine_new(revision->program, NULL, SPU_MACHINE_TIMED);
    FlowCall call = nth_call(index);
    flow_call_prepare(&call, machine, test_address(revision->program, "main"));
    spu_machine_run(machine, &(SpuGoal){.instructions = 100000}, NULL);
    return machine;
}

static SpuLikelihoods *profile(const SpuRevision *revision)
{
    g_autoptr(SpuMachine) machine = run(revision, 0);
    for (guint i = 1; i < N_CALLS; i++) {
        spu_machine_set_register(machine, 6, spu_quad_of_words(nth_call(i).count, 0, 0, 0));
        spu_machine_jump(machine, test_address(revision->program, "main"));
        spu_machine_run(machine, &(SpuGoal){.instructions = 100000}, NULL);
    }
    SpuProfile *counts = spu_profile_new(machine, revision->analysis->flow);
    SpuLikelihoods *likelihoods = spu_likelihoods_of_profile(counts, revision->program);
    spu_profile_free(counts);
    return likelihoods;
}

static SpuStraightening *straighten(SpuRevision *revision, bool is_profiled, guint32 most_growth)
{
    g_autoptr(SpuLikelihoods) likelihoods = is_profiled ? profile(revision) : NULL;
    const SpuFlow *flow = revision->analysis->flow;
    const SpuBlock *entry = spu_flow_block_at(flow, test_address(revision->program, "f"));
    return spu_straightening_new(revision, &flow->functions[entry->function], NULL, likelihoods, most_growth, NULL);
}

static SpuProposal *propose(SpuRevision *revision, const SpuStraightening *straightening)
{
    g_autoptr(SpuRewrite) rewrite = spu_rewrite_new(revision);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    spu_straightening_apply(straightening, rewrite);
    SpuProposal *proposal = spu_rewrite_write(rewrite, messages);
    if (!proposal)
        g_error("%s", spu_messages_format(messages, SPU_WORDING_ENGLISH));
    return proposal;
}

static char *text_of(const SpuRevision *revision)
{
    return g_strndup(g_bytes_get_data(revision->source, NULL), g_bytes_get_size(revision->source));
}

/* Returns the cycles that were saved. */
static gint64 compare_calls(const SpuProposal *proposal, guint n_calls, gint64 most_lost)
{
    gint64 saved = 0;
    for (guint i = 0; i < n_calls; i++) {
        g_autoptr(SpuMachine) before = run(proposal->before, i), after = run(proposal->after, i);
        g_autofree char *difference = flow_find_difference(before, after);
        g_assert_cmpstr(difference, ==, NULL);
        gint64 gain = (gint64)spu_machine_cycles(before) - (gint64)spu_machine_cycles(after);
        g_assert_cmpint(-gain, <=, most_lost);
        saved += gain;
    }
    return saved;
}

/* Its caller is timed too, since that is where a missed return is felt. */
static SpuRevision *revision_of(const char *body)
{
    g_autofree char *source = g_strdup_printf("# spuvis: returns 1\n.text\n.global main,f\n"
                                              "main: nop\n" FRAME "brasl $0,f\n" UNFRAME ".align 3\nf:\n%s\n",
                                              body);
    return test_revision(source);
}

static void test_case(gconstpointer data)
{
    const StraightenCase *self = data;
    g_autoptr(SpuRevision) revision = revision_of(self->source);
    g_autoptr(SpuStraightening) straightening = straighten(revision, self->is_profiled, G_MAXUINT32);
    g_assert_cmpint(straightening != NULL, ==, self->trick != NULL);
    if (!straightening)
        return;
    g_autoptr(SpuProposal) proposal = propose(revision, straightening);
    g_autofree char *text = text_of(proposal->after);
    g_autofree char *trick = spu_phrase_word(straightening->tricks->pdata[0], SPU_WORDING_ENGLISH);
    g_test_message("%s, from %.1f to %.1f:\n%s", trick, straightening->before, straightening->after, text);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuChange) change = spu_change_prove(proposal, NULL, PROOF_SECONDS, NULL, messages);
    if (!change)
        g_error("%s", spu_messages_format(messages, SPU_WORDING_ENGLISH));
    g_assert_nonnull(strstr(trick, self->trick));
    g_assert_nonnull(strstr(text, self->has));
    g_assert_null(strstr(text, self->lacks));
    g_assert_cmpint(compare_calls(proposal, N_CALLS, self->is_profiled ? G_MAXINT : SLACK_CYCLES), >, 0);
}

static void test_budget(void)
{
    g_autoptr(SpuRevision) revision = revision_of(FRAME "brsl $0,leaf\n" UNFRAME "leaf: " FILL FILL FILL "bi $0");
    g_autoptr(SpuStraightening) unbounded = straighten(revision, false, G_MAXUINT32);
    g_autoptr(SpuStraightening) bounded = straighten(revision, false, 32);
    g_assert_cmpint(unbounded->growth, >, 32);
    g_assert_cmpint(bounded ? bounded->growth : 0, <=, 32);
}

static void test_random_functions(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    guint n_functions = g_test_thorough() ? 2000 : 60, n_faster = 0;
    for (guint i = 0; i < n_functions; i++) {
        g_autofree char *body = flow_random_body(random);
        g_autofree char *source = g_strconcat(".macro put value\nstqd \\value,0($3)\n.endm\nlr $10,$6; lr $11,$7\n",
                                              body, "done: a $3,$8,$12\nbi $0", NULL);
        g_autoptr(SpuRevision) revision = revision_of(source);
        g_autoptr(SpuStraightening) straightening = straighten(revision, i % 2, G_MAXUINT32);
        g_test_message("%s", source);
        if (!straightening)
            continue;
        g_autoptr(SpuProposal) proposal = propose(revision, straightening);
        n_faster += compare_calls(proposal, 4, i % 2 ? G_MAXINT : SLACK_CYCLES) > 0;
    }
    g_assert_cmpuint(n_faster, >, n_functions / 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/straighten/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    g_test_add_func("/straighten/budget", test_budget);
    g_test_add_func("/straighten/random", test_random_functions);
    return g_test_run();
}
