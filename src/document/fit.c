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
    gint32 section; /* where it is in the new Object */
    guint32 offset;
} Shift;

static bool is_label(const SpuSymbol *symbol)
{
    return symbol->section >= 0 && !(symbol->flags & SPU_SYMBOL_ANONYMOUS) && !g_ascii_isdigit(*symbol->name);
}

static Shift find_shifted_label(const SpuRevision *before, const SpuObject *after)
{
    const SpuProgram *program = before->program;
    Shift first = {.address = SPU_NO_ADDRESS};
    for (guint i = 0; i < after->symbols->len; i++) {
        const SpuSymbol *is = &g_array_index(after->symbols, SpuSymbol, i);
        const SpuSymbol *was = is_label(is) ? spu_program_find_symbol(program, is->name) : NULL;
        if (!was || !is_label(was) || was->value >= first.address)
            continue;
        gint32 distance = (gint32)(is->value - (was->value - program->sections[was->section].address));
        if (distance && !may_move(before->analysis, was->value))
            first = (Shift){was->value, distance, is->section, is->value};
    }
    return first;
}

/* Data at a section's end may have no label. Code there may grow until it meets the next section. */
static Shift find_shifted_end(const SpuProgram *program, const SpuObject *after)
{
    for (const SpuSection *was = program->sections; was < program->sections + program->n_sections; was++) {
        guint32 end = was->address + was->size;
        guint32 limit = was + 1 < program->sections + program->n_sections ? was[1].address : SPU_LOCAL_STORE_SIZE;
        for (gint32 i = 0; was->flags & SPU_SECTION_CODE && was->size && i < (gint32)after->sections->len; i++) {
            const SpuSection *is = spu_object_section(after, i);
            guint32 size = spu_section_size(is);
            if (size == was->size || !g_str_equal(is->name, was->name))
                continue;
            if (spu_program_word(program, end - 1)->kind == SPU_WORD_DATA)
                return (Shift){end - 4, (gint32)(size - was->size), i, size};
            if (was->flags & SPU_SECTION_FIXED && was->address + size > limit)
                return (Shift){limit, (gint32)(was->address + size - limit), i, size};
        }
    }
    return (Shift){.address = SPU_NO_ADDRESS};
}

/* The no-op that is nearest to @line in the function that ends at what has moved. 0 if there is none. */
static guint line_of_nop(const SpuRevision *before, const SpuObject *after, Shift shift, guint line)
{
    guint nearest = 0;
    const SpuFunction *function = spu_function_at(before->analysis, (shift.address - 4) & SPU_ADDRESS_MASK);
    const GByteArray *bytes = spu_object_section(after, shift.section)->bytes;
    for (guint i = after->n_statements; function && i-- > 0;) {
        const SpuStatement *each = &after->statements[i];
        if (each->kind != SPU_STATEMENT_INSTRUCTION || each->section != shift.section || each->offset >= shift.offset ||
            shift.offset - each->offset > shift.address - function->first + (guint32)shift.distance)
            continue;
        SpuInsn insn = spu_insn_decode(spu_read_word(bytes->data + each->offset));
        if (spu_insn_is_nop(&insn) && (!nearest || ABS((int)each->line - (int)line) < ABS((int)nearest - (int)line)))
            nearest = each->line;
    }
    return nearest;
}

bool spu_check_fit(const SpuRevision *before, GBytes *source, const SpuObject *after, SpuMessages *messages)
{
    if (!before->program->fixed_addresses || !after->fixed_addresses)
        return true;
    Shift shift = find_shifted_label(before, after);
    if (!shift.distance)
        shift = find_shifted_end(before->program, after);
    if (!shift.distance)
        return true;
    g_autoptr(SpuEdit) edit = spu_edit_between(before->source, source);
    gsize offset = edit->splices->len ? g_array_index(edit->splices, SpuSplice, 0).begin : 0;
    SpuPosition position = {.file = after->files->pdata[0], .line = spu_line_number(source, offset)};
    guint nop = shift.distance > 0 ? line_of_nop(before, after, shift, position.line) : 0;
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
