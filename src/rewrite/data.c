/* Data among the code, such as GCC's tables of labels, is loaded by the quadword and may have no alignment of its own.
 * No-ops that nothing executes keep it at its place in a quadword. */
#include "rewrite/rewrite-private.h"
#include "rewrite/spacing.h"

static bool ends_run(const SpuSpot *spot)
{
    return (spu_spot_flags(spot) & (SPU_IS_BRANCH | SPU_IS_CONDITIONAL | SPU_IS_CALL)) == SPU_IS_BRANCH;
}

static void keep_in_quadword(SpuArrangement *self, guint32 old)
{
    guint index = spu_arrangement_find(self, spu_arrangement_word(self, old));
    if ((spu_arrangement_word(self, old) - old) % SPU_QUAD_BYTES == 0)
        return;
    while (index > 0 && !ends_run(spu_spot_at(self, index - 1)))
        index--;
    if (index == 0)
        return;
    SpuSpot nop = spu_spot_beside(spu_spot_at(self, index - 1), spu_piece_of_word(SPU_WORD_NOP));
    nop.follows = true;
    for (guint added = 0; added < SPU_QUAD_WORDS && (spu_arrangement_word(self, old) - old) % SPU_QUAD_BYTES; added++) {
        g_array_insert_val(self->spots, index, nop);
        spu_arrangement_lay_out(self);
    }
}

void spu_arrangement_align_data(SpuArrangement *self)
{
    g_autoptr(GArray) spacings = spu_spacings_find(self->rewrite.revision, self->first, self->end);
    for (guint i = 0; i < spacings->len; i++) {
        const SpuSpacing *spacing = &g_array_index(spacings, SpuSpacing, i);
        if (spacing->kind == SPU_SPACING_DATA || spacing->kind == SPU_SPACING_ACCESSED)
            keep_in_quadword(self, spacing->to.address);
    }
}
