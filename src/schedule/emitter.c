#include "schedule/emitter.h"

#include "analysis/liveness.h"
#include "schedule/encode.h"
#include "semantics/facts.h"

#define DEEPEST_HOISTED 8

SpuItem spu_item_make(SpuInsn insn)
{
    SpuItem self = {.insn = insn, .origin = SPU_NO_ADDRESS, .trip = SPU_NONE};
    for (guint field = 0; field < G_N_ELEMENTS(self.variables); field++) {
        self.variables[field] = SPU_NONE;
        self.namesakes[field] = SPU_NO_REGISTER;
    }
    return self;
}

static SpuRegisters find_reserved(const SpuRoutine *routine, SpuLoopForm form)
{
    bool is_in_place = form == SPU_FORM_IN_PLACE;
    const GArray *bindings = is_in_place ? routine->results : routine->state;
    SpuRegisters live =
        spu_live_before_under(routine->analysis, &routine->promises, is_in_place ? routine->done : routine->head);
    for (guint i = 0; i < bindings->len; i++)
        spu_registers_remove(&live, g_array_index(bindings, SpuBinding, i).reg);
    return live;
}

void spu_emitter_init(SpuEmitter *self, const SpuRoutine *routine, SpuLoopForm form)
{
    *self = (SpuEmitter){.code = g_atomic_rc_box_new0(SpuCode),
                         .routine = spu_routine_copy(routine),
                         .variables = g_array_new(FALSE, FALSE, sizeof(SpuVariable)),
                         .made = g_array_new(FALSE, FALSE, sizeof(gint32)),
                         .tested = g_array_new(FALSE, FALSE, sizeof(gint32)),
                         .split = SPU_NONE,
                         .reserved = find_reserved(routine, form)};
    for (SpuCodePart part = 0; part < SPU_N_PARTS; part++) {
        self->code->parts[part] = g_array_new(FALSE, FALSE, sizeof(SpuItem));
        self->outputs[part] = g_array_new(FALSE, FALSE, sizeof(SpuOutput));
    }
    self->code->form = form;
    self->code->trips = routine->trips;
    self->items = self->invariants = self->code->parts[SPU_PART_ENTRY];
}

void spu_emitter_clear(SpuEmitter *self)
{
    spu_code_unref(self->code);
    spu_routine_free(self->routine);
    g_array_unref(self->variables);
    g_array_unref(self->made);
    g_array_unref(self->tested);
    for (SpuCodePart part = 0; part < SPU_N_PARTS; part++)
        g_array_unref(self->outputs[part]);
}

static void clear_code(gpointer code)
{
    for (SpuCodePart part = 0; part < SPU_N_PARTS; part++)
        g_array_unref(((SpuCode *)code)->parts[part]);
}

SpuCode *spu_code_ref(SpuCode *self)
{
    return self ? g_atomic_rc_box_acquire(self) : NULL;
}

void spu_code_unref(SpuCode *self)
{
    if (self)
        g_atomic_rc_box_release_full(self, clear_code);
}

gint32 spu_emitter_variable(SpuEmitter *self, guint own)
{
    g_array_append_vals(self->variables, &(SpuVariable){(guint8)own, false}, 1);
    return (gint32)self->variables->len - 1;
}

SpuItem *spu_emit(SpuEmitter *self, SpuInsn insn, gint32 rt, gint32 ra, gint32 rb)
{
    SpuItem item = spu_item_make(insn);
    item.variables[SPU_OPERAND_RT] = rt;
    item.variables[SPU_OPERAND_RA] = ra;
    item.variables[SPU_OPERAND_RB] = rb;
    g_array_append_val(self->items, item);
    return spu_item_at(self->items, self->items->len - 1);
}

/* An origin lends its symbol too, which a node that has none must not get. */
SpuItem *spu_emit_like(SpuEmitter *self, SpuInsn insn, SpuRef ref, gint32 rt)
{
    const SpuNode *node = spu_routine_at(self->routine, ref);
    const SpuProgram *program = self->routine->analysis->program;
    SpuItem *item = spu_emit(self, insn, rt, SPU_NONE, SPU_NONE);
    guint n_relocations = 0;
    if (node->origin != SPU_NO_ADDRESS)
        spu_program_relocations_at(program, node->origin, &n_relocations);
    if (node->is_symbolic || (n_relocations == 0 && spu_program_target(program, node->origin) == SPU_NO_ADDRESS &&
                              !(spu_program_insn(program, node->origin)->flags & SPU_IS_BRANCH)))
        item->origin = node->origin;
    item->comment = node->comment;
    item->has_effect = spu_node_has_effect(node) || spu_routine_raises_flags(self->routine, node);
    return item;
}

void spu_emit_copy(SpuEmitter *self, gint32 to, gint32 from)
{
    spu_emit(self, spu_encode(SPU_OP_ORI, 0, 0, 0), to, from, SPU_NONE);
}

SpuItem *spu_emit_offset(SpuEmitter *self, gint32 to, gint32 from, gint32 addend)
{
    if (spu_immediate_fits(SPU_OP_AI, addend))
        return spu_emit(self, spu_encode(SPU_OP_AI, 0, 0, addend), to, from, SPU_NONE);
    gint32 constant =
        spu_emit_invariant(self, spu_routine_constant(self->routine, spu_words_splat((guint32)addend), NULL));
    return spu_emit(self, spu_encode(SPU_OP_A, 0, 0, 0), to, from, constant);
}

gint32 spu_emit_node(SpuEmitter *self, SpuRef ref, const gint32 *arguments)
{
    static const SpuOperand fields[] = {SPU_OPERAND_RA, SPU_OPERAND_RB, SPU_OPERAND_RC, SPU_OPERAND_RT};
    const SpuNode *node = spu_routine_at(self->routine, ref);
    const SpuOpInfo *info = &spu_ops[node->op];
    gint32 result = info->flags & SPU_IS_WRITES ? spu_emitter_variable(self, node->reg) : SPU_NONE;
    gint32 variables[SPU_OPERAND_RC + 1] = {SPU_NONE, result, SPU_NONE, SPU_NONE, SPU_NONE};
    for (guint i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (!(info->fields_read >> fields[i] & 1))
            continue;
        if (variables[fields[i]] == SPU_NONE)
            variables[fields[i]] = *arguments++;
        else
            spu_emit_copy(self, result, *arguments++);
    }
    memcpy(spu_emit_like(self, spu_node_insn(node), ref, result)->variables, variables, sizeof variables);
    return result;
}

static bool gives(SpuInsn insn, const SpuWords *value)
{
    SpuWords inputs[SPU_MAX_READS] = {0}, result;
    return spu_evaluate(&insn, inputs, &result) && spu_words_equal(&result, value);
}

static void emit_constant(SpuEmitter *self, SpuRef ref, gint32 variable)
{
    SpuWords value = spu_routine_at(self->routine, ref)->value;
    gint32 word = (gint32)value.words[0], mask = 0;
    for (guint i = 0; i < SPU_QUAD_BYTES; i++)
        mask = mask << 1 | (spu_words_byte(&value, i) & 1);
    const SpuInsn ways[] = {
        spu_encode(SPU_OP_IL, 0, word, 0), spu_encode(SPU_OP_ILA, 0, word, 0), spu_encode(SPU_OP_ILH, 0, word, 0),
        spu_encode(SPU_OP_ILHU, 0, (gint32)(value.words[0] >> 16), 0), spu_encode(SPU_OP_FSMBI, 0, mask, 0)};
    guint way = 0;
    while (way < G_N_ELEMENTS(ways) && !gives(ways[way], &value))
        way++;
    bool is_loaded = way == G_N_ELEMENTS(ways);
    SpuItem *item =
        spu_emit(self, is_loaded ? spu_encode(SPU_OP_LQR, 0, 0, 0) : ways[way], variable, SPU_NONE, SPU_NONE);
    item->comment = spu_routine_at(self->routine, ref)->comment;
    item->loads_constant = item->is_private = is_loaded;
    item->constant = value;
}

static bool binds(const GArray *bindings, guint reg)
{
    for (guint i = 0; i < bindings->len; i++)
        if (g_array_index(bindings, SpuBinding, i).reg == reg)
            return true;
    return false;
}

static bool is_same_in_every_row(const SpuEmitter *self, SpuRef ref, guint depth)
{
    const SpuRoutine *routine = self->routine;
    const SpuNode *node = spu_routine_at(routine, ref);
    if (node->kind == SPU_NODE_INPUT)
        return !spu_registers_has(self->nest->written, node->reg) && !binds(routine->state, node->reg);
    bool is_same =
        depth < DEEPEST_HOISTED && !spu_node_has_effect(node) && !(spu_node_flags(node) & (SPU_IS_LOAD | SPU_IS_FLOAT));
    for (guint i = 0; is_same && i < SPU_MAX_READS && node->args[i] != SPU_NONE; i++)
        is_same = is_same_in_every_row(self, node->args[i], depth + 1);
    return is_same;
}

static GArray *home_of(const SpuEmitter *self, SpuRef ref)
{
    GArray *const *parts = self->code->parts;
    bool is_hoisted = self->nest && self->invariants == parts[SPU_PART_ENTRY] && is_same_in_every_row(self, ref, 0);
    return is_hoisted ? parts[SPU_PART_NEST] : self->invariants;
}

gint32 spu_emit_invariant(SpuEmitter *self, SpuRef ref)
{
    while (self->made->len <= (guint)ref)
        g_array_append_vals(self->made, &(gint32){SPU_NONE}, 1);
    if (g_array_index(self->made, gint32, ref) != SPU_NONE)
        return g_array_index(self->made, gint32, ref);
    SpuNode node = *spu_routine_at(self->routine, ref);
    GArray *items = self->items;
    gint32 variable, arguments[SPU_MAX_READS] = {0};
    self->items = home_of(self, ref);
    for (guint i = 0; i < SPU_MAX_READS && node.args[i] != SPU_NONE; i++)
        arguments[i] = spu_emit_invariant(self, node.args[i]);
    if (node.kind == SPU_NODE_OPERATION) {
        variable = spu_emit_node(self, ref, arguments);
    } else {
        variable = spu_emitter_variable(self, node.reg);
        g_array_index(self->variables, SpuVariable, variable).is_fixed = node.kind == SPU_NODE_INPUT;
    }
    if (node.kind == SPU_NODE_CONSTANT)
        emit_constant(self, ref, variable);
    self->items = items;
    g_array_index(self->made, gint32, ref) = variable;
    return variable;
}

static void require_clearance(SpuRoutine *routine, SpuClearance clearance)
{
    SpuRef mask = spu_routine_constant(routine, spu_words_splat(SPU_LOCAL_STORE_SIZE - 1), "addresses wrap");
    SpuRef past = spu_routine_offset(routine, clearance.difference, -clearance.low);
    gint32 width = clearance.high - clearance.low;
    past = spu_routine_add(routine, SPU_OP_AND, past, mask, SPU_NONE, 0);
    SpuRef is_clear = clearance.extent == SPU_NONE
                          ? spu_routine_exceeds(routine, past, (guint32)width)
                          : spu_routine_add(routine, SPU_OP_CLGT, past,
                                            spu_routine_offset(routine, clearance.extent, width), SPU_NONE, 0);
    spu_routine_require(routine, is_clear, false, "the buffers are apart");
}

void spu_emit_tests(SpuEmitter *self)
{
    SpuRoutine *routine = self->routine;
    self->code->n_tests = routine->clearances->len;
    for (guint i = 0; i < routine->clearances->len; i++)
        require_clearance(routine, g_array_index(routine->clearances, SpuClearance, i));
    if (routine->split != SPU_NONE) {
        self->items = self->invariants = self->code->parts[SPU_PART_TESTS];
        self->split = spu_emit_invariant(self, routine->split);
    }
    for (guint i = 0; i < routine->state->len; i++) {
        gint32 input =
            spu_emit_invariant(self, spu_routine_input(routine, g_array_index(routine->state, SpuBinding, i).reg));
        g_array_append_val(self->tested, input);
    }
    for (guint i = 0; i < routine->conditions->len; i++) {
        SpuCondition condition = g_array_index(routine->conditions, SpuCondition, i);
        gint32 value = spu_emit_invariant(self, condition.value);
        SpuOp op = spu_branch_for_test((SpuBranchTest){0, condition.bits, !condition.when_zero});
        self->items = home_of(self, condition.value);
        SpuItem *branch = spu_emit(self, spu_encode(op, 0, 0, 0), value, SPU_NONE, SPU_NONE);
        branch->goal = SPU_GOAL_RETREAT;
        branch->comment = condition.comment;
        branch->has_effect = true;
    }
    self->items = self->invariants = self->code->parts[SPU_PART_ENTRY];
    for (SpuRef ref = 0; ref < spu_routine_size(routine); ref++) {
        const SpuNode *node = spu_routine_at(routine, ref);
        if (node->phase == SPU_PHASE_BEFORE &&
            (spu_node_has_effect(node) || spu_node_flags(node) & (SPU_IS_LOAD | SPU_IS_FLOAT)))
            spu_emit_invariant(self, ref);
    }
}

SpuCode *spu_code_of_one_pass(const SpuRoutine *routine, bool may_borrow)
{
    g_auto(SpuEmitter) self = {0};
    spu_emitter_init(&self, routine, SPU_FORM_AHEAD);
    SpuRoutine *once = self.routine;
    spu_emit_tests(&self);
    for (SpuRef ref = 0; ref < spu_routine_size(routine); ref++) {
        const SpuNode *node = spu_routine_at(once, ref);
        if (node->kind == SPU_NODE_CARRIED)
            spu_routine_replace(once, ref, node->initial);
        else if (node->phase != SPU_PHASE_BEFORE)
            spu_emit_invariant(&self, ref);
    }
    for (guint i = 0; i < once->state->len; i++) {
        SpuBinding binding = g_array_index(once->state, SpuBinding, i);
        SpuOutput output = {binding.reg, spu_emit_invariant(&self, binding.value)};
        g_array_append_val(self.outputs[SPU_PART_ENDING], output);
    }
    return spu_emitter_finish(&self, may_borrow, NULL);
}
