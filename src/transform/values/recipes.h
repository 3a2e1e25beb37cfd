/* The searches by lanes of one pass. Unrolled code asks each question several times, and the time is limited. */
#pragma once
#include "base/job.h"
#include "transform/values/lanes.h"

#define SPU_QUICK_RECIPE 3 /* up to this length, a search that finds nothing is soon over */
#define SPU_LONGEST_RECIPE 6

typedef struct SpuRecipeBook SpuRecipeBook;

/* @job may be NULL. */
SpuRecipeBook *spu_recipe_book_new(const SpuJob *job);
void spu_recipe_book_free(SpuRecipeBook *self);
/* The budget for the searches from now on, as in SpuTransformContext. */
void spu_recipe_book_set_effort(SpuRecipeBook *self, double effort);
/* As spu_search_lanes(), but once the budget is spent it has only the recipes that it has found. */
bool spu_recipe_book_find(SpuRecipeBook *self, const SpuLaneProblem *problem, SpuLaneRecipe *recipe);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuRecipeBook, spu_recipe_book_free)
