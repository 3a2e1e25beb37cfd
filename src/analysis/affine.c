#include "analysis/affine.h"

#include "semantics/facts.h"

/* Unknowns past the registers: a result or address by its instruction's, the start of a section by its index, and then
 * by its index a symbol that another file may define. */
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

/* The address that the operand of the instruction at @address names. False if it is a plain number. */
static bool find_named(const SpuProgram *program, guint32 address, SpuAffine *value)
{
    guint count;
    const SpuRelocation *relocation = spu_program_relocations_at(program, address, &count);
    const SpuSymbol *symbol = count ? &program->symbols[relocation->symbol] : NULL;
    const SpuSection *section = symbol && symbol->section >= 0 ? &program->sections[symbol->section] : NULL;
    if (!symbol || program->fixed_addresses || (section && section->flags & SPU_SECTION_FIXED))
        return false;
    bool is_open = !section || symbol->flags & (SPU_SYMBOL_WEAK | SPU_SYMBOL_PROVIDED);
    *value = of_unknown(FIRST_SYMBOL +
                        (is_open ? program->n_sections + (guint32)relocation->symbol : (guint32)symbol->section));
    value->constant = (guint32)relocation->addend + (is_open ? 0 : symbol->value - section->address);
    return true;
}

/* The section that @value is a place in, if its start is that of a quadword. */
static const SpuSection *aligned_section(const SpuProgram *program, const SpuAffine *value)
{
    guint32 index = value->terms[0].unknown - FIRST_SYMBOL;
    bool is_in_section = value->n_terms == 1 && value->terms[0].factor == 1 && index < program->n_sections;
    return is_in_section && program->sections[index].alignment >= SPU_QUAD_BYTES ? &program->sections[index] : NULL;
}

static SpuAffine of_linear(const SpuAffineRegisters *registers, const SpuLinear *form, SpuAffine otherwise)
{
    SpuAffine sum = of_constant(form->constant);
    for (guint i = 0; i < form->n_terms; i++)
        sum = combine(&sum, &registers->of[form->terms[i].reg], form->terms[i].factor, otherwise);
    return sum;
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
    SpuLinear form = spu_linear_address(insn, address);
    SpuAffine value;
    if (!find_named(program, address, &value))
        value = spu_program_word(program, address)->unknown_operand ? opaque : of_linear(registers, &form, opaque);
    else if (form.n_terms > 0)
        return opaque;
    if (form.n_terms == 0 && (value.n_terms == 0 || aligned_section(program, &value)))
        value.constant &= -SPU_QUAD_BYTES;
    return value;
}

static SpuAffine of_result(const SpuAffineRegisters *registers, const SpuProgram *program, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    const SpuAffine opaque = of_unknown(FIRST_RESULT + address);
    SpuAffine named;
    SpuLinear form;
    if (find_named(program, address, &named))
        return spu_op_has_operand(insn->op, SPU_OPERAND_U18) ? named : opaque;
    return spu_linear_result(insn, &form) && !spu_program_word(program, address)->unknown_operand
               ? of_linear(registers, &form, opaque)
               : opaque;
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

bool spu_affine_are_apart(const SpuProgram *program, const SpuAffine *a, const SpuAffine *b)
{
    const SpuSection *one = aligned_section(program, a), *other = aligned_section(program, b);
    return one && other && a->constant < one->size && b->constant < other->size &&
           (one != other || a->constant / SPU_QUAD_BYTES != b->constant / SPU_QUAD_BYTES);
}

bool spu_affine_step(const SpuAffineRegisters *registers, guint32 unknown, guint32 *step)
{
    SpuAffine before = of_unknown(unknown);
    *step = 0;
    if (unknown >= FIRST_RESULT)
        return unknown >= FIRST_SYMBOL;
    return spu_affine_difference(&before, &registers->of[unknown], step);
}
