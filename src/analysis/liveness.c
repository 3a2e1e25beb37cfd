#include "analysis/liveness.h"

#include "analysis/analysis-private.h"

/* Arguments and results beyond these count only where the function computes one and has no other use for it. */
#define LAST_ASSUMED_ARGUMENT 18
#define LAST_ASSUMED_RESULT 4

typedef struct {
    SpuRegisters at_unknown_exit;
    SpuRegisters after_block[];
} Liveness;

typedef struct {
    const SpuProgram *program;
    const SpuFlow *flow;
    Liveness *result;
    SpuRegisters *before_block;
    SpuRegisters *at_return; /* by function */
    SpuRegisters *outputs;   /* by function: what it computes and never uses, so must be for somebody else */
    bool skips_unused;       /* an instruction whose result is dead keeps nothing alive */
} Solver;

static bool has_effect(const SpuInsn *insn)
{
    return insn->write == SPU_NO_REGISTER || insn->flags & (SPU_IS_BRANCH | SPU_IS_CHANNEL);
}

static SpuRegisters step_back(SpuRegisters live, const SpuInsn *insn)
{
    spu_registers_remove(&live, insn->write);
    spu_registers_add_reads(&live, insn);
    return live;
}

static bool grow(SpuRegisters *set, SpuRegisters more)
{
    bool grew = !spu_registers_equal(spu_registers_union(*set, more), *set);
    *set = spu_registers_union(*set, more);
    return grew;
}

static SpuRegisters preserved(void)
{
    SpuRegisters set = spu_registers_range(SPU_REGISTER_FIRST_SAVED, SPU_N_REGISTERS - 1);
    spu_registers_add(&set, SPU_REGISTER_STACK);
    return set;
}

/* Returns whether it has made more live at some function's return. */
static bool add_call(Solver *solver, const SpuBlock *block, SpuRegisters *live)
{
    const SpuBlock *callee = spu_flow_block_at(solver->flow, spu_callee(solver->program, block->last));
    if (callee) {
        bool grew = grow(&solver->at_return[callee->function], *live);
        grow(live, solver->before_block[callee - solver->flow->blocks]);
        return grew;
    }
    if (spu_program_insn(solver->program, block->last)->rt != SPU_REGISTER_LINK)
        grow(live, solver->result->at_unknown_exit);
    grow(live, spu_registers_range(SPU_REGISTER_LINK, LAST_ASSUMED_ARGUMENT));
    grow(live, solver->outputs[block->function]);
    return false;
}

static bool update_block(Solver *solver, guint index)
{
    const SpuFlow *flow = solver->flow;
    const SpuBlock *block = &flow->blocks[index];
    SpuRegisters live = block->escapes ? solver->result->at_unknown_exit : (SpuRegisters){{0}};
    bool grew = false;
    for (guint nth = 0; nth < block->n_successors; nth++) {
        const SpuBlock *next = spu_flow_successor(flow, block, nth);
        grow(&live, solver->before_block[next - flow->blocks]);
        /* After a tail call, the other function's return is this one's. */
        grew |= grow(&solver->at_return[next->function], solver->at_return[block->function]);
    }
    if (block->returns)
        grow(&live, solver->at_return[block->function]);
    if (spu_is_call(solver->program, block->last))
        grew |= add_call(solver, block, &live);
    solver->result->after_block[index] = live;

    for (guint32 at = block->last + 4; at > block->first; at -= 4) {
        const SpuInsn *insn = spu_program_insn(solver->program, at - 4);
        if (!solver->skips_unused || has_effect(insn) || spu_registers_has(live, insn->write))
            live = step_back(live, insn);
    }
    return grow(&solver->before_block[index], live) || grew;
}

/* What is live after a call reaches the callee's return, and from there the calls that it makes in turn. */
static void sweep_functions_forwards(Solver *solver)
{
    const SpuFlow *flow = solver->flow;
    for (guint begin = 0, end = 0; begin < flow->n_blocks; begin = end) {
        while (end < flow->n_blocks && flow->blocks[end].function == flow->blocks[begin].function)
            end++;
        for (guint i = end; i-- > begin;)
            update_block(solver, i);
    }
}

/* Sweeps three ways, so that no chain of forward jumps, of backward jumps or of calls needs a sweep for each link. */
static void solve(Solver *solver)
{
    for (;;) {
        bool grew = false;
        for (guint i = solver->flow->n_blocks; i-- > 0;)
            grew |= update_block(solver, i);
        if (!grew)
            return;
        for (guint i = 0; i < solver->flow->n_blocks; i++)
            update_block(solver, i);
        sweep_functions_forwards(solver);
    }
}

static void find_outputs(Solver *solver)
{
    const SpuRegisters passable = spu_registers_range(SPU_REGISTER_FIRST_ARGUMENT, SPU_REGISTER_LAST_ARGUMENT);
    for (guint i = 0; i < solver->flow->n_blocks; i++) {
        const SpuBlock *block = &solver->flow->blocks[i];
        SpuRegisters live = solver->result->after_block[i];
        for (guint32 at = block->last + 4; at > block->first; at -= 4) {
            const SpuInsn *insn = spu_program_insn(solver->program, at - 4);
            if (!spu_registers_has(live, insn->write) && spu_registers_has(passable, insn->write))
                spu_registers_add(&solver->outputs[block->function], insn->write);
            if (has_effect(insn) || spu_registers_has(live, insn->write))
                live = step_back(live, insn);
        }
    }
    for (guint i = 0; i < solver->flow->n_functions; i++)
        grow(&solver->at_return[i], solver->outputs[i]);
}

static SpuRegisters mentioned(const SpuProgram *program, guint32 first, guint32 last)
{
    SpuRegisters set = {{0}};
    for (guint32 at = first; at <= last; at += 4) {
        if (!spu_program_is_code(program, at))
            continue;
        spu_registers_add_reads(&set, spu_program_insn(program, at));
        spu_registers_add(&set, spu_program_insn(program, at)->write);
    }
    return set;
}

static Liveness *liveness_new(const SpuAnalysis *analysis)
{
    const SpuFlow *flow = analysis->flow;
    Liveness *result = g_malloc0(sizeof(Liveness) + flow->n_blocks * sizeof(SpuRegisters));
    g_autofree SpuRegisters *before_block = g_new0(SpuRegisters, flow->n_blocks + 1);
    g_autofree SpuRegisters *at_return = g_new0(SpuRegisters, flow->n_functions + 1);
    g_autofree SpuRegisters *outputs = g_new0(SpuRegisters, flow->n_functions + 1);
    Solver solver = {analysis->program, flow, result, before_block, at_return, outputs, true};

    result->at_unknown_exit =
        spu_registers_union(preserved(), mentioned(solver.program, 0, 4 * solver.program->n_words));
    grow(&result->at_unknown_exit, spu_registers_range(SPU_REGISTER_LINK, LAST_ASSUMED_ARGUMENT));
    const SpuRegisters returned =
        spu_registers_union(preserved(), spu_registers_range(SPU_REGISTER_FIRST_ARGUMENT, LAST_ASSUMED_RESULT));
    for (guint i = 0; i < flow->n_functions; i++)
        at_return[i] = returned;

    solve(&solver);
    find_outputs(&solver);
    solver.skips_unused = false;
    solve(&solver);
    return result;
}

static const Liveness *get_liveness(const SpuAnalysis *analysis)
{
    if (g_once_init_enter(&analysis->cache->liveness))
        g_once_init_leave(&analysis->cache->liveness, liveness_new(analysis));
    return analysis->cache->liveness;
}

SpuRegisters spu_live_after(const SpuAnalysis *analysis, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(analysis->flow, address);
    if (!block)
        return get_liveness(analysis)->at_unknown_exit;
    SpuRegisters live = get_liveness(analysis)->after_block[block - analysis->flow->blocks];
    for (guint32 at = block->last; at > address; at -= 4)
        live = step_back(live, spu_program_insn(analysis->program, at));
    return live;
}

SpuRegisters spu_live_before(const SpuAnalysis *analysis, guint32 address)
{
    SpuRegisters live = spu_live_after(analysis, address);
    return spu_program_is_code(analysis->program, address)
               ? step_back(live, spu_program_insn(analysis->program, address))
               : live;
}

SpuRegisters spu_free_registers(const SpuAnalysis *analysis, guint32 first, guint32 last)
{
    SpuRegisters busy = spu_registers_union(mentioned(analysis->program, first, last), spu_live_after(analysis, last));
    for (guint32 at = first; at <= last; at += 4) {
        const SpuBlock *block = spu_flow_block_at(analysis->flow, at);
        if (block && block->last == at)
            grow(&busy, spu_live_after(analysis, at));
    }
    grow(&busy, preserved());
    return spu_registers_without(spu_registers_range(SPU_REGISTER_STACK + 1, SPU_N_REGISTERS - 1), busy);
}
