/* Asks the function for its values, and holds recipes against them. */
#include "transform/values/lanes-private.h"

#define RANDOM_CHECKS 1024
#define CHECK_SEED 1

/* Functions turn at the ends of a range, at their constants, and where one input meets another or its complement. */
static guint32 telling_value(const SpuLaneProblem *problem, GRand *random, guint32 other)
{
    guint32 any = g_rand_int(random), nudge = (guint32)g_rand_int_range(random, -1, 2);
    guint bits = 8 * problem->lane_bytes;
    switch (g_rand_int_range(random, 0, 12)) {
    case 0:
        return nudge;
    case 1:
        return (1u << (bits - 1)) + nudge;
    case 2:
        return other + nudge;
    case 3:
        return ~other + nudge;
    case 4:
    case 5:
        return problem->n_constants ? problem->constants[any % problem->n_constants] + nudge : any;
    case 6:
        return (any & spu_lane_mask(problem->lane_bytes)) >> g_rand_int_range(random, 0, (gint32)bits);
    default:
        return any;
    }
}

SpuLaneSample spu_lane_sample_random(const SpuLaneProblem *problem, GRand *random)
{
    SpuLaneSample sample = {0};
    for (guint lane = 0; lane < SPU_QUAD_BYTES / problem->lane_bytes; lane++) {
        guint32 value = g_rand_int(random);
        for (guint input = 0; input < problem->n_inputs; input++) {
            value = telling_value(problem, random, value);
            spu_words_set_lane(&sample.inputs[input], lane, problem->lane_bytes, value);
        }
    }
    problem->sample(sample.inputs, &sample.result, problem->data);
    return sample;
}

static bool agrees(const SpuLaneRecipe *recipe, const SpuLaneSample *sample)
{
    SpuWords values[SPU_MAX_LANE_VALUES] = {0};
    for (guint i = 0; i < recipe->n_values; i++) {
        const SpuLaneValue *value = &recipe->values[i];
        values[i] =
            value->kind == SPU_LANE_INPUT ? sample->inputs[value->input] : spu_lane_value_compute(value, values);
    }
    return spu_words_equal(&values[recipe->n_values - 1], &sample->result);
}

/* One input runs through the lanes while another is the same in all, as an invariant may have to be. */
static bool agrees_on_all_bytes(const SpuLaneRecipe *recipe, const SpuLaneProblem *problem, SpuLaneSample *sample)
{
    guint running = problem->invariants & 1 && problem->n_inputs > 1;
    for (guint fixed = 0; fixed <= (problem->n_inputs > 1 ? G_MAXUINT8 : 0); fixed++) {
        for (guint first = 0; first <= G_MAXUINT8; first += SPU_QUAD_BYTES) {
            sample->inputs[!running] = spu_words_splat_lanes(fixed, 1);
            for (guint lane = 0; lane < SPU_QUAD_BYTES; lane++)
                spu_words_set_byte(&sample->inputs[running], lane, (guint8)(first + lane));
            problem->sample(sample->inputs, &sample->result, problem->data);
            if (!agrees(recipe, sample))
                return false;
        }
    }
    return true;
}

bool spu_lane_recipe_check(const SpuLaneRecipe *recipe, const SpuLaneProblem *problem, SpuLaneSample *failure)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(CHECK_SEED);
    for (guint i = 0; i < RANDOM_CHECKS; i++) {
        *failure = spu_lane_sample_random(problem, random);
        if (!agrees(recipe, failure))
            return false;
    }
    return problem->lane_bytes > 1 || agrees_on_all_bytes(recipe, problem, failure);
}

bool spu_lane_recipe_solves(const SpuLaneRecipe *recipe, const SpuLaneProblem *problem)
{
    for (const SpuLaneValue *value = recipe->values; value < recipe->values + recipe->n_values; value++)
        if (value->kind == SPU_LANE_INPUT &&
            (value->input >= problem->n_inputs || value->is_invariant != (problem->invariants >> value->input & 1)))
            return false;
    SpuLaneSample failure;
    return recipe->length <= problem->max_length && spu_lane_recipe_check(recipe, problem, &failure);
}
