/* Feeds an arrangement to the pipeline engine. */
#include "rewrite/rewrite-private.h"

guint32 spu_arrangement_label(const SpuArrangement *self, SpuLabelId label)
{
    const SpuAim *aim = spu_rewrite_aim(&self->rewrite, label);
    if (aim->kind == SPU_AIM_PLACE)
        return spu_arrangement_place(self, aim->address);
    const SpuSymbol *symbol =
        aim->kind == SPU_AIM_SYMBOL ? &self->rewrite.revision->program->symbols[aim->symbol] : NULL;
    if (symbol)
        return symbol->section < 0 ? SPU_NO_ADDRESS : spu_arrangement_place(self, symbol->value);
    return label <= self->addresses->len ? g_array_index(self->addresses, guint32, label - 1) : SPU_NO_ADDRESS;
}

gint32 spu_arrangement_growth(const SpuArrangement *self)
{
    guint32 growth = self->new_end - self->end + self->annex_end - self->annex;
    for (SpuLabelId label = 1; label <= self->rewrite.aims->len; label++)
        growth += spu_rewrite_aim(&self->rewrite, label)->kind == SPU_AIM_CONSTANT ? SPU_QUAD_BYTES : 0;
    return (gint32)growth;
}

guint32 spu_spot_target(const SpuArrangement *self, const SpuSpot *spot)
{
    const SpuPiece *piece = &spot->piece;
    if (!spu_spot_is_word(spot) || spu_insn_target(&piece->insn, 0) == SPU_NO_ADDRESS)
        return SPU_NO_ADDRESS;
    if (piece->target) {
        guint32 address = spu_arrangement_label(self, piece->target);
        return address == SPU_NO_ADDRESS ? address : address + (guint32)piece->addend;
    }
    return piece->origin == SPU_NO_ADDRESS
               ? spu_insn_target(&piece->insn, spot->address)
               : spu_arrangement_place(self, spu_program_target(self->program, piece->origin));
}

guint32 spu_spot_hinted(const SpuArrangement *self, const SpuSpot *spot)
{
    if (!(spu_spot_flags(spot) & SPU_IS_HINT))
        return SPU_NO_ADDRESS;
    if (!spot->piece.hinted)
        return spu_arrangement_word(self, spu_program_hinted_branch(self->program, spot->piece.origin));
    const SpuAim *aim = spu_rewrite_aim(&self->rewrite, spot->piece.hinted);
    return aim->kind == SPU_AIM_PLACE ? spu_arrangement_word(self, aim->address)
                                      : spu_arrangement_label(self, spot->piece.hinted);
}

/* Also for the words that are only shifted, and for padding. */
static bool find_spot(const SpuArrangement *self, guint32 address, SpuSpot *spot)
{
    guint index = spu_arrangement_find(self, address);
    if (index < self->spots->len) {
        *spot = *spu_spot_at(self, index);
        if (!spu_spot_is_word(spot)) {
            guint32 old = spot->old - (spot->address + spu_spot_size(spot) - address);
            spot->piece = spu_piece_of_word(spu_padding_word(address));
            if (!spot->stretch && spu_program_word(self->program, old)->kind == SPU_WORD_PADDING)
                spot->piece.origin = old;
        }
        spot->address = address;
        return !spot->is_data;
    }
    guint32 old = spu_arrangement_unshift(self, address);
    *spot = (SpuSpot){spu_piece_make(SPU_PIECE_INSTRUCTION), address, old, .state = SPU_SPOT_OLD};
    spot->piece.insn = *spu_program_insn(self->program, old);
    spot->piece.origin = old;
    return address != SPU_NO_ADDRESS && spu_program_is_code(self->program, old);
}

static SpuStep step_of(const SpuArrangement *self, const SpuSpot *spot)
{
    SpuStep step = spu_step_make(&spot->piece.insn, spot->address);
    bool is_hint = spot->piece.insn.flags & SPU_IS_HINT;
    step.hint_branch = is_hint ? spu_spot_hinted(self, spot) : SPU_NO_ADDRESS;
    step.hint_target = is_hint ? spu_spot_target(self, spot) : SPU_NO_ADDRESS;
    step.origin = spot->piece.origin;
    return step;
}

bool spu_arrangement_step(const SpuArrangement *self, guint32 address, SpuStep *step)
{
    SpuSpot spot;
    if (!find_spot(self, address, &spot))
        return false;
    *step = step_of(self, &spot);
    return true;
}

void spu_arrangement_append_steps(const SpuArrangement *self, guint32 first, guint32 end, GArray *steps)
{
    guint index = spu_arrangement_find(self, first);
    for (guint32 at = first; at < end; at += 4) {
        while (index < self->spots->len && spu_spot_at(self, index)->address < at)
            index++;
        while (index < self->spots->len && spu_spot_size(spu_spot_at(self, index)) == 0)
            index++;
        const SpuSpot *spot = index < self->spots->len ? spu_spot_at(self, index) : NULL;
        SpuStep step;
        if (spot && spot->address == at && spu_spot_is_word(spot) && !spot->is_data)
            step = step_of(self, spot);
        else if (!spu_arrangement_step(self, at, &step))
            continue;
        g_array_append_val(steps, step);
    }
}

guint32 spu_arrangement_target(const SpuArrangement *self, guint32 address)
{
    SpuSpot spot;
    return find_spot(self, address, &spot) ? spu_spot_target(self, &spot) : SPU_NO_ADDRESS;
}

const SpuPiece *spu_arrangement_piece(const SpuArrangement *self, guint32 address)
{
    guint index = spu_arrangement_find(self, address);
    const SpuSpot *spot = index < self->spots->len ? spu_spot_at(self, index) : NULL;
    return spot && spot->state != SPU_SPOT_OLD && spu_spot_is_word(spot) ? &spot->piece : NULL;
}

static guint32 shifted(guint32 address, guint32 shift)
{
    return address == SPU_NO_ADDRESS ? address : address + shift;
}

SpuSteady spu_arrangement_time_loop(const SpuArrangement *self, guint32 top, guint32 branch, guint32 shift)
{
    g_autoptr(GArray) steps = g_array_sized_new(FALSE, FALSE, sizeof(SpuStep), (branch - top) / 4 + 1);
    SpuPass pass = {.hint_branch = SPU_NO_ADDRESS, .hint_target = top + shift};
    SpuStep step;
    for (guint32 at = top; at <= branch && spu_arrangement_step(self, at, &step); at += 4) {
        step.address += shift;
        step.hint_branch = shifted(step.hint_branch, shift);
        step.hint_target = shifted(step.hint_target, shift);
        g_array_append_val(steps, step);
    }
    for (guint i = 0; i < self->spots->len; i++)
        if (spu_spot_hinted(self, spu_spot_at(self, i)) == branch)
            pass.hint_branch = branch + shift;
    pass.steps = (const SpuStep *)(void *)steps->data;
    pass.n_steps = steps->len;
    return steps->len ? spu_steady_measure(self->revision->analysis->model.cpu, &pass) : (SpuSteady){0};
}

SpuSteady spu_arrangement_steady(const SpuArrangement *self, SpuLabelId top, guint32 shift)
{
    guint32 first = spu_arrangement_label(self, top), at = first;
    SpuSpot spot;
    while (find_spot(self, at, &spot) &&
           !(spu_spot_flags(&spot) & SPU_IS_BRANCH && spu_spot_target(self, &spot) == first))
        at += 4;
    return spu_arrangement_time_loop(self, first, at, shift);
}
