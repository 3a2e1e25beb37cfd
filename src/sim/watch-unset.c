/* Reads of registers that nothing has set. A register never becomes unset again, so a block needs looking at only
 * until it has nothing new to set. Compilers do read such registers where the value cannot matter: they save them,
 * copy them, and fill part of them. */
#include "sim/machine-private.h"

static bool is_set(const SpuSetRegisters *known, guint reg)
{
    return reg == SPU_NO_REGISTER || spu_registers_has(known->set, reg);
}

static bool cancels_itself(const SpuInsn *insn)
{
    switch (insn->op) {
    case SPU_OP_XOR:
    case SPU_OP_EQV:
    case SPU_OP_ANDC:
    case SPU_OP_ORC:
    case SPU_OP_SF:
    case SPU_OP_SFH:
    case SPU_OP_CEQ:
    case SPU_OP_CEQH:
    case SPU_OP_CEQB:
        return insn->ra == insn->rb;
    case SPU_OP_ANDI:
    case SPU_OP_ANDHI:
    case SPU_OP_ANDBI:
        return insn->immediate == 0;
    default:
        return false;
    }
}

static bool saves_register(const SpuInsn *insn)
{
    bool is_on_stack = spu_insn_reads(insn, SPU_REGISTER_STACK);
    return insn->flags & SPU_IS_STORE &&
           (is_on_stack || insn->rt < SPU_REGISTER_FIRST_ARGUMENT || insn->rt >= SPU_REGISTER_FIRST_SAVED);
}

/* Those that @insn needs and lacks. */
static SpuRegisters find_unset(const SpuSetRegisters *known, const SpuInsn *insn)
{
    SpuRegisters needed = {{0, 0}};
    if (spu_watch_is_copy(insn) || cancels_itself(insn) || insn->flags & (SPU_IS_HINT | SPU_IS_STOP))
        return needed;
    bool merges = insn->op == SPU_OP_SHUFB || insn->op == SPU_OP_SELB;
    if (merges && (is_set(known, insn->ra) || is_set(known, insn->rb))) {
        spu_registers_add(&needed, insn->rc);
    } else if (saves_register(insn)) {
        guint8 fields = spu_ops[insn->op].fields_read;
        spu_registers_add(&needed, fields & 1 << SPU_OPERAND_RA ? insn->ra : SPU_NO_REGISTER);
        spu_registers_add(&needed, fields & 1 << SPU_OPERAND_RB ? insn->rb : SPU_NO_REGISTER);
    } else {
        spu_registers_add_reads(&needed, insn);
    }
    return spu_registers_without(needed, known->set);
}

/* A copy of nothing is nothing, but only once, or a loop around it would be looked at for ever. */
static void learn(SpuSetRegisters *known, const SpuInsn *insn)
{
    bool is_empty =
        spu_watch_is_copy(insn) && !is_set(known, insn->ra) && !spu_registers_has(known->copied, insn->write);
    spu_registers_add(is_empty ? &known->copied : &known->set, insn->write);
}

static void warn(SpuMachine *machine, guint32 site, SpuRegisters unset)
{
    if (!spu_machine_wants_warning(machine, SPU_WARNING_UNSET_REGISTER, site))
        return;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        if (spu_registers_has(unset, reg))
            g_string_append_printf(names, "%s$%u", names->len ? ", " : "", reg);
    spu_machine_warn(
        machine, SPU_WARNING_UNSET_REGISTER, site,
        spu_phrase_or_in_window(
            spu_phrase_new(N_("this reads %s, which nothing has set; give it a value first, or with --reg if "
                              "it is an argument"),
                           names->str),
            spu_phrase_new(N_("this reads %s, which nothing has set; give it a value first, or in Set Up Run if it is "
                              "an argument"),
                           names->str)));
}

guint spu_watch_look_ahead(SpuMachine *machine, guint count)
{
    const SpuStep *steps = &machine->steps[machine->address / 4];
    SpuSetRegisters *known = &machine->watch.registers;
    SpuRegisters none = {{0, 0}}, unset = find_unset(known, &steps[0].insn);
    if (!spu_registers_equal(unset, none))
        warn(machine, machine->address, unset);
    known->set = spu_registers_union(known->set, unset);

    SpuSetRegisters later = *known;
    guint sound = 0;
    for (; sound < count && spu_registers_equal(find_unset(&later, &steps[sound].insn), none); sound++)
        learn(&later, &steps[sound].insn);
    return sound;
}

void spu_watch_look_back(SpuMachine *machine, guint32 address, guint count)
{
    SpuSetRegisters *known = &machine->watch.registers;
    bool is_settled = count == machine->blocks[address / 4].count;
    for (guint i = 0; i < count; i++) {
        const SpuInsn *insn = &machine->steps[address / 4 + i].insn;
        learn(known, insn);
        is_settled &= is_set(known, insn->write);
        spu_watch_executed(machine, address + 4 * i);
    }
    if (is_settled)
        machine->blocks[address / 4].flags &= ~SPU_BLOCK_IS_NEW;
}
