/* Decodes local store once, a quadword at a time, and groups the result into blocks. */
#include "isa/registers.h"
#include "sim/machine-private.h"

#define WORDS_PER_QUAD 4

static SpuHandler choose_handler(const SpuMachine *self, const SpuInsn *insn)
{
    static const SpuHandler *const tables[] = {spu_integer_handlers, spu_quadword_handlers, spu_single_handlers,
                                               spu_double_handlers,  spu_access_handlers,   spu_control_handlers};
    if (!spu_cpu_has(self->cpu, insn))
        return NULL;
    SpuHandler handler = self->flags & SPU_MACHINE_PLAIN ? NULL : spu_accelerated_handler(insn->op);
    for (gsize i = 0; i < G_N_ELEMENTS(tables) && !handler; i++)
        handler = tables[i][insn->op];
    return handler;
}

static void decode_word(SpuMachine *self, guint32 address)
{
    SpuInsn insn = spu_insn_decode(spu_core_word(&self->core, address));
    guint32 target = spu_insn_target(&insn, address);
    SpuOperation *op = &self->core.operations[address / 4];
    *op = (SpuOperation){
        .run = choose_handler(self, &insn),
        .rt = insn.rt,
        .ra = insn.ra,
        .rb = insn.rb,
        .rc = insn.rc,
        .immediate = target == SPU_NO_ADDRESS ? insn.immediate : (gint32)target,
    };
    self->steps[address / 4] = spu_step_make(&insn, address);
    const SpuWord *original = spu_program_word(self->program, address);
    if (original->kind == SPU_WORD_OUTSIDE || original->insn.word != insn.word)
        self->steps[address / 4].origin = SPU_NO_ADDRESS;
    if (insn.unit == SPU_UNIT_LS)
        op->watched_bits = spu_watch_bits(self, address);
}

static const SpuInsn *decoded_at(SpuMachine *self, guint32 address)
{
    guint8 *guard = &self->core.guards[address / SPU_QUAD_BYTES];
    if (!(*guard & SPU_GUARD_CODE)) {
        for (guint i = 0; i < WORDS_PER_QUAD; i++)
            decode_word(self, address - address % SPU_QUAD_BYTES + 4 * i);
        *guard |= SPU_GUARD_CODE;
    }
    return &self->steps[address / 4].insn;
}

static guint32 flags_of_last(const SpuInsn *insn)
{
    if (insn->write == SPU_REGISTER_STACK && !spu_insn_reads(insn, SPU_REGISTER_STACK))
        return SPU_BLOCK_PLACES_STACK;
    if (insn->flags & (SPU_IS_CALL | SPU_IS_INDIRECT))
        return SPU_BLOCK_MAY_CALL_OR_RETURN;
    return insn->op == SPU_OP_HBR ? SPU_BLOCK_HINTS_INDIRECTLY : 0;
}

void spu_decode_block(SpuMachine *self, guint32 address)
{
    SpuCodeBlock block = {.serial = ++self->last_serial};
    guint most = MIN(SPU_MAX_BLOCK_LENGTH, SPU_N_WORDS - address / 4);
    for (bool ends = false; !ends && block.count < most; block.count++) {
        const SpuInsn *insn = decoded_at(self, address + 4 * block.count);
        bool is_system = !self->core.operations[address / 4 + block.count].run;
        if (is_system && block.count)
            break;
        block.flags = is_system ? SPU_BLOCK_IS_SYSTEM : flags_of_last(insn);
        ends = block.flags || insn->unit == SPU_UNIT_BR;
    }
    if (self->flags & SPU_MACHINE_WATCHED)
        block.flags |= SPU_BLOCK_IS_NEW;
    self->blocks[address / 4] = block;
    spu_traps_mark_block(self, address);
}

void spu_decode_forget(SpuMachine *self, guint32 address)
{
    guint first = address / SPU_QUAD_BYTES * WORDS_PER_QUAD;
    self->core.guards[address / SPU_QUAD_BYTES] &= ~SPU_GUARD_CODE;
    for (guint word = first - MIN(first, SPU_MAX_BLOCK_LENGTH); word < first + WORDS_PER_QUAD; word++)
        if (word + self->blocks[word].count > first)
            self->blocks[word] = (SpuCodeBlock){0};
}

void spu_decode_forget_all(SpuMachine *self)
{
    for (gsize quad = 0; quad < SPU_N_QUADS; quad++) {
        if (self->core.guards[quad] & SPU_GUARD_CODE) {
            memset(&self->blocks[quad * WORDS_PER_QUAD], 0, WORDS_PER_QUAD * sizeof(SpuCodeBlock));
            self->core.guards[quad] &= ~SPU_GUARD_CODE;
        }
    }
}
