/* A routine as text, for --print-passes. */
#include "transform/function.h"

static void print_words(const SpuWords *value, GString *out)
{
    for (guint i = 0; i < SPU_QUAD_WORDS; i++)
        g_string_append_printf(out, " %08x", value->words[i]);
}

static void print_operation(const SpuNode *node, GString *out)
{
    g_string_append(out, spu_ops[node->op].mnemonic);
    for (guint i = 0; i < SPU_MAX_READS && node->args[i] != SPU_NONE; i++)
        g_string_append_printf(out, "%sv%d", i ? ", " : " ", node->args[i]);
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        if (spu_ops[node->op].operands[i] > SPU_OPERAND_BASE)
            g_string_append_printf(out, "%s%s%d", node->args[0] == SPU_NONE ? " " : ", ",
                                   node->is_symbolic ? "address " : "", node->immediate);
}

static void print_node(const SpuRoutine *self, SpuRef ref, GString *out)
{
    const SpuNode *node = spu_routine_at(self, ref);
    g_string_append_printf(out, "    v%d = ", ref);
    if (node->kind == SPU_NODE_OPERATION)
        print_operation(node, out);
    else if (node->kind == SPU_NODE_CARRIED)
        g_string_append_printf(out, "carried v%d, v%d", node->initial, node->next);
    else if (node->kind == SPU_NODE_INPUT)
        g_string_append_printf(out, "input $%u", node->reg);
    else
        g_string_append(out, "constant");
    if (node->is_known)
        print_words(&node->value, out);
    if (node->origin != SPU_NO_ADDRESS)
        g_string_append_printf(out, "  # line %u", spu_program_line(self->analysis->program, node->origin));
    if (node->comment)
        g_string_append_printf(out, "  # %s", node->comment);
    g_string_append_c(out, '\n');
}

static void print_condition(const char *role, const SpuCondition *condition, GString *out)
{
    if (condition->value != SPU_NONE)
        g_string_append_printf(out, "  %s v%d%s %s 0\n", role, condition->value,
                               condition->bits == 16 ? ".halfword" : "", condition->when_zero ? "==" : "!=");
}

static void print_bindings(const char *role, const GArray *bindings, GString *out)
{
    for (guint i = 0; i < bindings->len; i++) {
        const SpuBinding *binding = &g_array_index(bindings, SpuBinding, i);
        g_string_append_printf(out, "%s $%u = v%d%s", i ? "" : role, binding->reg, binding->value,
                               i + 1 < bindings->len ? "," : "\n");
    }
}

static void print_nodes(const SpuRoutine *self, const bool *in_kernel, const char *title, SpuPhase phase,
                        bool of_kernel, GString *out)
{
    for (SpuRef ref = 0; ref < spu_routine_size(self); ref++) {
        if (spu_routine_at(self, ref)->phase != phase || in_kernel[ref] != of_kernel)
            continue;
        if (title)
            g_string_append_printf(out, "  %s:\n", g_steal_pointer(&title));
        print_node(self, ref, out);
    }
}

void spu_routine_print(const SpuRoutine *self, GString *out)
{
    g_autofree bool *in_kernel = spu_routine_find_kernel(self);
    g_autofree char *title =
        g_strdup_printf("%s, for %u of its trips", self->runs_once ? "once" : "each pass", self->trips);
    if (self->lead) {
        spu_routine_print(self->lead, out);
        g_string_append(out, " then\n");
    }
    print_nodes(self, in_kernel, "before", SPU_PHASE_BEFORE, false, out);
    for (guint i = 0; i < self->conditions->len; i++)
        print_condition("requires", &g_array_index(self->conditions, SpuCondition, i), out);
    for (guint i = 0; i < self->clearances->len; i++) {
        const SpuClearance *clearance = &g_array_index(self->clearances, SpuClearance, i);
        g_string_append_printf(out, "  requires v%d outside %d to %d", clearance->difference, clearance->low,
                               clearance->high);
        if (clearance->extent != SPU_NONE)
            g_string_append_printf(out, " + v%d", clearance->extent);
        g_string_append_c(out, '\n');
    }
    if (self->count.distance != SPU_NONE)
        g_string_append_printf(out, "  trips v%d / %u\n", self->count.distance, self->count.step);
    print_nodes(self, in_kernel, title, SPU_PHASE_LOOP, true, out);
    for (guint i = 0; i < self->exits->len; i++)
        print_condition("left to the original if", &g_array_index(self->exits, SpuCondition, i), out);
    print_nodes(self, in_kernel, "only for what it leaves", SPU_PHASE_LOOP, false, out);
    print_condition("ends if", &self->closing, out);
    print_nodes(self, in_kernel, "after", SPU_PHASE_AFTER, false, out);
    print_bindings("  state", self->state, out);
    print_bindings("  results", self->results, out);
    if (self->trail) {
        g_string_append(out, " then\n");
        spu_routine_print(self->trail, out);
    }
}
