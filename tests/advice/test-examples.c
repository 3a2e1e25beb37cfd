/* The examples compute what they claim, and the tutorial's story about them is true. */
#include "helpers.h"

#include "analysis/figures.h"
#include "sim/machine.h"
#include "support.h"
#include "transform/move/move.h"

#define SOURCE 0x10000
#define DESTINATION 0x20000
#define PIXELS 1024
#define MARGIN 128

typedef struct {
    const char *name;
    double pixels, cycles;
    const char *advice;       /* its keys, in rank order */
    const char *next_step[2]; /* what the first advice says */
} Example;

static const Example examples[] = {
    {"1-scalar.s", 1, 24, "scalar-load scalar-store latency-bound", {"Use SIMD", "elements of 16 iterations"}},
    {"2-simd.s", 16, 29, "latency-bound", {"Unroll the loop"}},
    {"3-unrolled.s", 64, 38, "pipe-imbalance", {"only masks, which “and” can do", "a compare such as “ceqbi”"}},
    {"4-balanced.s", 64, 29, "little-overlap", {"Unroll the loop further"}},
    {"5-packed.s", 128, 50, "", {NULL}},
};

static void assert_brightens(SpuProgram *program, guint amount)
{
    guint8 image[PIXELS], expected[PIXELS + MARGIN] = {0}, found[PIXELS + MARGIN];
    g_autoptr(GRand) rand = g_rand_new_with_seed(amount);
    for (guint i = 0; i < PIXELS; i++) {
        image[i] = (guint8)g_rand_int(rand);
        expected[i] = (guint8)MIN(image[i] + amount, 255);
    }
    g_autoptr(SpuMachine) machine = spu_machine_new(program, NULL, 0);
    const guint32 arguments[] = {DESTINATION, SOURCE, PIXELS, amount};
    for (guint i = 0; i < G_N_ELEMENTS(arguments); i++)
        spu_machine_set_register(machine, 3 + i, spu_quad_of_words(arguments[i], g_rand_int(rand), ~0u, 7));
    spu_machine_write(machine, SOURCE, image, sizeof image);
    spu_machine_jump(machine, test_address(program, "brighten"));
    g_assert_cmpint(spu_machine_run(machine, &(SpuGoal){.instructions = 100000}, NULL), ==, SPU_STATUS_RETURNED);
    spu_machine_read(machine, DESTINATION, found, sizeof found);
    g_assert_cmpmem(found, sizeof found, expected, sizeof expected);
}

static void assert_correct(SpuProgram *program)
{
    const guint amounts[] = {0, 1, 77, 128, 255};
    for (guint i = 0; i < G_N_ELEMENTS(amounts); i++)
        assert_brightens(program, amounts[i]);
}

static void test_step(gconstpointer data)
{
    const Example *example = data;
    g_autoptr(SpuRevision) revision = test_example(example->name);
    assert_correct(revision->program);

    SpuSelection loop = spu_selection_of_hottest(revision->analysis);
    g_assert_cmpfloat(loop.pixels, ==, example->pixels);
    g_assert_cmpfloat(spu_figures_measure(revision->analysis, &loop).steady.cycles, ==, example->cycles);
    g_autoptr(GPtrArray) list = spu_advice_list(revision, NULL);
    g_autofree char *keys = test_advice_keys(list);
    g_assert_cmpstr(keys, ==, example->advice);
    for (guint i = 0; i < G_N_ELEMENTS(example->next_step) && example->next_step[i]; i++)
        test_assert_says(list->pdata[0], example->next_step[i]);
}

static void test_balancing_is_applied(void)
{
    g_autoptr(SpuRevision) revision = test_example("3-unrolled.s");
    g_autoptr(GPtrArray) list = spu_advice_list(revision, NULL);
    g_autoptr(SpuRemedy) remedy = spu_advice_find_remedy(revision, list->pdata[0], NULL);
    g_assert_nonnull(remedy);
    g_assert_cmpfloat(remedy->gain, >=, 3);
    assert_correct(remedy->change->after->program);
}

static void test_drag_me(void)
{
    g_autoptr(SpuRevision) revision = test_example("drag-me.s");
    SpuSelection loop = spu_selection_of_hottest(revision->analysis);
    guint32 late = loop.last;
    while (spu_program_insn(revision->program, late)->op != SPU_OP_LQD)
        late -= 4;
    assert_correct(revision->program);
    g_autoptr(GPtrArray) list = spu_advice_list(revision, NULL);
    g_autofree char *remedy = g_strdup_printf("Move line %u up", spu_program_line(revision->program, late));
    test_assert_says(list->pdata[0], remedy);

    g_autoptr(SpuDrag) drag = spu_drag_new(revision, &loop, late, late, SPU_MOVE_KEEP_PAIRS, NULL);
    g_assert_false(spu_drag_check(drag, (SpuMovePlace){SPU_PLACE_AFTER, late + 8}, NULL));
    g_autoptr(SpuChange) change = spu_drag_drop(drag, (SpuMovePlace){SPU_PLACE_BEFORE, loop.first + 12}, NULL, NULL);
    g_assert_nonnull(change);
    g_assert_cmpfloat(spu_change_gain(change, &loop), >=, 5);
    assert_correct(change->after->program);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *name = g_strconcat("/examples/", examples[i].name, NULL);
        g_test_add_data_func(name, &examples[i], test_step);
    }
    g_test_add_func("/examples/drag-me.s", test_drag_me);
    g_test_add_func("/examples/balancing-is-applied", test_balancing_is_applied);
    return g_test_run();
}
