#include "schedule/body.h"

#include "analysis/dependence.h"

static void clear_operation(gpointer operation)
{
    g_array_unref(((SpuOperation *)operation)->uses);
}

static SpuOperation operation_make(const SpuInsn *insn, guint32 address, guint copy)
{
    return (SpuOperation){.insn = *insn,
                          .address = address,
                          .copy = copy,
                          .uses = g_array_new(FALSE, FALSE, sizeof(SpuUse)),
                          .replaced = {.producer = SPU_NONE},
                          .root = SPU_NO_REGISTER};
}

static void list_operations(SpuBody *self)
{
    const SpuProgram *program = self->analysis->program;
    guint32 effects = SPU_IS_STORE | SPU_IS_CHANNEL | SPU_IS_HALT | SPU_IS_SYNC | SPU_IS_FPSCR |
                      (spu_reads_float_flags(program) ? SPU_IS_FLOAT : 0);
    for (guint copy = 0; copy < self->unroll; copy++) {
        for (guint32 address = self->first; address <= self->last; address += 4) {
            const SpuInsn *insn = spu_program_insn(program, address);
            if (spu_insn_is_nop(insn) || (self->is_loop && insn->unit == SPU_UNIT_HB))
                continue;
            SpuOperation operation = operation_make(insn, address, copy);
            operation.is_exit = insn->flags & (SPU_IS_BRANCH | SPU_IS_STOP);
            operation.has_effect = insn->flags & effects || insn->unit == SPU_UNIT_CH;
            g_array_append_val(self->operations, operation);
        }
    }
    if (!(spu_program_insn(program, self->last)->flags & (SPU_IS_BRANCH | SPU_IS_STOP))) {
        SpuInsn none = spu_insn_decode(SPU_WORD_LNOP);
        SpuOperation end = operation_make(&none, SPU_NO_ADDRESS, 0);
        end.is_exit = true;
        g_array_append_val(self->operations, end);
    }
}

static guint result_register(const SpuOperation *operation)
{
    return operation->is_exit ? SPU_NO_REGISTER : operation->insn.write;
}

static SpuUse use_make(const gint32 *writer, gint32 user, SpuOperand field, guint reg)
{
    return (SpuUse){.field = field, .reg = reg, .producer = writer[reg], .distance = writer[reg] >= user};
}

static void link_uses(SpuBody *self, const gint32 *writer, gint32 index, SpuRegisters kept)
{
    SpuOperation *operation = spu_body_at(self, index);
    const SpuInsn *insn = &operation->insn;
    for (SpuOperand field = SPU_OPERAND_RT; field <= SPU_OPERAND_RC; field++) {
        if (spu_ops[insn->op].fields_read >> field & 1) {
            SpuUse use = use_make(writer, index, field, spu_operand_extract(insn->op, field, insn->word));
            g_array_append_val(operation->uses, use);
        }
    }
    for (guint reg = 0; operation->is_exit && reg < SPU_N_REGISTERS; reg++) {
        if (spu_registers_has(kept, reg) && writer[reg] != SPU_NONE) {
            SpuUse use = use_make(writer, index, SPU_OPERAND_NONE, reg);
            g_array_append_val(operation->uses, use);
        }
    }
}

static void trace_sum(const SpuBody *self, SpuOperation *operation)
{
    const SpuInsn *insn = &operation->insn;
    guint n_relocations = 0;
    if (insn->op != SPU_OP_AI && (insn->op != SPU_OP_ORI || insn->immediate != 0))
        return;
    spu_program_relocations_at(self->analysis->program, operation->address, &n_relocations);
    const SpuUse *source = spu_use_at(operation, 0);
    if (n_relocations > 0 || source->producer == SPU_NONE)
        return;
    const SpuOperation *producer = spu_body_at(self, source->producer);
    operation->root = source->distance ? source->reg : producer->root;
    operation->offset = insn->immediate + (source->distance ? 0 : producer->offset);
}

static void link_operations(SpuBody *self, SpuRegisters kept)
{
    gint32 writer[SPU_N_REGISTERS];
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        self->last_writer[reg] = SPU_NONE;
    for (gint32 i = 0; i < spu_body_size(self); i++) {
        guint reg = result_register(spu_body_at(self, i));
        spu_registers_add(&self->written, reg);
        if (reg != SPU_NO_REGISTER)
            self->last_writer[reg] = i;
    }
    memcpy(writer, self->last_writer, sizeof writer);
    for (gint32 i = 0; i < spu_body_size(self); i++) {
        SpuOperation *operation = spu_body_at(self, i);
        guint reg = result_register(operation);
        link_uses(self, writer, i, kept);
        trace_sum(self, operation);
        if (reg != SPU_NO_REGISTER) {
            operation->replaced = use_make(writer, i, SPU_OPERAND_NONE, reg);
            writer[reg] = i;
        }
    }
}

SpuBody *spu_body_new(const SpuAnalysis *analysis, guint32 first, guint32 last, bool is_loop, guint unroll,
                      SpuRegisters kept)
{
    SpuBody *self = g_new(SpuBody, 1);
    *self = (SpuBody){.analysis = analysis, .first = first, .last = last, .is_loop = is_loop, .unroll = unroll};
    self->kept = kept;
    self->operations = g_array_new(FALSE, FALSE, sizeof(SpuOperation));
    g_array_set_clear_func(self->operations, clear_operation);
    list_operations(self);
    link_operations(self, kept);
    return self;
}

void spu_body_free(SpuBody *self)
{
    g_array_unref(self->operations);
    g_free(self);
}

SpuOperation *spu_body_add(SpuBody *self, const SpuInsn *insn)
{
    gint32 index = spu_body_size(self) - 1;
    SpuOperation operation = operation_make(insn, SPU_NO_ADDRESS, self->unroll - 1);
    g_array_insert_val(self->operations, index, operation);
    return spu_body_at(self, index);
}

static void spare_producers(const SpuBody *self, bool *doomed)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (gint32 i = spu_body_size(self) - 1; i >= 0; i--) {
            const SpuOperation *operation = spu_body_at(self, i);
            for (guint n = 0; !doomed[i] && n < operation->uses->len; n++) {
                gint32 producer = spu_use_at(operation, n)->producer;
                if (producer != SPU_NONE && doomed[producer]) {
                    doomed[producer] = false;
                    changed = true;
                }
            }
        }
    }
}

static void renumber(gint32 *index, const gint32 *new_index)
{
    if (*index != SPU_NONE)
        *index = new_index[*index];
}

void spu_body_prune(SpuBody *self, bool *doomed)
{
    gint32 size = spu_body_size(self), count = 0;
    g_autofree gint32 *new_index = g_new(gint32, size);
    spare_producers(self, doomed);
    for (gint32 i = 0; i < size; i++)
        new_index[i] = doomed[i] ? SPU_NONE : count++;
    for (gint32 i = size - 1; i >= 0; i--) {
        SpuOperation *operation = spu_body_at(self, i);
        renumber(&operation->replaced.producer, new_index);
        for (guint n = 0; n < operation->uses->len; n++)
            renumber(&spu_use_at(operation, n)->producer, new_index);
        if (doomed[i])
            g_array_remove_index(self->operations, i);
    }
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        renumber(&self->last_writer[reg], new_index);
}

bool spu_body_is_induction(const SpuBody *self, const SpuUse *use, guint *reg, gint32 *offset)
{
    if (use->producer == SPU_NONE)
        return false;
    const SpuOperation *producer = spu_body_at(self, use->producer);
    *reg = use->distance ? use->reg : producer->root;
    *offset = use->distance ? 0 : producer->offset;
    return *reg != SPU_NO_REGISTER && self->last_writer[*reg] != SPU_NONE &&
           spu_body_at(self, self->last_writer[*reg])->root == *reg;
}

SpuUse *spu_operation_use(const SpuOperation *self, SpuOperand field)
{
    for (guint i = 0; i < self->uses->len; i++)
        if (spu_use_at(self, i)->field == field)
            return spu_use_at(self, i);
    return NULL;
}
