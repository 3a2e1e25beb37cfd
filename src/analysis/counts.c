#include "analysis/counts.h"

SpuLineCount spu_count_at(const GArray *counts, const SpuProgram *program, guint32 address)
{
    guint line = spu_program_line(program, address);
    return line && line < counts->len ? g_array_index(counts, SpuLineCount, line) : (SpuLineCount){0};
}

guint64 spu_count_cycles(const GArray *counts, const SpuProgram *program, guint32 first, guint32 last)
{
    guint64 cycles = 0;
    for (guint32 at = first; at <= last; at += 4)
        if (at == 0 || spu_program_line(program, at) != spu_program_line(program, at - 4))
            cycles += spu_count_at(counts, program, at).cycles;
    return cycles;
}

/* A model names the case of a jump table by its first line. */
static guint32 commonest_case(const GArray *counts, const SpuAnalysis *analysis, const SpuBlock *block)
{
    guint32 best = SPU_NO_ADDRESS;
    guint64 most = 0;
    for (guint nth = 0; nth < block->n_successors; nth++) {
        guint32 first = spu_flow_successor(analysis->flow, block, nth)->first;
        guint64 executions = spu_count_at(counts, analysis->program, first).executions;
        if (executions > most && !(spu_program_insn(analysis->program, first)->flags & SPU_IS_CONDITIONAL)) {
            best = first;
            most = executions;
        }
    }
    return best;
}

/* A loop's own path always takes its closing branch, and that of the loop around it never. */
static bool closes_loop(const SpuFlow *flow, const SpuBlock *block)
{
    for (gint32 i = block->loop; i != SPU_NONE; i = flow->loops[i].parent)
        if (flow->loops[i].last == block->last)
            return true;
    return false;
}

GArray *spu_count_taken_lines(const GArray *counts, const SpuAnalysis *analysis)
{
    const SpuFlow *flow = analysis->flow;
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(guint));
    for (const SpuBlock *block = flow->blocks; block < flow->blocks + flow->n_blocks; block++) {
        guint flags = spu_program_insn(analysis->program, block->last)->flags;
        SpuLineCount count = spu_count_at(counts, analysis->program, block->last);
        guint32 chosen = SPU_NO_ADDRESS;
        if (!(flags & SPU_IS_BRANCH) || closes_loop(flow, block))
            continue;
        if (!(flags & SPU_IS_CONDITIONAL))
            chosen = block->n_successors > 1 ? commonest_case(counts, analysis, block) : SPU_NO_ADDRESS;
        else if (count.executions ? 2 * count.taken > count.executions : spu_analysis_is_taken(analysis, block->last))
            chosen = block->last;
        if (chosen != SPU_NO_ADDRESS)
            g_array_append_vals(lines, &(guint){spu_program_line(analysis->program, chosen)}, 1);
    }
    return lines;
}
