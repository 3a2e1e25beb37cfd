/* Folds the increments of pointers and counters into the offsets of what uses them. */
#include "schedule/body.h"
#include "schedule/encode.h"

#define MOST_INDEXED 24 /* lqx and stqx that are folded: each may need a register for a base of its own */

static bool is_constant_sum(const SpuBody *self, gint32 index, guint *reg, gint32 *offset)
{
    return spu_body_is_induction(self, &(SpuUse){.producer = index}, reg, offset);
}

/* A sum that is overwritten in place must stay where it is, and one that no immediate holds needs a register. */
static SpuRegisters foldable_registers(const SpuBody *self, bool may_add_code)
{
    SpuRegisters foldable = self->written;
    for (gint32 i = 0; i < spu_body_size(self); i++) {
        const SpuUse *tied = spu_operation_tied(spu_body_at(self, i));
        guint reg;
        gint32 offset;
        if (tied && spu_body_is_induction(self, tied, &reg, &offset))
            spu_registers_remove(&foldable, reg);
        if (is_constant_sum(self, i, &reg, &offset) &&
            !spu_operand_holds(may_add_code ? SPU_OPERAND_S14 : SPU_OPERAND_S10, offset))
            spu_registers_remove(&foldable, reg);
    }
    return foldable;
}

static bool is_indexed(const SpuOperation *operation)
{
    return operation->insn.op == SPU_OP_LQX || operation->insn.op == SPU_OP_STQX;
}

static bool has_few_indexed(const SpuBody *self)
{
    guint count = 0;
    for (gint32 i = 0; i < spu_body_size(self); i++)
        count += is_indexed(spu_body_at(self, i));
    return count <= MOST_INDEXED;
}

static bool can_fold(const SpuBody *self, const SpuOperation *user, const SpuUse *use, gint32 step, gint32 offset,
                     bool may_add_code)
{
    SpuOp op = user->insn.op;
    guint n_relocations = 0;
    if (use->field == SPU_OPERAND_NONE)
        return may_add_code;
    if (use->field == SPU_OPERAND_RT)
        return false;
    if (is_indexed(user)) {
        SpuOperand other = use->field == SPU_OPERAND_RA ? SPU_OPERAND_RB : SPU_OPERAND_RA;
        return may_add_code && has_few_indexed(self) && spu_operation_use(user, other)->producer == SPU_NONE;
    }
    if (op != SPU_OP_LQD && op != SPU_OP_STQD)
        return false;
    spu_program_relocations_at(self->analysis->program, user->address, &n_relocations);
    /* Half of the field is left for the iterations by which the access may run ahead. */
    return n_relocations == 0 && step % SPU_QUAD_BYTES == 0 && offset % SPU_QUAD_BYTES == 0 &&
           spu_operand_holds(SPU_OPERAND_S14, 2 * (ABS(user->insn.immediate + offset) + ABS(step)));
}

static void fold_uses(SpuBody *self, SpuOperation *user, SpuRegisters foldable, bool may_add_code)
{
    for (guint n = 0; n < user->uses->len; n++) {
        SpuUse *use = spu_use_at(user, n);
        guint reg;
        gint32 offset;
        if (!spu_body_is_induction(self, use, &reg, &offset) || !spu_registers_has(foldable, reg))
            continue;
        gint32 increment = self->last_writer[reg];
        if (can_fold(self, user, use, spu_body_at(self, increment)->offset, offset, may_add_code))
            *use = (SpuUse){use->field, use->reg, increment, .is_folded = true, .offset = offset};
    }
}

/* Makes the sum straight from its root, so that the steps on the way to it may go. */
static void rebase(const SpuBody *self, SpuOperation *sum)
{
    if (spu_use_at(sum, 0)->distance == 1)
        return;
    *spu_use_at(sum, 0) = (SpuUse){SPU_OPERAND_RA, sum->root, self->last_writer[sum->root], .distance = 1};
    if (spu_operand_holds(SPU_OPERAND_S10, sum->offset)) {
        sum->insn = spu_encode(SPU_OP_AI, sum->insn.write, sum->root, sum->offset);
        return;
    }
    SpuUse constant = {SPU_OPERAND_RB, SPU_NO_REGISTER, SPU_NONE, .offset = sum->offset};
    sum->insn = spu_encode(SPU_OP_A, sum->insn.write, sum->root, 0);
    g_array_append_val(sum->uses, constant);
}

void spu_body_fold(SpuBody *self, bool may_add_code)
{
    SpuRegisters foldable = foldable_registers(self, may_add_code);
    g_autofree bool *doomed = g_new0(bool, spu_body_size(self));
    for (gint32 i = 0; i < spu_body_size(self); i++) {
        guint reg;
        gint32 offset;
        fold_uses(self, spu_body_at(self, i), foldable, may_add_code);
        if (is_constant_sum(self, i, &reg, &offset) && spu_registers_has(foldable, reg)) {
            rebase(self, spu_body_at(self, i));
            doomed[i] = i != self->last_writer[reg];
        }
    }
    spu_body_prune(self, doomed);
}
