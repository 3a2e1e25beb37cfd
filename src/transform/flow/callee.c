#include "transform/flow/callee.h"

#include "semantics/facts.h"

#define MAX_LEAF_BYTES 192

bool spu_names_weak_symbol(const SpuProgram *program, guint32 branch)
{
    guint count;
    const SpuRelocation *relocations = spu_program_relocations_at(program, branch, &count);
    return count && relocations->symbol != SPU_NONE && program->symbols[relocations->symbol].flags & SPU_SYMBOL_WEAK;
}

guint32 spu_last_instruction(const SpuProgram *program, const SpuFunction *function)
{
    guint32 last = function->last;
    while (last > function->first && spu_insn_is_nop(spu_program_insn(program, last)))
        last -= 4;
    return last;
}

static bool can_be_copied(const SpuProgram *program, guint32 address, guint32 last, guint link)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    guint32 target = spu_program_target(program, address);
    if (!spu_program_is_code(program, address) || insn->flags & (SPU_IS_CALL | SPU_IS_STOP | SPU_IS_SYNC))
        return false;
    if (!(insn->flags & SPU_IS_BRANCH))
        return spu_is_idle(insn) || (insn->write != link && !spu_insn_reads(insn, link));
    if (insn->flags & SPU_IS_CONDITIONAL && (insn->rt == link || address == last))
        return false;
    if (!(insn->flags & SPU_IS_INDIRECT))
        return target > address && target <= last;
    return insn->ra == link && !spu_is_interrupt_return(insn) && spu_interrupt_effect(insn) == SPU_INTERRUPTS_KEPT;
}

const SpuFunction *spu_small_leaf(const SpuAnalysis *analysis, guint32 call)
{
    const SpuProgram *program = analysis->program;
    const SpuInsn *insn = spu_program_insn(program, call);
    guint32 first = spu_callee(program, call);
    const SpuBlock *entry = first == SPU_NO_ADDRESS ? NULL : spu_flow_block_at(analysis->flow, first);
    if (!entry || insn->flags & SPU_IS_INDIRECT || spu_names_weak_symbol(program, call))
        return NULL;
    const SpuFunction *leaf = &analysis->flow->functions[entry->function];
    guint32 last = spu_last_instruction(program, leaf);
    if (leaf->first != first || last - first > MAX_LEAF_BYTES ||
        !(spu_program_insn(program, last)->flags & SPU_IS_BRANCH))
        return NULL;
    for (guint32 at = first; at <= last; at += 4)
        if (!can_be_copied(program, at, last, insn->write))
            return NULL;
    return leaf;
}
