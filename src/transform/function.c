/* Building and changing a routine. */
#include "transform/function.h"

#include "semantics/facts.h"
#include "transform/loop.h"

static void clear_trick(gpointer trick)
{
    spu_phrase_free(((SpuTrick *)trick)->what);
}

static void clear_origins(gpointer origins)
{
    g_free(((SpuOriginTrace *)origins)->of_access);
}

static GArray *tricks_new(void)
{
    GArray *tricks = g_array_new(FALSE, FALSE, sizeof(SpuTrick));
    g_array_set_clear_func(tricks, clear_trick);
    return tricks;
}

SpuRoutine *spu_routine_new(const SpuAnalysis *analysis, const SpuPromises *promises)
{
    SpuRoutine *self = g_new(SpuRoutine, 1);
    *self = (SpuRoutine){.analysis = analysis,
                         .promises = *promises,
                         .is_loop = true,
                         .done = SPU_NO_ADDRESS,
                         .nodes = g_array_new(FALSE, FALSE, sizeof(SpuNode)),
                         .trips = 1,
                         .conditions = g_array_new(FALSE, FALSE, sizeof(SpuCondition)),
                         .clearances = g_array_new(FALSE, FALSE, sizeof(SpuClearance)),
                         .exits = g_array_new(FALSE, FALSE, sizeof(SpuCondition)),
                         .closing = {.value = SPU_NONE, .origin = SPU_NO_ADDRESS},
                         .count = {.distance = SPU_NONE},
                         .state = g_array_new(FALSE, FALSE, sizeof(SpuBinding)),
                         .results = g_array_new(FALSE, FALSE, sizeof(SpuBinding)),
                         .split = SPU_NONE,
                         .tricks = tricks_new(),
                         .origins = g_atomic_rc_box_new0(SpuOriginTrace)};
    return self;
}

SpuRoutine *spu_routine_copy(const SpuRoutine *self)
{
    SpuRoutine *copy = g_memdup2(self, sizeof *self);
    GArray **arrays[] = {&copy->nodes, &copy->conditions, &copy->clearances,
                         &copy->exits, &copy->state,      &copy->results};
    for (guint i = 0; i < G_N_ELEMENTS(arrays); i++)
        *arrays[i] = g_array_copy(*arrays[i]);
    copy->lead = self->lead ? spu_routine_copy(self->lead) : NULL;
    copy->trail = self->trail ? spu_routine_copy(self->trail) : NULL;
    copy->origins = g_atomic_rc_box_acquire(self->origins);
    copy->tricks = tricks_new();
    for (guint i = 0; i < self->tricks->len; i++) {
        SpuTrick trick = g_array_index(self->tricks, SpuTrick, i);
        trick.what = spu_phrase_copy(trick.what);
        g_array_append_val(copy->tricks, trick);
    }
    return copy;
}

void spu_routine_free(SpuRoutine *self)
{
    if (!self)
        return;
    GArray *arrays[] = {self->nodes, self->conditions, self->clearances, self->exits,
                        self->state, self->results,    self->tricks};
    for (guint i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    spu_routine_free(self->lead);
    spu_routine_free(self->trail);
    g_atomic_rc_box_release_full(self->origins, clear_origins);
    g_free(self);
}

static SpuNode node_make(SpuNodeKind kind, SpuPhase phase)
{
    return (SpuNode){.kind = kind,
                     .phase = phase,
                     .op = SPU_OP_INVALID,
                     .args = {SPU_NONE, SPU_NONE, SPU_NONE},
                     .initial = SPU_NONE,
                     .next = SPU_NONE,
                     .reg = SPU_NO_REGISTER,
                     .origin = SPU_NO_ADDRESS};
}

SpuRef spu_routine_append(SpuRoutine *self, const SpuNode *node)
{
    SpuNode copy = *node; /* @node may be one of those that are about to move */
    g_array_append_val(self->nodes, copy);
    return spu_routine_size(self) - 1;
}

SpuRef spu_routine_input(SpuRoutine *self, guint reg)
{
    for (SpuRef ref = 0; ref < spu_routine_size(self); ref++)
        if (spu_routine_at(self, ref)->kind == SPU_NODE_INPUT && spu_routine_at(self, ref)->reg == reg)
            return ref;
    SpuNode node = node_make(SPU_NODE_INPUT, SPU_PHASE_BEFORE);
    node.reg = (guint8)reg;
    return spu_routine_append(self, &node);
}

SpuRef spu_routine_constant(SpuRoutine *self, SpuWords value, const char *name)
{
    for (SpuRef ref = 0; ref < spu_routine_size(self); ref++) {
        const SpuNode *node = spu_routine_at(self, ref);
        if (node->kind == SPU_NODE_CONSTANT && spu_words_equal(&node->value, &value))
            return ref;
    }
    SpuNode node = node_make(SPU_NODE_CONSTANT, SPU_PHASE_BEFORE);
    node.is_known = true;
    node.value = value;
    node.comment = g_intern_string(name);
    return spu_routine_append(self, &node);
}

SpuRef spu_routine_carry(SpuRoutine *self, SpuRef initial)
{
    SpuNode node = node_make(SPU_NODE_CARRIED, SPU_PHASE_LOOP);
    node.initial = initial;
    return spu_routine_append(self, &node);
}

static bool is_invariant(const SpuRoutine *self, const SpuNode *node)
{
    for (guint i = 0; i < SPU_MAX_READS; i++)
        if (node->args[i] != SPU_NONE && spu_routine_at(self, node->args[i])->phase != SPU_PHASE_BEFORE)
            return false;
    SpuInsn insn = spu_node_insn(node);
    return self->is_loop && spu_is_computation(&insn) && !(insn.flags & SPU_IS_FLOAT);
}

SpuRef spu_routine_add(SpuRoutine *self, SpuOp op, SpuRef a, SpuRef b, SpuRef c, gint32 immediate)
{
    SpuNode node = node_make(SPU_NODE_OPERATION, SPU_PHASE_LOOP);
    node.op = op;
    memcpy(node.args, (SpuRef[]){a, b, c}, sizeof node.args);
    node.immediate = immediate;
    if (!is_invariant(self, &node))
        return spu_routine_append(self, &node);
    node.phase = SPU_PHASE_BEFORE;
    for (SpuRef ref = spu_routine_size(self); ref-- > 0;) {
        const SpuNode *other = spu_routine_at(self, ref);
        if (other->op == op && other->phase == SPU_PHASE_BEFORE && other->immediate == immediate &&
            !other->is_symbolic && memcmp(other->args, node.args, sizeof node.args) == 0)
            return ref;
    }
    return spu_routine_append(self, &node);
}

SpuRef spu_routine_offset(SpuRoutine *self, SpuRef value, gint32 addend)
{
    if (addend == 0)
        return value;
    if (spu_immediate_fits(SPU_OP_AI, addend))
        return spu_routine_add(self, SPU_OP_AI, value, SPU_NONE, SPU_NONE, addend);
    SpuRef constant = spu_routine_constant(self, spu_words_splat((guint32)addend), NULL);
    return spu_routine_add(self, SPU_OP_A, value, constant, SPU_NONE, 0);
}

SpuRef spu_routine_exceeds(SpuRoutine *self, SpuRef value, guint32 limit)
{
    if (spu_immediate_fits(SPU_OP_CLGTI, (gint32)limit))
        return spu_routine_add(self, SPU_OP_CLGTI, value, SPU_NONE, SPU_NONE, (gint32)limit);
    return spu_routine_add(self, SPU_OP_CLGT, value, spu_routine_constant(self, spu_words_splat(limit), NULL), SPU_NONE,
                           0);
}

SpuRef spu_routine_scratch(SpuRoutine *self)
{
    gint32 highest;
    if (spu_scratch_quadwords(self->analysis, self->head, &highest) == 0 || !spu_immediate_fits(SPU_OP_AI, highest))
        return SPU_NONE;
    SpuRef scratch = spu_routine_offset(self, spu_routine_input(self, SPU_REGISTER_STACK), highest);
    spu_routine_at(self, scratch)->comment = g_intern_static_string("a quadword that nothing reads");
    return scratch;
}

void spu_routine_each_root(SpuRoutine *self, void (*visit)(SpuRef *ref, gpointer data), gpointer data)
{
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    for (guint i = 0; i < self->conditions->len; i++)
        g_ptr_array_add(roots, &g_array_index(self->conditions, SpuCondition, i).value);
    for (guint i = 0; i < self->clearances->len; i++) {
        g_ptr_array_add(roots, &g_array_index(self->clearances, SpuClearance, i).difference);
        g_ptr_array_add(roots, &g_array_index(self->clearances, SpuClearance, i).extent);
    }
    for (guint i = 0; i < self->exits->len; i++)
        g_ptr_array_add(roots, &g_array_index(self->exits, SpuCondition, i).value);
    for (guint i = 0; i < self->state->len; i++)
        g_ptr_array_add(roots, &g_array_index(self->state, SpuBinding, i).value);
    for (guint i = 0; i < self->results->len; i++)
        g_ptr_array_add(roots, &g_array_index(self->results, SpuBinding, i).value);
    g_ptr_array_add(roots, &self->closing.value);
    g_ptr_array_add(roots, &self->count.distance);
    g_ptr_array_add(roots, &self->split);
    for (guint i = 0; i < roots->len; i++)
        if (*(SpuRef *)roots->pdata[i] != SPU_NONE)
            visit(roots->pdata[i], data);
}

static void exchange(SpuRef *ref, gpointer data)
{
    const SpuRef *pair = data;
    if (*ref == pair[0])
        *ref = pair[1];
}

void spu_routine_replace(SpuRoutine *self, SpuRef old, SpuRef with)
{
    SpuRef pair[] = {old, with};
    for (SpuRef ref = 0; ref < spu_routine_size(self); ref++) {
        SpuNode *node = spu_routine_at(self, ref);
        for (guint i = 0; ref != with && i < SPU_MAX_READS; i++)
            exchange(&node->args[i], pair);
        if (ref != with)
            exchange(&node->initial, pair);
        exchange(&node->next, pair);
    }
    spu_routine_each_root(self, exchange, pair);
}

void spu_routine_remove(SpuRoutine *self, SpuRef node)
{
    *spu_routine_at(self, node) = node_make(SPU_NODE_OPERATION, SPU_PHASE_LOOP);
    spu_routine_at(self, node)->op = SPU_OP_LNOP;
}

void spu_routine_require(SpuRoutine *self, SpuRef value, bool zero, const char *comment)
{
    SpuCondition condition = {value, 32, zero, SPU_NO_ADDRESS, g_intern_string(comment)};
    for (guint i = 0; i < self->conditions->len; i++) {
        const SpuCondition *other = &g_array_index(self->conditions, SpuCondition, i);
        if (other->value == value && other->bits == condition.bits && other->when_zero == zero)
            return;
    }
    g_array_append_val(self->conditions, condition);
}

void spu_routine_note(SpuRoutine *self, SpuPhrase *what)
{
    g_array_append_vals(self->tricks, &(SpuTrick){.what = what}, 1);
}

bool spu_node_has_effect(const SpuNode *self)
{
    return spu_node_flags(self) & (SPU_IS_STORE | SPU_IS_HALT | SPU_IS_SYNC | SPU_IS_FPSCR) ||
           (self->kind == SPU_NODE_OPERATION && spu_ops[self->op].unit == SPU_UNIT_CH);
}

bool spu_routine_raises_flags(const SpuRoutine *self, const SpuNode *node)
{
    return spu_node_flags(node) & SPU_IS_FLOAT && !self->promises.ignore_fp_flags;
}

static SpuOperand immediate_operand(SpuOp op)
{
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++)
        if (spu_ops[op].operands[i] > SPU_OPERAND_BASE && spu_ops[op].operands[i] < SPU_OPERAND_HINTED)
            return spu_ops[op].operands[i];
    return SPU_OPERAND_NONE;
}

SpuInsn spu_node_insn(const SpuNode *self)
{
    static const SpuOperand fields[] = {SPU_OPERAND_RA, SPU_OPERAND_RB, SPU_OPERAND_RC, SPU_OPERAND_RT};
    const SpuOpInfo *info = &spu_ops[self->op];
    guint32 word = info->base_word;
    gint32 reg = 1;
    if (info->flags & SPU_IS_WRITES)
        word = spu_operand_insert(self->op, SPU_OPERAND_RT, word, SPU_MAX_READS + 1);
    for (guint i = 0; i < G_N_ELEMENTS(fields); i++)
        if (info->fields_read >> fields[i] & 1)
            word = spu_operand_insert(self->op, fields[i], word, reg++);
    if (immediate_operand(self->op) != SPU_OPERAND_NONE)
        word = spu_operand_insert(self->op, immediate_operand(self->op), word, self->immediate);
    return spu_insn_decode(word);
}

bool spu_immediate_fits(SpuOp op, gint32 immediate)
{
    const SpuOperandInfo *info = &spu_operands[immediate_operand(op)];
    return immediate >= MAX(info->min, info->warn_min) && immediate <= MIN(info->max, info->warn_max) &&
           immediate % (1 << info->dropped) == 0;
}
