#include "transform/flow/shortcut.h"

SpuInsn spu_make_insn(SpuOp op, guint rt, guint ra, guint rb, guint rc)
{
    const guint registers[] = {[SPU_OPERAND_RT] = rt,
                               [SPU_OPERAND_RA] = ra,
                               [SPU_OPERAND_RB] = rb,
                               [SPU_OPERAND_RC] = rc,
                               [SPU_OPERAND_BASE] = ra};
    guint32 word = spu_ops[op].base_word;
    for (SpuOperand field = SPU_OPERAND_RT; field <= SPU_OPERAND_BASE; field++)
        if (spu_op_has_operand(op, field))
            word = spu_operand_insert(op, field, word, (gint32)registers[field]);
    return spu_insn_decode(word);
}

guint32 spu_pad_to(SpuStretch *stretch, guint32 address, guint32 wanted)
{
    if (!((address ^ wanted) & 4))
        return address;
    spu_stretch_add(stretch, spu_insn_decode(spu_padding_word(address)), SPU_NO_ADDRESS);
    return address + 4;
}

void spu_drop_run(SpuRewrite *rewrite, SpuWordRun run)
{
    spu_rewrite_remove(rewrite, run.first, run.last);
    if (!((run.first ^ run.last) & 4))
        spu_pad_to(spu_rewrite_insert(rewrite, run.first, SPU_INSERT_BEFORE), run.first, run.last + 4);
}

bool spu_has_one_way_in(const SpuSurvey *survey, SpuWordRun run, guint32 from)
{
    const SpuFlow *flow = survey->analysis->flow;
    for (guint32 at = run.first; at <= run.last;) {
        const SpuBlock *block = spu_flow_block_at(flow, at);
        if (!block || block->is_entry || at < survey->function->first || at > survey->function->last)
            return false;
        for (guint nth = 0; nth < block->n_predecessors; nth++) {
            guint32 source = spu_flow_predecessor(flow, block, nth)->last;
            bool is_dead_padding = spu_insn_is_nop(spu_program_insn(survey->program, source)) &&
                                   !spu_flow_predecessor(flow, block, nth)->n_predecessors;
            if (at == run.first ? source != from && !is_dead_padding : source < run.first || source > run.last)
                return false;
        }
        at = block->last + 4;
    }
    return true;
}

guint32 spu_hint_of(const SpuSurvey *survey, guint32 branch)
{
    guint32 first = MAX(survey->function->first, branch - MIN(branch, SPU_HINT_REACH_BYTES));
    for (guint32 at = MIN(branch + SPU_HINT_REACH_BYTES, survey->function->last) + 4; at > first;) {
        at -= 4;
        if (spu_program_insn(survey->program, at)->flags & SPU_IS_HINT &&
            spu_program_hinted_branch(survey->program, at) == branch)
            return at;
    }
    return SPU_NO_ADDRESS;
}

void spu_drop_hint(SpuRewrite *rewrite, guint32 hint)
{
    spu_stretch_add(spu_rewrite_replace(rewrite, hint, hint), spu_insn_decode(SPU_WORD_LNOP), SPU_NO_ADDRESS);
}
