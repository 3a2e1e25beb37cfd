#include "transform/values/recipes.h"

#include "transform/values/lanes-private.h"

/* At the default effort. A search costs one for each input, and several if it goes beyond the quick recipes. */
#define SEARCH_BUDGET 36
#define LONG_SEARCH_COST 3
#define FINGERPRINT_SAMPLES 16

struct SpuRecipeBook {
    const SpuJob *job;
    GArray *recipes;     /* SpuLaneRecipe */
    GHashTable *in_vain; /* from a fingerprint to the length up to which there is no recipe */
    double budget;
};

SpuRecipeBook *spu_recipe_book_new(const SpuJob *job)
{
    SpuRecipeBook *self = g_new(SpuRecipeBook, 1);
    *self = (SpuRecipeBook){job, g_array_new(FALSE, FALSE, sizeof(SpuLaneRecipe)), g_hash_table_new(NULL, NULL), 0};
    return self;
}

void spu_recipe_book_free(SpuRecipeBook *self)
{
    g_array_unref(self->recipes);
    g_hash_table_unref(self->in_vain);
    g_free(self);
}

void spu_recipe_book_set_effort(SpuRecipeBook *self, double effort)
{
    self->budget = SEARCH_BUDGET * effort;
}

/* Problems with the same one are taken for one function, which at worst loses a search. */
static gpointer fingerprint_of(SpuLaneProblem problem)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    guint hash = problem.invariants << 3 | problem.lane_bytes;
    problem.n_constants = 0;
    for (guint i = 0; i < FINGERPRINT_SAMPLES; i++) {
        SpuLaneSample sample = spu_lane_sample_random(&problem, random);
        for (guint word = 0; word < SPU_QUAD_WORDS; word++)
            hash = (hash ^ hash >> 15 ^ sample.result.words[word]) * 0x9e3779b1;
    }
    return GUINT_TO_POINTER(hash);
}

bool spu_recipe_book_find(SpuRecipeBook *self, const SpuLaneProblem *problem, SpuLaneRecipe *recipe)
{
    for (guint i = 0; i < self->recipes->len; i++) {
        *recipe = g_array_index(self->recipes, SpuLaneRecipe, i);
        if (spu_lane_recipe_solves(recipe, problem))
            return true;
    }
    if (self->budget <= 0 || spu_job_is_cancelled(self->job))
        return false;
    gpointer fingerprint = fingerprint_of(*problem);
    if (GPOINTER_TO_UINT(g_hash_table_lookup(self->in_vain, fingerprint)) > problem->max_length)
        return false;
    bool is_found = spu_search_lanes(problem, recipe);
    guint reached = is_found ? recipe->length : problem->max_length;
    self->budget -= problem->n_inputs * (reached > SPU_QUICK_RECIPE ? LONG_SEARCH_COST : reached > 1);
    if (is_found)
        g_array_append_val(self->recipes, *recipe);
    else
        g_hash_table_insert(self->in_vain, fingerprint, GUINT_TO_POINTER(problem->max_length + 1));
    return is_found;
}
