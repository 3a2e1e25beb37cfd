/* Follows registers in the order of the text, which is how a label is taken, added to and used. */
#include "edit/computed.h"

#include "isa/registers.h"

#define LOAD_OFFSET_REGISTER 126 /* GCC's */

typedef struct {
    guint32 base;
    bool is_code, has_offset;
    bool is_load_offset; /* position-independent code adds it to a label to get that same label */
} Pointer;

static Pointer of_label(const SpuProgram *program, guint32 address)
{
    guint count;
    const SpuRelocation *relocation = spu_program_relocations_at(program, address, &count);
    if (!relocation)
        return (Pointer){0};
    const SpuSymbol *symbol = &program->symbols[relocation->symbol];
    guint32 base = symbol->value + (guint32)relocation->addend;
    bool is_code = symbol->section >= 0 && !(symbol->flags & SPU_SYMBOL_FUNCTION) &&
                   spu_program_word(program, base)->kind == SPU_WORD_CODE;
    return (Pointer){.is_code = is_code, .base = base};
}

static Pointer of_result(const SpuProgram *program, const Pointer *pointers, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    Pointer a = pointers[insn->ra], b = pointers[insn->rb];
    switch (insn->op) {
    case SPU_OP_ILA:
        return of_label(program, address);
    case SPU_OP_BRSL:
        return (Pointer){.is_code = !spu_is_call(program, address), .base = address + 4};
    case SPU_OP_AI:
    case SPU_OP_ORI:
        return (Pointer){.is_code = a.is_code, .has_offset = a.has_offset || insn->immediate, .base = a.base};
    case SPU_OP_A:
        if (a.is_load_offset || insn->ra == LOAD_OFFSET_REGISTER)
            return b;
        if (b.is_load_offset || insn->rb == LOAD_OFFSET_REGISTER)
            return a;
        return (Pointer){.is_code = a.is_code != b.is_code, .has_offset = true, .base = a.is_code ? a.base : b.base};
    case SPU_OP_SF:
        if (a.is_code)
            return (Pointer){.is_load_offset = b.is_code && a.base == b.base};
        return (Pointer){.is_code = b.is_code, .has_offset = true, .base = b.base};
    default:
        return (Pointer){0};
    }
}

static Pointer used_by(const Pointer *pointers, const SpuInsn *insn)
{
    bool is_access = insn->flags & (SPU_IS_LOAD | SPU_IS_STORE);
    if (is_access && spu_op_has_operand(insn->op, SPU_OPERAND_RB))
        return pointers[pointers[insn->ra].is_code ? insn->ra : insn->rb];
    if (is_access && spu_op_has_operand(insn->op, SPU_OPERAND_BASE))
        return pointers[insn->ra];
    bool is_jump = insn->flags & SPU_IS_BRANCH && insn->flags & SPU_IS_INDIRECT;
    return is_jump && pointers[insn->ra].has_offset ? pointers[insn->ra] : (Pointer){0};
}

/* The label's block, those after it up to the next that a named branch enters, and those before it that nothing leads
 * to. */
static SpuComputedUse find_reach(const SpuAnalysis *analysis, guint32 user, guint32 base, const bool *is_reached)
{
    const SpuFlow *flow = analysis->flow;
    const SpuBlock *first = spu_flow_block_at(flow, base), *last = first, *other;
    while ((other = spu_flow_block_at(flow, first->first - 4)) && !other->n_predecessors && other->first > user &&
           !is_reached[other->first / 4])
        first = other;
    while ((other = spu_flow_block_at(flow, last->last + 4)) && !is_reached[other->first / 4] &&
           (!spu_program_label_at(analysis->program, other->first, 0) ||
            (!other->n_predecessors && !(spu_program_label_at(analysis->program, other->first, 0)->flags &
                                         (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_FUNCTION)))))
        last = other;
    return (SpuComputedUse){user, base, first->first, last->last};
}

GArray *spu_computed_uses_find(const SpuAnalysis *analysis)
{
    const SpuProgram *program = analysis->program;
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(SpuComputedUse));
    g_autofree bool *is_reached = g_new0(bool, program->n_words + 1);
    Pointer pointers[SPU_N_REGISTERS + 1] = {0};
    for (guint32 at = 0; at < 4 * program->n_words; at += 4) {
        const SpuInsn *insn = spu_program_insn(program, at);
        if (!spu_program_is_code(program, at))
            continue;
        Pointer used = used_by(pointers, insn);
        if (used.is_code && spu_program_is_code(program, used.base) && !is_reached[used.base / 4]) {
            SpuComputedUse use = find_reach(analysis, at, used.base, is_reached);
            memset(is_reached + use.first / 4, true, (use.last - use.first) / 4 + 1);
            g_array_append_val(uses, use);
        }
        if (insn->write != SPU_NO_REGISTER)
            pointers[insn->write] = of_result(program, pointers, at);
        if (spu_is_call(program, at))
            memset(pointers, 0, SPU_REGISTER_FIRST_SAVED * sizeof *pointers);
        else if (insn->op == SPU_OP_BI && insn->ra == SPU_REGISTER_LINK)
            memset(pointers, 0, sizeof pointers);
    }
    return uses;
}
