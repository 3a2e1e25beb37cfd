#include "rewrite/span.h"

#include "base/search.h"

gint32 spu_statement_within(const SpuProgram *program, gint32 statement, gint32 parent)
{
    while (statement != SPU_NONE && program->statements[statement].parent != parent)
        statement = program->statements[statement].parent;
    return statement;
}

gint32 spu_statement_end(const SpuProgram *program, gint32 statement)
{
    gint32 end = statement + 1;
    while (end < (gint32)program->n_statements && program->statements[end].parent >= statement)
        end++;
    return end;
}

gint32 spu_statement_sibling(const SpuProgram *program, gint32 statement, int direction)
{
    const SpuStatement *self = &program->statements[statement];
    gint32 near = direction > 0 ? spu_statement_end(program, statement) : statement - 1;
    gint32 sibling =
        near < (gint32)program->n_statements ? spu_statement_within(program, near, self->parent) : SPU_NONE;
    if (sibling == SPU_NONE || program->statements[sibling].file != self->file)
        return SPU_NONE;
    const SpuStatement *other = &program->statements[sibling];
    return (direction > 0 ? other->begin >= self->end : other->end <= self->begin) ? sibling : SPU_NONE;
}

static bool is_written_instruction(const SpuProgram *program, guint32 address)
{
    return spu_program_word(program, address)->kind == SPU_WORD_CODE;
}

static bool trim_padding(const SpuProgram *program, guint32 *first, guint32 *last)
{
    while (*first < *last && !is_written_instruction(program, *first))
        *first += 4;
    while (*first < *last && !is_written_instruction(program, *last))
        *last -= 4;
    return *first <= *last && is_written_instruction(program, *first);
}

bool spu_span_of_statements(const SpuProgram *program, gint32 first, gint32 last, SpuSpan *span)
{
    const SpuStatement *a = &program->statements[first], *b = &program->statements[last];
    if (a->offset == SPU_NO_ADDRESS || a->section != b->section || b->offset + b->size < a->offset + 4)
        return false;
    *span =
        (SpuSpan){a->parent, first, spu_statement_end(program, last), a->offset & ~3u, (b->offset + b->size - 4) & ~3u};
    return trim_padding(program, &span->first, &span->last);
}

bool spu_span_find(const SpuProgram *program, guint32 first, guint32 last, SpuSpan *span, SpuMessages *messages)
{
    SpuPosition position = spu_program_position(program, first);
    if (!trim_padding(program, &first, &last))
        return spu_error(messages, "no-instruction", &position,
                         N_("this is padding or data, which cannot move; choose an instruction"));
    for (gint32 parent = SPU_NONE;;) {
        gint32 a = spu_statement_within(program, spu_program_word(program, first)->statement, parent);
        gint32 b = spu_statement_within(program, spu_program_word(program, last)->statement, parent);
        if (a <= b && spu_span_of_statements(program, a, b, span) && span->first == first && span->last == last)
            return true;
        if (a != b || program->statements[a].kind != SPU_STATEMENT_CALL)
            return spu_error(messages, "unsafe-move", &position,
                             N_("only a part of an expansion is chosen here; choose whole statements, or stay inside "
                                "one expansion"));
        parent = a;
    }
}

typedef enum { USED_AS_HINTED = 1, USED_OTHERWISE = 2 } LabelUse;

static guint find_uses(const SpuProgram *program, const SpuSymbol *label, guint32 from, guint32 to)
{
    guint uses = label->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK | SPU_SYMBOL_FUNCTION) ? USED_OTHERWISE : 0, index;
    SPU_LOWER_BOUND(index, program->n_relocations, program->relocations[index].offset < from);
    for (; index < program->n_relocations && program->relocations[index].offset <= to; index++) {
        const SpuRelocation *relocation = &program->relocations[index];
        if (&program->symbols[relocation->symbol] != label)
            continue;
        bool is_hinted = spu_relocation_names_hinted_branch(relocation->type) && !relocation->addend;
        uses |= is_hinted ? USED_AS_HINTED : USED_OTHERWISE;
    }
    return uses;
}

static bool is_hinted_label(const SpuProgram *program, const SpuSymbol *label)
{
    return spu_program_insn(program, label->value)->flags & SPU_IS_BRANCH &&
           find_uses(program, label, label->value - MIN(label->value, SPU_HINT_REACH_BYTES),
                     label->value + SPU_HINT_REACH_BYTES) &
               USED_AS_HINTED;
}

/* Whether a label at @address that is a way in stands among the statements from @begin to before @end. */
static bool has_way_in(const SpuProgram *program, guint32 address, gint32 begin, gint32 end)
{
    const SpuSymbol *label;
    for (guint nth = 0; (label = spu_program_label_at(program, address, nth)); nth++)
        if (label->statement >= begin && label->statement < end &&
            find_uses(program, label, 0, SPU_LOCAL_STORE_SIZE) & USED_OTHERWISE)
            return true;
    return false;
}

static gint32 own_statement(const SpuProgram *program, guint32 address, gint32 parent, SpuSpan *span)
{
    gint32 own = spu_statement_within(program, spu_program_word(program, address)->statement, parent);
    return own != SPU_NONE && spu_span_of_statements(program, own, own, span) ? own : SPU_NONE;
}

const SpuStatement *spu_anchor_before(const SpuProgram *program, guint32 address, gint32 parent)
{
    SpuSpan span;
    gint32 anchor = own_statement(program, address, parent, &span);
    if (anchor == SPU_NONE || span.first != address)
        return NULL;
    const SpuSymbol *label;
    for (guint nth = 0; (label = spu_program_label_at(program, address, nth)); nth++) {
        if (label->statement == SPU_NONE || label->statement >= anchor || !is_hinted_label(program, label))
            continue;
        if (program->statements[label->statement].parent != parent)
            return NULL;
        anchor = label->statement;
    }
    return has_way_in(program, address, anchor, span.end) ? NULL : &program->statements[anchor];
}

const SpuStatement *spu_anchor_after(const SpuProgram *program, guint32 address, gint32 parent)
{
    SpuSpan span;
    gint32 anchor = own_statement(program, address, parent, &span);
    if (anchor == SPU_NONE || span.last != address || has_way_in(program, address + 4, anchor, span.end))
        return NULL;
    return &program->statements[anchor];
}

static const SpuSymbol *symbol_of(const SpuProgram *program, const SpuStatement *label)
{
    const SpuSymbol *symbol;
    for (guint nth = 0; (symbol = spu_program_label_at(program, label->offset, nth)); nth++)
        if (symbol->statement == label - program->statements)
            break;
    return symbol;
}

static bool is_branched_back_to(const SpuProgram *program, const SpuSymbol *label)
{
    guint index;
    SPU_LOWER_BOUND(index, program->n_relocations, program->relocations[index].offset < label->value);
    for (; index < program->n_relocations; index++)
        if (&program->symbols[program->relocations[index].symbol] == label &&
            spu_program_insn(program, program->relocations[index].offset)->flags & SPU_IS_BRANCH)
            return true;
    return false;
}

const SpuStatement *spu_anchor_ahead(const SpuProgram *program, guint32 address)
{
    const SpuStatement *anchor = spu_anchor_before(program, address, SPU_NONE), *at = anchor;
    bool has_passed_top = false;
    while (at && at-- > program->statements && at->parent == SPU_NONE) {
        const SpuSymbol *label = at->kind == SPU_STATEMENT_LABEL ? symbol_of(program, at) : NULL;
        bool is_top = label && is_branched_back_to(program, label);
        if (label && label->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK | SPU_SYMBOL_FUNCTION))
            return is_top && !has_passed_top ? NULL : anchor;
        if (label && has_passed_top && !is_top)
            break;
        has_passed_top |= is_top;
        if (label || at->kind == SPU_STATEMENT_ALIGN || (at->kind == SPU_STATEMENT_NOTE && g_ascii_isdigit(*at->text)))
            anchor = at;
        else if (at->kind != SPU_STATEMENT_ANNOTATION && at->kind != SPU_STATEMENT_NOTE)
            break;
    }
    return anchor;
}
