/* Finds the values of a loop that are worth a search by lanes, and puts the recipes in the graph. */
#include "transform/values/cone.h"
#include "transform/values/values.h"

#define SAME_WIDTH_EFFORT 0.25 /* of that for narrowing, which gains far more */

typedef struct {
    SpuEGraph *graph;
    guint n_imported;
    guint *readers;    /* by class: ways and roots that read it */
    bool *is_replaced; /* by class: it goes when a recipe is taken */
    SpuRecipeBook *book;
    bool has_offered;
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

/* Stages may miss a short cut across them, which a search of the whole then finds. */
static bool find_recipe(Shortener *self, SpuCone *cone, guint widest, guint max_length, SpuLaneRecipe *recipe)
{
    bool narrows = cone->lane_bytes < widest;
    SpuLaneRecipe staged;
    bool has_stages = narrows && spu_cone_narrow(cone, widest, self->book, &staged) && staged.length <= max_length;
    if (has_stages && staged.length > 0)
        max_length = staged.length - 1;
    SpuLaneProblem problem = spu_cone_problem(cone, MIN(max_length, narrows ? SPU_LONGEST_RECIPE : SPU_QUICK_RECIPE));
    if (spu_recipe_book_find(self->book, &problem, recipe))
        return true;
    if (has_stages)
        *recipe = staged;
    return has_stages;
}

static SpuProviso proviso_for(SpuEGraph *graph, const SpuCone *cone, guint leaf)
{
    SpuProviso proviso = {.value = cone->leaves[leaf], .bits = cone->assumed_spare[leaf]};
    if (!cone->is_signed)
        return proviso;
    SpuEClass *extended = proviso.value;
    if (cone->lane_bytes == 1)
        extended = spu_egraph_add(graph, spu_value_way(SPU_REWRITE_LANES, SPU_OP_XSBH, extended, NULL, NULL));
    if (cone->lane_bytes > 1 || spu_words_byte(&proviso.bits, 1))
        extended = spu_egraph_add(graph, spu_value_way(SPU_REWRITE_LANES, SPU_OP_XSHW, extended, NULL, NULL));
    proviso.value = spu_egraph_add(graph, spu_value_way(SPU_REWRITE_LANES, SPU_OP_XOR, proviso.value, extended, NULL));
    return proviso;
}

static void offer_recipe(Shortener *self, const SpuCone *cone, const SpuLaneRecipe *recipe, SpuEClass *const *inputs)
{
    SpuEGraph *graph = self->graph;
    SpuEClass *values[SPU_MAX_LANE_VALUES] = {NULL};
    SpuValueWay way = {0};
    for (guint i = 0; i < recipe->n_values; i++) {
        const SpuLaneValue *value = &recipe->values[i];
        way = spu_value_way(SPU_REWRITE_LANES, value->op, NULL, NULL, NULL);
        if (value->kind != SPU_LANE_STEP) {
            values[i] =
                value->kind == SPU_LANE_INPUT ? inputs[value->input] : spu_egraph_constant(graph, value->constant);
            way = spu_value_way(SPU_REWRITE_LANES, SPU_OP_INVALID, values[i], NULL, NULL);
            continue;
        }
        for (guint operand = 0; operand < spu_op_count_reads(value->op); operand++)
            way.operands[operand] = values[value->operands[operand]];
        if (i + 1 < recipe->n_values)
            values[i] = spu_egraph_add(graph, way);
    }
    way.provisos = spu_egraph_new_provisos(graph);
    for (guint leaf = 0; leaf < cone->n_leaves; leaf++) {
        if (spu_words_equal(&cone->assumed_spare[leaf], &(SpuWords){0}))
            continue;
        SpuProviso proviso = proviso_for(graph, cone, leaf);
        g_array_append_val(way.provisos, proviso);
    }
    spu_egraph_offer(graph, cone->steps[cone->n_steps - 1], way);
}

static bool shorten_at_width(Shortener *self, SpuCone *cone, guint n_own, guint widest)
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
    if (n_own < n_gathers + 2 || (cone->lane_bytes >= widest && n_own > 2 * SPU_LONGEST_RECIPE))
        return false;
    SpuLaneRecipe recipe;
    if (spu_cone_expects_wide_invariants(cone) || !find_recipe(self, cone, widest, n_own - n_gathers - 1, &recipe))
        return false;
    offer_recipe(self, cone, &recipe, inputs);
    self->has_offered = true;
    return true;
}

/* The narrowest lanes with the fewest inputs: a halfword also passes for two inputs of a byte each. 0 if none fits. */
static guint choose_width(SpuCone *cone, guint widest)
{
    guint best = 0, fewest = G_MAXUINT;
    for (guint width = 1; width <= sizeof(guint32) && (width <= widest || !best); width *= 2) {
        if (spu_cone_split(cone, width) && cone->n_inputs < fewest) {
            best = width;
            fewest = cone->n_inputs;
        }
    }
    return best && spu_cone_split(cone, best) ? best : 0;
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
    guint width = choose_width(&cone, widest);
    if (width == 0 || (width < widest) != only_narrowing || !shorten_at_width(self, &cone, n_own, widest))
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
    Shortener self = {graph, count, readers, is_replaced, NULL, false};
    count_readers(&self);
    for (guint round = 0; round < 2; round++) {
        g_autoptr(SpuRecipeBook) book = self.book =
            spu_recipe_book_new(context->effort * (round == 0 ? 1 : SAME_WIDTH_EFFORT), context->job);
        for (guint i = count; i-- > 0 && !spu_job_is_cancelled(context->job);)
            shorten(&self, g_ptr_array_index(graph->classes, i), round == 0);
    }
    return self.has_offered && spu_egraph_apply(graph, routine, context);
}
