/* Finds the values of a loop that are worth a search by lanes, and puts the recipes in the graph. */
#include "semantics/facts.h"
#include "transform/values/cone.h"
#include "transform/values/values.h"

#define LATER_EFFORT 0.25 /* of that for narrowing, which gains far more */

typedef enum { ROUND_NARROWING, ROUND_WIDENING_LAST, ROUND_SAME_WIDTH, N_ROUNDS } SearchRound;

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

/* Adds all its steps but the last, which it returns. */
static SpuValueWay add_recipe(SpuEGraph *graph, const SpuLaneRecipe *recipe, SpuEClass *const *inputs)
{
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
    return way;
}

static void offer_recipe(Shortener *self, const SpuCone *cone, const SpuLaneRecipe *recipe, SpuEClass *const *inputs)
{
    SpuEGraph *graph = self->graph;
    SpuValueWay way = add_recipe(graph, recipe, inputs);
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
    return true;
}

/* Whether each input is the same lanes of one loaded or carried value, so that a recipe can work where they lie. */
static bool has_inputs_in_line(const SpuCone *cone)
{
    for (guint input = 0; input < cone->n_inputs; input++) {
        const SpuByteOrigin *at = cone->inputs[input].at;
        for (guint i = 0; i < SPU_QUAD_BYTES; i++)
            if (at[i].source != at[0].source || at[i].byte != cone->inputs[0].at[i].byte)
                return false;
    }
    return cone->invariants == 0;
}

/* The search is asked for the bytes of @value that @packing lists, as if they were a value of their own. */
static bool split_packed(SpuEGraph *graph, const SpuByteMap *packing, guint width, SpuCone *cone)
{
    return spu_cone_init(cone, spu_egraph_gather(graph, packing, SPU_REWRITE_LANES)) && spu_cone_split(cone, width) &&
           has_inputs_in_line(cone);
}

/* @map takes bytes from the packed value, which is the root of @cone, and they are found where its inputs lie. */
static bool offer_in_line(Shortener *self, SpuEClass *value, SpuCone *cone, const SpuLaneRecipe *recipe, SpuByteMap map)
{
    SpuEClass *inputs[SPU_MAX_LANE_INPUTS];
    for (guint i = 0; i < cone->n_inputs; i++)
        inputs[i] = cone->inputs[i].at[0].source;
    SpuValueWay last = add_recipe(self->graph, recipe, inputs);
    SpuEClass *result = last.op == SPU_OP_INVALID ? last.operands[0] : spu_egraph_add(self->graph, last);
    for (SpuByteOrigin *origin = map.at; origin < map.at + SPU_QUAD_BYTES; origin++)
        if (origin->source == cone->steps[cone->n_steps - 1])
            *origin = (SpuByteOrigin){result, cone->inputs[0].at[origin->byte].byte};
    SpuValueWay way = spu_value_way(SPU_REWRITE_LANES, SPU_OP_INVALID,
                                    spu_egraph_gather(self->graph, &map, SPU_REWRITE_LANES), NULL, NULL);
    way.provisos = spu_egraph_new_provisos(self->graph);
    if (way.operands[0])
        spu_egraph_offer(self->graph, value, way);
    return way.operands[0] != NULL;
}

/* A value that stays wide, such as a difference that is summed, can be computed narrow and widened last. Its siblings
 * then share the work. */
static bool widen_last(Shortener *self, SpuEClass *value, guint n_own, guint narrow, guint wide)
{
    SpuByteMap packing, widening = {0};
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        packing.at[i] = (SpuByteOrigin){value, (i / narrow * wide + wide - narrow + i % narrow) % SPU_QUAD_BYTES};
    SpuCone cone;
    if (!split_packed(self->graph, &packing, narrow, &cone))
        return false;
    SpuInsn insn = {.op = (guint8)value->ways[0].op};
    bool is_mask = spu_is_comparison(&insn) && spu_op_lane_bytes(insn.op) == wide;
    SpuWords seen = spu_cone_sample_operand(&cone);
    for (guint8 i = 0; i < SPU_QUAD_BYTES; i++) {
        if (is_mask || i % wide >= wide - narrow)
            widening.at[i] = (SpuByteOrigin){cone.steps[cone.n_steps - 1], i / wide * narrow + i % narrow};
        else if (spu_words_byte(&seen, i))
            return false;
    }
    SpuLaneRecipe recipe;
    return find_recipe(self, &cone, wide, n_own - 1, &recipe) && offer_in_line(self, value, &cone, &recipe, widening);
}

/* Some bytes may only be passed on, as the alpha of a pixel is. All are computed, and those are put back. */
static bool spare_some_bytes(Shortener *self, SpuEClass *value, guint n_own, guint wide)
{
    guint16 worked = 0;
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        worked |= (value->far.at[i].source && spu_cone_is_step(value->far.at[i].source)) << i;
    if (__builtin_popcount(worked) <= (int)SPU_QUAD_BYTES / 2 || worked == G_MAXUINT16)
        return false;
    SpuByteMap packing, spared = value->far;
    for (guint8 i = 0; i < SPU_QUAD_BYTES; i++)
        packing.at[i] = (SpuByteOrigin){value, worked >> i & 1 ? i : (guint8)__builtin_ctz(worked)};
    SpuCone cone;
    if (!split_packed(self->graph, &packing, 1, &cone))
        return false;
    for (guint8 i = 0; i < SPU_QUAD_BYTES; i++)
        if (worked >> i & 1)
            spared.at[i] = (SpuByteOrigin){cone.steps[cone.n_steps - 1], i};
    SpuLaneRecipe recipe;
    return find_recipe(self, &cone, wide, n_own - 2, &recipe) && offer_in_line(self, value, &cone, &recipe, spared);
}

/* Two lanes that read the very same bytes are parts of one. */
static bool has_twin_lanes(const SpuCone *cone)
{
    for (guint input = 0; input < cone->n_inputs; input++) {
        const SpuByteOrigin *first = cone->inputs[input].at, *second = first + cone->lane_bytes;
        if (first->source != second->source || first->byte != second->byte)
            return false;
    }
    return true;
}

/* The narrowest lanes with the fewest inputs: a halfword also passes for two inputs of a byte each. 0 if none fits. */
static guint choose_width(SpuCone *cone, guint widest)
{
    guint best = 0, fewest = G_MAXUINT;
    for (guint width = 1; width <= sizeof(guint32) && (width <= widest || !best); width *= 2) {
        if (spu_cone_split(cone, width) && cone->n_inputs < fewest && !has_twin_lanes(cone)) {
            best = width;
            fewest = cone->n_inputs;
        }
    }
    return best && spu_cone_split(cone, best) ? best : 0;
}

static bool try_round(Shortener *self, SpuCone *cone, guint n_own, SearchRound round)
{
    SpuEClass *root = cone->steps[cone->n_steps - 1];
    guint widest = 1, own_width = spu_op_lane_bytes(root->ways[0].op);
    bool has_product = false, moves_bytes = false;
    for (guint step = 0; step < cone->n_steps; step++) {
        SpuOp op = cone->steps[step]->ways[0].op;
        widest = MAX(widest, spu_op_lane_bytes(op) % SPU_QUAD_BYTES);
        has_product |= spu_ops[op].unit == SPU_UNIT_FI;
        moves_bytes |= spu_op_count_moved(op) > 0;
    }
    /* The rules know more of products than the search does. */
    if (has_product)
        return false;
    if (round == ROUND_WIDENING_LAST) {
        for (guint narrow = 1; narrow < widest && widest <= sizeof(guint32); narrow *= 2)
            if (moves_bytes && n_own > 2 && own_width <= widest && widen_last(self, root, n_own, narrow, widest))
                return true;
        return false;
    }
    if (round == ROUND_NARROWING && widest > 1 && n_own > SPU_QUICK_RECIPE &&
        spare_some_bytes(self, root, n_own, widest))
        return true;
    guint width = choose_width(cone, widest);
    return width > 0 && (width < widest) == (round == ROUND_NARROWING) && shorten_at_width(self, cone, n_own, widest);
}

static void shorten(Shortener *self, SpuEClass *root, SearchRound round)
{
    SpuCone cone;
    bool is_own[SPU_MAX_CONE_STEPS];
    if (self->is_replaced[root->index] || !spu_cone_init(&cone, root) ||
        !try_round(self, &cone, find_own_steps(self, &cone, is_own), round))
        return;
    self->has_offered = true;
    for (guint step = 0; step < cone.n_steps; step++)
        self->is_replaced[cone.steps[step]->index] |= is_own[step];
}

/* Bits that are gathered and spread again stay in their lanes, which shows once that is written as a compare. */
static void spread_by_comparing(SpuRoutine *routine)
{
    static const struct {
        SpuOp spread, gather, mask, compare;
    } forms[] = {{SPU_OP_FSMB, SPU_OP_GBB, SPU_OP_ANDBI, SPU_OP_CEQBI},
                 {SPU_OP_FSMH, SPU_OP_GBH, SPU_OP_ANDHI, SPU_OP_CEQHI},
                 {SPU_OP_FSM, SPU_OP_GB, SPU_OP_ANDI, SPU_OP_CEQI}};
    for (SpuRef ref = spu_routine_size(routine); ref-- > 0;) {
        for (guint i = 0; i < G_N_ELEMENTS(forms); i++) {
            SpuNode node = *spu_routine_at(routine, ref);
            if (node.op != forms[i].spread || spu_routine_at(routine, node.args[0])->op != forms[i].gather)
                continue;
            const SpuNode gather = *spu_routine_at(routine, node.args[0]);
            node.args[0] = spu_routine_add(routine, forms[i].mask, gather.args[0], SPU_NONE, SPU_NONE, 1);
            spu_routine_at(routine, node.args[0])->origin = gather.origin;
            node.op = forms[i].compare;
            node.immediate = 1;
            *spu_routine_at(routine, ref) = node;
        }
    }
    spu_routine_tidy(routine);
}

static bool search_all(SpuRoutine *routine, const SpuTransformContext *context)
{
    g_autoptr(SpuEGraph) graph = spu_egraph_new(routine, SPU_WAYS_NONE);
    guint count = graph->classes->len;
    g_autofree guint *readers = g_new0(guint, count);
    g_autofree bool *is_replaced = g_new0(bool, count);
    g_autoptr(SpuRecipeBook) book = spu_recipe_book_new(context->job);
    Shortener self = {graph, count, readers, is_replaced, book, false};
    spu_egraph_guess_clear_bytes(graph);
    count_readers(&self);
    for (SearchRound round = 0; round < N_ROUNDS; round++) {
        spu_recipe_book_set_effort(book, context->effort * (round == ROUND_NARROWING ? 1 : LATER_EFFORT));
        for (guint i = count; i-- > 0 && !spu_job_is_cancelled(context->job);)
            shorten(&self, g_ptr_array_index(graph->classes, i), round);
    }
    return self.has_offered && spu_egraph_apply(graph, routine, context);
}

bool spu_shorten_lanes(SpuRoutine *routine, const SpuTransformContext *context)
{
    if (!routine->is_loop)
        return false;
    g_autoptr(SpuRoutine) trial = spu_routine_copy(routine);
    spread_by_comparing(trial);
    if (!search_all(trial, context))
        return false;
    SpuRoutine old = *routine;
    *routine = *trial;
    *trial = old;
    return true;
}
