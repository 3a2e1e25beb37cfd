/* One operand or opcode is changed in each of many proved changes. If the simulator tells the mutant from the original,
 * the proof must not call them equal. The judge here knows only the ABI. */
#include "proof/changes.h"
#include "schedule/optimize.h"
#include "sim/machine.h"
#include "support.h"

#define SEED 12
#define N_CHANGES 2000
#define N_KERNEL_MUTANTS 25
#define DATA 0x8000u
#define DATA_BYTES 0x1000u
#define STACK 0x3f000u
#define SAFE_STACK_BYTES 2000u
#define MOST_INSTRUCTIONS 5000u
#define SECONDS 400 /* for a busy machine */

typedef struct {
    guint32 count;
    gint32 gap;   /* from the source to the target */
    guint32 mask; /* on the values */
} Call;

static const Call calls[] = {
    {1, 0x800, G_MAXUINT32},  {2, 16, 1},
    {3, 0, 0x10001},          {4, 33, 0x4181ff03},
    {37, 0x800, G_MAXUINT32}, {70, 0x805, 0x4181ff03},
    {41, 16, G_MAXUINT32},
};

static void run(SpuMachine *machine, const Call *call)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(call->count);
    guint32 words[DATA_BYTES / 4];
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        words[i] = g_rand_int(rand) & call->mask;
    spu_machine_reset(machine);
    spu_machine_write(machine, DATA, words, sizeof words);
    const guint32 arguments[] = {DATA + 0x100 + (guint32)call->gap, DATA + 0x100, call->count};
    for (guint reg = 2; reg < SPU_N_REGISTERS; reg++) {
        const guint32 *own = &words[4 * reg];
        spu_machine_set_register(
            machine, reg,
            spu_quad_of_words(reg - 3 < G_N_ELEMENTS(arguments) ? arguments[reg - 3] : own[0], own[1], own[2], own[3]));
    }
    spu_machine_set_register(machine, 1, spu_quad_of_words(STACK, 1, 2, 3));
    spu_machine_jump(machine, test_address(spu_machine_program(machine), "f"));
    spu_machine_run(machine, &(SpuGoal){.instructions = MOST_INSTRUCTIONS}, NULL);
}

static bool stores_differ(const SpuMachine *a, const SpuMachine *b)
{
    for (guint32 at = spu_machine_next_stored(a, 0); at != SPU_NO_ADDRESS;
         at = spu_machine_next_stored(a, at + SPU_QUAD_BYTES)) {
        SpuQuad ours, theirs;
        spu_machine_read(a, at, &ours, sizeof ours);
        spu_machine_read(b, at, &theirs, sizeof theirs);
        if (STACK - 1 - at >= SAFE_STACK_BYTES && memcmp(&ours, &theirs, sizeof ours) != 0)
            return true;
    }
    return false;
}

static bool end_differently(const SpuMachine *old, const SpuMachine *new)
{
    for (guint reg = 1; reg < SPU_N_REGISTERS; reg++) {
        SpuQuad a = spu_machine_register(old, reg), b = spu_machine_register(new, reg);
        if (reg != 2 && (reg <= 74 || reg >= 80) && memcmp(&a, &b, sizeof a) != 0)
            return true;
    }
    SpuQuad a = spu_machine_fpscr(old), b = spu_machine_fpscr(new);
    const GArray *ours = spu_machine_mailbox(old), *theirs = spu_machine_mailbox(new);
    return spu_machine_status(new) != SPU_STATUS_RETURNED || memcmp(&a, &b, sizeof a) != 0 ||
           ours->len != theirs->len ||
           (ours->len && memcmp(ours->data, theirs->data, ours->len * sizeof(guint32)) != 0) ||
           stores_differ(old, new) || stores_differ(new, old);
}

static bool simulator_tells_apart(const SpuRevision *old, const SpuRevision *new)
{
    g_autoptr(SpuMachine) a = spu_machine_new(old->program, NULL, 0), b = spu_machine_new(new->program, NULL, 0);
    for (gsize i = 0; i < G_N_ELEMENTS(calls); i++) {
        run(a, &calls[i]);
        run(b, &calls[i]);
        g_assert_cmpint(spu_machine_status(a), ==, SPU_STATUS_RETURNED);
        if (end_differently(a, b))
            return true;
    }
    return false;
}

static bool is_proved(const SpuRevision *old, const SpuRevision *new)
{
    g_autoptr(SpuProof) proof =
        spu_proof_new(old->analysis, new->analysis, &(SpuClaim){.seconds = SECONDS}, NULL, NULL);
    return proof->verdict == SPU_VERDICT_EQUAL;
}

/* Returns whether the simulator has seen it. */
static bool try_mutant(const char *old_source, const SpuRevision *old, const char *new_source, GRand *rand)
{
    g_autofree char *source = NULL;
    g_autoptr(SpuRevision) mutant = NULL;
    while (!mutant) {
        g_free(source);
        source = test_mutate(new_source, rand);
        g_autoptr(GBytes) bytes = g_bytes_new(source, strlen(source));
        g_autoptr(SpuMessages) messages = spu_messages_new();
        mutant = spu_revision_new(bytes, &(SpuAsmOptions){.path = "mutant.s"}, &(SpuModel){0}, messages);
    }
    bool is_seen = simulator_tells_apart(old, mutant);
    if (is_seen && is_proved(old, mutant))
        g_error("these differ, and were proved equal:\n%s\n%s", old_source, source);
    return is_seen;
}

static void test_small_changes(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(g_test_thorough() ? (guint32)g_test_rand_int() : SEED);
    guint n_seen = 0;
    for (guint i = 0; i < N_CHANGES; i++) {
        g_auto(TestChange) change = test_change_new(rand);
        g_autoptr(SpuRevision) old = test_revision(change.old), new = test_revision(change.new);
        if (!is_proved(old, new))
            g_error("these were not proved equal:\n%s\n%s", change.old, change.new);
        n_seen += try_mutant(change.old, old, change.new, rand);
    }
    g_test_message("the simulator told %u of %u mutants apart", n_seen, N_CHANGES);
    g_assert_cmpuint(n_seen, >, N_CHANGES * 3 / 4);
}

#define CLOSE "ai $5,$5,-1\nbrnz $5,top\nbi $0\n"

static const char *const kernels[][2] = {
    {"floats", "lqd $10,0($4)\nfm $11,$10,$7\nfa $12,$11,$8\nstqd $12,0($3)\nai $3,$3,16\nai $4,$4,16\n" CLOSE},
    {"sum", "lqd $10,0($4)\nmpyu $11,$10,$10\na $6,$6,$11\nai $4,$4,16\n" CLOSE},
    {"bytes", "lqd $10,0($3)\nai $11,$3,13\nrotqby $12,$10,$11\nxori $12,$12,32\ncbd $13,0($3)\nshufb "
              "$14,$12,$10,$13\nstqd $14,0($3)\nai $3,$3,1\n" CLOSE},
    {"filter",
     "lqd $10,0($4)\nai $4,$4,16\ncgt $11,$10,$7\nbrz $11,skip\nrotqbyi $12,$10,4\nxor $6,$6,$12\nskip:\n" CLOSE},
};

static void test_optimized(gconstpointer body)
{
    g_autofree char *source = g_strconcat(".global f\nf:\ntop:\n", body, NULL);
    g_autoptr(SpuRevision) old = test_revision(source);
    SpuSelection selection;
    g_assert_true(spu_selection_find(old->analysis, "top", &selection, NULL));
    g_autoptr(SpuMessages) messages = spu_messages_new();
    SpuOptimizeOptions options = {.level = SPU_LEVEL_REWRITE, .unroll = 2};
    g_autoptr(SpuOptimization) result = spu_optimize(old, &selection, &options, NULL, messages);
    g_assert_nonnull(result->change);
    const SpuRevision *new = result->change->after;
    g_assert_false(simulator_tells_apart(old, new));
    g_assert_true(is_proved(old, new));

    g_autofree char *text = g_strndup(g_bytes_get_data(new->source, NULL), g_bytes_get_size(new->source));
    g_autoptr(GRand) rand = g_rand_new_with_seed(g_test_thorough() ? (guint32)g_test_rand_int() : SEED);
    guint n_seen = 0;
    for (guint i = 0; i < N_KERNEL_MUTANTS; i++)
        n_seen += try_mutant(source, old, text, rand);
    g_assert_cmpuint(n_seen, >, N_KERNEL_MUTANTS / 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/proof/mutants/small-changes", test_small_changes);
    for (gsize i = 0; i < G_N_ELEMENTS(kernels); i++) {
        g_autofree char *path = g_strconcat("/proof/mutants/optimized-", kernels[i][0], NULL);
        g_test_add_data_func(path, kernels[i][1], test_optimized);
    }
    return g_test_run();
}
