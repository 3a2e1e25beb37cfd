/* From instructions on registers to operations on values. */
#include "analysis/liveness.h"
#include "semantics/facts.h"
#include "transform/loop.h"

void spu_lifter_begin(SpuLifter *self, SpuRoutine *routine)
{
    *self = (SpuLifter){.routine = routine};
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        self->holds[reg] = self->at_head[reg] = SPU_NONE;
}

static SpuRef value_at_head(SpuLifter *self, guint reg)
{
    if (self->at_head[reg] == SPU_NONE) {
        SpuRef input = spu_routine_input(self->routine, reg);
        self->at_head[reg] = self->routine->is_loop ? spu_routine_carry(self->routine, input) : input;
        spu_routine_at(self->routine, self->at_head[reg])->reg = (guint8)reg;
    }
    return self->at_head[reg];
}

SpuRef spu_lifter_read(SpuLifter *self, guint reg)
{
    if (self->holds[reg] == SPU_NONE)
        self->holds[reg] = value_at_head(self, reg);
    return self->holds[reg];
}

SpuRef spu_lifter_step(SpuLifter *self, guint32 address)
{
    const SpuProgram *program = self->routine->analysis->program;
    const SpuInsn *insn = spu_program_insn(program, address);
    if (spu_is_idle(insn))
        return SPU_NONE;
    guint n_relocations = 0;
    spu_program_relocations_at(program, address, &n_relocations);
    guint32 target = spu_insn_target(insn, address);
    SpuNode node = {.kind = SPU_NODE_OPERATION,
                    .op = insn->op,
                    .immediate = target == SPU_NO_ADDRESS ? insn->immediate : (gint32)target,
                    .is_symbolic = n_relocations > 0 || spu_op_has_operand(insn->op, SPU_OPERAND_REL18),
                    .sequence = ++self->sequence,
                    .initial = SPU_NONE,
                    .next = SPU_NONE,
                    .reg = insn->write,
                    .origin = address};
    for (guint i = 0; i < SPU_MAX_READS; i++)
        node.args[i] = insn->reads[i] == SPU_NO_REGISTER ? SPU_NONE : spu_lifter_read(self, insn->reads[i]);
    /* Arithmetic obeys the modes, so it must keep its place by an instruction that sets them. */
    if (insn->flags & SPU_IS_FPSCR)
        self->routine->promises.ignore_fp_flags = false;
    SpuRef ref = spu_routine_append(self->routine, &node);
    if (insn->write != SPU_NO_REGISTER)
        self->holds[insn->write] = ref;
    return ref;
}

SpuCondition spu_lifter_condition(SpuLifter *self, guint32 address, bool taken)
{
    SpuBranchTest test = {0};
    spu_branch_test(spu_program_insn(self->routine->analysis->program, address), &test);
    return (SpuCondition){spu_lifter_read(self, test.reg), test.bits, test.when_zero == taken, address, NULL};
}

static void bind(GArray *bindings, guint reg, SpuRef value)
{
    g_array_append_vals(bindings, &(SpuBinding){(guint8)reg, value}, 1);
}

static void keep_unchanged(SpuLifter *self, guint reg)
{
    SpuRoutine *routine = self->routine;
    SpuRef input = spu_routine_input(routine, reg);
    SpuNode *node = spu_routine_at(routine, input);
    node->is_known =
        spu_known_before(routine->analysis, routine->head, reg, routine->first, routine->last, &node->value);
    spu_routine_replace(routine, self->at_head[reg], input);
    spu_routine_remove(routine, self->at_head[reg]);
    for (guint other = 0; other < SPU_N_REGISTERS; other++)
        if (self->holds[other] == self->at_head[reg])
            self->holds[other] = input;
    self->at_head[reg] = input;
}

void spu_lifter_end(SpuLifter *self)
{
    SpuRoutine *routine = self->routine;
    routine->has_results = routine->done != SPU_NO_ADDRESS;
    SpuRegisters at_head = spu_live_before_under(routine->analysis, &routine->promises, routine->head),
                 at_end = at_head;
    if (routine->has_results)
        at_end = spu_live_before_under(routine->analysis, &routine->promises, routine->done);
    for (guint reg = 0; routine->is_loop && reg < SPU_N_REGISTERS; reg++)
        if (self->at_head[reg] != SPU_NONE && (self->holds[reg] == self->at_head[reg] || self->holds[reg] == SPU_NONE))
            keep_unchanged(self, reg);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        if (self->holds[reg] == SPU_NONE || self->holds[reg] == self->at_head[reg])
            continue;
        if (routine->is_loop && spu_registers_has(at_head, reg))
            bind(routine->state, reg, value_at_head(self, reg));
        if (routine->is_loop && self->at_head[reg] != SPU_NONE)
            spu_routine_at(routine, self->at_head[reg])->next = self->holds[reg];
        if (routine->has_results && spu_registers_has(at_end, reg))
            bind(routine->results, reg, self->holds[reg]);
    }
    spu_origins_trace(routine->origins, routine->analysis, routine->first, routine->last);
}

static bool lift_branch(SpuLifter *lifter, guint32 address)
{
    SpuRoutine *routine = lifter->routine;
    const SpuProgram *program = routine->analysis->program;
    const SpuInsn *insn = spu_program_insn(program, address);
    guint32 target = spu_program_target(program, address);
    SpuBranchTest test;
    bool is_test = spu_branch_test(insn, &test);
    if (insn->flags & (SPU_IS_CALL | SPU_IS_STOP) || spu_interrupt_effect(insn) != SPU_INTERRUPTS_KEPT)
        return false;
    if (address == routine->last) {
        if (is_test)
            routine->closing = spu_lifter_condition(lifter, address, false);
        routine->done = is_test ? address + 4 : SPU_NO_ADDRESS;
        routine->is_straight = is_test && routine->exits->len == 0;
        return target == routine->first;
    }
    if (!is_test || (target >= routine->first && target <= routine->last))
        return false;
    SpuCondition exit = spu_lifter_condition(lifter, address, true);
    g_array_append_val(routine->exits, exit);
    return true;
}

SpuRoutine *spu_routine_lift(const SpuAnalysis *analysis, const SpuPromises *promises, guint32 first, guint32 last,
                             bool is_loop)
{
    g_autoptr(SpuRoutine) self = spu_routine_new(analysis, promises);
    SpuLifter lifter;
    self->is_loop = is_loop;
    self->is_straight = !is_loop;
    self->first = self->head = first;
    self->last = last;
    self->done = is_loop ? SPU_NO_ADDRESS : last + 4;
    if (is_loop && !(spu_program_insn(analysis->program, last)->flags & SPU_IS_BRANCH))
        return NULL;
    spu_lifter_begin(&lifter, self);
    for (guint32 at = first; at <= last; at += 4) {
        if (!spu_program_is_code(analysis->program, at))
            return NULL;
        if (!(spu_program_insn(analysis->program, at)->flags & (SPU_IS_BRANCH | SPU_IS_STOP)))
            spu_lifter_step(&lifter, at);
        else if (!is_loop || !lift_branch(&lifter, at))
            return NULL;
    }
    spu_lifter_end(&lifter);
    return g_steal_pointer(&self);
}
