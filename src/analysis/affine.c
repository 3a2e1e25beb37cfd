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

/* Adds @factor times @addend to @sum. False if that has too many terms. */
static bool accumulate(SpuAffine *sum, const SpuAffine *addend, guint32 factor)
{
    const SpuAffine before = *sum;
    *sum = of_constant(before.constant + factor * addend->constant);
    for (guint i = 0, k = 0; i < before.n_terms || k < addend->n_terms;) {
        guint32 in_sum = i < before.n_terms ? before.terms[i].unknown : G_MAXUINT32;
        guint32 added = k < addend->n_terms ? addend->terms[k].unknown : G_MAXUINT32;
        guint32 total = (in_sum <= added ? before.terms[i++].factor : 0) +
                        (added <= in_sum ? factor * addend->terms[k++].factor : 0);
        if (!total)
            continue;
        if (sum->n_terms == SPU_AFFINE_TERMS)
            return false;
        sum->terms[sum->n_terms].unknown = MIN(in_sum, added);
        sum->terms[sum->n_terms++].factor = total;
    }
    return true;
}

/* The address that the operand of the instruction at @address names. False if it is a plain number. */
static inline bool find_named(const SpuProgram *program, guint32 address, SpuAffine *value)
{
    if (!spu_program_word(program, address)->is_relocated)
        return false;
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

/* False if the @value of @form has too many terms. */
static bool find_linear(const SpuAffineRegisters *registers, const SpuLinear *form, SpuAffine *value)
{
    if (form->n_terms == 1 && form->terms[0].factor == 1) {
        *value = registers->of[form->terms[0].reg];
        value->constant += form->constant;
        return true;
    }
    *value = of_constant(form->constant);
    for (guint i = 0; i < form->n_terms; i++)
        if (!accumulate(value, &registers->of[form->terms[i].reg], form->terms[i].factor))
            return false;
    return true;
}

void spu_affine_begin(SpuAffineRegisters *registers)
{
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        registers->of[reg] = of_unknown(reg);
}

SpuAffine spu_affine_access(const SpuAffineRegisters *registers, const SpuProgram *program, guint32 address)
{
    const SpuWord *word = spu_program_word(program, address);
    SpuLinear form = spu_linear_address(&word->insn, address);
    SpuAffine value;
    bool is_known = find_named(program, address, &value)
                        ? form.n_terms == 0
                        : !word->unknown_operand && find_linear(registers, &form, &value);
    if (!is_known)
        return of_unknown(FIRST_RESULT + address + 1);
    if (form.n_terms == 0 && (value.n_terms == 0 || aligned_section(program, &value)))
        value.constant &= -SPU_QUAD_BYTES;
    return value;
}

static bool find_result(const SpuAffineRegisters *registers, const SpuProgram *program, guint32 address,
                        SpuAffine *value)
{
    const SpuWord *word = spu_program_word(program, address);
    SpuLinear form;
    if (find_named(program, address, value))
        return spu_op_has_operand(word->insn.op, SPU_OPERAND_U18);
    return spu_linear_result(&word->insn, &form) && !word->unknown_operand && find_linear(registers, &form, value);
}

void spu_affine_execute(SpuAffineRegisters *registers, const SpuProgram *program, guint32 address)
{
    guint reg = spu_program_insn(program, address)->write;
    SpuAffine value;
    if (reg == SPU_NO_REGISTER)
        return;
    if (find_result(registers, program, address, &value))
        registers->of[reg] = value;
    else
        registers->of[reg] = of_unknown(FIRST_RESULT + address);
}

bool spu_affine_difference(const SpuAffine *a, const SpuAffine *b, guint32 *difference)
{
    *difference = b->constant - a->constant;
    bool is_same = a->n_terms == b->n_terms;
    for (guint i = 0; is_same && i < a->n_terms; i++)
        is_same = a->terms[i].unknown == b->terms[i].unknown && a->terms[i].factor == b->terms[i].factor;
    return is_same;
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
