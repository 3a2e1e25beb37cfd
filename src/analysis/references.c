#include "analysis/references.h"

guint32 spu_referenced_address(const SpuProgram *program, guint32 address)
{
    guint32 target = spu_program_target(program, address);
    guint count;
    const SpuRelocation *relocation = spu_program_relocations_at(program, address, &count);
    if (target != SPU_NO_ADDRESS)
        return target;
    if (count && program->symbols[relocation->symbol].section >= 0)
        return program->symbols[relocation->symbol].value + (guint32)relocation->addend;
    /* Without relocations, a number that is loaded as addresses are may well be one. */
    const SpuInsn *insn = spu_program_insn(program, address);
    return program->fixed_addresses && insn->op == SPU_OP_ILA && insn->immediate ? (guint32)insn->immediate
                                                                                 : SPU_NO_ADDRESS;
}

GArray *spu_list_callers(const SpuAnalysis *analysis, const SpuFunction *function)
{
    const SpuProgram *program = analysis->program;
    GArray *callers = g_array_new(FALSE, FALSE, sizeof(SpuCaller));
    for (guint32 at = 0; at < 4 * program->n_words; at += 4) {
        guint flags = spu_program_insn(program, at)->flags;
        if (!spu_program_is_code(program, at) || flags & SPU_IS_HINT ||
            spu_referenced_address(program, at) != function->first)
            continue;
        SpuCaller caller = {at, spu_is_call(program, at) ? SPU_CALLER_CALLS
                                : flags & SPU_IS_BRANCH  ? SPU_CALLER_JUMPS
                                                         : SPU_CALLER_TAKES_ADDRESS};
        if (caller.kind != SPU_CALLER_JUMPS || at < function->first || at > function->last)
            g_array_append_val(callers, caller);
    }
    return callers;
}

const SpuFunction *spu_function_at(const SpuAnalysis *analysis, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(analysis->flow, address);
    return block ? &analysis->flow->functions[block->function] : NULL;
}
