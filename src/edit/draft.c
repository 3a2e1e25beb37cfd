#include "edit/draft.h"

#include "base/search.h"
#include "rewrite/spacing.h"

SpuDraft *spu_draft_new_like(const SpuDraft *other, GArray *slots)
{
    guint count = (other->site->last - other->site->first) / 4 + 2;
    SpuDraft *self = g_new(SpuDraft, 1);
    *self = (SpuDraft){other->site, slots, other->prologue_anchor, g_new(guint32, count), g_new(guint, count), 0};
    spu_draft_lay_out(self);
    return self;
}

SpuDraft *spu_draft_new(SpuSite *site)
{
    return spu_draft_new_like(&(SpuDraft){.site = site}, g_array_copy(site->slots));
}

void spu_draft_free(SpuDraft *self)
{
    if (!self)
        return;
    g_array_unref(self->slots);
    g_free(self->addresses);
    g_free(self->homes);
    g_free(self);
}

guint spu_draft_find(const SpuDraft *self, guint32 address)
{
    guint index;
    SPU_LOWER_BOUND(index, self->slots->len,
                    spu_draft_slot(self, index)->home < address || (spu_draft_slot(self, index)->home == address &&
                                                                    spu_draft_slot(self, index)->side < SPU_SIDE_AT));
    return index;
}

static bool is_alignment_of(const SpuDraft *self, guint index, gint32 begin, gint32 end)
{
    const SpuSlot *slot = index < self->slots->len ? spu_draft_slot(self, index) : NULL;
    return slot && slot->kind == SPU_SLOT_ALIGNMENT && slot->statement >= begin && slot->statement < end;
}

/* The slots of @span, with the alignment directives that its calls have at their ends. */
static void find_span(const SpuDraft *self, const SpuSpan *span, guint *begin, guint *end)
{
    for (*begin = spu_draft_find(self, span->first); is_alignment_of(self, *begin - 1, span->begin, span->end);)
        --*begin;
    for (*end = spu_draft_find(self, span->last) + 1; is_alignment_of(self, *end, span->begin, span->end);)
        ++*end;
}

void spu_draft_move(SpuDraft *self, const SpuSpan *span, guint32 address, SpuSide side)
{
    const SpuProgram *program = self->site->revision->program;
    gint32 beside = spu_statement_within(program, spu_program_word(program, address)->statement, span->parent);
    g_autoptr(GArray) moved = g_array_new(FALSE, FALSE, sizeof(SpuSlot));
    SpuSpan anchor;
    guint begin, end;
    spu_span_of_statements(program, beside, beside, &anchor);
    find_span(self, &anchor, &begin, &end);
    guint position = side == SPU_SIDE_BEFORE ? begin : end;
    guint32 home = spu_draft_slot(self, side == SPU_SIDE_BEFORE ? begin : end - 1)->home;

    find_span(self, span, &begin, &end);
    for (guint i = begin; i < end; i++) {
        SpuSlot slot = *spu_draft_slot(self, i);
        if (slot.kind == SPU_SLOT_ALIGNMENT && program->statements[slot.statement].parent == span->parent)
            continue;
        spu_draft_slot(self, i)->fate = SPU_FATE_REMOVED;
        slot.fate = SPU_FATE_MOVED;
        slot.home = home;
        slot.side = side;
        g_array_append_val(moved, slot);
    }
    g_array_insert_vals(self->slots, position, moved->data, moved->len);
}

SpuSlot spu_slot_new_nop(guint32 word, guint32 home, SpuSide side)
{
    SpuInsn insn = spu_insn_decode(word);
    SpuSlot slot = {spu_step_make(&insn, 0), SPU_NONE, home, 0, SPU_SLOT_INSTRUCTION, SPU_FATE_ADDED, side};
    slot.step.origin = SPU_NO_ADDRESS;
    return slot;
}

bool spu_slot_is_spare(const SpuSlot *self, const SpuProgram *program)
{
    if (self->fate != SPU_FATE_KEPT)
        return self->fate == SPU_FATE_ADDED;
    return self->kind == SPU_SLOT_INSTRUCTION && spu_insn_is_nop(&self->step.insn) && self->statement != SPU_NONE &&
           program->statements[self->statement].parent == SPU_NONE &&
           program->statements[self->statement].kind == SPU_STATEMENT_INSTRUCTION;
}

guint32 spu_slot_size(const SpuSlot *self, const SpuProgram *program, guint32 address)
{
    if (self->fate == SPU_FATE_REMOVED)
        return 0;
    if (self->kind != SPU_SLOT_ALIGNMENT)
        return 4;
    const SpuStatement *statement = &program->statements[self->statement];
    guint32 size = -address & ((1u << statement->alignment_power) - 1);
    return statement->most_skipped && size > statement->most_skipped ? 0 : size;
}

void spu_draft_lay_out(SpuDraft *self)
{
    const SpuSite *site = self->site;
    guint count = (site->last - site->first) / 4 + 2, homed = 0;
    memset(self->addresses, 0xff, count * sizeof *self->addresses);
    self->end = site->first;
    for (guint i = 0; i < self->slots->len; i++) {
        SpuSlot *slot = spu_draft_slot(self, i);
        while (site->first + 4 * homed <= slot->home)
            self->homes[homed++] = i;
        slot->step.address = self->end;
        self->end += spu_slot_size(slot, site->revision->program, self->end);
        if (slot->kind != SPU_SLOT_ALIGNMENT && (slot->fate == SPU_FATE_KEPT || slot->fate == SPU_FATE_MOVED))
            self->addresses[(slot->step.origin - site->first) / 4] = slot->step.address;
    }
    while (homed < count)
        self->homes[homed++] = self->slots->len;
}

static guint32 follow_outside(const SpuDraft *self, guint32 address)
{
    return address < self->site->first || address == SPU_NO_ADDRESS ? address
                                                                    : address + self->end - (self->site->last + 4);
}

guint32 spu_draft_word(const SpuDraft *self, guint32 address)
{
    if (address < self->site->first || address > self->site->last)
        return follow_outside(self, address);
    return self->addresses[(address - self->site->first) / 4];
}

guint32 spu_draft_place(const SpuDraft *self, guint32 address)
{
    if (address < self->site->first || address > self->site->last)
        return follow_outside(self, address);
    guint index = self->homes[(address - self->site->first) / 4];
    while (index < self->slots->len && spu_draft_slot(self, index)->side == SPU_SIDE_AHEAD)
        index++;
    return index < self->slots->len ? spu_draft_slot(self, index)->step.address : self->end;
}

static bool follow(gconstpointer data, SpuSpacingEnd end, guint32 *lowest, guint32 *highest)
{
    *lowest = *highest = end.is_place ? spu_draft_place(data, end.address) : spu_draft_word(data, end.address);
    return *lowest != SPU_NO_ADDRESS;
}

bool spu_draft_keeps_spacings(const SpuDraft *self, SpuMessages *messages)
{
    SpuSite *site = self->site;
    if (!site->spacings)
        site->spacings = spu_spacings_find(site->revision, site->first, site->last);
    for (guint i = 0; i < site->spacings->len; i++) {
        const SpuSpacing *spacing = &g_array_index(site->spacings, SpuSpacing, i);
        if (!spu_spacing_holds(spacing, follow, self))
            return spu_spacing_refuse(spacing, site->revision->analysis, "unsafe-move", messages);
    }
    return true;
}
