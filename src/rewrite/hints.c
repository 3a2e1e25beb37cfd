/* Places the hints that branches ask for, and keeps the old ones true. */
#include "rewrite/rewrite-private.h"
#include "semantics/facts.h"

#define REACH_BYTES (SPU_HINT_REACH_BYTES - 96) /* leaves room for the guards that come after */
#define IDEAL_LEAD_BYTES 160                    /* nearer its branch than this, a hint may stall it */
#define LEAD_SLACK_BYTES 16

static bool is_in_reach(guint32 hint, guint32 branch)
{
    gint32 distance = (gint32)(branch - hint);
    return branch != SPU_NO_ADDRESS && distance >= -SPU_HINT_REACH_BYTES && distance < SPU_HINT_REACH_BYTES;
}

static SpuSpot *spot_of(const SpuArrangement *self, guint32 address)
{
    guint index = spu_arrangement_find(self, address);
    return index < self->spots->len ? spu_spot_at(self, index) : NULL;
}

static void aim_like(SpuArrangement *self, SpuPiece *hint, const SpuPiece *branch)
{
    guint count;
    guint32 target = spu_program_target(self->program, branch->origin);
    const SpuRelocation *named = spu_program_relocations_at(self->rewrite.revision->program, branch->origin, &count);
    hint->target = branch->target;
    hint->addend = branch->addend;
    if (hint->target || branch->insn.flags & SPU_IS_INDIRECT)
        return;
    if (count &&
        (target == SPU_NO_ADDRESS || self->rewrite.revision->program->symbols[named->symbol].flags & SPU_SYMBOL_WEAK)) {
        hint->target = spu_rewrite_symbol(&self->rewrite, named->symbol);
        hint->addend = named->addend;
    } else if (target != SPU_NO_ADDRESS) {
        hint->target = spu_rewrite_place(&self->rewrite, target);
    }
}

static void retire(SpuArrangement *self, SpuSpot *hint)
{
    if (hint->state != SPU_SPOT_NEW && hint->piece.origin != SPU_NO_ADDRESS)
        g_ptr_array_add(self->notes,
                        spu_phrase_new(N_("The hint on line %u could no longer reach its branch, and is now "
                                          "an lnop."),
                                       spu_program_line(self->program, hint->old)));
    hint->piece = spu_piece_of_word(SPU_WORD_LNOP);
    hint->state = hint->state == SPU_SPOT_OLD ? SPU_SPOT_CHANGED : hint->state;
}

static bool counts_its_way(const SpuProgram *program, guint32 hint)
{
    guint count;
    const SpuRelocation *relocations = spu_program_relocations_at(program, hint, &count);
    for (guint i = 0; i < count; i++)
        if (program->symbols[relocations[i].symbol].flags & SPU_SYMBOL_ANONYMOUS || relocations[i].addend)
            return true;
    return count == 0;
}

static bool has_shifted(const SpuArrangement *self, const SpuSpot *hint, guint32 old, guint32 now)
{
    return old != SPU_NO_ADDRESS && old - hint->old != now - hint->address && counts_its_way(self->program, hint->old);
}

static bool is_replaced(const SpuArrangement *self, guint32 old)
{
    for (guint i = 0; i < self->rewrite.stretches->len; i++)
        if (spu_stretch_covers(self->rewrite.stretches->pdata[i], old))
            return true;
    return false;
}

/* An old hint follows its branch, and names what that names now. */
static void follow_branch(SpuArrangement *self, SpuSpot *hint)
{
    guint32 old = spu_program_hinted_branch(self->program, hint->piece.origin), now = spu_spot_hinted(self, hint);
    guint32 old_target = spu_program_target(self->program, hint->piece.origin);
    SpuSpot *branch = spot_of(self, now);
    if (old == SPU_NO_ADDRESS || !(spu_program_insn(self->program, old)->flags & SPU_IS_BRANCH))
        return;
    bool is_new = branch && branch->state != SPU_SPOT_OLD;
    bool is_like = !is_new || (spu_spot_flags(branch) & SPU_IS_BRANCH &&
                               !(spu_spot_flags(branch) & SPU_IS_INDIRECT) == (hint->piece.insn.op != SPU_OP_HBR));
    if (!is_like || now == SPU_NO_ADDRESS ||
        (is_new && ABS((gint32)(now - hint->address)) > REACH_BYTES &&
         (gint32)(now - hint->address) != (gint32)(old - hint->piece.origin))) {
        if (is_like && branch)
            branch->piece.wants_hint = true;
        retire(self, hint);
        return;
    }
    if (is_new && !hint->piece.target)
        aim_like(self, &hint->piece, &branch->piece);
    if (hint->state == SPU_SPOT_OLD && (is_new || is_replaced(self, old_target)))
        hint->state = SPU_SPOT_CHANGED;
}

static bool cancels_hint(const SpuSpot *spot)
{
    return spu_spot_flags(spot) & (SPU_IS_HINT | SPU_IS_CALL | SPU_IS_SYNC | SPU_IS_STOP) || spot->piece.wants_hint;
}

/* The nearest hint before the branch at @index, if that is its own. */
static bool has_hint(const SpuArrangement *self, guint index, bool passes_others)
{
    guint32 branch = spu_spot_at(self, index)->address;
    while (index-- > 0 && is_in_reach(spu_spot_at(self, index)->address, branch)) {
        const SpuSpot *spot = spu_spot_at(self, index);
        if (spu_spot_hinted(self, spot) == branch)
            return true;
        if (!passes_others && (spu_spot_flags(spot) & SPU_IS_HINT || spot->piece.wants_hint))
            break;
    }
    return false;
}

static bool is_entered(const SpuArrangement *self, const SpuSpot *label)
{
    const SpuBlock *block = label->piece.target ? NULL : spu_flow_block_at(self->revision->analysis->flow, label->old);
    if (block && block->first == label->old && block->is_entry)
        return true;
    for (guint i = 0; i < self->spots->len; i++)
        if (spu_spot_flags(spu_spot_at(self, i)) & SPU_IS_BRANCH &&
            spu_spot_target(self, spu_spot_at(self, i)) == label->address)
            return true;
    return false;
}

/* The first address from which a hint would be executed on every way to the spot at @index, and last until there. */
static guint32 find_earliest(const SpuArrangement *self, guint index, const SpuSpot *branch, bool passes_branches)
{
    guint32 earliest = spu_spot_at(self, index)->address;
    while (index-- > 0) {
        const SpuSpot *spot = spu_spot_at(self, index);
        guint32 flags = spu_spot_flags(spot);
        if (cancels_hint(spot) || spot->is_data || spot->address + REACH_BYTES < branch->address ||
            (flags & SPU_IS_BRANCH && !(passes_branches && flags & SPU_IS_CONDITIONAL)) ||
            (spot->piece.kind == SPU_PIECE_LABEL && is_entered(self, spot)) ||
            (spu_spot_is_word(spot) && spu_spot_flags(branch) & SPU_IS_INDIRECT &&
             spot->piece.insn.write == branch->piece.insn.ra))
            break;
        earliest = spot->address;
    }
    return earliest;
}

/* Puts a label on the branch at *@index, unless it can be named as an old instruction. */
static SpuPiece make_hint(SpuArrangement *self, guint *index)
{
    const SpuSpot *branch = spu_spot_at(self, *index);
    bool is_indirect = spu_spot_flags(branch) & SPU_IS_INDIRECT;
    SpuPiece hint = spu_piece_of_word(spu_ops[is_indirect ? SPU_OP_HBR : SPU_OP_HBRR].base_word);
    if (is_indirect)
        hint.insn = spu_insn_with_operand(&hint.insn, SPU_OPERAND_RA, branch->piece.insn.ra);
    aim_like(self, &hint, &branch->piece);
    if (spu_arrangement_word(self, branch->piece.origin) == branch->address &&
        is_replaced(self, branch->piece.origin)) {
        hint.hinted = spu_rewrite_place(&self->rewrite, branch->piece.origin);
        return hint;
    }
    SpuSpot label = spu_spot_beside(branch, spu_piece_make(SPU_PIECE_LABEL));
    hint.hinted = label.piece.target = spu_rewrite_minor_label(&self->rewrite, "branch");
    g_array_insert_val(self->spots, (*index)++, label);
    spu_arrangement_lay_out(self);
    return hint;
}

/* The first of the labels, comments and alignments that head the loop at @top; past any that enters a function. */
static guint find_head(const SpuArrangement *self, guint32 top)
{
    guint index = spu_arrangement_find(self, top);
    const SpuStretch *stretch = spu_spot_at(self, index)->stretch;
    while (stretch && index > 0 && !spu_spot_is_word(spu_spot_at(self, index - 1)) &&
           spu_spot_at(self, index - 1)->stretch == stretch)
        index--;
    return index;
}

/* New branches into the loop from outside come by its hint too. */
static void hint_at_head(SpuArrangement *self, SpuPiece hint, guint32 top, guint32 branch, bool takes_ways_in)
{
    guint head = find_head(self, top);
    SpuSpot label = spu_spot_beside(spu_spot_at(self, head), spu_piece_make(SPU_PIECE_LABEL));
    label.piece.target = spu_rewrite_minor_label(&self->rewrite, "enter");
    for (guint i = 0; takes_ways_in && i < self->spots->len; i++) {
        SpuSpot *spot = spu_spot_at(self, i);
        if (spot->state != SPU_SPOT_OLD && spu_spot_flags(spot) & SPU_IS_BRANCH && spu_spot_target(self, spot) == top &&
            (spot->address < top || spot->address > branch))
            spot->piece.target = label.piece.target;
    }
    spu_arrangement_insert_pair(self, head, hint);
    g_array_insert_val(self->spots, head, label);
    spu_arrangement_lay_out(self);
}

static bool is_entered_from_outside(const SpuArrangement *self, guint32 top, guint32 branch)
{
    for (guint i = 0; i < self->spots->len; i++) {
        const SpuSpot *spot = spu_spot_at(self, i);
        if (spu_spot_flags(spot) & SPU_IS_BRANCH && (spot->address < top || spot->address > branch) &&
            spu_spot_target(self, spot) == top)
            return true;
    }
    return false;
}

/* A hint that nothing in the loop cancels is given once, ahead of it. */
static bool hint_loop(SpuArrangement *self, guint index, SpuPiece hint)
{
    const SpuSpot *branch = spu_spot_at(self, index);
    guint32 top = spu_spot_target(self, branch), address = branch->address;
    if (top > address || top < self->first || address - top > REACH_BYTES || spu_spot_flags(branch) & SPU_IS_CALL)
        return false;
    guint head = find_head(self, top);
    for (guint i = head; i < index; i++)
        if (cancels_hint(spu_spot_at(self, i)) || spu_spot_at(self, i)->is_data)
            return false;
    const SpuSpot *first = spu_spot_at(self, head);
    bool starts_stretch = head == 0 || first[-1].stretch != first->stretch || !first->stretch;
    /* Before a stretch's first label is outside it, and what is put there must be outside the loop too. */
    bool has_own_label = first->stretch && (first->piece.kind != SPU_PIECE_INSTRUCTION);
    guint before = head;
    while (starts_stretch && !has_own_label && before > 0 && !spu_spot_is_word(spu_spot_at(self, before - 1)))
        before--;
    guint32 earliest = find_earliest(self, before, branch, false), end = spu_spot_at(self, before)->address;
    if (has_own_label && (earliest == end || is_entered_from_outside(self, top, address))) {
        hint_at_head(self, hint, top, address, !has_hint(self, index, true));
        return true;
    }
    if (earliest == end || (!has_own_label && is_entered_from_outside(self, top, address)))
        return false;
    if (spu_arrangement_put_odd(self, hint, earliest, end - 4, false) != SPU_NO_ADDRESS)
        return true;
    if (has_own_label)
        hint_at_head(self, hint, top, address, false);
    return has_own_label;
}

static void hint_branch(SpuArrangement *self, guint index)
{
    SpuPiece hint = make_hint(self, &index);
    if ((!hint.target && hint.insn.op != SPU_OP_HBR) || hint_loop(self, index, hint))
        return;
    const SpuSpot *branch = spu_spot_at(self, index);
    guint32 earliest = find_earliest(self, index, branch, true);
    if (branch->address - earliest < 4 * SPU_HINT_DISTANCE)
        return;
    guint32 latest = MIN(branch->address - 4 * (SPU_HINT_DISTANCE - 1),
                         MAX(branch->address - MIN(branch->address, IDEAL_LEAD_BYTES), earliest + LEAD_SLACK_BYTES));
    spu_arrangement_put_odd(self, hint, earliest, latest, false);
}

void spu_arrangement_hint(SpuArrangement *self)
{
    for (guint i = 0; i < self->spots->len; i++) {
        SpuSpot *spot = spu_spot_at(self, i);
        if (spu_spot_flags(spot) & SPU_IS_HINT && !spot->piece.hinted)
            follow_branch(self, spot);
    }
    for (guint i = 0; i < self->spots->len; i++) {
        guint count = self->spots->len;
        if (spu_spot_at(self, i)->piece.wants_hint && spu_spot_flags(spu_spot_at(self, i)) & SPU_IS_BRANCH &&
            !has_hint(self, i, false))
            hint_branch(self, i);
        i += self->spots->len - count;
    }
}

void spu_arrangement_retire_far_hints(SpuArrangement *self)
{
    for (guint i = 0; i < self->spots->len; i++) {
        SpuSpot *spot = spu_spot_at(self, i);
        if (!(spu_spot_flags(spot) & SPU_IS_HINT))
            continue;
        guint32 old = spu_program_hinted_branch(self->program, spot->piece.origin), now = spu_spot_hinted(self, spot);
        if (!is_in_reach(spot->address, now) && (old != SPU_NO_ADDRESS || spot->piece.hinted))
            retire(self, spot);
        else if (spot->state == SPU_SPOT_OLD &&
                 (has_shifted(self, spot, old, now) ||
                  has_shifted(self, spot, spu_program_target(self->program, spot->old), spu_spot_target(self, spot))))
            spot->state = SPU_SPOT_CHANGED;
    }
}
