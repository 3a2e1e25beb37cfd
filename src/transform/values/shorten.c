/* Finds the values of a loop that are worth a search by lanes, and puts the recipes in the graph. */
#include "transform/values/cone.h"
#include "transform/values/values.h"

#define LONGEST_RECIPE 6
#define QUICK_RECIPE 3
/* In searches for a quick recipe, at the default effort; a longer one counts for several. */
#define SEARCH_BUDGET 20
#define LONG_SEARCH_COST 4

typedef struct {
    SpuEGraph *graph;
    guint n_imported;
    guint *readers;      /* by class: ways and roots that read it */
    bool *is_replaced;   /* by class: it goes when a recipe is taken */
    GArray *recipes;     /* SpuLaneRecipe: unrolled code needs one several times */
    GHashTable *in_vain; /* the outlines of cones that have no recipe */
    double budget;
} Shortener;

static void count_readers(Shortener *self)
{
    for (guint i = 0; i < self->n_imported; i++) {
        const SpuEClass *value = g_ptr_array_index(self->graph->classes, i);
        for (guint operand = 0; value->n_ways && operand < SPU_MAX_READS && value->ways[0].operands[operand]; operand++)
            self->readers[value->ways[0].operands[operand]->index]++;
    }
    for (guint i = 0; i < self->graph->roots->len; i++)
        self->readers[((const SpuEClass *)g_ptr_array_index(self->graph->roots, i))->index]++;
}

/* The steps that only the root needs. */
static guint find_own_steps(const Shortener *self, const SpuCone *cone, bool is_own[SPU_MAX_CONE_STEPS])
{
    guint reads[SPU_MAX_CONE_STEPS] = {0}, count = 0;
    for (guint step = cone->n_steps; step-- > 0;) {
        is_own[step] = step + 1 == cone->n_steps || reads[step] == self->readers[cone->steps[step]->index];
        count += is_own[step];
        for (guint i = 0; is_own[step] && i < SPU_MAX_READS; i++)
            if (cone->slots[step][i] >= 0 && cone->slots[step][i] < SPU_MAX_CONE_STEPS)
                reads[cone->slots[step][i]]++;
    }
    return count;
}

static guint outline_of(const SpuCone *cone, const SpuLaneProblem *problem)
{
    guint hash = problem->max_length << 3 | problem->lane_bytes;
    for (guint step = 0; step < cone->n_steps; step++)
        hash += (cone->steps[step]->ways[0].op + 1u) * (cone->steps[step]->ways[0].op + 77u) * 0x9e3779b1;
    for (guint i = 0; i < cone->n_constants; i++)
        hash = hash * 31 + cone->constants[i];
    return hash;
}

static bool find_recipe(Shortener *self, SpuCone *cone, guint max_length, SpuLaneRecipe *recipe)
{
    SpuLaneProblem problem = spu_cone_problem(cone, max_length);
    for (guint i = 0; i < self->recipes->len; i++) {
        *recipe = g_array_index(self->recipes, SpuLaneRecipe, i);
        if (spu_lane_recipe_solves(recipe, &problem))
            return true;
    }
    gpointer outline = GUINT_TO_POINTER(outline_of(cone, &problem));
    if (self->budget <= 0 || g_hash_table_contains(self->in_vain, outline))
        return false;
    if (spu_search_lanes(&problem, recipe)) {
        self->budget--;
        g_array_append_val(self->recipes, *recipe);
        return true;
    }
    self->budget -= max_length > QUICK_RECIPE ? LONG_SEARCH_COST : max_length > 1;
    g_hash_table_add(self->in_vain, outline);
    return false;
}

static void offer_recipe(Shortener *self, const SpuCone *cone, const SpuLaneRecipe *recipe, SpuEClass *const *inputs)
{
    SpuEGraph *graph = self->graph;
    SpuEClass *values[SPU_MAX_LANE_VALUES] = {NULL};
    SpuWay way = {0};
    for (guint i = 0; i < recipe->n_values; i++) {
        const SpuLaneValue *value = &recipe->values[i];
        way = spu_way(SPU_REWRITE_LANES, value->op, NULL, NULL, NULL);
        if (value->kind != SPU_LANE_STEP) {
            values[i] =
                value->kind == SPU_LANE_INPUT ? inputs[value->input] : spu_egraph_constant(graph, value->constant);
            way = spu_way(SPU_REWRITE_LANES, SPU_OP_INVALID, values[i], NULL, NULL);
            continue;
        }
        for (guint operand = 0; operand < spu_op_count_reads(value->op); operand++)
            way.operands[operand] = values[value->operands[operand]];
        if (i + 1 < recipe->n_values)
            values[i] = spu_egraph_add(graph, way);
    }
    way.provisos = spu_egraph_new_provisos(graph);
    for (guint leaf = 0; leaf < cone->n_leaves; leaf++)
        if (!spu_words_equal(&cone->assumed_clear[leaf], &(SpuWords){0}))
            g_array_append_vals(way.provisos,
                                &(SpuProviso){.value = cone->leaves[leaf], .bits = cone->assumed_clear[leaf]}, 1);
    spu_egraph_offer(graph, cone->steps[cone->n_steps - 1], way);
}

static bool shorten_at_width(Shortener *self, SpuCone *cone, guint n_own, bool narrows)
{
    SpuEClass *inputs[SPU_MAX_LANE_INPUTS];
    guint n_gathers = 0;
    for (guint i = 0; i < cone->n_inputs; i++) {
        inputs[i] = spu_egraph_gather(self->graph, &cone->inputs[i], SPU_REWRITE_LANES);
        if (!inputs[i])
            return false;
        n_gathers += !spu_eclass_is_invariant(inputs[i]) && inputs[i] != cone->inputs[i].at[0].source;
    }
    /* Code that keeps its width is seldom much longer than it need be. */
    if (n_own < n_gathers + 2 || (!narrows && n_own > 2 * LONGEST_RECIPE))
        return false;
    SpuLaneRecipe recipe;
    if (!find_recipe(self, cone, MIN(n_own - n_gathers - 1, narrows ? LONGEST_RECIPE : QUICK_RECIPE), &recipe))
        return false;
    offer_recipe(self, cone, &recipe, inputs);
    return true;
}

static void shorten(Shortener *self, SpuEClass *root, bool only_narrowing)
{
    SpuCone cone;
    bool is_own[SPU_MAX_CONE_STEPS];
    if (self->is_replaced[root->index] || !spu_cone_init(&cone, root))
        return;
    guint n_own = find_own_steps(self, &cone, is_own), widest = 1;
    for (guint step = 0; step < cone.n_steps; step++) {
        SpuOp op = cone.steps[step]->ways[0].op;
        widest = MAX(widest, spu_op_lane_bytes(op) % SPU_QUAD_BYTES);
        /* The rules know more of products than the search does. */
        if (!only_narrowing && spu_ops[op].unit == SPU_UNIT_FI)
            return;
    }
    guint width = 1;
    while (width <= sizeof(guint32) && !spu_cone_split(&cone, width))
        width *= 2;
    if (width > sizeof(guint32) || (width < widest) != only_narrowing ||
        !shorten_at_width(self, &cone, n_own, only_narrowing))
        return;
    for (guint step = 0; step < cone.n_steps; step++)
        self->is_replaced[cone.steps[step]->index] |= is_own[step];
}

bool spu_shorten_lanes(SpuRoutine *routine, const SpuTransformContext *context)
{
    if (!routine->is_loop)
        return false;
    g_autoptr(SpuEGraph) graph = spu_egraph_new(routine, false);
    guint count = graph->classes->len;
    g_autofree guint *readers = g_new0(guint, count);
    g_autofree bool *is_replaced = g_new0(bool, count);
    g_autoptr(GArray) recipes = g_array_new(FALSE, FALSE, sizeof(SpuLaneRecipe));
    g_autoptr(GHashTable) in_vain = g_hash_table_new(NULL, NULL);
    Shortener self = {graph, count, readers, is_replaced, recipes, in_vain, SEARCH_BUDGET * context->effort};
    count_readers(&self);
    for (guint round = 0; round < 2; round++)
        for (guint i = count; i-- > 0 && !spu_job_is_cancelled(context->job);)
            shorten(&self, g_ptr_array_index(graph->classes, i), round == 0);
    return recipes->len > 0 && spu_egraph_apply(graph, routine, context);
}
