/* Carries out a move that nothing stands in the way of. */
#include "edit/expansions.h"
#include "edit/move-private.h"
#include "edit/prologue.h"
#include "rewrite/clipping.h"

/* In a longer block, only the no-ops this near a move are laid out again. */
#define WHOLE_BLOCK_BYTES 2048
#define MARGIN_BYTES 256

static bool is_padding(const SpuProgram *program, guint32 address)
{
    return spu_program_word(program, address)->kind == SPU_WORD_PADDING;
}

SpuPlace spu_drag_resolve(const SpuDrag *self, SpuPlace place)
{
    const SpuProgram *program = self->revision->program;
    const SpuBlock *block = spu_flow_block_at(self->revision->analysis->flow, place.address);
    if (!is_padding(program, place.address))
        return (SpuPlace){place.kind == SPU_PLACE_FILL ? SPU_PLACE_BEFORE : place.kind, place.address};
    guint32 above = place.address, below = place.address;
    while (above > block->first && is_padding(program, above))
        above -= 4;
    while (below < block->last && is_padding(program, below))
        below += 4;
    if (place.kind == SPU_PLACE_PREVIOUS_ITERATION)
        return (SpuPlace){place.kind, below};
    bool goes_below = is_padding(program, above) || (place.kind == SPU_PLACE_AFTER && !is_padding(program, below));
    return goes_below ? (SpuPlace){SPU_PLACE_BEFORE, below} : (SpuPlace){SPU_PLACE_AFTER, above};
}

static const SpuStatement *statement_beside(const SpuDrag *self, SpuPlace place)
{
    const SpuProgram *program = self->revision->program;
    return &program->statements[spu_statement_within(program, spu_program_word(program, place.address)->statement,
                                                     self->span.parent)];
}

bool spu_drag_place_in(const SpuDrag *self, const SpuInstance *instance, SpuPlace place, SpuPlace *own)
{
    SpuSpan twin;
    *own = place;
    if (self->span.parent == SPU_NONE)
        return true;
    if (!spu_span_find_twin(self->revision->program, &instance->span, statement_beside(self, place), &twin))
        return false;
    own->address = place.kind == SPU_PLACE_AFTER ? twin.last : twin.first;
    return instance->span.begin != self->span.begin || own->address == place.address;
}

const SpuReach *spu_instance_reach(const SpuInstance *self, SpuPlace place)
{
    if (place.kind == SPU_PLACE_PREVIOUS_ITERATION)
        return &self->reaches[SPU_WAY_AROUND];
    return &self->reaches[spu_place_rank(place) <= 2 * self->span.first ? SPU_WAY_UP : SPU_WAY_DOWN];
}

static void rewrite(SpuDraft *draft, const SpuReach *reach, guint32 rank)
{
    for (guint i = 0; i < reach->rewrites->len; i++) {
        const SpuOffsetChange *change = &g_array_index(reach->rewrites, SpuOffsetChange, i);
        if (!spu_reach_passes(reach, rank, change->rank))
            continue;
        SpuSlot *slot = spu_draft_slot(draft, spu_draft_find(draft, change->access));
        slot->added_displacement += change->added;
        slot->step.insn =
            spu_insn_with_operand(&slot->step.insn, SPU_OPERAND_S14, slot->step.insn.immediate + change->added);
    }
}

/* The no-op goes to where the run was, so that nothing in between changes its half of a pair. */
static void trade_places(const SpuDrag *self, SpuDraft *draft, guint32 nop)
{
    SpuSlot *slot = spu_draft_slot(draft, spu_draft_find(draft, nop));
    if (!spu_slot_is_spare(slot, self->revision->program))
        return;
    SpuSlot added = spu_slot_new_nop(spu_padding_word(self->span.first), self->span.first, SPU_SIDE_BEFORE);
    slot->fate = SPU_FATE_REMOVED;
    g_array_insert_val(draft->slots, spu_draft_find(draft, self->span.first), added);
}

SpuDraft *spu_drag_draft(const SpuDrag *self, SpuPlace place)
{
    SpuDraft *draft = spu_draft_new(self->site);
    for (guint i = 0; i < self->instances->len; i++) {
        const SpuInstance *instance = &g_array_index(self->instances, SpuInstance, i);
        SpuPlace own;
        spu_drag_place_in(self, instance, spu_drag_resolve(self, place), &own);
        if (own.kind == SPU_PLACE_PREVIOUS_ITERATION) {
            rewrite(draft, &instance->reaches[SPU_WAY_UP], 0);
            spu_draft_copy_to_prologue(draft, &instance->span);
        }
        rewrite(draft, spu_instance_reach(instance, own), spu_place_rank(own));
        spu_draft_move(draft, &instance->span, own.address,
                       own.kind == SPU_PLACE_AFTER ? SPU_SIDE_AFTER : SPU_SIDE_BEFORE);
    }
    if (place.kind == SPU_PLACE_FILL && !is_padding(self->revision->program, place.address) &&
        self->span.parent == SPU_NONE)
        trade_places(self, draft, place.address);
    spu_draft_lay_out(draft);
    return draft;
}

void spu_drag_pad(const SpuDrag *self, SpuPlace place, SpuDraft **draft)
{
    const SpuFlow *flow = self->revision->analysis->flow;
    guint32 low = MIN(self->span.first, place.address), high = MAX(self->span.last, place.address);
    guint32 first = spu_flow_block_at(flow, low)->first, last = spu_flow_block_at(flow, high)->last;
    if (!(self->flags & SPU_MOVE_KEEP_PAIRS) || self->span.parent != SPU_NONE)
        return;
    if (last - first > WHOLE_BLOCK_BYTES) {
        first = low - MIN(low - first, MARGIN_BYTES);
        last = MIN(last, high + MARGIN_BYTES);
    }
    spu_draft_pad(draft, first, last);
}

static SpuEdit *write_definition(const SpuDrag *self, SpuPlace place)
{
    const SpuProgram *program = self->revision->program;
    bool with_comments = self->flags & SPU_MOVE_WITH_COMMENTS;
    SpuEdit *edit = spu_edit_new();
    g_autoptr(GString) lines = g_string_new(NULL);
    for (gint32 i = self->span.begin; i < self->span.end; i = spu_statement_end(program, i)) {
        const SpuStatement *statement = &program->statements[i];
        if (statement->kind != SPU_STATEMENT_INSTRUCTION && statement->kind != SPU_STATEMENT_CALL)
            continue;
        g_autoptr(GString) more = spu_edit_cut(edit, self->revision, statement, statement, with_comments, NULL);
        g_string_append_len(lines, more->str, (gssize)more->len);
    }
    if (place.kind == SPU_PLACE_AFTER)
        spu_edit_paste_after(edit, self->revision, statement_beside(self, place), lines);
    else
        spu_edit_paste_before(edit, self->revision, spu_anchor_before(program, place.address, self->span.parent), lines,
                              with_comments);
    return edit;
}

static bool needs_proof(const SpuDrag *self, SpuPlace place, const SpuDraft *draft)
{
    const SpuFlow *flow = self->revision->analysis->flow;
    for (guint i = 0; i < draft->slots->len; i++)
        if (spu_draft_slot(draft, i)->added_displacement || spu_draft_slot(draft, i)->fate == SPU_FATE_COPIED)
            return true;
    return spu_flow_block_at(flow, place.address) != spu_flow_block_at(flow, self->span.first);
}

SpuChange *spu_drag_commit(const SpuDrag *self, SpuPlace place, const SpuDraft *draft, SpuMessages *messages)
{
    SpuEdit *edit = self->span.parent == SPU_NONE ? spu_draft_write(draft, self->flags & SPU_MOVE_WITH_COMMENTS)
                                                  : write_definition(self, spu_drag_resolve(self, place));
    SpuChange *change = spu_draft_commit(draft, edit, messages);
    if (!change)
        return NULL;
    change->needs_proof = needs_proof(self, place, draft);
    if (self->span.parent != SPU_NONE) {
        change->moved_first = spu_draft_word(draft, self->span.first);
        change->moved_last = spu_draft_word(draft, self->span.last);
    }
    return change;
}
