#include "analysis/transfers.h"

#include "isa/channel.h"
#include "isa/registers.h"
#include "semantics/facts.h"

#define COMMAND_KIND_BITS 0xe0
#define COMMAND_KIND_PUT 0x20

/* A function that does both counts as waiting. */
typedef enum { DEED_NONE, DEED_STARTS, DEED_WAITS } Deed;

typedef struct {
    const SpuProgram *program;
    const SpuFlow *flow;
    guint8 *deeds;           /* Deed, by function */
    bool *is_open;           /* by block: a get may be under way as it begins */
    SpuRegisters *deciding;  /* by block: the registers that a later branch depends on, as it begins */
    SpuRegisters *at_return; /* the same by function, as it returns */
} Tracker;

static bool is_put(const SpuProgram *program, const SpuFlow *flow, guint32 command)
{
    guint reg = spu_program_insn(program, command)->rt;
    for (guint32 at = command, first = spu_flow_block_at(flow, command)->first; at > first; at -= 4) {
        const SpuInsn *insn = spu_program_insn(program, at - 4);
        SpuLinear form;
        if (insn->write == reg)
            return spu_linear_result(insn, &form) && form.n_terms == 0 &&
                   (form.constant & COMMAND_KIND_BITS) == COMMAND_KIND_PUT;
    }
    return false;
}

bool spu_may_start_get(const SpuProgram *program, const SpuFlow *flow, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    return spu_channel_use(insn) == SPU_CHANNEL_WRITTEN && insn->immediate == SPU_CH_CMD &&
           !is_put(program, flow, address);
}

static Deed own_deed(const Tracker *self, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    if (spu_may_start_get(self->program, self->flow, address))
        return DEED_STARTS;
    bool reads_status = insn->immediate == SPU_CH_RD_TAG_STAT || insn->immediate == SPU_CH_RD_ATOMIC_STAT;
    return spu_channel_use(insn) == SPU_CHANNEL_READ && reads_status ? DEED_WAITS : DEED_NONE;
}

static bool is_open_after(Deed deed, bool was_open)
{
    return deed == DEED_NONE ? was_open : deed == DEED_STARTS;
}

static const SpuBlock *callee_of(const Tracker *self, const SpuBlock *block)
{
    return spu_flow_block_at(self->flow, spu_callee(self->program, block->last));
}

/* Returns whether anything starts a get. */
static bool find_deeds(Tracker *self)
{
    bool starts = false;
    for (const SpuBlock *block = self->flow->blocks; block < self->flow->blocks + self->flow->n_blocks; block++) {
        for (guint32 at = block->first; at <= block->last; at += 4) {
            Deed deed = own_deed(self, at);
            self->deeds[block->function] = MAX(self->deeds[block->function], deed);
            starts |= deed == DEED_STARTS;
        }
    }
    return starts;
}

static void open_block(Tracker *self, const SpuBlock *block, GArray *pending)
{
    guint index = block - self->flow->blocks;
    if (!self->is_open[index])
        g_array_append_val(pending, index);
    self->is_open[index] = true;
}

static void find_open_blocks(Tracker *self)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint index = 0; index < self->flow->n_blocks; index++)
        g_array_append_val(pending, index);
    for (guint i = 0; i < pending->len; i++) {
        guint index = g_array_index(pending, guint, i);
        const SpuBlock *block = &self->flow->blocks[index], *callee = callee_of(self, block);
        bool is_open = self->is_open[index];
        for (guint32 at = block->first; at <= block->last; at += 4)
            is_open = is_open_after(own_deed(self, at), is_open);
        if (callee && is_open)
            open_block(self, callee, pending);
        is_open = is_open_after(callee ? self->deeds[callee->function] : DEED_NONE, is_open);
        for (guint nth = 0; is_open && nth < block->n_successors; nth++)
            open_block(self, spu_flow_successor(self->flow, block, nth), pending);
    }
}

static bool grow(SpuRegisters *set, SpuRegisters more)
{
    SpuRegisters before = *set;
    *set = spu_registers_union(before, more);
    return !spu_registers_equal(before, *set);
}

/* No transfer goes to constants, or to where registers are put by. */
static bool may_be_delivered(const SpuProgram *program, guint32 load)
{
    const SpuInsn *insn = spu_program_insn(program, load);
    const SpuSection *section = spu_program_section_at(program, spu_program_target(program, load));
    if (spu_op_has_operand(insn->op, SPU_OPERAND_BASE))
        return insn->ra != SPU_REGISTER_STACK || insn->immediate > 0;
    return !section || section->flags & SPU_SECTION_WRITABLE;
}

/* Sets @decides, by word, for each load that does. Returns whether any set has grown. */
static bool trace_decisions(Tracker *self, guint index, bool *decides)
{
    const SpuBlock *block = &self->flow->blocks[index], *callee = callee_of(self, block);
    SpuRegisters deciding = block->returns ? self->at_return[block->function] : (SpuRegisters){{0}};
    for (guint nth = 0; nth < block->n_successors; nth++)
        grow(&deciding, self->deciding[spu_flow_successor(self->flow, block, nth) - self->flow->blocks]);
    bool grew = callee && grow(&self->at_return[callee->function], deciding);
    if (callee)
        grow(&deciding, self->deciding[callee - self->flow->blocks]);
    SpuBranchTest test;
    if (spu_branch_test(spu_program_insn(self->program, block->last), &test))
        spu_registers_add(&deciding, test.reg);
    for (guint32 end = block->last + 4; end > block->first; end -= 4) {
        const SpuInsn *insn = spu_program_insn(self->program, end - 4);
        if (!spu_registers_has(deciding, insn->write))
            continue;
        spu_registers_remove(&deciding, insn->write);
        if (insn->flags & SPU_IS_LOAD)
            decides[end / 4 - 1] = may_be_delivered(self->program, end - 4);
        else
            spu_registers_add_reads(&deciding, insn);
    }
    return grow(&self->deciding[index], deciding) || grew;
}

void spu_mark_arrival_tests(const SpuAnalysis *analysis, bool *is_waiting)
{
    const SpuFlow *flow = analysis->flow;
    g_autofree guint8 *deeds = g_new0(guint8, flow->n_functions + 1);
    g_autofree bool *is_open = g_new0(bool, flow->n_blocks + 1),
                    *decides = g_new0(bool, analysis->program->n_words + 1);
    g_autofree SpuRegisters *deciding = g_new0(SpuRegisters, flow->n_blocks + 1),
                            *at_return = g_new0(SpuRegisters, flow->n_functions + 1);
    Tracker self = {analysis->program, flow, deeds, is_open, deciding, at_return};
    if (!find_deeds(&self))
        return;
    find_open_blocks(&self);
    /* Both ways, so that a chain of backward jumps needs no sweep for each link. */
    for (bool grew = true; grew;) {
        grew = false;
        for (guint index = flow->n_blocks; index-- > 0;)
            grew |= trace_decisions(&self, index, decides);
        for (guint index = 0; grew && index < flow->n_blocks; index++)
            trace_decisions(&self, index, decides);
    }
    for (guint index = 0; index < flow->n_blocks; index++) {
        for (guint32 at = flow->blocks[index].first; at <= flow->blocks[index].last; at += 4) {
            is_open[index] = is_open_after(own_deed(&self, at), is_open[index]);
            is_waiting[at / 4] |= is_open[index] && decides[at / 4];
        }
    }
}
