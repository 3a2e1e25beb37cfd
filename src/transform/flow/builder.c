#include "transform/flow/builder.h"

#include "semantics/facts.h"

void spu_builder_init(SpuBuilder *self, SpuRoutine *routine)
{
    self->routine = routine;
    self->made = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

void spu_builder_clear(SpuBuilder *self)
{
    g_clear_pointer(&self->made, g_hash_table_unref);
}

static bool evaluate(const SpuRoutine *routine, const SpuNode *node, const SpuInsn *insn, SpuWords *result)
{
    SpuWords inputs[SPU_MAX_READS] = {0};
    for (guint i = 0; i < SPU_MAX_READS && node->args[i] != SPU_NONE; i++) {
        const SpuNode *argument = spu_routine_at(routine, node->args[i]);
        if (!argument->is_known)
            return false;
        inputs[i] = argument->value;
    }
    return !node->is_symbolic && spu_evaluate(insn, inputs, result);
}

SpuRef spu_builder_settle(SpuBuilder *self, SpuRef ref)
{
    SpuNode node = *spu_routine_at(self->routine, ref);
    if (node.kind != SPU_NODE_OPERATION)
        return ref;
    SpuInsn insn = spu_node_insn(&node);
    if (!spu_is_computation(&insn))
        return ref;
    if (!node.is_symbolic && spu_copy_source(&insn) != SPU_NO_REGISTER)
        return node.args[0];
    SpuWords value;
    if (evaluate(self->routine, &node, &insn, &value))
        return spu_routine_constant(self->routine, value, NULL);

    gint32 fields[] = {(gint32)node.op, node.args[0],   node.args[1],
                       node.args[2],    node.immediate, node.is_symbolic ? (gint32)node.origin : SPU_NONE};
    g_autoptr(GBytes) key = g_bytes_new(fields, sizeof fields);
    gpointer twin;
    if (g_hash_table_lookup_extended(self->made, key, NULL, &twin))
        return GPOINTER_TO_INT(twin);
    g_hash_table_insert(self->made, g_steal_pointer(&key), GINT_TO_POINTER(ref));
    return ref;
}

SpuRef spu_build(SpuBuilder *self, SpuOp op, SpuRef a, SpuRef b, SpuRef c, gint32 immediate)
{
    return spu_builder_settle(self, spu_routine_add(self->routine, op, a, b, c, immediate));
}

SpuRef spu_build_offset(SpuBuilder *self, SpuRef value, gint32 addend)
{
    return addend ? spu_builder_settle(self, spu_routine_offset(self->routine, value, addend)) : value;
}

SpuRef spu_build_splat(SpuBuilder *self, guint32 value, guint bits)
{
    guint32 word = bits == 8 ? (value & 0xff) * 0x01010101u : bits == 16 ? (value & 0xffff) * 0x00010001u : value;
    return spu_routine_constant(self->routine, spu_words_splat(word), NULL);
}
