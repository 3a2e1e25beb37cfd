/* Which registers the two programs must agree on. This is where the proof reads the ABI and the promises about
 * registers. It shares nothing with the liveness that changes are made by, so that a fault there cannot hide here. */
#include "analysis/pinned.h"
#include "proof/subject.h"

#define EVERY_REGISTER ((SpuRegisters){{G_MAXUINT64, G_MAXUINT64}})

typedef struct {
    SpuRegisters reads, writes;
} Effect;

/* Where control goes on to code that may read anything. */
static SpuNeeds everything(void)
{
    return (SpuNeeds){EVERY_REGISTER, EVERY_REGISTER};
}

/* Where it ends, every register can be seen, but none is relied on across a call. */
static SpuNeeds at_end(void)
{
    return (SpuNeeds){.all = EVERY_REGISTER};
}

static SpuNeeds either(SpuNeeds a, SpuNeeds b)
{
    return (SpuNeeds){spu_registers_union(a.all, b.all), spu_registers_union(a.named, b.named)};
}

static SpuNeeds named(SpuRegisters registers)
{
    return (SpuNeeds){registers, registers};
}

/* The registers from @first up that pass @count values, with those that every function preserves. */
static SpuNeeds by_abi(guint first, guint count)
{
    guint last = SPU_REGISTER_FIRST_ARGUMENT + count - 1;
    SpuRegisters all = spu_registers_union(spu_registers_range(first, MIN(last, SPU_REGISTER_LAST_ARGUMENT)),
                                           spu_registers_range(SPU_REGISTER_FIRST_SAVED, SPU_N_REGISTERS - 1));
    spu_registers_add(&all, SPU_REGISTER_STACK);
    return (SpuNeeds){.all = all};
}

static SpuNeeds needs_at(const SpuSubject *self, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(self->flow, address);
    return block && block->first == address ? self->blocks[block - self->flow->blocks].needs : at_end();
}

static SpuNeeds needs_of_return(const SpuSubject *self, guint32 address)
{
    guint block = spu_subject_block(self, address);
    guint count = spu_promised_results(self->analysis, address, spu_subject_promises(self, address));
    SpuNeeds needs = either(by_abi(SPU_REGISTER_FIRST_ARGUMENT, count), named(self->blocks[block].read_by_callers));
    /* $0 is an ordinary register too, and may hold a label of a switch. */
    const GArray *taken = self->taken[self->flow->blocks[block].function];
    for (guint i = 0; taken && i < taken->len; i++)
        needs = either(needs, self->blocks[g_array_index(taken, guint, i)].needs);
    return needs;
}

static SpuNeeds needs_of_unknown(const SpuSubject *self, guint32 address, SpuRegisters read_later)
{
    guint count = spu_promised_arguments(self->analysis, address, spu_subject_promises(self, address));
    return either(by_abi(SPU_REGISTER_LINK, count),
                  named(spu_registers_without(read_later, spu_registers_range(0, SPU_REGISTER_LAST_ARGUMENT))));
}

static SpuNeeds needs_when_taken(const SpuSubject *self, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    guint32 target = spu_subject_target(self, address);
    if (target != SPU_NO_ADDRESS)
        return needs_at(self, target);
    if (spu_is_return(insn))
        return needs_of_return(self, address);
    if (spu_subject_is_tail_call(self, address))
        return needs_of_unknown(self, address, self->blocks[spu_subject_block(self, address)].read_by_callers);
    if (!(insn->flags & SPU_IS_CALL) || insn->write != SPU_REGISTER_LINK)
        return everything();
    return needs_of_unknown(self, address, needs_at(self, spu_resume_address(self->program, address)).named);
}

static SpuNeeds needs_after(const SpuSubject *self, guint32 last)
{
    guint32 flags = spu_program_insn(self->program, last)->flags;
    if (flags & SPU_IS_STOP)
        return either(at_end(), needs_at(self, spu_resume_address(self->program, last)));
    SpuNeeds next = needs_at(self, spu_subject_after(self, last));
    if (!(flags & SPU_IS_BRANCH))
        return next;
    return flags & SPU_IS_CONDITIONAL ? either(next, needs_when_taken(self, last)) : needs_when_taken(self, last);
}

/* Code that may be stored to, or entered anywhere, may read anything. */
static Effect effect_of(const SpuSubject *self, guint32 first, guint32 last)
{
    Effect effect = {{{0, 0}}, {{0, 0}}};
    for (guint32 at = last + 4; at > first;) {
        const SpuInsn *insn = spu_program_insn(self->program, at -= 4);
        if (!(insn->flags & SPU_IS_CONDITIONAL)) {
            spu_registers_add(&effect.writes, insn->write);
            spu_registers_remove(&effect.reads, insn->write);
        }
        if (insn->unit != SPU_UNIT_HB)
            spu_registers_add_reads(&effect.reads, insn);
        if (spu_is_pinned(self->analysis, at))
            effect.reads = EVERY_REGISTER;
    }
    return effect;
}

static SpuNeeds before(Effect effect, SpuNeeds after)
{
    after =
        (SpuNeeds){spu_registers_without(after.all, effect.writes), spu_registers_without(after.named, effect.writes)};
    return either(after, named(effect.reads));
}

static bool widen(SpuRegisters *registers, SpuRegisters more)
{
    SpuRegisters old = *registers;
    *registers = spu_registers_union(old, more);
    return !spu_registers_equal(old, *registers);
}

/* A caller in the file may know more of its callee than the ABI says. */
static bool pass_on_callers_reads(SpuSubject *self, guint block)
{
    guint32 last = self->flow->blocks[block].last;
    bool changed = false;
    for (guint i = 0; i < self->flow->blocks[block].n_successors; i++) {
        const SpuBlock *next = spu_flow_successor(self->flow, &self->flow->blocks[block], i);
        changed |= widen(&self->blocks[next - self->flow->blocks].read_by_callers, self->blocks[block].read_by_callers);
    }
    guint32 callee = spu_callee(self->program, last);
    if (callee != SPU_NO_ADDRESS && self->flow->blocks[block].n_successors)
        changed |= widen(&self->blocks[spu_subject_block(self, callee)].read_by_callers,
                         needs_at(self, spu_resume_address(self->program, last)).named);
    return changed;
}

void spu_subject_find_needs(SpuSubject *self)
{
    const SpuFlow *flow = self->flow;
    g_autofree Effect *effects = g_new0(Effect, flow->n_blocks + 1);
    for (guint block = 0; block < flow->n_blocks; block++)
        effects[block] = effect_of(self, flow->blocks[block].first, flow->blocks[block].last);
    for (bool changed = true; changed;) {
        changed = false;
        for (guint rank = flow->n_blocks; rank > 0; rank--) {
            guint block = self->ranked[rank - 1];
            SpuNeeds needs = before(effects[block], needs_after(self, flow->blocks[block].last));
            changed |= widen(&self->blocks[block].needs.all, needs.all);
            changed |= widen(&self->blocks[block].needs.named, needs.named);
        }
        for (guint rank = 0; rank < flow->n_blocks; rank++)
            changed |= pass_on_callers_reads(self, self->ranked[rank]);
    }
}

SpuRegisters spu_subject_live(const SpuSubject *self, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(self->flow, address);
    if (!block || block->first == address)
        return needs_at(self, address).all;
    return before(effect_of(self, address, block->last), needs_after(self, block->last)).all;
}

SpuRegisters spu_subject_live_leaving(const SpuSubject *self, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    SpuRegisters live = needs_when_taken(self, address).all;
    if (insn->flags & SPU_IS_CALL && insn->flags & SPU_IS_CONDITIONAL)
        return spu_subject_live(self, address);
    spu_registers_remove(&live, insn->write);
    return live;
}
