/* Random loops are optimized at every level, and both versions run. */
#include "analysis/hang.h"
#include "schedule/runs.h"
#include "support.h"

#define SEED 6
#define FIRST_VALUE 10
#define PICK(self, ...)                                                                                                \
    ((const char *const[]){__VA_ARGS__})[below(self, sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))]

typedef struct {
    GRand *random;
    GString *out;
    guint n_values; /* the fewer, the more false dependences and carried values */
} Writer;

/* $7 counts, $8 is the condition and $9 an index. */
static const struct {
    const char *start, *step, *test, *branch;
} counters[] = {
    {"", "ai $5,$5,-1", "", "brnz $5"},
    {"", "ai $5,$5,-1", "cgti $8,$5,0", "brnz $8"},
    {"il $7,0", "ai $7,$7,1", "clgt $8,$5,$7", "brnz $8"},
    {"il $7,0", "ai $7,$7,1", "ceq $8,$7,$5", "brz $8"},
    {"il $7,1", "ai $7,$7,1", "cgt $8,$7,$5", "brz $8"},
    {"shli $5,$5,2; il $7,0", "ai $7,$7,4", "cgt $8,$5,$7", "brnz $8"},
    {"il $7,1", "clgt $8,$5,$7", "ai $7,$7,1", "brnz $8"},
    {"il $7,0; ai $5,$5,-1", "clgt $8,$5,$7", "ai $7,$7,1", "brnz $8"},
    {"il $7,-1", "a $5,$5,$7", "andi $8,$5,511", "brhnz $8"},
};

static guint below(Writer *self, guint count)
{
    return g_rand_int_range(self->random, 0, (gint32)count);
}

/* Each %v is a value, each %p a pointer and each %o an offset. */
static void emit(Writer *self, const char *pattern)
{
    g_string_append_c(self->out, '\t');
    for (const char *at = pattern; *at; at++) {
        if (*at != '%')
            g_string_append_c(self->out, *at);
        else if (*++at == 'v')
            g_string_append_printf(self->out, "$%u", FIRST_VALUE + below(self, self->n_values));
        else if (*at == 'p')
            g_string_append_printf(self->out, "$%u", 3 + below(self, 2));
        else
            g_string_append_printf(self->out, "%d", 16 * ((gint)below(self, 5) - 1));
    }
    g_string_append_c(self->out, '\n');
}

static void emit_work(Writer *self)
{
    switch (below(self, 12)) {
    case 0:
    case 1:
        emit(self, PICK(self, "lqd %v,%o($4)", "lqd %v,%o(%p)", "lqx %v,%p,$9", "lqx %v,$9,$4", "lqr %v,table"));
        break;
    case 2:
        emit(self, PICK(self, "stqd %v,%o($3)", "stqd %v,%o($3)", "stqx %v,$3,$9", "stqd %v,%o(%p)"));
        break;
    case 3:
        emit(self, PICK(self, "addx %v,%v,%v", "iohl %v,77", "mpyhha %v,%v,%v", "cgx %v,%v,%v", "dfma %v,%v,%v"));
        break;
    case 4:
        emit(self, PICK(self, "ori %v,%v,0", "ai %v,%v,3", "ai %v,%p,16", "ai %v,$9,-16", "cwd %v,0(%p)", "il %v,5",
                        "ai $3,$3,16", "ai $9,$9,4", "a %v,%v,$5"));
        break;
    case 5:
        emit(self, below(self, 6) ? PICK(self, "nop", "lnop", "fsmbi %v,0x1234") : "wrch $ch28,%v");
        break;
    case 6:
    case 7:
        emit(self, PICK(self, "shufb %v,%v,%v,%v", "rotqbyi %v,%v,3", "rotqby %v,%v,%v"));
        break;
    default:
        emit(self, PICK(self, "a %v,%v,%v", "xor %v,%v,%v", "selb %v,%v,%v,%v", "roti %v,%v,7", "fma %v,%v,%v,%v",
                        "mpy %v,%v,%v", "avgb %v,%v,%v"));
    }
}

static void emit_body(Writer *self, guint counter, bool branches, bool has_middle)
{
    guint length = 2 + below(self, 22), step = below(self, length), skip = below(self, length);
    guint middle = below(self, step + 1);
    guint test = step + below(self, length - step);
    guint advances[] = {below(self, length + 1), below(self, length + 1), below(self, length + 1)};
    for (guint i = 0; i < length; i++) {
        emit_work(self);
        if (i == middle && has_middle)
            g_string_append(self->out, "middle:\n");
        if (i == step)
            emit(self, counters[counter].step);
        if (i == test)
            emit(self, counters[counter].test);
        if (i == advances[0])
            emit(self, PICK(self, "ai $3,$3,16", "ai $3,$3,64", "ai $3,$3,-32", "ai $3,$3,4"));
        if (i == advances[1])
            emit(self, PICK(self, "ai $4,$4,16", "ai $4,$4,48"));
        if (i == advances[2])
            emit(self, "ai $9,$9,16");
        if (i == skip && branches)
            emit(self, "andi $2,%v,1; brz $2,1f; a %v,%v,%v; stqd %v,%o($3); mpy %v,%v,%v; xor %v,%v,%v\n1:");
    }
}

static char *generate(GRand *random, bool branches)
{
    Writer self = {random, g_string_new("\t.align 3\n\t.global f\nf:\til $9,0\n"), g_rand_int_range(random, 2, 16)};
    if (below(&self, 2))
        g_string_prepend(self.out, TEST_RETURNS_ONE);
    guint counter = below(&self, G_N_ELEMENTS(counters));
    bool is_nested = below(&self, 3) == 0;
    if (is_nested)
        g_string_append(self.out, "\til $30,2\n\tori $31,$5,0\nrow:\tori $5,$31,0\n");
    emit(&self, counters[counter].start);
    const char *way_in = PICK(&self, "", "", "nop", "br top", "br middle", "brnz $0,middle");
    emit(&self, PICK(&self, "hbrr again,top", "hbrr again,top", ""));
    emit(&self, way_in);
    g_string_append(self.out, "top:\n");
    emit_body(&self, counter, branches, strstr(way_in, "middle"));
    g_string_append_printf(self.out, "again:\t%s,top\n", counters[counter].branch);
    if (is_nested)
        emit(&self, "a %v,%v,%v; ai $30,$30,-1; brnz $30,row");
    for (guint i = 0, count = below(&self, 5); i < count; i++)
        g_string_append_printf(self.out, "\tstqd $%u,%u($6)\n", 3 + below(&self, FIRST_VALUE - 3 + self.n_values),
                               16 * i);
    g_string_append(self.out, "end:\tbi $lr\n\t.data\n\t.align 4\ntable:\t.long 1,2,3,4\n");
    return g_string_free(self.out, FALSE);
}

static void check(const SpuOptimization *result, bool no_alias)
{
    const SpuProgram *before = result->before.revision->program, *after = result->after.revision->program;
    g_assert_cmpfloat(result->after.cycles, <=, result->before.cycles);
    g_assert_cmpfloat(result->bound.cycles, <=, result->after.cycles);
    g_assert_cmpuint(test_address(after, "end") % 8, ==, test_address(before, "end") % 8);
    if (!result->change)
        return;
    SpuHintedRun run = spu_hinted_run(after, result->after.selection.first);
    if (result->before.selection.loop->is_one_block && result->stages > 1 && run.can_hang)
        g_assert_cmpuint(run.second_guard, !=, SPU_NO_ADDRESS);
    guint most = result->threshold + (result->stages + 2) * result->iterations;
    test_every_count(result, most, TEST_FAR_APART);
    for (gint32 gap = -16; !no_alias && gap <= 64; gap += 16)
        test_runs_alike(result, (TestCall){most, gap});
}

static void try_loops(guint count, bool branches)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(g_test_thorough() ? g_test_rand_int() : SEED);
    guint improved[SPU_N_LEVELS] = {0};
    count *= g_test_thorough() ? 50 : 1;
    for (guint i = 0; i < count; i++) {
        g_autofree char *source = generate(random, branches);
        for (SpuLevel level = 0; level < SPU_N_LEVELS; level++) {
            SpuOptimizeOptions options = {level,
                                          g_rand_boolean(random) ? 0 : g_rand_int_range(random, 2, 5),
                                          {.no_alias = g_rand_boolean(random)},
                                          .seconds = i % 8 ? 0 : 0.02};
            g_autoptr(SpuOptimization) result = test_optimize(source, options);
            check(result, options.promises.no_alias);
            improved[level] += result->change != NULL;
        }
    }
    for (SpuLevel level = 0; level < SPU_N_LEVELS; level++)
        g_assert_cmpuint(improved[level], >=, count / 4);
}

static void test_straight_loops(void)
{
    try_loops(16, false);
}

static void test_loops_with_branches(void)
{
    try_loops(6, true);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/generated/straight-loops", test_straight_loops);
    g_test_add_func("/generated/loops-with-branches", test_loops_with_branches);
    return g_test_run();
}
