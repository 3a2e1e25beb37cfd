#include "document/fit.h"

#include "analysis/references.h"
#include "rewrite/lines.h"

static bool has_computed_jump(const SpuAnalysis *analysis, const SpuFunction *function)
{
    const SpuFlow *flow = analysis->flow;
    for (const SpuBlock *block = spu_flow_block_at(flow, function->first);
         block < flow->blocks + flow->n_blocks && block->first <= function->last; block++)
        if ((spu_program_insn(analysis->program, block->last)->flags & (SPU_IS_INDIRECT | SPU_IS_CALL)) ==
                SPU_IS_INDIRECT &&
            !block->returns)
            return true;
    return false;
}

/* Branches and hints follow their labels, so a place that only they lead to may move. */
static bool may_move(const SpuAnalysis *analysis, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(analysis->flow, address);
    const SpuFunction *function = spu_function_at(analysis, address);
    return block && address != function->first && !(block->is_entry && block->first == address) &&
           !has_computed_jump(analysis, function);
}

typedef struct {
    guint32 address; /* that it had */
    gint32 distance;
} Shift;

static void note_shift(Shift *first, guint32 was, guint32 is)
{
    if (was != is && was < first->address)
        *first = (Shift){was, (gint32)(is - was)};
}

static Shift find_shift(const SpuRevision *before, const SpuProgram *after)
{
    const SpuProgram *program = before->program;
    Shift first = {SPU_NO_ADDRESS, 0};
    for (const SpuSymbol *symbol = program->symbols; symbol < program->symbols + program->n_symbols; symbol++) {
        bool is_label =
            symbol->section >= 0 && !(symbol->flags & SPU_SYMBOL_ANONYMOUS) && !g_ascii_isdigit(*symbol->name);
        const SpuSymbol *now = is_label ? spu_program_find_symbol(after, symbol->name) : NULL;
        if (now && now->value != symbol->value && symbol->value < first.address &&
            !may_move(before->analysis, symbol->value))
            note_shift(&first, symbol->value, now->value);
    }
    /* Data at a section's end may have no label. Code there may grow, as far as the linker finds room. */
    for (guint i = 0; i < program->n_sections && program->n_sections == after->n_sections; i++) {
        const SpuSection *was = &program->sections[i], *is = &after->sections[i];
        if (was->flags & SPU_SECTION_CODE && was->size &&
            spu_program_word(program, was->address + was->size - 1)->kind == SPU_WORD_DATA)
            note_shift(&first, was->address + was->size, is->address + is->size);
    }
    return first;
}

/* The no-op that is nearest before what has moved, in the same function. 0 if there is none. */
static guint line_of_nop(const SpuRevision *after, guint32 moved)
{
    guint32 at = (moved - 4) & SPU_ADDRESS_MASK;
    const SpuFunction *function = spu_function_at(after->analysis, at);
    for (; function && at > function->first; at -= 4)
        if (spu_program_word(after->program, at)->kind == SPU_WORD_CODE &&
            spu_insn_is_nop(spu_program_insn(after->program, at)))
            return spu_program_line(after->program, at);
    return 0;
}

bool spu_check_fit(const SpuRevision *before, const SpuRevision *after, SpuMessages *messages)
{
    if (!before->program->fixed_addresses || !after->program->fixed_addresses)
        return true;
    Shift shift = find_shift(before, after->program);
    if (!shift.distance)
        return true;
    g_autoptr(SpuEdit) edit = spu_edit_between(before->source, after->source);
    gsize offset = edit->splices->len ? g_array_index(edit->splices, SpuSplice, 0).begin : 0;
    SpuPosition position = {.file = after->options.path, .line = spu_line_number(after->source, offset)};
    guint nop = line_of_nop(after, shift.address + (guint32)shift.distance);
    if (shift.distance < 0)
        return spu_error(messages, "does-not-fit", &position,
                         N_("this edit leaves a gap of %d bytes, and what is at 0x%x must stay there; fill the gap "
                            "with nop or lnop"),
                         -shift.distance, shift.address);
    if (nop)
        return spu_error(messages, "does-not-fit", &position,
                         N_("this edit needs %d more bytes, and what is at 0x%x must stay there; delete a no-op, such "
                            "as that on line %u"),
                         shift.distance, shift.address, nop);
    return spu_error(
        messages, "does-not-fit", &position,
        N_("this edit needs %d more bytes, and what is at 0x%x must stay there; take out as many before it"),
        shift.distance, shift.address);
}
