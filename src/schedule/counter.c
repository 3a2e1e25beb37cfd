#include "schedule/counter.h"

#include "schedule/encode.h"

static bool read_value(const SpuBody *body, const SpuUse *use, SpuCounter *counter)
{
    if (!use || !spu_body_is_induction(body, use, &counter->reg, &counter->offset))
        return false;
    counter->step = spu_body_at(body, body->last_writer[counter->reg])->offset;
    counter->field = use->field;
    return counter->step != 0;
}

static bool read_limit(const SpuBody *body, const SpuOperation *compare, SpuCounter *counter)
{
    const SpuUse *limit =
        spu_operation_use(compare, counter->field == SPU_OPERAND_RA ? SPU_OPERAND_RB : SPU_OPERAND_RA);
    guint n_relocations = 0;
    spu_program_relocations_at(body->analysis->program, compare->address, &n_relocations);
    if (limit)
        counter->limit_reg = limit->reg;
    else
        counter->limit = compare->insn.immediate;
    return n_relocations == 0 && (!limit || limit->producer == SPU_NONE);
}

static bool read_compare(const SpuBody *body, const SpuOperation *compare, bool goes_on_if_true, SpuCounter *counter)
{
    SpuOp op = compare->insn.op;
    counter->needs_match = op == SPU_OP_CEQ || op == SPU_OP_CEQI;
    counter->is_signed = op != SPU_OP_CLGT && op != SPU_OP_CLGTI;
    counter->compare = compare->address;
    if (counter->is_signed && !counter->needs_match && op != SPU_OP_CGT && op != SPU_OP_CGTI)
        return false;
    if (!read_value(body, spu_operation_use(compare, SPU_OPERAND_RA), counter) &&
        !read_value(body, spu_operation_use(compare, SPU_OPERAND_RB), counter))
        return false;
    if (!read_limit(body, compare, counter))
        return false;
    if (counter->needs_match)
        return !goes_on_if_true;
    bool goes_on_while_above = (counter->field == SPU_OPERAND_RA) == goes_on_if_true;
    counter->passes_limit = !goes_on_if_true;
    return goes_on_while_above == (counter->step < 0);
}

bool spu_counter_find(const SpuAnalysis *analysis, guint32 first, guint32 last, SpuCounter *counter)
{
    SpuOp op = spu_program_insn(analysis->program, last)->op;
    if (op != SPU_OP_BRZ && op != SPU_OP_BRNZ)
        return false;
    g_autoptr(SpuBody) body = spu_body_new(analysis, first, last, true, 1, (SpuRegisters){{0, 0}});
    const SpuUse *tested = spu_operation_use(spu_body_at(body, spu_body_size(body) - 1), SPU_OPERAND_RT);
    *counter =
        (SpuCounter){.limit_reg = SPU_NO_REGISTER, .is_signed = true, .needs_match = true, .compare = SPU_NO_ADDRESS};
    if (tested->producer == SPU_NONE)
        return false;
    if (read_value(body, tested, counter))
        return op == SPU_OP_BRNZ;
    return read_compare(body, spu_body_at(body, tested->producer), op == SPU_OP_BRNZ, counter);
}

bool spu_counter_can_unroll(const SpuCounter *self, guint unroll)
{
    gint64 early = self->limit - (gint64)(unroll - 1) * self->step;
    bool wraps = self->limit_reg == SPU_NO_REGISTER && !self->is_signed && (early < 0) != (self->limit < 0);
    return !wraps && spu_operand_holds(SPU_OPERAND_S10, self->offset) && spu_operand_holds(SPU_OPERAND_S16, early) &&
           spu_operand_holds(SPU_OPERAND_S10, self->offset - self->step);
}

SpuUse spu_counter_early_limit(const SpuCounter *self, guint unroll)
{
    return (SpuUse){.field = self->step > 0 ? SPU_OPERAND_RA : SPU_OPERAND_RB,
                    .reg = self->limit_reg,
                    .producer = SPU_NONE,
                    .offset = self->limit - (gint32)(unroll - 1) * self->step};
}

SpuInsn spu_counter_compare(const SpuCounter *self, guint rt, guint value, guint limit)
{
    bool rises = self->step > 0;
    return spu_encode(self->is_signed ? SPU_OP_CGT : SPU_OP_CLGT, rt, rises ? limit : value, rises ? value : limit);
}

void spu_counter_merge_exits(const SpuCounter *self, SpuBody *body)
{
    const SpuOperation *tester = spu_body_at(body, spu_body_size(body) - 1);
    guint condition = tester->insn.rt;
    if (self->compare != SPU_NO_ADDRESS)
        tester = spu_body_at(body, spu_operation_use(tester, SPU_OPERAND_RT)->producer);
    SpuUse uses[] = {*spu_operation_use(tester, self->field), spu_counter_early_limit(self, body->unroll)};
    uses[0].field = uses[1].field == SPU_OPERAND_RA ? SPU_OPERAND_RB : SPU_OPERAND_RA;
    SpuInsn compare = spu_counter_compare(self, condition, 0, 0);
    g_array_append_vals(spu_body_add(body, &compare)->uses, uses, G_N_ELEMENTS(uses));

    gint32 last = spu_body_size(body) - 1;
    SpuOperation *branch = spu_body_at(body, last);
    branch->insn = spu_encode(SPU_OP_BRNZ, condition, 0, 0);
    spu_operation_use(branch, SPU_OPERAND_RT)->producer = last - 1;

    g_autofree bool *doomed = g_new0(bool, last + 1);
    for (gint32 i = 0; i < last - 1; i++)
        doomed[i] = spu_body_at(body, i)->is_exit || spu_body_at(body, i)->address == self->compare;
    spu_body_prune(body, doomed);
}
