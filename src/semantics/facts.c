#include "semantics/facts.h"

#define DISABLE_BIT 0x00080000u
#define ENABLE_BIT 0x00040000u

/* The immediate with which @op leaves its operand as it is has these bits zero, or, for an and, one. */
static bool is_neutral(const SpuInsn *insn)
{
    guint32 immediate = (guint32)insn->immediate;
    switch (insn->op) {
    case SPU_OP_AI:
    case SPU_OP_AHI:
    case SPU_OP_ORI:
    case SPU_OP_ORHI:
    case SPU_OP_XORI:
    case SPU_OP_XORHI:
        return immediate == 0;
    case SPU_OP_ORBI:
    case SPU_OP_XORBI:
        return immediate % 256 == 0;
    case SPU_OP_ANDI:
    case SPU_OP_ANDHI:
        return immediate == G_MAXUINT32;
    case SPU_OP_ANDBI:
        return immediate % 256 == 255;
    case SPU_OP_SHLI:
    case SPU_OP_ROTMI:
    case SPU_OP_ROTMAI:
        return immediate % 64 == 0;
    case SPU_OP_ROTI:
    case SPU_OP_SHLHI:
    case SPU_OP_ROTHMI:
    case SPU_OP_ROTMAHI:
    case SPU_OP_SHLQBYI:
    case SPU_OP_ROTQMBYI:
        return immediate % 32 == 0;
    case SPU_OP_ROTHI:
    case SPU_OP_ROTQBYI:
        return immediate % 16 == 0;
    case SPU_OP_SHLQBII:
    case SPU_OP_ROTQBII:
    case SPU_OP_ROTQMBII:
        return immediate % 8 == 0;
    case SPU_OP_OR:
    case SPU_OP_AND:
    case SPU_OP_SELB:
        return insn->ra == insn->rb;
    default:
        return false;
    }
}

guint spu_copy_source(const SpuInsn *insn)
{
    return is_neutral(insn) ? insn->ra : SPU_NO_REGISTER;
}

static SpuLinear of_one(guint32 constant, guint reg, guint32 factor)
{
    return (SpuLinear){constant, 1, {{reg, factor}}};
}

static SpuLinear of_two(const SpuInsn *insn, guint32 first_factor)
{
    return (SpuLinear){0, 2, {{insn->ra, first_factor}, {insn->rb, 1}}};
}

bool spu_linear_result(const SpuInsn *insn, SpuLinear *form)
{
    guint32 immediate = (guint32)insn->immediate;
    switch (insn->op) {
    case SPU_OP_IL:
    case SPU_OP_ILA:
        *form = (SpuLinear){.constant = immediate};
        return true;
    case SPU_OP_ILH:
        *form = (SpuLinear){.constant = (immediate & 0xffff) * 0x10001};
        return true;
    case SPU_OP_ILHU:
        *form = (SpuLinear){.constant = immediate << 16};
        return true;
    case SPU_OP_A:
        *form = of_two(insn, 1);
        return true;
    case SPU_OP_SF:
        *form = of_two(insn, G_MAXUINT32);
        return true;
    case SPU_OP_AI:
        *form = of_one(immediate, insn->ra, 1);
        return true;
    case SPU_OP_SFI:
        *form = of_one(immediate, insn->ra, G_MAXUINT32);
        return true;
    case SPU_OP_SHLI:
        *form = immediate & 32 ? (SpuLinear){0} : of_one(0, insn->ra, 1u << immediate % 32);
        return true;
    default:
        if (!is_neutral(insn))
            return false;
        *form = of_one(0, insn->ra, 1);
        return true;
    }
}

SpuLinear spu_linear_address(const SpuInsn *insn, guint32 address)
{
    if (spu_op_has_operand(insn->op, SPU_OPERAND_BASE))
        return of_one((guint32)insn->immediate, insn->ra, 1);
    if (spu_op_has_operand(insn->op, SPU_OPERAND_RB))
        return of_two(insn, 1);
    return (SpuLinear){.constant = spu_insn_target(insn, address)};
}

bool spu_branch_test(const SpuInsn *insn, SpuBranchTest *test)
{
    if (!(insn->flags & SPU_IS_CONDITIONAL) || spu_branches_on_event(insn))
        return false;
    /* The last two bits of the opcode say "halfword" and "not zero", in both families of branch. */
    guint bits = insn->word >> (insn->flags & SPU_IS_INDIRECT ? 21 : 24);
    *test = (SpuBranchTest){insn->rt, bits & 2 ? 16 : 32, !(bits & 1)};
    return true;
}

SpuOp spu_branch_for_test(SpuBranchTest test)
{
    if (test.bits == 16)
        return test.when_zero ? SPU_OP_BRHZ : SPU_OP_BRHNZ;
    return test.when_zero ? SPU_OP_BRZ : SPU_OP_BRNZ;
}

SpuInterruptEffect spu_interrupt_effect(const SpuInsn *insn)
{
    guint32 word = insn->flags & SPU_IS_INDIRECT ? spu_ops[insn->op].base_word : 0;
    return word & ENABLE_BIT    ? SPU_INTERRUPTS_ENABLED
           : word & DISABLE_BIT ? SPU_INTERRUPTS_DISABLED
                                : SPU_INTERRUPTS_KEPT;
}

bool spu_is_interrupt_return(const SpuInsn *insn)
{
    return insn->op == SPU_OP_IRET || insn->op == SPU_OP_IRETD || insn->op == SPU_OP_IRETE;
}

bool spu_branches_on_event(const SpuInsn *insn)
{
    return (insn->flags & SPU_IS_CALL) && (insn->flags & SPU_IS_CONDITIONAL);
}

SpuChannelUse spu_channel_use(const SpuInsn *insn)
{
    return insn->op == SPU_OP_RDCH     ? SPU_CHANNEL_READ
           : insn->op == SPU_OP_WRCH   ? SPU_CHANNEL_WRITTEN
           : insn->op == SPU_OP_RCHCNT ? SPU_CHANNEL_COUNTED
                                       : SPU_CHANNEL_UNUSED;
}

bool spu_is_computation(const SpuInsn *insn)
{
    return (insn->flags & SPU_IS_WRITES) && insn->unit != SPU_UNIT_CH &&
           !(insn->flags & (SPU_IS_LOAD | SPU_IS_BRANCH | SPU_IS_FPSCR));
}

bool spu_is_idle(const SpuInsn *insn)
{
    return spu_insn_is_nop(insn) || insn->unit == SPU_UNIT_HB;
}

bool spu_is_comparison(const SpuInsn *insn)
{
    switch (insn->op) {
    case SPU_OP_CEQ:
    case SPU_OP_CEQI:
    case SPU_OP_CEQH:
    case SPU_OP_CEQHI:
    case SPU_OP_CEQB:
    case SPU_OP_CEQBI:
    case SPU_OP_CGT:
    case SPU_OP_CGTI:
    case SPU_OP_CGTH:
    case SPU_OP_CGTHI:
    case SPU_OP_CGTB:
    case SPU_OP_CGTBI:
    case SPU_OP_CLGT:
    case SPU_OP_CLGTI:
    case SPU_OP_CLGTH:
    case SPU_OP_CLGTHI:
    case SPU_OP_CLGTB:
    case SPU_OP_CLGTBI:
    case SPU_OP_FCEQ:
    case SPU_OP_FCGT:
    case SPU_OP_FCMEQ:
    case SPU_OP_FCMGT:
        return true;
    default:
        return false;
    }
}

bool spu_is_bitwise(const SpuInsn *insn)
{
    switch (insn->op) {
    case SPU_OP_AND:
    case SPU_OP_ANDC:
    case SPU_OP_ANDI:
    case SPU_OP_ANDHI:
    case SPU_OP_ANDBI:
    case SPU_OP_OR:
    case SPU_OP_ORC:
    case SPU_OP_ORI:
    case SPU_OP_ORHI:
    case SPU_OP_ORBI:
    case SPU_OP_XOR:
    case SPU_OP_XORI:
    case SPU_OP_XORHI:
    case SPU_OP_XORBI:
    case SPU_OP_NAND:
    case SPU_OP_NOR:
    case SPU_OP_EQV:
    case SPU_OP_SELB:
        return true;
    default:
        return false;
    }
}

guint spu_count_data_operands(const SpuInsn *insn)
{
    switch (insn->op) {
    case SPU_OP_SELB:
    case SPU_OP_SHUFB:
        return 2;
    case SPU_OP_ROTQBY:
    case SPU_OP_ROTQBYI:
    case SPU_OP_ROTQBYBI:
    case SPU_OP_SHLQBY:
    case SPU_OP_SHLQBYI:
    case SPU_OP_ROTQMBY:
    case SPU_OP_ROTQMBYI:
        return 1;
    default:
        return 0;
    }
}
