/* In a program whose addresses are fixed, code that has outgrown its place goes to an annex after the last section:
 *
 *     loop:   br      .Lloop_annex            .Lloop_annex:
 *             ... the old words, left whole           ... the new code
 *     next:                                           br      next
 *
 * The old words stay, so that a way into their middle still finds them. */
#include "analysis/room.h"
#include "rewrite/rewrite-private.h"

static SpuStretch *open_group(SpuArrangement *self, GPtrArray *groups, guint32 address)
{
    SpuStretch *group = g_new(SpuStretch, 1);
    *group = (SpuStretch){&self->rewrite, SPU_STRETCH_REPLACE, .first = address, .last = address,
                          .pieces = g_array_new(FALSE, FALSE, sizeof(SpuPiece))};
    g_ptr_array_add(groups, group);
    return group;
}

/* Every stretch becomes a replacement of its own, or joins the one that it touches. */
void spu_arrangement_group(SpuArrangement *self)
{
    GPtrArray *groups = self->own_stretches;
    SpuStretch *group = NULL;
    bool has_word = true;
    for (guint i = 0; i < self->rewrite.stretches->len; i++) {
        const SpuStretch *stretch = self->rewrite.stretches->pdata[i];
        bool is_insertion = stretch->kind == SPU_STRETCH_INSERT,
             follows = is_insertion && stretch->where != SPU_INSERT_BEFORE;
        guint32 word = is_insertion && stretch->where == SPU_INSERT_AHEAD ? stretch->first - 4 : stretch->first;
        bool joins = group && group->last == word && (follows || !has_word);
        if (!has_word && (!joins || follows))
            spu_stretch_keep(group, group->last, group->last);
        if (!joins)
            group = open_group(self, groups, word);
        if (!joins && follows)
            spu_stretch_keep(group, word, word);
        has_word = !is_insertion || follows;
        group->last = is_insertion ? word : stretch->last;
        g_array_append_vals(group->pieces, stretch->pieces->data, stretch->pieces->len);
    }
    if (!has_word)
        spu_stretch_keep(group, group->last, group->last);
    g_ptr_array_set_size(self->rewrite.stretches, 0);
    g_ptr_array_extend(self->rewrite.stretches, groups, NULL, NULL);
}

bool spu_arrangement_choose_annexed(SpuArrangement *self, bool takes_all)
{
    bool has_chosen = false;
    for (guint begin = 0, end; begin < self->spots->len; begin = end) {
        SpuStretch *stretch = (SpuStretch *)spu_spot_at(self, begin)->stretch;
        guint32 size = 0;
        for (end = begin; end < self->spots->len && spu_spot_at(self, end)->stretch == stretch; end++)
            size += spu_spot_size(spu_spot_at(self, end));
        if (stretch && !stretch->is_annexed && (takes_all || size > stretch->last + 4 - stretch->first))
            has_chosen = stretch->is_annexed = true;
    }
    return has_chosen;
}

static SpuPiece branch_to(SpuLabelId label)
{
    SpuPiece branch = spu_piece_of_word(spu_ops[SPU_OP_BR].base_word);
    branch.target = label;
    branch.wants_hint = true;
    return branch;
}

SpuPiece spu_annex_way_in(SpuArrangement *self, SpuStretch *stretch)
{
    stretch->entry = spu_rewrite_label(&self->rewrite, "annex");
    return branch_to(stretch->entry);
}

static void aim_inside(SpuArrangement *self, const SpuStretch *stretch, SpuPiece *piece)
{
    const SpuAim *aim = piece->target ? spu_rewrite_aim(&self->rewrite, piece->target) : NULL;
    guint32 old = !aim                         ? spu_program_target(self->program, piece->origin)
                  : aim->kind == SPU_AIM_PLACE ? aim->address
                                               : SPU_NO_ADDRESS;
    if (piece->insn.flags & (SPU_IS_BRANCH | SPU_IS_HINT) && spu_stretch_covers(stretch, old) &&
        !(piece->insn.flags & (SPU_IS_INDIRECT | SPU_IS_CALL)))
        piece->target = old == stretch->first ? stretch->entry : spu_rewrite_place(&self->rewrite, old);
}

/* The places in the stretch become labels of the annex, while the user's labels stay with the old words. */
void spu_annex_enclose(SpuArrangement *self, const SpuStretch *stretch, GArray *spots)
{
    bool falls_out = true;
    for (guint i = 0; i < spots->len; i++)
        if (spu_spot_is_word(&g_array_index(spots, SpuSpot, i)))
            aim_inside(self, stretch, &g_array_index(spots, SpuSpot, i).piece);
    for (guint i = 0; i < spots->len; i++) {
        SpuPiece *piece = &g_array_index(spots, SpuSpot, i).piece;
        if (piece->kind == SPU_PIECE_LABEL && !piece->target) {
            piece->target = spu_rewrite_place(&self->rewrite, piece->origin);
            g_hash_table_remove(self->rewrite.places, GUINT_TO_POINTER(piece->origin));
            *spu_rewrite_aim(&self->rewrite, piece->target) =
                (SpuAim){SPU_AIM_NEW, "part", .namesake = SPU_NO_ADDRESS, .noted = SPU_NO_ADDRESS, .is_minor = true};
            piece->origin = SPU_NO_ADDRESS;
        }
        if (piece->kind != SPU_PIECE_COMMENT)
            falls_out = (piece->insn.flags & (SPU_IS_BRANCH | SPU_IS_CONDITIONAL | SPU_IS_CALL)) != SPU_IS_BRANCH;
    }
    SpuSpot spot = {spu_piece_make(SPU_PIECE_LABEL), .old = stretch->first, .stretch = stretch, .state = SPU_SPOT_NEW};
    spot.piece.target = stretch->entry;
    g_array_prepend_val(spots, spot);
    spot.piece = branch_to(spu_rewrite_place(&self->rewrite, stretch->last + 4));
    if (falls_out)
        g_array_append_val(spots, spot);
}

guint32 spu_arrangement_constants(const SpuArrangement *self)
{
    return (self->annex_end + SPU_QUAD_BYTES - 1) & -SPU_QUAD_BYTES;
}

bool spu_arrangement_has_room(const SpuArrangement *self, SpuMessages *messages)
{
    guint32 end = spu_arrangement_constants(self);
    for (SpuLabelId label = 1; label <= self->rewrite.aims->len; label++)
        end += spu_rewrite_aim(&self->rewrite, label)->kind == SPU_AIM_CONSTANT ? SPU_QUAD_BYTES : 0;
    const SpuStretch *first = self->rewrite.stretches->len ? self->rewrite.stretches->pdata[0] : NULL;
    return end == self->annex || end <= spu_room(self->rewrite.revision->analysis)->end ||
           spu_refuse_writing(self->program, first ? first->first : 0,
                              spu_phrase_append(spu_phrase_new(N_("the new code does not fit.")),
                                                spu_room_describe(self->rewrite.revision->analysis)),
                              messages);
}
