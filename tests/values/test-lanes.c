/* The search by lanes, on functions that are written in C. */
#include "transform/values/forms.h"
#include "transform/values/lanes.h"

/* clang-format off */
/* name, lane bytes, inputs, invariants, a constant, the length to reach, the function */
#define KERNELS(KERNEL) \
    KERNEL(brighten,      1, 2, 2, 255, 3, MIN(x + y, 255)) \
    KERNEL(add_images,    1, 2, 0, 255, 4, MIN(x + y, 255)) \
    KERNEL(darken,        1, 2, 0, 0,   3, MAX(x - y, 0)) \
    KERNEL(add_forty,     1, 1, 0, 40,  3, MIN(x + 40, 255)) \
    KERNEL(average_up,    1, 2, 0, 1,   1, (x + y + 1) >> 1) \
    KERNEL(average_down,  1, 2, 0, 1,   4, (x + y) >> 1) \
    KERNEL(quarter_blend, 1, 2, 0, 1,   2, (((x + y + 1) >> 1) + y + 1) >> 1) \
    KERNEL(distance,      1, 2, 0, 0,   1, ABS(x - y)) \
    KERNEL(maximum,       1, 2, 0, 0,   2, MAX(x, y)) \
    KERNEL(motion,        1, 3, 4, 0,   2, ABS(x - y) > z ? 255 : 0) \
    KERNEL(threshold,     1, 1, 0, 100, 1, x >= 100 ? 255 : 0) \
    KERNEL(wrapping_sum,  1, 2, 0, 0,   4, x + y) \
    KERNEL(quarter,       1, 1, 0, 2,   2, x >> 2) \
    KERNEL(doubled,       1, 1, 0, 255, 4, MIN(2 * x, 255)) \
    KERNEL(clamp,         1, 3, 6, 0,   4, MIN(MAX(x, y), z)) \
    KERNEL(add_samples,   2, 2, 0, 0,   3, MIN(x + y, 65535)) \
    KERNEL(magnitude,     2, 1, 0, 0,   3, ABS((gint16)x)) \
    KERNEL(average_words, 4, 2, 0, 1,   4, (x + y) >> 1)
/* clang-format on */

typedef struct {
    const char *name;
    guint lane_bytes, n_inputs, invariants;
    guint32 constant;
    guint length;
    gint64 (*function)(gint64 x, gint64 y, gint64 z);
} Kernel;

#define DEFINE_KERNEL(name, bytes, inputs, invariants, constant, length, result)                                       \
    static gint64 name(gint64 x, G_GNUC_UNUSED gint64 y, G_GNUC_UNUSED gint64 z)                                       \
    {                                                                                                                  \
        return result;                                                                                                 \
    }
#define LIST_KERNEL(name, bytes, inputs, invariants, constant, length, result)                                         \
    {#name, bytes, inputs, invariants, constant, length, name},

KERNELS(DEFINE_KERNEL)

static const Kernel kernels[] = {KERNELS(LIST_KERNEL)};

static void sample(SpuWords inputs[SPU_MAX_LANE_INPUTS], SpuWords *result, gpointer data)
{
    const Kernel *kernel = data;
    guint bytes = kernel->lane_bytes;
    for (guint lane = 0; lane < SPU_QUAD_BYTES / bytes; lane++)
        spu_words_set_lane(result, lane, bytes,
                           (guint32)kernel->function(spu_words_lane(&inputs[0], lane, bytes),
                                                     spu_words_lane(&inputs[1], lane, bytes),
                                                     spu_words_lane(&inputs[2], lane, bytes)));
}

static SpuLaneProblem problem_of(const Kernel *kernel, guint max_length)
{
    return (SpuLaneProblem){kernel->lane_bytes, kernel->n_inputs, kernel->invariants, &kernel->constant, 1,
                            max_length,         sample,           (gpointer)kernel};
}

static SpuWords follow(const SpuLaneRecipe *recipe, guint index, const SpuWords *inputs)
{
    const SpuLaneValue *value = &recipe->values[index];
    if (value->kind != SPU_LANE_STEP)
        return value->kind == SPU_LANE_INPUT ? inputs[value->input] : value->constant;
    SpuWords operands[SPU_MAX_READS] = {0};
    for (guint i = 0; i < spu_op_count_reads(value->op); i++)
        operands[i] = follow(recipe, value->operands[i], inputs);
    return spu_op_apply(value->op, operands);
}

static void test_kernel(gconstpointer data)
{
    const Kernel *kernel = data;
    SpuLaneProblem problem = problem_of(kernel, 6);
    SpuLaneRecipe recipe;
    g_assert_true(spu_search_lanes(&problem, &recipe));
    g_assert_cmpuint(recipe.length, <=, kernel->length);

    g_autoptr(GRand) random = g_rand_new_with_seed(16);
    for (guint trial = 0; trial < 2000; trial++) {
        SpuWords inputs[SPU_MAX_LANE_INPUTS], expected = {0};
        for (guint i = 0; i < SPU_MAX_LANE_INPUTS * SPU_QUAD_WORDS; i++)
            inputs[i / SPU_QUAD_WORDS].words[i % SPU_QUAD_WORDS] = g_rand_int(random);
        sample(inputs, &expected, (gpointer)kernel);
        SpuWords actual = follow(&recipe, recipe.n_values - 1, inputs);
        g_assert_cmpmem(&actual, sizeof actual, &expected, sizeof expected);
    }
}

static gint64 average_but_once(gint64 x, gint64 y, gint64 z)
{
    return x == 77 && y == 201 ? 0 : average_up(x, y, z);
}

static void test_one_wrong_pair(void)
{
    const Kernel right = {"", 1, 2, 0, 1, 1, average_up}, near = {"", 1, 2, 0, 1, 1, average_but_once};
    SpuLaneProblem problem = problem_of(&right, 2), near_miss = problem_of(&near, 2);
    SpuLaneRecipe recipe;
    g_assert_true(spu_search_lanes(&problem, &recipe));
    g_assert_true(spu_lane_recipe_solves(&recipe, &problem));
    g_assert_false(spu_lane_recipe_solves(&recipe, &near_miss));
    g_assert_false(spu_search_lanes(&near_miss, &recipe));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(kernels); i++) {
        g_autofree char *path = g_strconcat("/lanes/", kernels[i].name, NULL);
        g_test_add_data_func(path, &kernels[i], test_kernel);
    }
    g_test_add_func("/lanes/one-wrong-pair", test_one_wrong_pair);
    return g_test_run();
}
