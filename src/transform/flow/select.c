/* Runs both arms of an if, each in registers of its own, and then chooses:
 *
 *           brz  $5,skip             fsm  $75,$5
 *           a    $3,$3,$4            a    $76,$3,$4
 *     skip:                          selb $3,$3,$76,$75 */
#include "analysis/liveness.h"
#include "analysis/pinned.h"
#include "semantics/facts.h"
#include "transform/flow/shortcut.h"
#include "transform/loop.h"
#include "transform/values/forms.h"

#define MAX_ARM_BYTES 48
#define RETURN_JOIN (SPU_NO_ADDRESS - 4)

typedef struct {
    SpuWordRun body; /* without the branch that ends it */
    guint32 last;    /* with it */
    guint32 join;
} IfArm;

/* Arm 1 is the one that the branch goes to. */
typedef struct {
    const SpuSurvey *survey;
    guint32 branch;
    IfArm arms[2];
    guint32 last; /* of what is replaced */

    SpuStretch *stretch; /* NULL while it is only tried */
    guint32 address;
    SpuRegisters free, live, mentioned[2];
    guint8 renamed[2][SPU_N_REGISTERS];
    guint mask;
    bool is_mask_of_taken, is_refused;
} IfConversion;

static bool is_empty(const IfArm *arm)
{
    return arm->last < arm->body.first;
}

static IfArm empty_arm(guint32 join)
{
    return (IfArm){{4, 0}, 0, join};
}

static bool is_plain_return(const SpuSurvey *survey, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(survey->program, address);
    return spu_flow_block_at(survey->analysis->flow, address)->returns && insn->flags & SPU_IS_INDIRECT &&
           insn->ra == SPU_REGISTER_LINK && !spu_is_interrupt_return(insn) &&
           spu_interrupt_effect(insn) == SPU_INTERRUPTS_KEPT;
}

static bool can_run_early(const SpuSurvey *survey, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(survey->program, address);
    guint n_relocations;
    spu_program_relocations_at(survey->program, address, &n_relocations);
    if (insn->flags & SPU_IS_STORE)
        return insn->op == SPU_OP_STQX ||
               (insn->op == SPU_OP_STQD && !n_relocations && spu_immediate_fits(SPU_OP_AI, insn->immediate));
    if (insn->flags & SPU_IS_LOAD && !spu_is_waiting_load(survey->analysis, address))
        return insn->write > SPU_REGISTER_STACK;
    return spu_is_idle(insn) || (spu_is_computation(insn) && insn->write > SPU_REGISTER_STACK &&
                                 (!(insn->flags & SPU_IS_FLOAT) || survey->promises.ignore_fp_flags));
}

/* An arm that cannot be converted is empty, and so its own join. */
static IfArm find_arm(const SpuSurvey *survey, guint32 branch, guint32 first)
{
    const SpuBlock *block = spu_flow_block_at(survey->analysis->flow, first);
    if (!block || block->last - first > MAX_ARM_BYTES ||
        !spu_has_one_way_in(survey, (SpuWordRun){first, block->last}, branch))
        return empty_arm(first);
    IfArm arm = {{first, block->last}, block->last, block->last + 4};
    const SpuInsn *last = spu_program_insn(survey->program, block->last);
    if (last->op == SPU_OP_BR || (last->op == SPU_OP_BI && is_plain_return(survey, block->last))) {
        arm.body.last -= 4;
        arm.join = last->op == SPU_OP_BI ? RETURN_JOIN : spu_program_target(survey->program, block->last);
    }
    for (guint32 at = first; at <= arm.body.last; at += 4)
        if (!can_run_early(survey, at))
            return empty_arm(first);
    return arm.join == SPU_NO_ADDRESS ? empty_arm(first) : arm;
}

static bool are_adjacent(const IfConversion *self)
{
    guint32 at = self->arms[0].last + 4;
    while (at < self->arms[1].body.first && spu_insn_is_nop(spu_program_insn(self->survey->program, at)))
        at += 4;
    return !is_empty(&self->arms[0]) && !is_empty(&self->arms[1]) && at == self->arms[1].body.first;
}

static bool find_arms(IfConversion *self)
{
    const SpuSurvey *survey = self->survey;
    const SpuInsn *insn = spu_program_insn(survey->program, self->branch);
    guint32 target = spu_program_target(survey->program, self->branch);
    if (insn->flags & SPU_IS_INDIRECT ? !is_plain_return(survey, self->branch) : target == SPU_NO_ADDRESS)
        return false;
    IfArm *arms = self->arms;
    arms[0] = find_arm(survey, self->branch, self->branch + 4);
    arms[1] = insn->flags & SPU_IS_INDIRECT ? empty_arm(RETURN_JOIN) : find_arm(survey, self->branch, target);
    if (arms[0].join == target)
        arms[1] = empty_arm(target);
    else if (arms[1].join == self->branch + 4)
        arms[0] = empty_arm(self->branch + 4);
    self->last = MAX(self->branch, arms[are_adjacent(self)].body.last);
    for (guint side = 0; side < 2; side++) {
        const SpuLoop *loop = is_empty(&arms[side]) ? NULL : spu_flow_loop_at(survey->analysis->flow, arms[side].last);
        if (loop && loop->last == arms[side].last)
            return false;
    }
    return arms[0].join == arms[1].join && target != self->branch + 4;
}

static guint take_register(IfConversion *self)
{
    for (guint reg = SPU_N_REGISTERS; reg-- > 0;) {
        if (spu_registers_has(self->free, reg)) {
            spu_registers_remove(&self->free, reg);
            return reg;
        }
    }
    self->is_refused = true;
    return 0;
}

static void emit(IfConversion *self, SpuInsn insn, guint32 origin, const char *tag)
{
    if (self->stretch)
        spu_stretch_add(self->stretch, insn, origin)->text = tag;
    self->address += 4;
}

static void emit_select(IfConversion *self, guint result, const guint values[2], const char *tag)
{
    guint set = self->is_mask_of_taken;
    emit(self, spu_make_insn(SPU_OP_SELB, result, values[!set], values[set], self->mask), SPU_NO_ADDRESS, tag);
}

static void emit_offset(IfConversion *self, guint result, guint base, gint32 offset)
{
    SpuInsn insn = spu_make_insn(SPU_OP_AI, result, base, 0, 0);
    emit(self, spu_insn_with_operand(&insn, SPU_OPERAND_S10, offset), SPU_NO_ADDRESS, NULL);
}

/* Whether the bits that the branch tests are all alike. */
static bool is_mask_already(const IfConversion *self, SpuBranchTest test)
{
    const SpuBlock *block = spu_flow_block_at(self->survey->analysis->flow, self->branch);
    for (guint32 at = self->branch; at > block->first;) {
        const SpuInsn *insn = spu_program_insn(self->survey->program, at -= 4);
        if (insn->write == test.reg)
            return spu_is_comparison(insn) && 8 * spu_op_lane_bytes(insn->op) >= test.bits;
    }
    return false;
}

static bool changes_live_register(const IfConversion *self)
{
    for (guint side = 0; side < 2; side++)
        for (guint32 at = self->arms[side].body.first; at <= self->arms[side].body.last; at += 4)
            if (spu_registers_has(self->live, spu_program_insn(self->survey->program, at)->write))
                return true;
    return false;
}

/* A store's address takes only the preferred word of it. */
static void emit_mask(IfConversion *self, SpuBranchTest test)
{
    bool is_whole = test.bits < 32 || changes_live_register(self);
    bool is_mentioned = spu_registers_has(spu_registers_union(self->mentioned[0], self->mentioned[1]), test.reg);
    bool is_ready = is_mask_already(self, test) && (is_whole || !is_mentioned);
    self->mask = is_ready && !is_whole ? test.reg : take_register(self);
    self->is_mask_of_taken = is_ready != test.when_zero;
    if (!is_ready)
        emit(self, spu_make_insn(test.bits == 16 ? SPU_OP_CEQHI : SPU_OP_CEQI, self->mask, test.reg, 0, 0),
             SPU_NO_ADDRESS, NULL);
    if (is_whole)
        emit(self, spu_make_insn(SPU_OP_FSM, self->mask, is_ready ? test.reg : self->mask, 0, 0), self->branch,
             "in the place of a branch");
}

static void emit_store(IfConversion *self, guint side, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(self->survey->program, address);
    const guint8 *renamed = self->renamed[side];
    guint addresses[] = {take_register(self), take_register(self)};
    gint32 scratch;
    self->is_refused |=
        !spu_scratch_quadwords(self->survey->analysis, address, &scratch) || !spu_immediate_fits(SPU_OP_AI, scratch);
    if (insn->op == SPU_OP_STQX)
        emit(self, spu_make_insn(SPU_OP_A, addresses[side], renamed[insn->ra], renamed[insn->rb], 0), SPU_NO_ADDRESS,
             NULL);
    else
        emit_offset(self, addresses[side], renamed[insn->ra], insn->immediate);
    emit_offset(self, addresses[!side], SPU_REGISTER_STACK, scratch);
    emit_select(self, addresses[0], addresses, "to scratch if the original would not store");
    emit(self, spu_make_insn(SPU_OP_STQD, renamed[insn->rt], addresses[0], 0, 0), address, NULL);
    spu_registers_add(&self->free, addresses[0]);
    spu_registers_add(&self->free, addresses[1]);
}

static void emit_renamed(IfConversion *self, guint side, guint32 address)
{
    SpuInsn insn = *spu_program_insn(self->survey->program, address);
    const SpuInsn old = insn;
    guint8 *renamed = self->renamed[side];
    guint fields = spu_ops[old.op].fields_read;
    const guint8 registers[] = {[SPU_OPERAND_RA] = old.ra, [SPU_OPERAND_RB] = old.rb, [SPU_OPERAND_RC] = old.rc};
    for (SpuOperand field = SPU_OPERAND_RA; field <= SPU_OPERAND_RC; field++)
        if (fields >> field & 1)
            insn = spu_insn_with_operand(&insn, field, renamed[registers[field]]);
    bool is_needed = spu_registers_has(self->live, old.write) || spu_registers_has(self->mentioned[!side], old.write);
    if (is_needed && renamed[old.write] == old.write) {
        renamed[old.write] = (guint8)take_register(self);
        if (fields >> SPU_OPERAND_RT & 1)
            emit(self, spu_make_insn(SPU_OP_ORI, renamed[old.write], old.write, 0, 0), SPU_NO_ADDRESS, NULL);
    }
    emit(self, spu_insn_with_operand(&insn, SPU_OPERAND_RT, renamed[old.write]), address, NULL);
}

static void find_registers(IfConversion *self)
{
    const SpuSurvey *survey = self->survey;
    const IfArm *arms = self->arms;
    self->free = spu_free_registers_under(survey->analysis, &survey->promises, self->branch, self->last);
    self->live = spu_live_before_under(survey->analysis, &survey->promises,
                                       arms[0].join == RETURN_JOIN ? arms[0].last : arms[0].join);
    for (guint side = 0; side < 2; side++) {
        for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
            self->renamed[side][reg] = (guint8)reg;
        for (guint32 at = arms[side].body.first; at <= arms[side].body.last; at += 4) {
            spu_registers_add_reads(&self->mentioned[side], spu_program_insn(survey->program, at));
            spu_registers_add(&self->mentioned[side], spu_program_insn(survey->program, at)->write);
        }
        self->free = spu_registers_without(self->free, self->mentioned[side]);
    }
}

/* The arms take turns, so that each fills the other's stalls. */
static void emit_arms(IfConversion *self)
{
    for (guint32 offset = 0; offset <= MAX_ARM_BYTES; offset += 4) {
        for (guint side = 0; side < 2; side++) {
            guint32 at = self->arms[side].body.first + offset;
            const SpuInsn *insn = spu_program_insn(self->survey->program, at);
            if (at > self->arms[side].body.last || spu_is_idle(insn))
                continue;
            if (insn->flags & SPU_IS_STORE)
                emit_store(self, side, at);
            else
                emit_renamed(self, side, at);
        }
    }
}

static bool convert(IfConversion *self)
{
    SpuBranchTest test;
    if (!spu_branch_test(spu_program_insn(self->survey->program, self->branch), &test))
        return false;
    self->address = self->branch;
    find_registers(self);
    emit_mask(self, test);
    emit_arms(self);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        guint values[] = {self->renamed[0][reg], self->renamed[1][reg]};
        if (values[0] != values[1] && spu_registers_has(self->live, reg))
            emit_select(self, reg, values, NULL);
    }
    return !self->is_refused;
}

static bool has_far_arm(const IfConversion *self)
{
    return !is_empty(&self->arms[1]) && !are_adjacent(self);
}

static void apply_select(const SpuShortcut *shortcut, const SpuSurvey *survey, SpuRewrite *rewrite)
{
    IfConversion self = {.survey = survey, .branch = shortcut->branch};
    find_arms(&self);
    self.stretch = spu_rewrite_replace(rewrite, self.branch, self.last);
    convert(&self);
    spu_pad_to(self.stretch, self.address, self.last + 4);
    if (has_far_arm(&self))
        spu_drop_run(rewrite, (SpuWordRun){self.arms[1].body.first, self.arms[1].last});
}

void spu_find_selects(const SpuSurvey *survey, guint32 branch, GArray *shortcuts)
{
    IfConversion self = {.survey = survey, .branch = branch};
    const SpuLoop *loop = spu_flow_loop_at(survey->analysis->flow, branch);
    guint32 flags = spu_program_insn(survey->program, branch)->flags;
    if (!(flags & SPU_IS_CONDITIONAL) || (loop && loop->last == branch) || !find_arms(&self) || !convert(&self))
        return;
    SpuShortcut shortcut = {.kind = SPU_SHORTCUT_SELECT, .apply = apply_select, .branch = branch};
    spu_shortcut_claim(&shortcut, branch, self.last);
    if (has_far_arm(&self))
        spu_shortcut_claim(&shortcut, self.arms[1].body.first, self.arms[1].last);
    g_array_append_val(shortcuts, shortcut);
}
