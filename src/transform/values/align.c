/* Fields of records that are whole quadwords long:
 *
 *     a = rotqby(lq(p), p)                           q = lq(p)
 *     b = rotqby(lq(p + 4), p + 4)            ->     stq(p, shufb(q + rotqbyi(q, 4), q, a constant))
 *     stq(p + 8, shufb(a + b, lq(p + 8), cwd))
 *
 * Unless the records are aligned, each store may meet the next load, so iterations cannot overlap. The ABI aligns every
 * array that is large enough, and little is lost if the test for that fails. */
#include "transform/values/ahead.h"
#include "transform/values/forms.h"
#include "transform/values/values.h"

#define LOW_BITS (SPU_QUAD_BYTES - 1)

/* The pointer whose last four bits steer @node, with the node's own displacement. */
static bool find_steering(const SpuRoutine *routine, const SpuNode *node, SpuSum *pointer)
{
    guint first = node->op == SPU_OP_ROTQBY;
    if (node->kind != SPU_NODE_OPERATION || node->is_symbolic || (!first && !spu_op_makes_insertion(node->op)))
        return false;
    *pointer = (SpuSum){.constant = spu_op_count_reads(node->op) == 1 ? (guint32)node->immediate : 0};
    for (guint i = first; i < spu_op_count_reads(node->op); i++) {
        SpuSum part = spu_routine_sum(routine, node->args[i]);
        if (!spu_sum_add(pointer, &part, 1))
            return false;
    }
    return true;
}

static bool is_offset_of(SpuSum sum, const SpuSum *base, guint32 *offset)
{
    bool is_fixed = spu_sum_add(&sum, base, G_MAXUINT32) && sum.n_terms == 0;
    *offset = sum.constant;
    return is_fixed;
}

/* It then names the quadword itself, so that accesses to its fields have one address. */
static void round_access(SpuRoutine *routine, SpuRef access, SpuRef *first, guint32 *first_offset, guint32 offset)
{
    SpuNode node = *spu_routine_at(routine, access);
    bool is_store = spu_node_flags(&node) & SPU_IS_STORE;
    SpuRef content = node.args[spu_op_count_reads(node.op) - 1];
    if (*first == SPU_NONE) {
        bool is_indexed = node.op == SPU_OP_LQX || node.op == SPU_OP_STQX;
        SpuRef address = is_indexed ? spu_routine_add(routine, SPU_OP_A, node.args[0], node.args[1], SPU_NONE, 0)
                                    : spu_routine_offset(routine, node.args[0], node.immediate);
        *first = spu_routine_offset(routine, address, -(gint32)(offset & LOW_BITS));
        *first_offset = offset & ~LOW_BITS;
    }
    gint32 displacement = (gint32)((offset & ~LOW_BITS) - *first_offset);
    if (!spu_immediate_fits(SPU_OP_LQD, displacement))
        return;
    node.op = is_store ? SPU_OP_STQD : SPU_OP_LQD;
    node.immediate = displacement;
    memcpy(node.args, (SpuRef[]){*first, is_store ? content : SPU_NONE, SPU_NONE}, sizeof node.args);
    *spu_routine_at(routine, access) = node;
}

static void fix_steering(SpuRoutine *routine, SpuRef ref, guint32 offset)
{
    SpuNode *node = spu_routine_at(routine, ref);
    if (node->op == SPU_OP_ROTQBY) {
        node->op = SPU_OP_ROTQBYI;
        node->args[1] = SPU_NONE;
        node->immediate = (gint32)(offset & LOW_BITS);
        node->comment = g_intern_static_string("was rotqby");
        return;
    }
    SpuWords unused;
    SpuOp op = spu_op_count_reads(node->op) == 1 ? spu_register_form(node->op, 0, &unused) : node->op;
    SpuWords control = spu_op_apply(op, (SpuWords[SPU_MAX_READS]){spu_words_splat(offset)});
    spu_routine_replace(routine, ref, spu_routine_constant(routine, control, "insert"));
}

static void align_to(SpuRoutine *routine, const SpuSum *base)
{
    g_autofree bool *in_kernel = spu_routine_find_kernel(routine);
    SpuRef first = SPU_NONE, size = spu_routine_size(routine);
    guint32 first_offset = 0, offset;
    for (SpuRef ref = 0; ref < size; ref++) {
        const SpuNode *node = spu_routine_at(routine, ref);
        SpuSum pointer;
        if (!in_kernel[ref] || node->is_symbolic)
            continue;
        if (spu_node_flags(node) & (SPU_IS_LOAD | SPU_IS_STORE) &&
            is_offset_of(spu_routine_address(routine, ref), base, &offset))
            round_access(routine, ref, &first, &first_offset, offset);
        else if (find_steering(routine, node, &pointer) && is_offset_of(pointer, base, &offset))
            fix_steering(routine, ref, offset);
    }
    SpuRef start = spu_routine_first_value(routine, base);
    spu_routine_require(routine, spu_routine_add(routine, SPU_OP_ANDI, start, SPU_NONE, SPU_NONE, LOW_BITS), true,
                        "the records start at a quadword");
}

/* The start of the records that @node inserts a field in. The code ahead may have moved the pointer into the first. */
static bool find_records(const SpuRoutine *routine, const SpuNode *node, SpuSum *base)
{
    gint32 step;
    SpuSum ahead;
    if (node->phase != SPU_PHASE_LOOP || node->op == SPU_OP_ROTQBY || !find_steering(routine, node, base) ||
        !spu_routine_step(routine, base, &step) || step == 0 || (guint32)step & LOW_BITS)
        return false;
    base->constant = 0;
    if (!spu_sum_follow_ahead(routine, base, &ahead))
        return false;
    guint n_loose = 0;
    for (guint i = 0; i < ahead.n_terms; i++)
        n_loose += (ahead.terms[i].factor & LOW_BITS) != 0;
    base->constant = -(ahead.constant & LOW_BITS);
    return n_loose == 1;
}

bool spu_align_records(SpuRoutine *routine, const SpuTransformContext *context)
{
    guint count = 0;
    for (SpuRef ref = 0; routine->is_loop && ref < spu_routine_size(routine); ref++) {
        SpuSum base;
        if (!find_records(routine, spu_routine_at(routine, ref), &base))
            continue;
        g_autofree bool *in_kernel = spu_routine_find_kernel(routine);
        if (!in_kernel[ref])
            continue;
        align_to(routine, &base);
        count++;
    }
    if (count == 0)
        return false;
    spu_routine_note(routine, spu_phrase_new(N_("Tested that records start at a quadword, so that the place of each "
                                                "field is known.")));
    spu_reuse_memory(routine, context);
    return true;
}
