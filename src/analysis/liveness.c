#include "analysis/liveness.h"

#include "analysis/analysis-private.h"
#include "analysis/pinned.h"

#define EVERY_REGISTER ((SpuRegisters){{G_MAXUINT64, G_MAXUINT64}})

/* Under one pair of promises. Each Analysis has a list of them, which only grows. */
struct SpuLiveness {
    SpuLiveness *next;
    guint returns, arguments;
    SpuRegisters after_block[];
};

/* A first solution finds what the file's own instructions read, which a callee must leave whatever the ABI says. The
 * second adds what unseen code may read. */
typedef struct {
    const SpuAnalysis *analysis;
    const SpuProgram *program;
    const SpuFlow *flow;
    const SpuPromises *given;
    SpuLiveness *result;
    SpuRegisters *before_block;
    SpuRegisters *at_return; /* by function: what its callers in the file read */
    bool counts_unseen;
} Solver;

/* Pinned code may be skipped, or replaced by any other. */
static SpuRegisters step_back(const SpuAnalysis *analysis, SpuRegisters live, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(analysis->program, address);
    spu_registers_remove(&live, insn->flags & SPU_IS_CONDITIONAL ? SPU_NO_REGISTER : insn->write);
    spu_registers_add_reads(&live, insn);
    return spu_is_pinned(analysis, address) ? EVERY_REGISTER : live;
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

/* With @count registers from $3. */
static SpuRegisters passed(guint count)
{
    return spu_registers_union(
        preserved(), spu_registers_range(SPU_REGISTER_FIRST_ARGUMENT, SPU_REGISTER_FIRST_ARGUMENT + count - 1));
}

static SpuRegisters passed_to_unseen(const Solver *solver, guint32 call)
{
    return spu_registers_union(spu_registers_range(SPU_REGISTER_LINK, SPU_REGISTER_FIRST_ARGUMENT - 1),
                               passed(spu_promised_arguments(solver->analysis, call, solver->given)));
}

/* Another file may define it instead. */
static bool names_weak_symbol(const SpuProgram *program, guint32 address)
{
    guint count;
    const SpuRelocation *relocation = spu_program_relocations_at(program, address, &count);
    return count && program->symbols[relocation->symbol].flags & SPU_SYMBOL_WEAK;
}

/* Returns whether it has made more live at some function's return. */
static bool add_call(Solver *solver, const SpuBlock *block, SpuRegisters *live)
{
    const SpuInsn *call = spu_program_insn(solver->program, block->last);
    const SpuBlock *callee = spu_flow_block_at(solver->flow, spu_callee(solver->program, block->last));
    bool grew = callee && !solver->counts_unseen && grow(&solver->at_return[callee->function], *live);
    if (callee)
        grow(live, solver->before_block[callee - solver->flow->blocks]);
    if (solver->counts_unseen && (!callee || names_weak_symbol(solver->program, block->last)))
        grow(live, call->rt == SPU_REGISTER_LINK ? passed_to_unseen(solver, block->last) : EVERY_REGISTER);
    return grew;
}

static SpuRegisters read_by_unseen(const Solver *solver, const SpuBlock *block)
{
    const SpuWord *word = spu_program_word(solver->program, block->last);
    bool is_jump = (word->insn.flags & (SPU_IS_BRANCH | SPU_IS_CALL | SPU_IS_INDIRECT)) == SPU_IS_BRANCH;
    bool leaves = is_jump && word->unknown_operand;
    bool falls_off = spu_falls_through(solver->program, block->last) && block->n_successors == 0;
    SpuRegisters live = {{0}};
    if (block->escapes && (!leaves || falls_off))
        return EVERY_REGISTER;
    if (leaves || (is_jump && names_weak_symbol(solver->program, block->last))) {
        grow(&live, passed_to_unseen(solver, block->last));
        grow(&live, solver->at_return[block->function]);
    }
    if (block->returns)
        grow(&live, passed(spu_promised_results(solver->analysis, block->last, solver->given)));
    return live;
}

static bool update_block(Solver *solver, guint index)
{
    const SpuFlow *flow = solver->flow;
    const SpuBlock *block = &flow->blocks[index];
    SpuRegisters live = solver->counts_unseen ? read_by_unseen(solver, block) : (SpuRegisters){{0}};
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

    for (guint32 at = block->last + 4; at > block->first; at -= 4)
        live = step_back(solver->analysis, live, at - 4);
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

static SpuLiveness *liveness_new(const SpuAnalysis *analysis, const SpuPromises *given)
{
    const SpuFlow *flow = analysis->flow;
    SpuLiveness *result = g_malloc0(sizeof(SpuLiveness) + flow->n_blocks * sizeof(SpuRegisters));
    g_autofree SpuRegisters *before_block = g_new0(SpuRegisters, flow->n_blocks + 1);
    g_autofree SpuRegisters *at_return = g_new0(SpuRegisters, flow->n_functions + 1);
    Solver solver = {analysis, analysis->program, flow, given, result, before_block, at_return, false};
    solve(&solver);
    solver.counts_unseen = true;
    solve(&solver);
    return result;
}

void spu_liveness_free(SpuLiveness *self)
{
    for (SpuLiveness *next; self; self = next) {
        next = self->next;
        g_free(self);
    }
}

static const SpuLiveness *get_liveness(const SpuAnalysis *analysis, const SpuPromises *given)
{
    guint returns = given && given->has_returns ? given->returns : SPU_MAX_PASSED_REGISTERS;
    guint arguments = given && given->has_arguments ? given->arguments : SPU_MAX_PASSED_REGISTERS;
    for (SpuLiveness **link = &analysis->cache->liveness;; link = &(*link)->next) {
        if (g_once_init_enter(link)) {
            SpuLiveness *found = liveness_new(analysis, given);
            found->returns = returns;
            found->arguments = arguments;
            g_once_init_leave(link, found);
        }
        if ((*link)->returns == returns && (*link)->arguments == arguments)
            return *link;
    }
}

SpuRegisters spu_live_after_under(const SpuAnalysis *analysis, const SpuPromises *given, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(analysis->flow, address);
    if (!block)
        return EVERY_REGISTER;
    SpuRegisters live = get_liveness(analysis, given)->after_block[block - analysis->flow->blocks];
    for (guint32 at = block->last; at > address; at -= 4)
        live = step_back(analysis, live, at);
    return live;
}

SpuRegisters spu_live_before_under(const SpuAnalysis *analysis, const SpuPromises *given, guint32 address)
{
    SpuRegisters live = spu_live_after_under(analysis, given, address);
    return spu_program_is_code(analysis->program, address) ? step_back(analysis, live, address) : live;
}

SpuRegisters spu_free_registers_under(const SpuAnalysis *analysis, const SpuPromises *given, guint32 first,
                                      guint32 last)
{
    SpuRegisters busy =
        spu_registers_union(mentioned(analysis->program, first, last), spu_live_after_under(analysis, given, last));
    for (guint32 at = first; at <= last; at += 4) {
        const SpuBlock *block = spu_flow_block_at(analysis->flow, at);
        if (block && block->last == at)
            grow(&busy, spu_live_after_under(analysis, given, at));
    }
    grow(&busy, preserved());
    return spu_registers_without(spu_registers_range(SPU_REGISTER_STACK + 1, SPU_N_REGISTERS - 1), busy);
}
