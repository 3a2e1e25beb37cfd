#include "analysis/hints.h"

static bool drops_hint(const SpuProgram *program, guint32 first, guint32 last, guint also_flags)
{
    for (guint32 at = first; at <= last; at += 4) {
        const SpuInsn *insn = spu_program_insn(program, at);
        if (spu_program_is_code(program, at) &&
            (insn->flags & (SPU_IS_HINT | also_flags) || insn->op == SPU_OP_SYNC || insn->op == SPU_OP_SYNCC))
            return true;
    }
    return false;
}

/* Compiled functions hint their own return, so one that cannot be seen is taken to. */
static bool survives_call(const SpuAnalysis *analysis, const SpuBlock *callee)
{
    const SpuFunction *function = callee ? &analysis->flow->functions[callee->function] : NULL;
    return function && !drops_hint(analysis->program, function->first, function->last, SPU_IS_CALL);
}

static void push_next(const SpuAnalysis *analysis, const SpuBlock *block, GPtrArray *waiting)
{
    if (spu_is_call(analysis->program, block->last)) {
        const SpuBlock *callee = spu_flow_block_at(analysis->flow, spu_callee(analysis->program, block->last));
        if (callee)
            g_ptr_array_add(waiting, (gpointer)callee);
        if (!survives_call(analysis, callee))
            return;
    }
    for (guint nth = 0; nth < block->n_successors; nth++)
        g_ptr_array_add(waiting, (gpointer)spu_flow_successor(analysis->flow, block, nth));
}

static bool reaches_loop(const SpuAnalysis *analysis, guint32 hint, const SpuLoop *loop)
{
    const SpuBlock *start = spu_flow_block_at(analysis->flow, hint);
    if (drops_hint(analysis->program, hint + 4, start->last, 0))
        return false;
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    push_next(analysis, start, waiting);
    /* Breadth first, since the loop is near. */
    for (guint i = 0; i < waiting->len; i++) {
        const SpuBlock *block = waiting->pdata[i];
        if (spu_flow_loop_has_block(analysis->flow, loop, block))
            return true;
        if (g_hash_table_add(seen, (gpointer)block) && !drops_hint(analysis->program, block->first, block->last, 0))
            push_next(analysis, block, waiting);
    }
    return false;
}

static bool is_in_loop(const SpuAnalysis *analysis, const SpuLoop *loop, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(analysis->flow, address);
    return block && spu_flow_loop_has_block(analysis->flow, loop, block);
}

guint32 spu_find_entry_hint(const SpuAnalysis *analysis, const SpuLoop *loop, guint32 closing_branch)
{
    const SpuProgram *program = analysis->program;
    guint32 other = SPU_NO_ADDRESS;
    for (guint32 at = loop->first - MIN(loop->first, SPU_HINT_REACH_BYTES); at <= loop->last + SPU_HINT_REACH_BYTES;
         at += 4) {
        if (!(spu_program_insn(program, at)->flags & SPU_IS_HINT) || !spu_program_is_code(program, at))
            continue;
        guint32 branch = spu_program_hinted_branch(program, at);
        if (!is_in_loop(analysis, loop, branch) || is_in_loop(analysis, loop, at) || !reaches_loop(analysis, at, loop))
            continue;
        if (branch == closing_branch)
            return at;
        other = at;
    }
    return other;
}
