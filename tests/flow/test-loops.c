/* Lifted and vectorized loops compute what the simulator does with the originals. */
#include "loops.h"
#include "support.h"
#include "transform/flow/flow.h"
#include "transform/loop.h"
#include "transform/vector/vector.h"
#include "trial.h"

#define N_CALLS 24

typedef struct {
    const char *name;
    gsize size;
    const char *before, *body, *after;
    gsize trips;       /* in a pass; 0 if it cannot be lifted */
    double cycles;     /* for one trip, by the estimate, at most */
    const char *trick; /* among those that are noted */
} LoopCase;

#define LEAF "clamp: cgti $2,$20,100; biz $2,$0; il $20,100; bi $0\n"
#define CALL(callee) "lr $20,$10; brsl $0," callee "; put $20; lr $0,$28"

static const LoopCase cases[] = {
    {"brighten", 1, "andi $7,$7,255; il $20,255", "a $12,$10,$7; clgti $13,$12,255; selb $12,$12,$20,$13; put $12", "",
     16, 0.7, "Vectorized"},
    {"if-else", 1, "", "clgt $13,$10,$11; brz $13,1f; put $10; br 2f; 1: put $11; 2:", "", 16, 0.6, "selects"},
    {"conditional-store", 1, "", "brz $10,1f; put $10; 1:", "", 16, 0.7, "selects"},
    {"halfwords", 2, "", "xshw $10,$10; xshw $11,$11; a $12,$10,$11; rotmai $12,$12,-1; put $12", "", 8, 2,
     "Vectorized"},
    {"words", 4, "", "sf $12,$10,$11; put $12", "", 4, 2, "Vectorized"},
    {"search", 1, "", "lr $8,$9; ceq $12,$10,$11; brz $12,done", "", 16, 0.6, "exits"},
    {"count", 1, "", "clgti $12,$10,9; brnz $12,1f; ai $8,$8,1; 1:", "", 16, 1, "Vectorized"},
    {"sum", 4, "", "a $8,$8,$10", "", 4, 1.5, "Vectorized"},
    {"greatest", 2, "", "clgt $12,$10,$8; selb $8,$8,$10,$12", "", 8, 2, "Vectorized"},
    {"greatest-byte", 1, "",
     "lqx $12,$4,$9; a $13,$4,$9; ai $13,$13,13; rotqby $12,$12,$13; clgtb $13,$12,$8; selb $8,$8,$12,$13", "", 16, 0.7,
     "Vectorized"},
    {"last-element", 1, "il $20,0", "ceq $12,$10,$20; put $12; lr $20,$10", "", 16, 0.6, "Vectorized"},
    {"neighbours", 1, "ai $20,$4,1; ai $21,$4,2", "get $12,$20; get $13,$21; a $12,$12,$13; xor $12,$12,$10; put $12",
     "", 16, 0.6, "Vectorized"},
    {"structure", 4, "shli $6,$6,2; rotmi $6,$6,-4; shli $6,$6,4",
     "put $9; ai $9,$9,4; put $7; ai $9,$9,4; put $4; ai $9,$9,4", "", 1, 12, "neighbouring"},
    {"running-sum", 1, "", "a $8,$8,$10; put $8", "", 16, 4, "Shared the loads and stores"},
    {"leaf", 1, "lr $28,$0", CALL("clamp"), LEAF, 16, 0.7, "Inlined"},
    {"frame", 4, "lr $28,$0", CALL("twice"),
     "twice: stqd $0,16($1); stqd $1,-32($1); ai $1,$1,-32; a $20,$20,$20; brsl $0,clamp; ai $1,$1,32; lqd $0,16($1);"
     "br clamp\n" LEAF,
     4, 3, "Inlined"},
    {"inner-loop", 4, "", "il $13,3; 1: a $10,$10,$11; xor $11,$11,$10; ai $13,$13,-1; brnz $13,1b; put $11", "", 4,
     2.5, "Unrolled"},
    {"weak-callee", 1, "lr $28,$0", CALL("clamp"), ".weak clamp\n" LEAF, 0, 0, NULL},
    {"unknown-callee", 1, "lr $28,$0", CALL("elsewhere"), "", 0, 0, NULL},
    {"recursion", 1, "lr $28,$0", CALL("again"), "again: biz $20,$0; ai $20,$20,-1; brsl $0,again; bi $0", 0, 0, NULL},
    {"channel", 1, "", "brz $10,1f; wrch $ch28,$10; 1:", "", 0, 0, NULL},
    {"flags", 4, "", "brz $10,1f; fa $8,$8,$11; 1:", "", 0, 0, NULL},
    {"endless-inner-loop", 4, "", "1: rotmi $10,$10,-1; brnz $10,1b", "", 0, 0, NULL},
};

static double cycles_of(const SpuRoutine *routine)
{
    SpuEstimate estimate = spu_routine_estimate(routine);
    return MAX(estimate.recurrence, MAX(estimate.even, estimate.odd)) / routine->trips;
}

static SpuRoutine *lift(const SpuRevision *revision)
{
    const SpuLoop *loop = spu_flow_loop_at(revision->analysis->flow, test_address(revision->program, "top"));
    SpuRoutine *routine = loop ? spu_lift_branchy(revision->analysis, &(SpuPromises){0}, NULL, loop) : NULL;
    if (routine) {
        spu_routine_find_count(routine);
        spu_routine_tidy(routine);
    }
    return routine;
}

static bool vectorize(SpuRoutine *routine)
{
    bool is_changed = spu_vectorize(routine, &(SpuTransformContext){.effort = 1, .cost = cycles_of});
    spu_routine_tidy(routine);
    return is_changed;
}

/* Returns in how many calls the routine ran. */
static guint try_calls(const SpuRoutine *routine, guint size, guint n_calls, GRand *random)
{
    guint n_used = 0;
    for (guint i = 0; i < n_calls; i++) {
        FlowCall call = flow_call_random(random, size);
        n_used += flow_try_routine(routine, test_address(routine->analysis->program, "f"), &call) > 0;
    }
    return n_used;
}

static bool has_trick(const SpuRoutine *routine, const char *part)
{
    for (guint i = 0; i < routine->tricks->len; i++) {
        g_autofree char *text = spu_phrase_word(g_array_index(routine->tricks, SpuTrick, i).what, SPU_WORDING_ENGLISH);
        if (strstr(text, part))
            return true;
    }
    return false;
}

static void test_case(gconstpointer data)
{
    const LoopCase *self = data;
    g_autoptr(GRand) random = g_rand_new_with_seed(17);
    g_autofree char *source = flow_loop_source((guint)self->size, self->before, self->body, self->after);
    g_autoptr(SpuRevision) revision = test_revision(source);
    g_autoptr(SpuRoutine) routine = lift(revision);
    g_assert_cmpint(routine != NULL, ==, self->trips > 0);
    if (!routine)
        return;
    g_assert_cmpuint(try_calls(routine, (guint)self->size, N_CALLS, random), >, 0);
    vectorize(routine);
    g_assert_cmpuint(routine->trips, ==, self->trips);
    g_assert_cmpfloat(cycles_of(routine), <=, self->cycles);
    g_assert_true(has_trick(routine, self->trick));
    bool has_total = strstr(self->body, "a $8,") || strstr(self->body, "ai $8,") || strstr(self->body, "selb $8,");
    g_assert_cmpint(routine->folds, ==, has_total);
    g_assert_cmpuint(try_calls(routine, (guint)self->size, 4 * N_CALLS, random), >, 0);
}

static void test_random_loops(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    guint n_loops = g_test_thorough() ? 5000 : 150, n_wide = 0;
    for (guint i = 0; i < n_loops; i++) {
        guint size = 1u << g_rand_int_range(random, 0, 3);
        g_autofree char *body = flow_random_body(random);
        g_autofree char *source = flow_loop_source(size, i % 2 ? "andi $7,$7,255" : "", body, "");
        g_autoptr(SpuRevision) revision = test_revision(source);
        g_autoptr(SpuRoutine) routine = lift(revision);
        g_test_message("%u bytes:\n%s", size, body);
        if (!routine)
            continue;
        try_calls(routine, size, 2, random);
        n_wide += vectorize(routine) && try_calls(routine, size, 6, random) > 0;
    }
    g_assert_cmpuint(n_wide, >, n_loops / 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/loops/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    g_test_add_func("/loops/random", test_random_loops);
    return g_test_run();
}
