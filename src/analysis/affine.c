#include "analysis/affine.h"

/* Unknowns past the registers: an undefined symbol by its index, and a result or address by its instruction's. */
#define FIRST_RESULT SPU_N_REGISTERS
#define FIRST_SYMBOL (FIRST_RESULT + SPU_LOCAL_STORE_SIZE)

static SpuAffine of_unknown(guint32 unknown)
{
    return (SpuAffine){.n_terms = 1, .terms = {{unknown, 1}}};
}

static SpuAffine of_constant(guint32 constant)
{
    return (SpuAffine){.constant = constant};
}

/* a + factor * b, or @otherwise if that has too many terms. */
static SpuAffine combine(const SpuAffine *a, const SpuAffine *b, guint32 factor, SpuAffine otherwise)
{
    SpuAffine sum = of_constant(a->constant + factor * b->constant);
    for (guint i = 0, k = 0; i < a->n_terms || k < b->n_terms;) {
        guint32 in_a = i < a->n_terms ? a->terms[i].unknown : G_MAXUINT32;
        guint32 in_b = k < b->n_terms ? b->terms[k].unknown : G_MAXUINT32;
        guint32 total = (in_a <= in_b ? a->terms[i++].factor : 0) + (in_b <= in_a ? factor * b->terms[k++].factor : 0);
        if (!total)
            continue;
        if (sum.n_terms == SPU_AFFINE_TERMS)
            return otherwise;
        sum.terms[sum.n_terms].unknown = MIN(in_a, in_b);
        sum.terms[sum.n_terms++].factor = total;
    }
    return sum;
}

/* The instruction's immediate, which is @known unless it names an undefined symbol. */
static SpuAffine of_immediate(const SpuProgram *program, guint32 address, guint32 known)
{
    guint count;
    if (!spu_program_word(program, address)->unknown_operand)
        return of_constant(known);
    const SpuRelocation *relocation = spu_program_relocations_at(program, address, &count);
    SpuAffine value = of_unknown(FIRST_SYMBOL + (guint32)relocation->symbol);
    value.constant = (guint32)relocation->addend;
    return value;
}

void spu_affine_begin(SpuAffineRegisters *registers)
{
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        registers->of[reg] = of_unknown(reg);
}

SpuAffine spu_affine_access(const SpuAffineRegisters *registers, const SpuProgram *program, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    const SpuAffine opaque = of_unknown(FIRST_RESULT + address + 1);
    if (spu_op_has_operand(insn->op, SPU_OPERAND_RB))
        return combine(&registers->of[insn->ra], &registers->of[insn->rb], 1, opaque);
    if (!spu_op_has_operand(insn->op, SPU_OPERAND_BASE))
        return of_immediate(program, address, spu_insn_target(insn, address) & ~15u);
    if (spu_program_word(program, address)->unknown_operand)
        return opaque;
    SpuAffine offset = of_constant((guint32)insn->immediate);
    return combine(&registers->of[insn->ra], &offset, 1, opaque);
}

static SpuAffine of_result(const SpuAffineRegisters *registers, const SpuProgram *program, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    const SpuAffine *ra = &registers->of[insn->ra], *rb = &registers->of[insn->rb];
    const SpuAffine opaque = of_unknown(FIRST_RESULT + address), zero = of_constant(0);
    const SpuAffine immediate = of_constant((guint32)insn->immediate);
    if (insn->op == SPU_OP_ILA)
        return of_immediate(program, address, immediate.constant);
    if (spu_program_word(program, address)->unknown_operand)
        return opaque;

    switch (insn->op) {
    case SPU_OP_IL:
        return immediate;
    case SPU_OP_A:
        return combine(ra, rb, 1, opaque);
    case SPU_OP_AI:
        return combine(ra, &immediate, 1, opaque);
    case SPU_OP_SF:
        return combine(rb, ra, G_MAXUINT32, opaque);
    case SPU_OP_SFI:
        return combine(&immediate, ra, G_MAXUINT32, opaque);
    case SPU_OP_SHLI:
        return insn->immediate < 32 ? combine(&zero, ra, 1u << insn->immediate, opaque) : opaque;
    case SPU_OP_ORI:
    case SPU_OP_ROTQBYI:
    case SPU_OP_SHLQBYI:
        return insn->immediate == 0 ? *ra : opaque;
    case SPU_OP_OR:
    case SPU_OP_AND:
        return insn->ra == insn->rb ? *ra : opaque;
    default:
        return opaque;
    }
}

void spu_affine_execute(SpuAffineRegisters *registers, const SpuProgram *program, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    if (insn->write != SPU_NO_REGISTER)
        registers->of[insn->write] = of_result(registers, program, address);
}

bool spu_affine_difference(const SpuAffine *a, const SpuAffine *b, guint32 *difference)
{
    *difference = b->constant - a->constant;
    return a->n_terms == b->n_terms && memcmp(a->terms, b->terms, a->n_terms * sizeof *a->terms) == 0;
}

bool spu_affine_step(const SpuAffineRegisters *registers, guint32 unknown, guint32 *step)
{
    SpuAffine before = of_unknown(unknown);
    *step = 0;
    if (unknown >= FIRST_RESULT)
        return unknown >= FIRST_SYMBOL;
    return spu_affine_difference(&before, &registers->of[unknown], step);
}
