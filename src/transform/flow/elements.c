#include "transform/flow/elements.h"

static bool is_indexed(SpuOp op)
{
    return spu_op_has_operand(op, SPU_OPERAND_RB);
}

/* Loads, stores and the insertion controls all add two registers, or a register and a number. */
bool spu_access_sum(const SpuRoutine *routine, const SpuNode *access, SpuSum *address)
{
    if (access->is_symbolic || !(is_indexed(access->op) || spu_op_has_operand(access->op, SPU_OPERAND_BASE)))
        return false;
    *address = spu_routine_sum(routine, access->args[0]);
    if (is_indexed(access->op)) {
        SpuSum index = spu_routine_sum(routine, access->args[1]);
        return spu_sum_add(address, &index, 1);
    }
    address->constant += (guint32)access->immediate;
    return true;
}

static bool differ_modulo(const SpuSum *a, const SpuSum *b, guint32 mask, guint32 *difference)
{
    SpuSum rest = *b;
    if (!spu_sum_add(&rest, a, G_MAXUINT32))
        return false;
    for (guint i = 0; i < rest.n_terms; i++)
        if (rest.terms[i].factor & mask)
            return false;
    *difference = rest.constant & mask;
    return true;
}

bool spu_sums_differ_by(const SpuSum *a, const SpuSum *b, gint32 *difference)
{
    guint32 bits;
    if (!differ_modulo(a, b, G_MAXUINT32, &bits))
        return false;
    *difference = (gint32)bits;
    return true;
}

SpuRef spu_store_data(const SpuNode *store)
{
    guint last = SPU_MAX_READS - 1;
    while (store->args[last] == SPU_NONE)
        last--;
    return store->args[last];
}

static bool find_quad(const SpuRoutine *routine, SpuRef load, SpuElement *element)
{
    const SpuNode *node = spu_routine_at(routine, load);
    *element = (SpuElement){.load = load, .when = SPU_NONE};
    return spu_node_flags(node) & SPU_IS_LOAD && spu_access_sum(routine, node, &element->address);
}

bool spu_element_find_load(const SpuRoutine *routine, SpuRef value, SpuElement *element)
{
    const SpuNode *node = spu_routine_at(routine, value);
    if (!spu_node_is(node, SPU_OP_ROTQBY) || !find_quad(routine, node->args[0], element))
        return false;
    SpuSum count = spu_routine_sum(routine, node->args[1]);
    guint32 turn;
    if (!differ_modulo(&element->address, &count, SPU_QUAD_BYTES - 1, &turn))
        return false;
    element->value = value;
    element->size = (turn + 4) % SPU_QUAD_BYTES;
    return element->size == 1 || element->size == 2 || element->size == 4;
}

static guint inserted_size(const SpuNode *control)
{
    if (spu_node_is(control, SPU_OP_CBD) || spu_node_is(control, SPU_OP_CBX))
        return 1;
    if (spu_node_is(control, SPU_OP_CHD) || spu_node_is(control, SPU_OP_CHX))
        return 2;
    return spu_node_is(control, SPU_OP_CWD) || spu_node_is(control, SPU_OP_CWX) ? 4 : 0;
}

static bool find_target(const SpuRoutine *routine, const SpuNode *store, SpuRef scratch, SpuElement *element,
                        SpuSum *target)
{
    const SpuNode *base = store->op == SPU_OP_STQD ? spu_routine_at(routine, store->args[0]) : NULL;
    if (!base || !spu_node_is(base, SPU_OP_SELB) || store->immediate ||
        (base->args[0] != scratch && base->args[1] != scratch))
        return spu_access_sum(routine, store, target);
    element->when = base->args[2];
    element->when_zero = base->args[1] == scratch;
    *target = spu_routine_sum(routine, base->args[!element->when_zero]);
    return true;
}

bool spu_element_find_store(const SpuRoutine *routine, const SpuNode *store, SpuRef scratch, SpuElement *element)
{
    const SpuNode *merge = spu_routine_at(routine, spu_store_data(store));
    if (!spu_node_is(merge, SPU_OP_SHUFB) || !find_quad(routine, merge->args[1], element))
        return false;
    const SpuNode *control = spu_routine_at(routine, merge->args[2]);
    element->size = inserted_size(control);
    element->value = merge->args[0];
    SpuSum place, target;
    guint32 slip, distance;
    return element->size && spu_access_sum(routine, control, &place) &&
           differ_modulo(&element->address, &place, SPU_QUAD_BYTES - 1, &slip) && !slip &&
           find_target(routine, store, scratch, element, &target) &&
           differ_modulo(&element->address, &target, G_MAXUINT32, &distance) && !distance;
}

SpuRef spu_element_insert(SpuBuilder *builder, SpuRef old, SpuRef value, SpuRef address, guint size)
{
    SpuRef control = spu_build_unary(builder, size == 1 ? SPU_OP_CBD : size == 2 ? SPU_OP_CHD : SPU_OP_CWD, address, 0);
    return spu_build(builder, SPU_OP_SHUFB, value, old, control, 0);
}
