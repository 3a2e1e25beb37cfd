#include "schedule/body.h"

#include "schedule/counters.h"
#include "schedule/encode.h"
#include "semantics/facts.h"
#include "transform/flow/predicates.h"

#define LONGEST_BIT_SHIFT 7u /* of rotqmbii */

typedef struct {
    SpuBody *body;
    SpuRoutine *routine;
    /* By node. */
    bool *is_needed; /* in each pass */
    bool *is_folded; /* an access that goes by a counter */
    bool *is_left;   /* read after the kernel */
} Assembly;

static const SpuOperand read_fields[] = {SPU_OPERAND_RA, SPU_OPERAND_RB, SPU_OPERAND_RC, SPU_OPERAND_RT};

SpuLoopForm spu_fast_form(const SpuRoutine *routine)
{
    return routine->count.distance != SPU_NONE && routine->exits->len == 0 ? SPU_FORM_DRAINED : SPU_FORM_AHEAD;
}

static void merge_exits(SpuRoutine *routine)
{
    GArray *exits = routine->exits;
    g_auto(SpuBuilder) builder = {0};
    spu_builder_init(&builder, routine);
    SpuMask any = spu_mask_of_condition(&builder, g_array_index(exits, SpuCondition, 0));
    for (guint i = 1; i < exits->len; i++)
        any = spu_mask_either(&builder, any, spu_mask_of_condition(&builder, g_array_index(exits, SpuCondition, i)));
    g_array_set_size(exits, 1);
    g_array_index(exits, SpuCondition, 0) = spu_mask_condition(&builder, any);
}

static void drop_unused_ends(SpuRoutine *routine, SpuLoopForm form)
{
    if (form == SPU_FORM_IN_PLACE) {
        g_array_set_size(routine->state, 0);
        g_array_set_size(routine->conditions, 0);
        routine->count.distance = SPU_NONE;
        return;
    }
    if (routine->count.distance == SPU_NONE && routine->closing.value != SPU_NONE)
        g_array_append_val(routine->exits, routine->closing);
    if (routine->exits->len > 1)
        merge_exits(routine);
    routine->has_results &= form == SPU_FORM_DRAINED && routine->closing.value != SPU_NONE;
    if (!routine->has_results) {
        routine->closing.value = SPU_NONE;
        g_array_set_size(routine->results, 0);
    }
}

static SpuRef add_copy(SpuRoutine *routine, SpuRef value)
{
    SpuNode copy = {.kind = SPU_NODE_OPERATION,
                    .op = SPU_OP_ORI,
                    .args = {value, SPU_NONE, SPU_NONE},
                    .initial = SPU_NONE,
                    .next = SPU_NONE,
                    .reg = SPU_NO_REGISTER,
                    .origin = SPU_NO_ADDRESS};
    return spu_routine_append(routine, &copy);
}

/* Whether something that waits for the next value of @carried still needs the present one. */
static bool outlives_next(const SpuRoutine *routine, SpuRef carried, SpuRef size)
{
    SpuRef next = spu_routine_at(routine, carried)->next;
    g_autofree bool *waits = g_new0(bool, size);
    waits[next] = true;
    for (SpuRef ref = next + 1; ref < size; ref++) {
        const SpuNode *node = spu_routine_at(routine, ref);
        bool reads = false;
        for (guint i = 0; i < SPU_MAX_READS && node->args[i] != SPU_NONE; i++) {
            waits[ref] |= waits[node->args[i]];
            reads |= node->args[i] == carried;
        }
        if (waits[ref] && reads && node->phase == SPU_PHASE_LOOP)
            return true;
    }
    return routine->exits->len > 0 && waits[g_array_index(routine->exits, SpuCondition, 0).value];
}

/* Each carried value needs an operation of its own to write its register. */
static void add_copies(SpuRoutine *routine, SpuLoopForm form)
{
    SpuRef size = spu_routine_size(routine);
    g_autofree bool *is_taken = g_new0(bool, size + 1);
    for (SpuRef ref = 0; ref < size; ref++) {
        SpuRef next = spu_routine_at(routine, ref)->next;
        if (spu_routine_at(routine, ref)->kind != SPU_NODE_CARRIED)
            continue;
        const SpuNode *writer = spu_routine_at(routine, next);
        bool needs_copy = is_taken[next] || writer->kind != SPU_NODE_OPERATION || writer->phase != SPU_PHASE_LOOP;
        SpuSum sum = spu_routine_sum(routine, ref);
        gint32 step;
        needs_copy |= !spu_routine_step(routine, &sum, &step) && outlives_next(routine, ref, size);
        is_taken[next] = true;
        next = needs_copy ? add_copy(routine, next) : next;
        spu_routine_at(routine, ref)->next = next;
    }
    for (guint i = 0; form == SPU_FORM_IN_PLACE && i < routine->results->len; i++) {
        SpuBinding *result = &g_array_index(routine->results, SpuBinding, i);
        if (spu_routine_at(routine, result->value)->kind == SPU_NODE_CARRIED)
            result->value = add_copy(routine, result->value);
    }
}

static guint count_arguments(const SpuNode *node)
{
    guint count = 0;
    while (count < SPU_MAX_READS && node->args[count] != SPU_NONE)
        count++;
    return count;
}

static void need(Assembly *self, SpuRef ref);

static void need_operation(Assembly *self, SpuRef ref)
{
    const SpuNode *node = spu_routine_at(self->routine, ref);
    SpuCounterSum sum = self->body->sums[ref];
    if (self->is_needed[ref])
        return;
    self->is_needed[ref] = true;
    self->is_folded[ref] = spu_body_can_fold(self->body, ref);
    guint count = count_arguments(node);
    if (sum.carried != SPU_NONE)
        spu_body_keep_counter(self->body, sum.carried);
    else if (node->kind == SPU_NODE_CARRIED && spu_routine_at(self->routine, node->next)->phase == SPU_PHASE_LOOP)
        need_operation(self, node->next);
    else
        for (guint i = self->is_folded[ref] ? count - !!(spu_node_flags(node) & SPU_IS_STORE) : 0; i < count; i++)
            need(self, node->args[i]);
}

/* A counter itself gives its values at both ends of the pass. */
static void need(Assembly *self, SpuRef ref)
{
    SpuCounterSum sum = self->body->sums[ref];
    if (sum.carried != SPU_NONE && (sum.offset == 0 || sum.offset == spu_body_step_of(self->body, sum.carried)))
        spu_body_keep_counter(self->body, sum.carried);
    else if (spu_routine_at(self->routine, ref)->phase == SPU_PHASE_LOOP)
        need_operation(self, ref);
}

static void leave(SpuRef *ref, gpointer data)
{
    Assembly *self = data;
    const SpuNode *node = spu_routine_at(self->routine, *ref);
    if (self->is_left[*ref] || node->phase == SPU_PHASE_BEFORE)
        return;
    self->is_left[*ref] = true;
    if (self->body->sums[*ref].carried != SPU_NONE || self->is_needed[*ref])
        return;
    bool is_made_after = node->kind == SPU_NODE_OPERATION && !(spu_node_flags(node) & SPU_IS_LOAD) &&
                         self->body->approach.form != SPU_FORM_IN_PLACE;
    if (node->phase == SPU_PHASE_LOOP && !is_made_after)
        need(self, *ref);
    else
        for (guint i = 0; i < count_arguments(node); i++)
            leave((SpuRef[]){node->args[i]}, self);
}

static bool is_as_lifted(const SpuBody *self)
{
    return !self->routine->is_loop || self->approach.level == SPU_LEVEL_REORDER;
}

static void find_needs(Assembly *self)
{
    SpuRoutine *routine = self->routine;
    for (SpuRef ref = 0; ref < self->body->n_nodes; ref++) {
        const SpuNode *node = spu_routine_at(routine, ref);
        bool must_run = spu_node_has_effect(node) || spu_routine_raises_flags(routine, node);
        if (is_as_lifted(self->body))
            self->is_needed[ref] = node->kind == SPU_NODE_OPERATION && node->op != SPU_OP_LNOP;
        else if (must_run && node->phase == SPU_PHASE_LOOP)
            need(self, ref);
    }
    if (routine->exits->len > 0)
        need(self, g_array_index(routine->exits, SpuCondition, 0).value);
    if (self->body->approach.form == SPU_FORM_IN_PLACE && routine->is_loop)
        need(self, routine->closing.value);
    for (SpuRef ref = 0; ref < self->body->n_nodes; ref++)
        if (spu_routine_at(routine, ref)->phase == SPU_PHASE_AFTER)
            leave(&ref, self);
    spu_routine_each_root(routine, leave, self);
}

static SpuBodyOperation *add_operation(SpuBody *self, SpuInsn insn, guint32 origin)
{
    SpuBodyOperation operation = {.insn = insn,
                                  .node = SPU_NONE,
                                  .origin = origin,
                                  .uses = g_array_new(FALSE, FALSE, sizeof(SpuUse)),
                                  .initial = SPU_NONE,
                                  .reg = SPU_NO_REGISTER,
                                  .replaced = {.producer = SPU_NONE, .invariant = SPU_NONE}};
    g_array_append_val(self->operations, operation);
    return spu_body_at(self, spu_body_size(self) - 1);
}

static void add_use(SpuBodyOperation *operation, SpuOperand field, SpuUse use)
{
    use.field = field;
    g_array_append_val(operation->uses, use);
}

static SpuUse result_of(gint32 producer, gint32 distance)
{
    return (SpuUse){.producer = producer, .distance = distance, .invariant = SPU_NONE};
}

static SpuUse folded_use(gint32 counter)
{
    return (SpuUse){.producer = counter, .invariant = SPU_NONE, .is_folded = true};
}

static SpuUse use_of(SpuBody *self, SpuRef ref)
{
    const SpuNode *node = spu_routine_at(self->routine, ref);
    if (self->of_node[ref] != SPU_NONE)
        return result_of(self->of_node[ref], 0);
    if (self->sums[ref].carried != SPU_NONE)
        return result_of(spu_body_keep_counter(self, self->sums[ref].carried), self->sums[ref].offset == 0);
    if (node->kind == SPU_NODE_CARRIED)
        return result_of(self->of_node[node->next], 1);
    return (SpuUse){.producer = SPU_NONE, .invariant = ref};
}

/* Hints are no nodes, but a block keeps those that it has. */
static void add_hints(SpuBody *self, guint32 *next, guint32 end)
{
    const SpuProgram *program = self->routine->analysis->program;
    for (; !self->routine->is_loop && *next < end; *next += 4)
        if (spu_program_insn(program, *next)->unit == SPU_UNIT_HB)
            add_operation(self, *spu_program_insn(program, *next), *next);
}

static bool is_tied(const SpuNode *node)
{
    return spu_node_flags(node) & SPU_IS_WRITES && spu_ops[node->op].fields_read >> SPU_OPERAND_RT & 1;
}

/* Whether @user is the last to read @value, so that it may overwrite it. */
static bool is_last_reader(const Assembly *self, SpuRef user, SpuRef value)
{
    const SpuRoutine *routine = self->routine;
    const SpuNode *source = spu_routine_at(routine, value);
    if (source->phase != SPU_PHASE_LOOP || self->body->sums[value].carried != SPU_NONE ||
        (self->is_left[value] && source->kind != SPU_NODE_CARRIED && self->body->approach.form != SPU_FORM_DRAINED) ||
        value == routine->closing.value)
        return false;
    for (SpuRef ref = 0; ref < self->body->n_nodes; ref++) {
        const SpuNode *node = spu_routine_at(routine, ref);
        guint count = ref != user && self->is_needed[ref] ? count_arguments(node) : 0;
        if (self->is_needed[ref] && node->next == value)
            return false;
        for (guint i = 0; i < count; i++)
            if (node->args[i] == value && (ref > user || (is_tied(node) && i + 1 == count)))
                return false;
    }
    return routine->exits->len == 0;
}

static void list_nodes(Assembly *self, const SpuSum *bases, guint32 last)
{
    SpuBody *body = self->body;
    guint32 next_hint = self->routine->first;
    for (SpuRef ref = 0; ref < body->n_nodes; ref++) {
        const SpuNode *node = spu_routine_at(self->routine, ref);
        if (!self->is_needed[ref] || node->kind != SPU_NODE_OPERATION)
            continue;
        add_hints(body, &next_hint, node->origin);
        if (!is_as_lifted(body) && is_tied(node) && !is_last_reader(self, ref, node->args[count_arguments(node) - 1]))
            add_operation(body, spu_encode(SPU_OP_ORI, 0, 0, 0), SPU_NO_ADDRESS);
        body->of_node[ref] = spu_body_size(body);
        bool is_sum = body->sums[ref].carried != SPU_NONE;
        SpuBodyOperation *operation =
            add_operation(body, is_sum ? spu_encode(SPU_OP_AI, 0, 0, 0) : spu_node_insn(node), node->origin);
        operation->node = ref;
        operation->reg = node->reg;
        operation->base = is_sum ? (SpuSum){.constant = (guint32)body->sums[ref].offset} : bases[ref];
        operation->has_effect = spu_node_has_effect(node) || (spu_routine_raises_flags(self->routine, node) &&
                                                              body->approach.form != SPU_FORM_DRAINED);
    }
    add_hints(body, &next_hint, last + 4);
}

static void link_node(Assembly *self, SpuRef ref, gint32 counter)
{
    SpuBody *body = self->body;
    const SpuNode *node = spu_routine_at(self->routine, ref);
    SpuBodyOperation *operation = spu_body_at(body, body->of_node[ref]);
    if (body->sums[ref].carried != SPU_NONE) {
        add_use(operation, SPU_OPERAND_RA, folded_use(spu_body_keep_counter(body, body->sums[ref].carried)));
        return;
    }
    if (self->is_folded[ref])
        add_use(operation, SPU_OPERAND_RA, folded_use(counter));
    for (guint i = 0, next = 0; i < G_N_ELEMENTS(read_fields); i++) {
        if (!(spu_ops[node->op].fields_read >> read_fields[i] & 1))
            continue;
        SpuRef argument = node->args[next++];
        if (!self->is_folded[ref] || read_fields[i] == SPU_OPERAND_RT)
            add_use(operation, read_fields[i], use_of(body, argument));
    }
    SpuUse *tied = spu_operation_tied(operation);
    SpuBodyOperation *copy = tied && !is_as_lifted(body) && body->of_node[ref] > 0 ? operation - 1 : NULL;
    if (copy && copy->node == SPU_NONE && !copy->is_overhead) {
        add_use(copy, SPU_OPERAND_RA, *tied);
        *tied = result_of(body->of_node[ref] - 1, 0);
        tied->field = SPU_OPERAND_RT;
    }
}

static void add_increments(SpuBody *self)
{
    for (gint32 i = 0; spu_body_is_counter(self, i); i++) {
        SpuRef carried = spu_body_counter(self, i)->carried;
        const SpuNode *node = carried == SPU_NONE ? NULL : spu_routine_at(self->routine, carried);
        SpuBodyOperation *increment =
            add_operation(self, spu_encode(SPU_OP_AI, 0, 0, 0),
                          node ? spu_routine_at(self->routine, node->next)->origin : SPU_NO_ADDRESS);
        increment->reg = node ? node->reg : SPU_NO_REGISTER;
        increment->is_overhead = true;
        add_use(increment, SPU_OPERAND_RA, result_of(i, 1));
    }
}

static gint32 count_excess_even(const SpuBody *self)
{
    gint32 excess = -1; /* for the closing branch */
    for (gint32 i = 0; i < spu_body_size(self); i++) {
        const SpuInsn *insn = &spu_body_at(self, i)->insn;
        bool blocks_both = insn->unit == SPU_UNIT_DP && self->routine->analysis->model.cpu->double_block > 0;
        excess += blocks_both ? 0 : spu_insn_pipe(insn) == SPU_PIPE_EVEN ? 1 : -1;
    }
    return excess;
}

/* On the odd pipe, a shift tells whether the index has any bits from some place up. */
static SpuUse add_index_test(SpuBody *self)
{
    guint32 stride = (guint32)ABS(spu_body_counter(self, self->index)->step);
    guint bits = g_bit_storage(stride - 1);
    self->index_floor = stride;
    if (stride == 1)
        return result_of(self->index, 0);
    SpuInsn test = spu_encode(SPU_OP_CLGTI, 0, 0, (gint32)stride - 1);
    if (count_excess_even(self) > 0 || !spu_immediate_fits(SPU_OP_CLGTI, (gint32)stride - 1)) {
        bits = bits <= LONGEST_BIT_SHIFT ? bits : (bits + 7) / 8 * 8;
        test = bits <= LONGEST_BIT_SHIFT ? spu_encode(SPU_OP_ROTQMBII, 0, 0, -(gint32)bits)
                                         : spu_encode(SPU_OP_ROTQMBYI, 0, 0, -(gint32)bits / 8);
        self->index_floor = 1u << bits;
    }
    SpuBodyOperation *operation = add_operation(self, test, SPU_NO_ADDRESS);
    operation->is_overhead = true;
    add_use(operation, SPU_OPERAND_RA, result_of(self->index, 0));
    return result_of(spu_body_size(self) - 1, 0);
}

static void balance_copies(SpuBody *self)
{
    gint32 excess = count_excess_even(self);
    for (gint32 i = 0; i < spu_body_size(self) && excess > 1; i++) {
        SpuBodyOperation *operation = spu_body_at(self, i);
        if (operation->insn.op == SPU_OP_ORI && operation->insn.immediate == 0 && operation->origin == SPU_NO_ADDRESS) {
            operation->insn = spu_encode(SPU_OP_SHLQBYI, 0, 0, 0);
            excess -= 2;
        }
    }
}

/* What @branch leaves behind must still be in its register there. */
static void keep_values(Assembly *self, gint32 branch)
{
    SpuBody *body = self->body;
    for (SpuRef ref = 0; ref < body->n_nodes; ref++) {
        const SpuNode *node = spu_routine_at(self->routine, ref);
        if (!self->is_left[ref] || body->sums[ref].carried != SPU_NONE)
            continue;
        if (node->kind == SPU_NODE_CARRIED)
            add_use(spu_body_at(body, branch), SPU_OPERAND_NONE,
                    result_of(body->of_node[node->next], branch == body->exit));
        else if (body->of_node[ref] != SPU_NONE && body->approach.form == SPU_FORM_IN_PLACE)
            add_use(spu_body_at(body, branch), SPU_OPERAND_NONE, use_of(body, ref));
    }
}

static SpuBodyOperation *add_branch(SpuBody *self, SpuCondition condition, bool is_taken_if_it_holds)
{
    SpuOp op = spu_branch_for_test((SpuBranchTest){0, condition.bits, condition.when_zero == is_taken_if_it_holds});
    SpuBodyOperation *branch = add_operation(self, spu_encode(op, 0, 0, 0), SPU_NO_ADDRESS);
    branch->is_exit = true;
    if (condition.value != SPU_NONE)
        add_use(branch, SPU_OPERAND_RT, use_of(self, condition.value));
    return branch;
}

static void close_loop(Assembly *self)
{
    SpuBody *body = self->body;
    const SpuRoutine *routine = self->routine;
    if (routine->exits->len > 0) {
        body->exit = spu_body_size(body);
        add_branch(body, g_array_index(routine->exits, SpuCondition, 0), true);
        keep_values(self, body->exit);
    }
    if (body->approach.form == SPU_FORM_IN_PLACE) {
        add_branch(body, routine->closing, false);
    } else if (body->index != SPU_NONE) {
        SpuUse test = add_index_test(body);
        add_use(add_branch(body, (SpuCondition){.value = SPU_NONE, .bits = 32}, true), SPU_OPERAND_RT, test);
    } else {
        add_operation(body, spu_encode(SPU_OP_BR, 0, 0, 0), SPU_NO_ADDRESS)->is_exit = true;
    }
    gint32 closing = spu_body_size(body) - 1;
    spu_body_at(body, closing)->is_overhead = true;
    if (body->approach.form == SPU_FORM_IN_PLACE || (body->approach.form == SPU_FORM_AHEAD && body->index != SPU_NONE))
        keep_values(self, closing);
}

/* The last operation before @end that writes @reg, or else the register as the block finds it. */
static SpuUse use_of_register(SpuBody *self, guint reg, gint32 end)
{
    while (end-- > 0)
        if (spu_body_at(self, end)->reg == reg)
            return result_of(end, 0);
    return (SpuUse){.producer = SPU_NONE, .invariant = spu_routine_input(self->routine, reg)};
}

static void close_block(Assembly *self, guint32 last)
{
    SpuBody *body = self->body;
    bool has_branch = last > self->routine->last;
    add_operation(
        body, has_branch ? *spu_program_insn(self->routine->analysis->program, last) : spu_insn_decode(SPU_WORD_LNOP),
        has_branch ? last : SPU_NO_ADDRESS)
        ->is_exit = true;
    keep_values(self, spu_body_size(body) - 1);
    for (gint32 i = 0; i < spu_body_size(body); i++) {
        SpuBodyOperation *operation = spu_body_at(body, i);
        for (guint n = 0; operation->node == SPU_NONE && n < G_N_ELEMENTS(read_fields); n++) {
            if (spu_ops[operation->insn.op].fields_read >> read_fields[n] & 1) {
                gint32 reg = spu_operand_extract(operation->insn.op, read_fields[n], operation->insn.word);
                add_use(operation, read_fields[n], use_of_register(body, (guint)reg, i));
            }
        }
    }
}

static void pin(SpuBody *self, const SpuUse *use)
{
    if (use->producer != SPU_NONE)
        spu_body_at(self, use->producer)->is_pinned = true;
}

/* In a block, what is left behind is made in its own register, as is what an instruction without a node reads. */
static void pin_operations(SpuBody *self)
{
    for (gint32 i = 0; i < spu_body_size(self); i++) {
        SpuBodyOperation *operation = spu_body_at(self, i);
        bool is_fixed = self->approach.level == SPU_LEVEL_REORDER || spu_operation_tied(operation) ||
                        operation->reg == SPU_REGISTER_STACK;
        operation->is_pinned |= is_fixed && operation->reg != SPU_NO_REGISTER;
        for (guint n = 0; n < operation->uses->len; n++)
            if (operation->node == SPU_NONE || spu_use_at(operation, n) == spu_operation_tied(operation))
                pin(self, spu_use_at(operation, n));
    }
    gint32 writers[SPU_N_REGISTERS];
    memset(writers, 0xff, sizeof writers);
    for (guint round = !self->routine->is_loop; round < 2; round++) {
        for (gint32 i = 0; i < spu_body_size(self); i++) {
            SpuBodyOperation *operation = spu_body_at(self, i);
            if (!operation->is_pinned)
                continue;
            operation->replaced = result_of(writers[operation->reg], writers[operation->reg] >= i);
            if (writers[operation->reg] == SPU_NONE && !self->routine->is_loop)
                operation->replaced.invariant = spu_routine_input(self->routine, operation->reg);
            writers[operation->reg] = i;
        }
    }
}

static void choose_counters(Assembly *self, gint32 *counters, SpuSum *bases)
{
    SpuBody *body = self->body;
    if (body->approach.form != SPU_FORM_IN_PLACE && self->routine->count.distance != SPU_NONE)
        spu_body_add_index(body, self->is_folded);
    for (SpuRef ref = 0; ref < body->n_nodes; ref++)
        if (self->is_folded[ref])
            counters[ref] = spu_body_choose_counter(body, ref, &bases[ref]);
    for (SpuRef ref = 0; ref < body->n_nodes; ref++) {
        SpuRef carried = body->sums[ref].carried;
        gint32 factor = 0;
        if (self->is_left[ref] && carried != SPU_NONE && spu_body_counter_for(body, carried, &factor) == SPU_NONE)
            spu_body_keep_counter(body, carried);
    }
}

static void assemble(SpuBody *body, guint32 last)
{
    g_autofree bool *marks = g_new0(bool, 3 * (gsize)body->n_nodes + 1);
    g_autofree gint32 *counters = g_new0(gint32, body->n_nodes + 1);
    g_autofree SpuSum *bases = g_new0(SpuSum, body->n_nodes + 1);
    Assembly self = {body, body->routine, marks, marks + body->n_nodes, marks + 2 * (gsize)body->n_nodes};
    find_needs(&self);
    choose_counters(&self, counters, bases);
    add_increments(body);
    list_nodes(&self, bases, last);
    for (SpuRef ref = 0; ref < body->n_nodes; ref++) {
        const SpuNode *node = spu_routine_at(body->routine, ref);
        if (body->of_node[ref] != SPU_NONE)
            link_node(&self, ref, counters[ref]);
        else if (node->kind == SPU_NODE_CARRIED && body->sums[ref].carried == SPU_NONE &&
                 body->of_node[node->next] != SPU_NONE)
            spu_body_at(body, body->of_node[node->next])->initial = node->initial;
    }
    balance_copies(body);
    if (body->routine->is_loop)
        close_loop(&self);
    else
        close_block(&self, last);
    if (is_as_lifted(body))
        pin_operations(body);
}

static void clear_operation(gpointer operation)
{
    g_array_unref(((SpuBodyOperation *)operation)->uses);
}

SpuBody *spu_body_new(const SpuRoutine *routine, SpuApproach approach, guint32 last)
{
    SpuBody *self = g_new(SpuBody, 1);
    *self = (SpuBody){.routine = spu_routine_copy(routine),
                      .approach = approach,
                      .operations = g_array_new(FALSE, FALSE, sizeof(SpuBodyOperation)),
                      .counters = g_array_new(FALSE, FALSE, sizeof(SpuCounter)),
                      .index = SPU_NONE,
                      .exit = SPU_NONE};
    g_array_set_clear_func(self->operations, clear_operation);
    g_clear_pointer(&self->routine->lead, spu_routine_free);
    g_clear_pointer(&self->routine->trail, spu_routine_free);
    drop_unused_ends(self->routine, approach.form);
    if (!is_as_lifted(self)) {
        spu_routine_tidy(self->routine);
        add_copies(self->routine, approach.form);
    }
    self->n_nodes = spu_routine_size(self->routine);
    self->sums = g_new0(SpuCounterSum, self->n_nodes + 1);
    self->of_node = g_new(gint32, self->n_nodes + 1);
    for (SpuRef ref = 0; ref < self->n_nodes; ref++)
        self->of_node[ref] = SPU_NONE;
    spu_body_find_sums(self);
    assemble(self, last);
    return self;
}

void spu_body_free(SpuBody *self)
{
    spu_routine_free(self->routine);
    g_array_unref(self->operations);
    g_array_unref(self->counters);
    g_free(self->of_node);
    g_free(self->sums);
    g_free(self);
}

SpuUse *spu_operation_use(const SpuBodyOperation *self, SpuOperand field)
{
    for (guint i = 0; i < self->uses->len; i++)
        if (spu_use_at(self, i)->field == field)
            return spu_use_at(self, i);
    return NULL;
}
