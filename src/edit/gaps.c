#include "edit/gaps.h"

static gint32 outermost(const SpuProgram *program, const SpuSlot *slot)
{
    return spu_statement_within(program, slot->statement, SPU_NONE);
}

static bool is_plain(const SpuProgram *program, const SpuSlot *slot)
{
    return slot->statement != SPU_NONE && program->statements[slot->statement].parent == SPU_NONE;
}

static bool can_follow(const SpuProgram *program, const SpuSlot *slot)
{
    if (slot->kind != SPU_SLOT_INSTRUCTION || slot->step.insn.flags & (SPU_IS_BRANCH | SPU_IS_STOP))
        return false;
    return is_plain(program, slot) || spu_anchor_after(program, slot->step.origin, SPU_NONE);
}

static bool can_precede(const SpuProgram *program, const SpuSlot *slot)
{
    if (slot->kind != SPU_SLOT_INSTRUCTION)
        return false;
    return (is_plain(program, slot) && !(slot->step.insn.flags & SPU_IS_BRANCH)) ||
           spu_anchor_before(program, slot->step.origin, SPU_NONE);
}

static void close_gap(const SpuDraft *draft, SpuGap *gap, guint end, const SpuSlot *previous, GArray *gaps)
{
    const SpuProgram *program = draft->site->revision->program;
    const SpuSlot *next = gap->ends_block ? NULL : spu_draft_slot(draft, end);
    bool is_inside_call = previous && next && outermost(program, previous) == outermost(program, next);
    gap->end = end;
    gap->can_follow = previous && !is_inside_call && can_follow(program, previous);
    gap->can_precede = next && !is_inside_call && can_precede(program, next);
    g_array_append_val(gaps, *gap);
    *gap = (SpuGap){.begin = end + !gap->ends_block, .nops = {SPU_NONE, SPU_NONE}};
}

GArray *spu_gaps_find(const SpuDraft *draft, guint32 first, guint32 last)
{
    const SpuRevision *revision = draft->site->revision;
    GArray *gaps = g_array_new(FALSE, FALSE, sizeof(SpuGap));
    guint begin = draft->homes[(first - draft->site->first) / 4],
          end = draft->homes[(last + 4 - draft->site->first) / 4];
    while (begin < end && spu_draft_slot(draft, begin)->side == SPU_SIDE_AHEAD)
        begin++;
    const SpuBlock *block = spu_flow_block_at(revision->analysis->flow, first);
    const SpuSlot *previous = NULL;
    SpuGap gap = {.begin = begin, .nops = {SPU_NONE, SPU_NONE}};
    for (guint i = begin; i < end; i++) {
        const SpuSlot *slot = spu_draft_slot(draft, i);
        const SpuBlock *own = spu_flow_block_at(revision->analysis->flow, slot->home);
        if (own != block && slot->side != SPU_SIDE_AHEAD) {
            gap.ends_block = true;
            close_gap(draft, &gap, i, previous, gaps);
            block = own;
            previous = NULL;
        }
        if (spu_slot_is_spare(slot, revision->program)) {
            gap.n_nops++;
            /* The lnop that stays is the one next to the instruction above, and the nop the one next to that below. */
            if (spu_insn_pipe(&slot->step.insn) == SPU_PIPE_EVEN || gap.nops[SPU_PIPE_ODD] == SPU_NONE)
                gap.nops[spu_insn_pipe(&slot->step.insn)] = (gint32)i;
        } else if (slot->fate != SPU_FATE_REMOVED) {
            close_gap(draft, &gap, i, previous, gaps);
            previous = slot;
        }
    }
    gap.ends_block = true;
    close_gap(draft, &gap, end, previous, gaps);
    return gaps;
}

static gint32 fitting_nop(const SpuGap *self, guint32 address)
{
    return self->nops[address & 4 ? SPU_PIPE_ODD : SPU_PIPE_EVEN];
}

int spu_gap_count_changes(const SpuGap *self, SpuGapChoice choice, guint32 address)
{
    if (choice == SPU_GAP_AS_IT_IS)
        return 0;
    if (choice == SPU_GAP_EMPTY)
        return self->n_nops ? (int)self->n_nops : -1;
    if (fitting_nop(self, address) != SPU_NONE)
        return self->n_nops > 1 ? (int)self->n_nops - 1 : -1;
    return self->can_follow || self->can_precede ? (int)self->n_nops + 1 : -1;
}

static void append_nop(guint32 address, const SpuSlot *neighbour, SpuSide side, GArray *slots)
{
    SpuSlot nop = spu_slot_new_nop(spu_padding_word(address), neighbour->home,
                                   neighbour->side == SPU_SIDE_AT ? side : neighbour->side);
    g_array_append_val(slots, nop);
}

void spu_gap_fill(const SpuGap *self, const SpuDraft *draft, SpuGapChoice choice, guint32 address, GArray *slots)
{
    gint32 kept = choice == SPU_GAP_ONE_NOP ? fitting_nop(self, address) : SPU_NONE;
    bool adds = choice == SPU_GAP_ONE_NOP && kept == SPU_NONE;
    /* A new no-op is written next to the instruction that it pairs with. */
    bool follows = self->can_follow && (address & 4 || !self->can_precede);
    if (adds && follows)
        append_nop(address, spu_draft_slot(draft, self->begin - 1), SPU_SIDE_AFTER, slots);
    for (guint i = self->begin; i < self->end; i++) {
        SpuSlot slot = *spu_draft_slot(draft, i);
        bool goes = choice != SPU_GAP_AS_IT_IS && (gint32)i != kept;
        if (goes && slot.fate == SPU_FATE_ADDED)
            continue;
        if (goes)
            slot.fate = SPU_FATE_REMOVED;
        g_array_append_val(slots, slot);
    }
    if (adds && !follows)
        append_nop(address, spu_draft_slot(draft, self->end), SPU_SIDE_BEFORE, slots);
}
