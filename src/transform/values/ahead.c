#include "transform/values/ahead.h"

#include "semantics/facts.h"

#define MAX_WORDS_AHEAD 64

static bool add_register(SpuSum *sum, guint reg, guint32 factor)
{
    return spu_sum_add(sum, &(SpuSum){.n_terms = 1, .terms = {{(SpuRef)reg, 1}}}, factor);
}

/* False, with @sum as it was, if @insn makes one of its registers in another way than by a sum. */
static bool step_back(SpuSum *sum, const SpuInsn *insn)
{
    guint32 factor = 0;
    for (guint i = 0; i < sum->n_terms; i++)
        factor += sum->terms[i].node == insn->write ? sum->terms[i].factor : 0;
    SpuLinear form;
    if (factor == 0 || !spu_linear_result(insn, &form))
        return factor == 0;
    SpuSum earlier = *sum;
    earlier.constant += factor * form.constant;
    add_register(&earlier, insn->write, -factor);
    for (guint i = 0; i < form.n_terms; i++)
        if (!add_register(&earlier, form.terms[i].reg, factor * form.terms[i].factor))
            return false;
    *sum = earlier;
    return true;
}

bool spu_sum_follow_ahead(const SpuRoutine *routine, const SpuSum *sum, SpuSum *registers)
{
    *registers = (SpuSum){.constant = sum->constant};
    for (guint i = 0; i < sum->n_terms; i++) {
        const SpuNode *node = spu_routine_at(routine, sum->terms[i].node);
        node = node->kind == SPU_NODE_CARRIED ? spu_routine_at(routine, node->initial) : node;
        if (node->kind != SPU_NODE_INPUT)
            return false;
        add_register(registers, node->reg, sum->terms[i].factor);
    }
    const SpuProgram *program = routine->analysis->program;
    const SpuFlow *flow = routine->analysis->flow;
    guint32 start = flow->functions[spu_flow_block_at(flow, routine->first)->function].first;
    for (guint32 end = routine->first; end > start && routine->first - end < 4 * MAX_WORDS_AHEAD; end -= 4)
        if (!spu_program_is_code(program, end - 4) || !step_back(registers, spu_program_insn(program, end - 4)))
            break;
    return true;
}
