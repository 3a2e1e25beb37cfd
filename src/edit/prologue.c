#include "edit/prologue.h"

bool spu_label_is_way_in(const SpuProgram *program, const SpuSymbol *label, guint32 closing_branch)
{
    for (guint i = 0; i < program->n_relocations; i++) {
        const SpuRelocation *relocation = &program->relocations[i];
        bool is_hint = spu_program_is_code(program, relocation->offset) &&
                       spu_program_insn(program, relocation->offset)->flags & SPU_IS_HINT;
        if (&program->symbols[relocation->symbol] == label && relocation->offset != closing_branch && !is_hint)
            return true;
    }
    return label->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK | SPU_SYMBOL_FUNCTION);
}

const SpuStatement *spu_prologue_anchor(const SpuProgram *program, const SpuLoop *loop)
{
    guint count;
    const SpuRelocation *closing = spu_program_relocations_at(program, loop->last, &count);
    gint32 label = closing && !closing->addend ? program->symbols[closing->symbol].statement : SPU_NONE;
    if (label == SPU_NONE || program->statements[label].kind != SPU_STATEMENT_LABEL ||
        program->statements[label].parent != SPU_NONE)
        return NULL;
    const SpuSymbol *other;
    for (guint nth = 0; (other = spu_program_label_at(program, loop->first, nth)); nth++)
        if (other->statement >= label && spu_label_is_way_in(program, other, loop->last))
            return NULL;

    /* Ahead of the directives that align the loop, and of the note that gives its pixels. */
    const SpuStatement *anchor = &program->statements[label];
    for (const SpuStatement *at = anchor; at-- > program->statements && at->parent == SPU_NONE;) {
        if (at->kind == SPU_STATEMENT_ALIGN || at->kind == SPU_STATEMENT_NOTE)
            anchor = at;
        else if (at->kind != SPU_STATEMENT_ANNOTATION)
            break;
    }
    return anchor;
}

/* An odd number of copies takes the place of a no-op just before them, or gets one more. */
static void keep_parity(SpuDraft *self, guint position, GArray *copies)
{
    const SpuProgram *program = self->site->revision->program;
    SpuSlot *before = position ? spu_draft_slot(self, position - 1) : NULL;
    const SpuSlot *after = spu_draft_slot(self, position);
    if (copies->len % 2 == 0 ||
        (after->kind == SPU_SLOT_ALIGNMENT && program->statements[after->statement].alignment_power >= 3))
        return;
    if (before && spu_slot_is_spare(before, program)) {
        before->fate = SPU_FATE_REMOVED;
        return;
    }
    SpuSlot nop = spu_slot_new_nop(spu_padding_word(after->home + 4), after->home, SPU_SIDE_AHEAD);
    g_array_append_val(copies, nop);
}

void spu_draft_copy_to_prologue(SpuDraft *self, const SpuSpan *span)
{
    const SpuProgram *program = self->site->revision->program;
    const SpuStatement *anchor = spu_prologue_anchor(program, self->site->selection.loop);
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(SpuSlot));
    for (guint i = spu_draft_find(self, span->first); i <= spu_draft_find(self, span->last); i++) {
        SpuSlot copy = *spu_draft_slot(self, i);
        copy.fate = SPU_FATE_COPIED;
        copy.home = anchor->offset;
        copy.side = SPU_SIDE_AHEAD;
        if (copy.kind == SPU_SLOT_INSTRUCTION)
            g_array_append_val(copies, copy);
    }
    guint position = self->homes[(anchor->offset - self->site->first) / 4];
    while (spu_draft_slot(self, position)->statement < anchor - program->statements)
        position++;
    keep_parity(self, position, copies);
    self->prologue_anchor = anchor;
    g_array_insert_vals(self->slots, position, copies->data, copies->len);
}
