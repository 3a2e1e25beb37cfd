#include "schedule/nest.h"

#include "analysis/pinned.h"
#include "semantics/facts.h"

static bool is_on_the_way(const SpuAnalysis *analysis, const SpuLoop *loop, guint32 head, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(analysis->flow, address);
    return address == head || (block && block->loop == loop->parent && !spu_is_pinned(analysis, address));
}

/* SPU_NO_ADDRESS if the instruction cannot be copied. */
static guint32 go_on(const SpuAnalysis *analysis, const SpuLoop *loop, guint32 head, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(analysis->program, address);
    guint32 target = insn->flags & SPU_IS_INDIRECT ? SPU_NO_ADDRESS : spu_program_target(analysis->program, address);
    SpuBranchTest test;
    if (insn->flags & (SPU_IS_CALL | SPU_IS_STOP | SPU_IS_SYNC) || insn->write == SPU_REGISTER_STACK)
        return SPU_NO_ADDRESS;
    if (!(insn->flags & SPU_IS_BRANCH))
        return address + 4;
    if (!(insn->flags & SPU_IS_CONDITIONAL))
        return target;
    if (!spu_branch_test(insn, &test))
        return SPU_NO_ADDRESS;
    return target != head && is_on_the_way(analysis, loop, head, address + 4) ? address + 4 : target;
}

bool spu_nest_find(SpuNest *self, const SpuAnalysis *analysis, const SpuLoop *loop, guint32 head, guint32 done)
{
    *self = (SpuNest){.way = {done}};
    for (guint32 at = done; at != head; at = self->way[self->length]) {
        if (loop->parent == SPU_NONE || self->length == SPU_MAX_NEST_WORDS || !is_on_the_way(analysis, loop, head, at))
            return false;
        const SpuInsn *insn = spu_program_insn(analysis->program, at);
        spu_registers_add(&self->written, insn->write);
        spu_registers_add(&self->mentioned, insn->write);
        spu_registers_add_reads(&self->mentioned, insn);
        self->way[++self->length] = go_on(analysis, loop, head, at);
    }
    return self->length > 0;
}

double spu_nest_cycles(const SpuNest *self, const SpuAnalysis *analysis)
{
    SpuEngine engine;
    spu_engine_init_run(&engine, analysis->model.cpu, self->way[0]);
    for (guint i = 0; i <= self->length; i++) {
        SpuStep step = spu_analysis_step(analysis, self->way[i]);
        spu_engine_step(&engine, &step, i < self->length ? self->way[i + 1] : step.address + 4, 0);
    }
    return (double)engine.cycle;
}
