/* Puts in the instructions on the other pipe that the advice names, and orders the loop anew. */
#include "advice/equivalents-private.h"
#include "advice/remedy-private.h"
#include "analysis/figures.h"
#include "analysis/liveness.h"
#include "program/spelling.h"
#include "schedule/optimize.h"
#include "semantics/facts.h"

typedef struct {
    const SpuTrials *trials;
    const SpuEGraph *graph;
    const SpuRef *refs;                /* of each instruction */
    SpuEClass *holds[SPU_N_REGISTERS]; /* at the instruction that is being replaced */
    SpuRegisters free, loaded;         /* those of the second hold new constants */
} Substituter;

static guint find_holder(Substituter *self, SpuEClass *value)
{
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        if (self->holds[reg] == value)
            return reg;
    for (guint reg = SPU_N_REGISTERS; value->kind == SPU_ECLASS_CONSTANT && reg-- > 0;) {
        if (spu_registers_has(self->free, reg) && !spu_registers_has(self->loaded, reg)) {
            spu_registers_add(&self->loaded, reg);
            self->holds[reg] = value;
            return reg;
        }
    }
    return SPU_NO_REGISTER;
}

/* False unless registers hold its operands. */
static bool spell_way(Substituter *self, const SpuValueWay *way, guint rt, SpuInsn *insn)
{
    static const SpuOperand fields[] = {SPU_OPERAND_RA, SPU_OPERAND_RB, SPU_OPERAND_RC};
    SpuNode node = {.kind = SPU_NODE_OPERATION};
    node.op = spu_value_way_shortest(way, &node.immediate);
    if (way->provisos || spu_ops[node.op].fields_read & 1 << SPU_OPERAND_RT)
        return false;
    *insn = spu_node_insn(&node);
    for (guint i = 0; i < spu_op_count_reads(node.op) && i < G_N_ELEMENTS(fields); i++) {
        guint reg = find_holder(self, spu_eclass_find(way->operands[i]));
        if (reg == SPU_NO_REGISTER)
            return false;
        *insn = spu_insn_with_operand(insn, fields[i], (gint32)reg);
    }
    *insn = spu_insn_with_operand(insn, SPU_OPERAND_RT, (gint32)rt);
    return true;
}

/* A symbol in an operand would be lost. */
static bool has_plain_numbers(const SpuProgram *program, guint32 address)
{
    char *operands[SPU_MAX_OPERANDS];
    bool is_plain = true;
    spu_spell_operands(program, address, operands);
    for (guint i = 0; i < SPU_MAX_OPERANDS; i++) {
        if (operands[i] && spu_ops[spu_program_insn(program, address)->op].operands[i] > SPU_OPERAND_SPR)
            is_plain &= g_regex_match_simple("^[-+]?[0-9][0-9a-fA-FxX]*$", operands[i], 0, 0);
        g_free(operands[i]);
    }
    return is_plain;
}

static SpuEClass *value_at(const Substituter *self, guint32 address)
{
    SpuRef ref = address >= self->trials->loop->last ? SPU_NONE : self->refs[(address - self->trials->loop->first) / 4];
    return ref == SPU_NONE ? NULL : spu_eclass_find(self->graph->of_ref[ref]);
}

static SpuEquivalent advised_at(const Substituter *self, guint32 address)
{
    const GArray *named = self->trials->advice->addresses;
    const SpuProgram *program = self->trials->program;
    for (guint i = 0; i < named->len; i++)
        if (g_array_index(named, guint32, i) == address && value_at(self, address) &&
            has_plain_numbers(program, address))
            return spu_find_equivalent(value_at(self, address), spu_program_insn(program, address));
    return (SpuEquivalent){.kind = SPU_EQUIVALENT_NONE};
}

/* What the one reader of the instruction at @address will need in its place, if that spreads the bits that this one
 * gathers; else NULL. */
static SpuEClass *needed_by_reader(const Substituter *self, guint32 address)
{
    const SpuTrials *trials = self->trials;
    guint reg = spu_program_insn(trials->program, address)->write;
    for (guint32 at = address + 4; at < trials->loop->last; at += 4) {
        const SpuInsn *insn = spu_program_insn(trials->program, at);
        if (!spu_insn_reads(insn, reg) && insn->write != reg)
            continue;
        SpuEquivalent advised = advised_at(self, at);
        bool is_last = insn->write == reg || !spu_registers_has(spu_live_after(trials->revision->analysis, at), reg);
        SpuEClass *needed = advised.kind == SPU_EQUIVALENT_SPREAD ? spu_eclass_find(advised.way->operands[0]) : NULL;
        return needed && is_last && spu_insn_reads(insn, reg) && needed->kind == SPU_ECLASS_PURE &&
                       needed->ref == SPU_NONE
                   ? needed
                   : NULL;
    }
    return NULL;
}

/* Returns the value that @substitute computes, or NULL if the instruction stays. */
static SpuEClass *find_substitute(Substituter *self, guint32 address, guint *others_left, SpuInsn *substitute)
{
    const SpuInsn *insn = spu_program_insn(self->trials->program, address);
    SpuEClass *needed = needed_by_reader(self, address);
    if (needed)
        return spell_way(self, &needed->ways[0], insn->rt, substitute) ? needed : NULL;
    SpuEquivalent advised = advised_at(self, address);
    bool is_other = advised.kind != SPU_EQUIVALENT_SPREAD;
    if (advised.kind == SPU_EQUIVALENT_NONE || (is_other && *others_left == 0))
        return NULL;
    if (advised.kind == SPU_EQUIVALENT_COPY) {
        SpuInsn copy = spu_node_insn(&(SpuNode){.kind = SPU_NODE_OPERATION, .op = advised.op});
        copy = spu_insn_with_operand(&copy, SPU_OPERAND_RA, (gint32)spu_copy_source(insn));
        *substitute = spu_insn_with_operand(&copy, SPU_OPERAND_RT, insn->rt);
    } else if (!spell_way(self, advised.way, insn->rt, substitute)) {
        return NULL;
    }
    *others_left -= is_other;
    return value_at(self, address);
}

/* The loop as a block, in which the registers that it leaves alone have the values that they are known to. */
static SpuRoutine *lift_body(const SpuTrials *trials, SpuRef *refs)
{
    const SpuLoop *loop = trials->loop;
    SpuRoutine *routine = spu_routine_new(trials->revision->analysis, &(SpuPromises){0});
    SpuLifter lifter;
    routine->is_loop = false;
    spu_lifter_begin(&lifter, routine);
    for (guint32 at = loop->first; at < loop->last; at += 4)
        refs[(at - loop->first) / 4] = spu_lifter_step(&lifter, at);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        SpuNode *input = lifter.at_head[reg] == SPU_NONE ? NULL : spu_routine_at(routine, lifter.at_head[reg]);
        if (input && lifter.holds[reg] == lifter.at_head[reg])
            input->is_known = spu_known_before(routine->analysis, loop->first, reg, 0, 0, &input->value);
    }
    return routine;
}

static void write_constants(const Substituter *self, SpuRewrite *rewrite)
{
    SpuStretch *ahead = NULL;
    SpuInsn load = spu_insn_decode(spu_ops[SPU_OP_LQR].base_word);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        if (!spu_registers_has(self->loaded, reg))
            continue;
        ahead = ahead ? ahead : spu_rewrite_insert(rewrite, self->trials->loop->first, SPU_INSERT_AHEAD);
        spu_stretch_add(ahead, spu_insn_with_operand(&load, SPU_OPERAND_RT, (gint32)reg), SPU_NO_ADDRESS)->target =
            spu_rewrite_constant(rewrite, &self->holds[reg]->range.ones, "bytes");
    }
}

/* Bits that are gathered and spread again always go, as that shortens a chain too. NULL if nothing changes. */
static SpuProposal *propose(Substituter self, guint n_others)
{
    const SpuTrials *trials = self.trials;
    g_autoptr(SpuRewrite) rewrite = spu_rewrite_new(trials->revision);
    bool has_changed = false;
    for (guint32 at = trials->loop->first; at < trials->loop->last; at += 4) {
        const SpuInsn *insn = spu_program_insn(trials->program, at);
        if (insn->write == SPU_NO_REGISTER)
            continue;
        SpuInsn substitute;
        SpuEClass *value = find_substitute(&self, at, &n_others, &substitute);
        if (value)
            spu_stretch_add(spu_rewrite_replace(rewrite, at, at), substitute, at);
        has_changed |= value != NULL;
        self.holds[insn->write] = value ? value : value_at(&self, at);
    }
    write_constants(&self, rewrite);
    return has_changed ? spu_rewrite_write(rewrite, NULL) : NULL;
}

static SpuChange *reorder_after(const SpuTrials *trials, SpuChange *change, const SpuJob *job)
{
    SpuSelection selection = spu_selection_follow(&trials->selection, change->before, change->edit, change->after);
    const SpuOptimizeOptions options = {.level = SPU_LEVEL_REORDER, .unroll = 1};
    g_autoptr(SpuOptimization) ordered = spu_optimize(change->after, &selection, &options, job, NULL);
    return ordered && ordered->change ? spu_change_chain(change, g_steal_pointer(&ordered->change)) : change;
}

SpuRemedy *spu_remedy_by_equivalents(const SpuTrials *trials, double proof_seconds, const SpuJob *job)
{
    const SpuLoop *loop = trials->loop;
    g_autoptr(SpuPhrase) obstacle = spu_rewrite_obstacle(trials->revision, loop->first, loop->last);
    if (!loop->is_one_block || obstacle || (loop->last - loop->first) / 4 > SPU_MAX_SCHEDULED)
        return NULL;
    g_autofree SpuRef *refs = g_new(SpuRef, (loop->last - loop->first) / 4);
    g_autoptr(SpuRoutine) routine = lift_body(trials, refs);
    g_autoptr(SpuEGraph) graph = spu_egraph_new(routine, SPU_WAYS_BY_RULES);
    int excess = 0;
    for (guint32 at = loop->first; at <= loop->last; at += 4) {
        const SpuInsn *insn = spu_program_insn(trials->program, at);
        excess += spu_is_idle(insn) ? 0 : spu_insn_pipe(insn) == SPU_PIPE_EVEN ? 1 : -1;
    }
    Substituter start = {trials, graph, refs, .free = spu_free_registers(routine->analysis, loop->first, loop->last)};
    for (SpuRef ref = 0; ref < graph->n_refs; ref++)
        if (spu_routine_at(routine, ref)->kind == SPU_NODE_INPUT)
            start.holds[spu_routine_at(routine, ref)->reg] = spu_eclass_find(graph->of_ref[ref]);

    /* Longer latencies may eat up what the last few would gain. */
    SpuRemedy best = {0};
    for (int quarters = 2; quarters >= 0; quarters--) {
        g_autoptr(SpuProposal) proposal = propose(start, (guint)(ABS(excess) * quarters / 4));
        SpuChange *change = proposal ? spu_change_prove(proposal, NULL, proof_seconds, job, NULL) : NULL;
        change = change ? reorder_after(trials, change, job) : NULL;
        double gain = change ? spu_change_gain(change, &trials->selection) : 0;
        bool is_better = spu_round_cycles(gain) > spu_round_cycles(best.gain);
        spu_change_free(is_better ? best.change : change);
        if (is_better)
            best = (SpuRemedy){NULL, change, gain};
    }
    if (!best.change)
        return NULL;
    best.label = spu_phrase_new(N_("Move work to the other pipe"));
    return g_memdup2(&best, sizeof best);
}
