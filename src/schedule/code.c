/* Pass n of an operation issues n periods after pass 0. The prologue is all that comes before the last stage first
 * runs, the kernel is the period after that, and the drain goes on from there. With three stages:
 *
 *     prologue   load 0
 *                load 1   add 0
 *     kernel     load 2   add 1   store 0     while passes 1, 2 and 3 are sure to come
 *     drain               add 2   store 1
 *                                 store 2
 *
 * In the kernel each operation has one variable. Outside it each result has its own. */
#include "analysis/liveness.h"
#include "schedule/emitter.h"
#include "schedule/encode.h"
#include "semantics/facts.h"

#define EARLIEST_PASS (-SPU_MAX_STAGES - 1) /* of a counter in the last stage, as the prologue starts */
#define N_PASSES (3 * SPU_MAX_STAGES + 4)

typedef enum { IN_PROLOGUE, IN_KERNEL, IN_DRAIN } Place;

typedef struct {
    gint32 operation, pass;
} Instance;

typedef struct {
    SpuEmitter emitter;
    const SpuGraph *graph;
    const SpuBody *body;
    const gint32 *times;
    gint32 period, stages;
    gint32 *order; /* the operations, by slot */
    guint32 index_bias;
    bool is_short; /* the drain has needed a result that the kernel overwrites */

    Place place;
    gint32 *results;    /* by operation and pass: a variable, or SPU_NONE */
    gint32 *in_kernel;  /* by operation: the variable of its web */
    gint32 *newest;     /* by counter: the last pass in which it has been stepped */
    GArray *carried_in; /* Instance: what the kernel reads of the prologue */
    gint32 *left;       /* by node: its variable on the way out that is being written, or SPU_NONE */
} Expansion;

static gint32 stage_of(const Expansion *self, gint32 operation)
{
    return self->times[operation] / self->period;
}

static gint32 *result_at(const Expansion *self, gint32 operation, gint32 pass)
{
    return &self->results[operation * N_PASSES + pass - EARLIEST_PASS];
}

static SpuRef start_of(Expansion *self, gint32 counter, gint32 passes)
{
    SpuRoutine *routine = self->emitter.routine;
    const SpuCounter *own = spu_body_counter(self->body, counter);
    if (own->carried != SPU_NONE)
        return spu_routine_offset(routine, spu_routine_at(routine, own->carried)->initial, passes * own->step);
    SpuSum start = own->start;
    start.constant += (counter == self->body->index ? self->index_bias : 0) + (guint32)(passes * own->step);
    return spu_routine_first_value(routine, &start);
}

/* Ahead of the kernel a counter is made from its start, for any pass, even one before the first. */
static gint32 read_result(Expansion *self, gint32 operation, gint32 pass)
{
    gint32 *result = result_at(self, operation, pass);
    if (*result != SPU_NONE)
        return *result;
    if (self->place == IN_KERNEL) {
        g_array_append_vals(self->carried_in, &(Instance){operation, pass}, 1);
        return *result = self->in_kernel[operation];
    }
    if (self->place == IN_DRAIN) {
        self->is_short = true;
        return self->in_kernel[operation];
    }
    SpuRef initial = spu_body_is_counter(self->body, operation) ? start_of(self, operation, pass + 1)
                                                                : spu_body_at(self->body, operation)->initial;
    return spu_emit_invariant(&self->emitter, initial);
}

static gint32 read_use(Expansion *self, const SpuUse *use, gint32 pass)
{
    return use->producer == SPU_NONE ? spu_emit_invariant(&self->emitter, use->invariant)
                                     : read_result(self, use->producer, pass - use->distance);
}

/* The variable that holds @counter now, and what it lacks of its value at the head of @pass. */
static gint32 read_counter(Expansion *self, gint32 counter, gint32 pass, gint32 *shortfall)
{
    *shortfall = (pass - self->newest[counter] - 1) * spu_body_counter(self->body, counter)->step;
    return read_result(self, counter, self->newest[counter]);
}

static SpuItem *emit_access(Expansion *self, const SpuBodyOperation *operation, gint32 pass, gint32 data)
{
    SpuEmitter *emitter = &self->emitter;
    gint32 counter = spu_use_at(operation, 0)->producer, shortfall;
    gint32 pointer = read_counter(self, counter, pass, &shortfall), indexed = SPU_NONE;
    bool is_load = operation->insn.flags & SPU_IS_LOAD;
    SpuSum base = operation->base;
    base.constant += (guint32)shortfall - (counter == self->body->index ? self->index_bias : 0);
    SpuInsn insn = spu_encode(is_load ? SPU_OP_LQD : SPU_OP_STQD, 0, (gint32)base.constant, 0);
    if (base.n_terms > 0 || !spu_immediate_fits(SPU_OP_LQD, (gint32)base.constant)) {
        insn = spu_encode(is_load ? SPU_OP_LQX : SPU_OP_STQX, 0, 0, 0);
        indexed = spu_emit_invariant(emitter, spu_routine_first_value(emitter->routine, &base));
    }
    SpuItem *item = spu_emit_like(emitter, insn, operation->node, data);
    item->variables[SPU_OPERAND_RA] = indexed == SPU_NONE ? pointer : indexed;
    item->variables[SPU_OPERAND_RB] = indexed == SPU_NONE ? SPU_NONE : pointer;
    return item;
}

static SpuItem *emit_plain(Expansion *self, const SpuBodyOperation *operation, gint32 pass, gint32 result)
{
    SpuEmitter *emitter = &self->emitter;
    gint32 variables[SPU_OPERAND_RC + 1] = {SPU_NONE, result, SPU_NONE, SPU_NONE, SPU_NONE};
    for (guint n = 0; n < operation->uses->len; n++) {
        const SpuUse *use = spu_use_at(operation, n);
        gint32 variable = use->field == SPU_OPERAND_NONE ? SPU_NONE : read_use(self, use, pass);
        if (use != spu_operation_tied(operation))
            variables[use->field] = variable;
        else if (self->place != IN_KERNEL)
            spu_emit_copy(emitter, result, variable);
    }
    SpuItem *item = operation->node == SPU_NONE ? spu_emit(emitter, operation->insn, SPU_NONE, SPU_NONE, SPU_NONE)
                                                : spu_emit_like(emitter, operation->insn, operation->node, result);
    memcpy(item->variables, variables, sizeof variables);
    if (operation->node == SPU_NONE)
        item->origin = operation->origin;
    return item;
}

static SpuItem *emit_operation(Expansion *self, gint32 index, gint32 pass, gint32 result)
{
    const SpuBodyOperation *operation = spu_body_at(self->body, index);
    if (operation->uses->len == 0)
        return emit_plain(self, operation, pass, result);
    const SpuUse *first = spu_use_at(operation, 0);
    bool is_counter = spu_body_is_counter(self->body, index);
    if (!is_counter && !first->is_folded)
        return emit_plain(self, operation, pass, result);
    if (operation->insn.flags & SPU_IS_STORE)
        return emit_access(self, operation, pass, read_use(self, spu_use_at(operation, 1), pass));
    if (operation->insn.flags & SPU_IS_LOAD)
        return emit_access(self, operation, pass, result);
    gint32 shortfall, counter = read_counter(self, first->producer, pass + is_counter, &shortfall);
    SpuItem *item = spu_emit_offset(&self->emitter, result, counter, shortfall + (gint32)operation->base.constant);
    item->origin = operation->origin;
    item->comment = index == self->body->index ? "counts the passes" : NULL;
    if (is_counter)
        self->newest[index] = pass;
    return item;
}

static void instantiate(Expansion *self, gint32 index, gint32 pass)
{
    const SpuBodyOperation *operation = spu_body_at(self->body, index);
    gint32 result = SPU_NONE;
    if (operation->insn.write != SPU_NO_REGISTER && !operation->is_exit)
        result =
            self->place == IN_KERNEL ? self->in_kernel[index] : spu_emitter_variable(&self->emitter, operation->reg);
    SpuItem *item = emit_operation(self, index, pass, result);
    *result_at(self, index, pass) = result;
    item->cycle = self->times[index] % self->period;
    if (operation->node != SPU_NONE)
        item->trip = pass * (gint32)self->body->routine->trips +
                     (gint32)spu_routine_at(self->body->routine, operation->node)->trip;
    if (operation->is_exit && self->body->routine->is_loop)
        item->goal = index == self->body->exit ? SPU_GOAL_EXIT : SPU_GOAL_KERNEL;
}

static gint32 add_offset(Expansion *self, gint32 variable, gint32 addend, guint own)
{
    if (addend == 0)
        return variable;
    gint32 sum = spu_emitter_variable(&self->emitter, own);
    spu_emit_offset(&self->emitter, sum, variable, addend);
    return sum;
}

/* A counter that the kernel does without has moved by a multiple of what another has. */
static gint32 leave_counter(Expansion *self, SpuCounterSum sum, gint32 pass, guint own)
{
    SpuEmitter *emitter = &self->emitter;
    gint32 factor = 1, shortfall, counter = spu_body_counter_for(self->body, sum.carried, &factor);
    gint32 now = read_counter(self, counter, pass, &shortfall);
    if (spu_body_counter(self->body, counter)->carried == sum.carried)
        return add_offset(self, now, shortfall + sum.offset, own);
    gint32 start = spu_emit_invariant(emitter, start_of(self, counter, 0));
    gint32 moved = spu_emitter_variable(emitter, SPU_NO_REGISTER), total = spu_emitter_variable(emitter, own);
    spu_emit(emitter, spu_encode(SPU_OP_SF, 0, 0, 0), moved, factor > 0 ? start : now, factor > 0 ? now : start);
    if (ABS(factor) > 1) {
        gint32 scaled = spu_emitter_variable(emitter, SPU_NO_REGISTER);
        spu_emit(emitter, spu_encode(SPU_OP_SHLI, 0, 0, g_bit_nth_lsf((gulong)ABS(factor), -1)), scaled, moved,
                 SPU_NONE);
        moved = scaled;
    }
    gint32 initial = spu_emit_invariant(emitter, spu_routine_at(emitter->routine, sum.carried)->initial);
    spu_emit(emitter, spu_encode(SPU_OP_A, 0, 0, 0), total, initial, moved);
    return add_offset(self, total, factor * shortfall + sum.offset, own);
}

/* The value of @ref once @n_passes are done: as the last had it, or, if it is carried and @sees_next, as the next
 * would. */
static gint32 leave_value(Expansion *self, SpuRef ref, gint32 n_passes, bool sees_next)
{
    SpuNode node = *spu_routine_at(self->emitter.routine, ref);
    if (node.phase == SPU_PHASE_BEFORE)
        return spu_emit_invariant(&self->emitter, ref);
    if (node.kind == SPU_NODE_CARRIED && sees_next)
        return leave_value(self, node.next, n_passes, false);
    if (self->left[ref] != SPU_NONE)
        return self->left[ref];
    if (self->body->sums[ref].carried != SPU_NONE && self->body->of_node[ref] == SPU_NONE)
        return self->left[ref] = leave_counter(self, self->body->sums[ref], n_passes - 1, node.reg);
    if (node.kind == SPU_NODE_CARRIED)
        return read_result(self, self->body->of_node[node.next], n_passes - 2);
    if (self->body->of_node[ref] != SPU_NONE)
        return read_result(self, self->body->of_node[ref], n_passes - 1);
    gint32 arguments[SPU_MAX_READS] = {0};
    for (guint i = 0; i < SPU_MAX_READS && node.args[i] != SPU_NONE; i++)
        arguments[i] = leave_value(self, node.args[i], n_passes, node.phase == SPU_PHASE_AFTER);
    return self->left[ref] = spu_emit_node(&self->emitter, ref, arguments);
}

static const SpuOutput *find_output(const GArray *outputs, guint reg, gint32 variable)
{
    for (guint i = 0; i < outputs->len; i++) {
        const SpuOutput *output = &g_array_index(outputs, SpuOutput, i);
        if (output->reg == reg || output->variable == variable)
            return output;
    }
    return NULL;
}

static void bind(Expansion *self, GArray *outputs, const GArray *bindings, gint32 n_passes)
{
    for (guint i = 0; i < bindings->len; i++) {
        SpuBinding binding = g_array_index(bindings, SpuBinding, i);
        if (find_output(outputs, binding.reg, SPU_NONE))
            continue;
        SpuOutput output = {binding.reg,
                            leave_value(self, binding.value, n_passes, bindings == self->body->routine->state)};
        g_array_append_val(outputs, output);
    }
}

/* Invariants that only a way out needs are computed there, so that they take no register in the kernel. */
static void write_way_out(Expansion *self, SpuCodePart part, gint32 n_passes, gint32 *closing)
{
    SpuEmitter *emitter = &self->emitter;
    const SpuRoutine *routine = self->body->routine;
    GArray *items = emitter->items, *invariants = emitter->invariants, *made = emitter->made;
    emitter->items = emitter->invariants = emitter->code->parts[part];
    emitter->made = g_array_copy(made);
    for (SpuRef ref = 0; ref < self->body->n_nodes; ref++)
        self->left[ref] = SPU_NONE;
    for (SpuRef ref = 0; ref < self->body->n_nodes; ref++)
        if (spu_routine_at(routine, ref)->phase == SPU_PHASE_AFTER)
            leave_value(self, ref, n_passes, false);
    bind(self, emitter->outputs[part], routine->state, n_passes);
    bind(self, emitter->outputs[part], routine->results, n_passes);
    if (closing)
        *closing = leave_value(self, routine->closing.value, n_passes, false);
    g_array_unref(emitter->made);
    emitter->items = items;
    emitter->invariants = invariants;
    emitter->made = made;
}

static void enter(Expansion *self, Place place, gint32 first_period)
{
    self->place = place;
    for (gint32 i = 0; i < spu_body_size(self->body) * N_PASSES; i++)
        self->results[i] = SPU_NONE;
    for (gint32 i = 0; spu_body_is_counter(self->body, i); i++)
        self->newest[i] = first_period - stage_of(self, i) - 1;
}

/* Nothing makes an instruction wait for a channel, and one that comes too soon is flushed. So idle cycles are filled.
 */
static void fill_idle_cycles(GArray *kernel)
{
    bool has_channel = false;
    for (guint i = 0; i < kernel->len; i++)
        has_channel |= spu_item_at(kernel, i)->insn.flags & SPU_IS_CHANNEL;
    for (guint i = 0; has_channel && i < kernel->len; i++) {
        SpuItem nop = spu_item_make(spu_insn_decode(SPU_WORD_NOP));
        nop.cycle = i == 0 ? 0 : spu_item_at(kernel, i - 1)->cycle + 1;
        if (nop.cycle < spu_item_at(kernel, i)->cycle &&
            (i == 0 || spu_item_at(kernel, i - 1)->insn.unit != SPU_UNIT_DP))
            g_array_insert_val(kernel, i, nop);
    }
}

static void write_kernel(Expansion *self)
{
    SpuEmitter *emitter = &self->emitter;
    emitter->items = emitter->code->parts[SPU_PART_KERNEL];
    enter(self, IN_KERNEL, self->stages - 1);
    for (gint32 i = 0; i < spu_body_size(self->body); i++) {
        gint32 index = self->order[i];
        if (!spu_operation_is_virtual(spu_body_at(self->body, index)))
            instantiate(self, index, self->stages - 1 - stage_of(self, index));
        if (index == self->body->exit)
            write_way_out(self, SPU_PART_EXIT, 0, NULL);
    }
    if (emitter->routine->is_loop)
        fill_idle_cycles(emitter->items);
    if (emitter->code->form == SPU_FORM_IN_PLACE ||
        (emitter->code->form == SPU_FORM_AHEAD && self->body->index != SPU_NONE))
        write_way_out(self, SPU_PART_ENDING, 1, NULL);
}

static void write_periods(Expansion *self, gint32 first, gint32 end, gint32 last_pass)
{
    for (gint32 period = first; period < end; period++) {
        for (gint32 i = 0; i < spu_body_size(self->body); i++) {
            gint32 index = self->order[i], pass = period - stage_of(self, index);
            const SpuBodyOperation *operation = spu_body_at(self->body, index);
            if (spu_body_is_counter(self->body, index) && self->place == IN_PROLOGUE)
                self->newest[index] = pass;
            else if (spu_body_is_counter(self->body, index) || (pass >= 0 && pass <= last_pass && !operation->is_exit))
                instantiate(self, index, pass);
        }
    }
}

static void write_prologue(Expansion *self)
{
    self->emitter.items = self->emitter.code->parts[SPU_PART_ENTRY];
    enter(self, IN_PROLOGUE, 0);
    write_periods(self, 0, self->stages - 1, self->stages);
    g_autofree gint32 *sources = g_new0(gint32, self->carried_in->len + 1);
    for (guint i = 0; i < self->carried_in->len; i++) {
        Instance instance = g_array_index(self->carried_in, Instance, i);
        sources[i] = read_result(self, instance.operation, instance.pass);
    }
    for (guint i = 0; i < self->carried_in->len; i++)
        spu_emit_copy(&self->emitter, self->in_kernel[g_array_index(self->carried_in, Instance, i).operation],
                      sources[i]);
}

/* Each variable of the kernel holds what the last operation of its web has written. */
static void write_drain(Expansion *self, gint32 *closing)
{
    SpuEmitter *emitter = &self->emitter;
    gint32 size = spu_body_size(self->body), drained = (gint32)emitter->code->drained;
    g_autofree bool *is_overwritten = g_new0(bool, size);
    emitter->items = emitter->code->parts[SPU_PART_ENDING];
    enter(self, IN_DRAIN, self->stages);
    for (gint32 i = size; i-- > 0;) {
        gint32 index = self->order[i], head = self->graph->webs[index].head;
        if (!is_overwritten[head])
            *result_at(self, index, self->stages - 1 - stage_of(self, index)) = self->in_kernel[index];
        is_overwritten[head] = true;
    }
    write_periods(self, self->stages, self->stages + drained, drained);
    write_way_out(self, SPU_PART_ENDING, drained + 1, emitter->routine->has_results ? closing : NULL);
}

static void require_trips(Expansion *self)
{
    SpuRoutine *routine = self->emitter.routine;
    SpuCode *code = self->emitter.code;
    code->reserved = !routine->has_results;
    guint32 least = routine->count.step * ((code->drained + 1) * routine->trips + code->reserved);
    bool rises = spu_body_counter(self->body, self->body->index)->step > 0;
    self->index_bias = rises ? least - 1 : self->body->index_floor - least;
    spu_routine_require(routine, spu_routine_exceeds(routine, routine->count.distance, least - 1), false,
                        "there are trips enough for a pass");
}

static void require_clearances(Expansion *self)
{
    SpuRoutine *routine = self->emitter.routine;
    for (guint i = 0; i < self->graph->waivers->len; i++) {
        const SpuEdge *waiver = &g_array_index(self->graph->waivers, SpuEdge, i);
        SpuRef store = spu_body_at(self->body, waiver->from)->node, load = spu_body_at(self->body, waiver->to)->node;
        for (gint32 distance = waiver->distance;
             self->times[waiver->to] + distance * self->period < self->times[waiver->from]; distance++)
            if (spu_routine_overlap(routine, store, load, (guint)distance) == SPU_OVERLAP_TESTABLE)
                spu_routine_require_apart(routine, store, load, (guint)distance);
    }
}

static void list_kernel_variables(Expansion *self)
{
    for (gint32 i = 0; i < spu_body_size(self->body); i++) {
        const SpuBodyOperation *operation = spu_body_at(self->body, i);
        if (self->graph->webs[i].head != i)
            continue;
        self->in_kernel[i] = spu_emitter_variable(&self->emitter, operation->reg);
        g_array_index(self->emitter.variables, SpuVariable, self->in_kernel[i]).is_fixed = operation->is_pinned;
    }
    for (gint32 i = 0; i < spu_body_size(self->body); i++)
        self->in_kernel[i] = self->in_kernel[self->graph->webs[i].head];
}

/* The test is made last of all, so it needs a register that holds nothing else by then. */
static bool make_closing(Expansion *self, gint32 variable, SpuItem *branch)
{
    SpuEmitter *emitter = &self->emitter;
    const SpuRoutine *routine = emitter->routine;
    GArray *outputs = emitter->outputs[SPU_PART_ENDING];
    const SpuOutput *found = find_output(outputs, SPU_NO_REGISTER, variable);
    guint reg = found ? found->reg : SPU_REGISTER_STACK + 1;
    while (!found && reg < SPU_N_REGISTERS &&
           (spu_registers_has(emitter->reserved, reg) || find_output(outputs, reg, SPU_NONE)))
        reg++;
    if (!found)
        g_array_append_vals(outputs, &(SpuOutput){(guint8)reg, variable}, 1);
    SpuOp op = spu_branch_for_test(
        (SpuBranchTest){0, routine->closing.bits, routine->closing.when_zero != (emitter->nest != NULL)});
    *branch = spu_item_make(spu_encode(op, (gint32)reg, 0, 0));
    branch->goal = emitter->nest ? SPU_GOAL_RETREAT : SPU_GOAL_DONE;
    branch->is_last = true;
    branch->comment = emitter->nest ? "some trips are left" : "no trip is left";
    branch->has_effect = true;
    return reg < SPU_N_REGISTERS;
}

static SpuCode *expand(Expansion *self, guint drained)
{
    SpuEmitter *emitter = &self->emitter;
    SpuLoopForm form = self->body->approach.form;
    spu_emitter_init(emitter, self->body->routine, form);
    emitter->nest = self->body->approach.nest;
    emitter->code->is_nested = emitter->nest != NULL;
    emitter->code->period = self->period;
    emitter->code->stages = self->stages;
    emitter->code->drained = form == SPU_FORM_DRAINED ? drained : 0;
    g_array_set_size(self->carried_in, 0);
    self->is_short = false;

    if (self->body->index != SPU_NONE)
        require_trips(self);
    require_clearances(self);
    spu_emit_tests(emitter);
    list_kernel_variables(self);
    write_kernel(self);
    write_prologue(self);
    gint32 closing = SPU_NONE;
    if (form == SPU_FORM_DRAINED)
        write_drain(self, &closing);
    SpuItem branch;
    bool is_whole = !self->is_short && (closing == SPU_NONE || make_closing(self, closing, &branch));
    bool may_borrow = emitter->routine->is_loop && self->body->approach.level != SPU_LEVEL_REORDER;
    SpuCode *code = is_whole ? spu_emitter_finish(emitter, may_borrow, closing == SPU_NONE ? NULL : &branch) : NULL;
    spu_emitter_clear(emitter);
    return code;
}

static gint compare_slots(gconstpointer a, gconstpointer b, gpointer data)
{
    const Expansion *self = data;
    gint32 keys[2];
    for (guint i = 0; i < 2; i++) {
        gint32 index = *(const gint32 *)(i ? b : a);
        const SpuBodyOperation *operation = spu_body_at(self->body, index);
        keys[i] = 4 * (self->times[index] % self->period) + (gint32)spu_insn_pipe(&operation->insn) +
                  spu_operation_is_virtual(operation);
    }
    return keys[0] - keys[1];
}

SpuCode *spu_code_new(const SpuProblem *problem, const gint32 *times)
{
    const SpuBody *body = problem->graph->body;
    gint32 size = spu_body_size(body), period = problem->shape.period, empty = G_MAXINT32;
    g_autofree gint32 *own_times = g_new0(gint32, size), *order = g_new0(gint32, size),
                      *in_kernel = g_new0(gint32, size);
    g_autofree gint32 *results = g_new0(gint32, (gsize)size * N_PASSES), *newest = g_new0(gint32, size);
    g_autofree gint32 *left = g_new0(gint32, body->n_nodes + 1);
    g_autoptr(GArray) carried_in = g_array_new(FALSE, FALSE, sizeof(Instance));
    for (gint32 i = 0; i < size; i++)
        empty = MIN(empty, times[i] / period);
    for (gint32 i = 0; i < size; i++) {
        own_times[i] = times[i] - empty * period;
        order[i] = i;
    }
    Expansion self = {.graph = problem->graph,
                      .body = body,
                      .times = own_times,
                      .period = period,
                      .stages = problem->shape.stages - empty,
                      .order = order,
                      .results = results,
                      .in_kernel = in_kernel,
                      .newest = newest,
                      .carried_in = carried_in,
                      .left = left};
    g_qsort_with_data(order, size, sizeof *order, compare_slots, &self);
    SpuCode *code = expand(&self, (guint)self.stages - 1);
    for (guint drained = (guint)self.stages; self.is_short && drained < (guint)self.stages + 2; drained++)
        code = expand(&self, drained);
    return code;
}
