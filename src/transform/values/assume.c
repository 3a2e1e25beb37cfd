/* What the code ahead of a loop shows of its arguments, such as that a factor was cut to 16 bits. The proof sees only
 * the changed code, so a rewrite that needs such a fact has the guard test it. */
#include "transform/values/egraph.h"
#include "transform/values/values.h"

#define MAX_DEPTH 4 /* of the instructions that an argument is made by */
#define MAX_ASSUMPTIONS 6

static SpuValueRange range_before(const SpuAnalysis *analysis, guint32 address, guint reg, guint depth)
{
    SpuWords constant;
    if (spu_known_before(analysis, address, reg, 0, 0, &constant))
        return spu_range_of_constant(constant);
    guint32 definition = depth < MAX_DEPTH ? spu_sole_definition(analysis, address, reg) : SPU_NO_ADDRESS;
    const SpuInsn *insn = definition == SPU_NO_ADDRESS ? NULL : spu_program_insn(analysis->program, definition);
    if (!insn || !spu_op_is_pure(insn->op) || insn->reads[0] == SPU_NO_REGISTER)
        return spu_range_any();

    SpuValueRange operands[SPU_MAX_READS];
    for (guint i = 0; i < spu_op_count_reads(insn->op); i++)
        operands[i] = range_before(analysis, definition, insn->reads[i], depth + 1);
    SpuOp op = spu_register_form(insn->op, insn->immediate, &constant);
    if (op != SPU_OP_INVALID)
        operands[1] = spu_range_of_constant(constant);
    return spu_range_apply(op == SPU_OP_INVALID ? insn->op : op,
                           (const SpuValueRange *[]){&operands[0], &operands[1], &operands[2]});
}

/* The bits that can be set in an input, or in a value that the last pass left. */
static SpuWords possible_bits(const SpuEGraph *graph, SpuRef ref)
{
    const SpuRoutine *routine = graph->routine;
    const SpuNode *node = spu_routine_at(routine, ref);
    const SpuEClass *value = graph->of_ref[ref];
    if (value && value->kind == SPU_ECLASS_INVARIANT && node->kind == SPU_NODE_INPUT)
        return range_before(routine->analysis, routine->head, node->reg, 0).maybe;

    const SpuNode *initial = node->kind == SPU_NODE_CARRIED ? spu_routine_at(routine, node->initial) : NULL;
    SpuWords first;
    if (!value || value->kind != SPU_ECLASS_CARRIED || !initial || initial->kind != SPU_NODE_INPUT ||
        !spu_known_before(routine->analysis, routine->head, initial->reg, routine->first, routine->last, &first))
        return spu_words_splat(G_MAXUINT32);
    return spu_op_apply(SPU_OP_OR, (SpuWords[SPU_MAX_READS]){first, value->follows->range.maybe});
}

static GArray *list_assumptions(const SpuRoutine *routine)
{
    g_autoptr(SpuEGraph) graph = spu_egraph_new(routine, SPU_WAYS_NONE);
    GArray *assumptions = g_array_new(FALSE, FALSE, sizeof(SpuAssumption));
    for (SpuRef ref = 0; ref < spu_routine_size(routine) && assumptions->len < MAX_ASSUMPTIONS; ref++) {
        SpuAssumption assumption = {ref, possible_bits(graph, ref)};
        if (!spu_words_equal(&assumption.possible, &(SpuWords){{G_MAXUINT32, G_MAXUINT32, G_MAXUINT32, G_MAXUINT32}}))
            g_array_append_val(assumptions, assumption);
    }
    return assumptions;
}

static void require(SpuRoutine *routine, const SpuAssumption *assumption)
{
    const SpuNode *node = spu_routine_at(routine, assumption->ref);
    SpuWords clear = spu_op_apply(SPU_OP_NOR, (SpuWords[SPU_MAX_READS]){assumption->possible});
    spu_routine_require_clear(routine, node->kind == SPU_NODE_CARRIED ? node->initial : assumption->ref, clear,
                              "a value is as small as the code ahead makes it");
}

static bool rewrite(SpuRoutine *routine, const GArray *assumptions, const SpuTransformContext *context)
{
    g_autoptr(SpuEGraph) graph = spu_egraph_new_assuming(routine, assumptions);
    bool has_changed = spu_egraph_apply(graph, routine, context);
    for (guint i = 0; has_changed && i < assumptions->len; i++)
        require(routine, &g_array_index(assumptions, SpuAssumption, i));
    return has_changed;
}

static double bound_of(const SpuRoutine *routine)
{
    SpuEstimate estimate = spu_routine_estimate(routine);
    return MAX(estimate.recurrence, MAX(estimate.even, estimate.odd));
}

static double bound_under(const SpuRoutine *routine, const GArray *assumptions)
{
    g_autoptr(SpuRoutine) trial = spu_routine_copy(routine);
    rewrite(trial, assumptions, &(SpuTransformContext){.cost = bound_of});
    spu_routine_tidy(trial);
    return bound_of(trial);
}

/* Each costs a test, so only those stay that lower the bound. */
static void drop_needless(const SpuRoutine *routine, GArray *assumptions)
{
    double lowest = assumptions->len ? bound_under(routine, assumptions) : 0;
    for (guint i = assumptions->len; i-- > 0;) {
        SpuAssumption assumption = g_array_index(assumptions, SpuAssumption, i);
        g_array_remove_index(assumptions, i);
        if (bound_under(routine, assumptions) > lowest)
            g_array_insert_val(assumptions, i, assumption);
    }
}

bool spu_rewrite_values(SpuRoutine *routine, const SpuTransformContext *context)
{
    if (!routine->is_loop)
        return false;
    g_autoptr(GArray) assumptions = list_assumptions(routine);
    drop_needless(routine, assumptions);
    return rewrite(routine, assumptions, context);
}
