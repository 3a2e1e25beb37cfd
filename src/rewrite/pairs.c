/* Two instructions issue together only from an even address, the even pipe's first. This adds the no-ops that put them
 * there, and finds slots for what the writer adds. */
#include "analysis/dependence.h"
#include "analysis/pinned.h"
#include "rewrite/rewrite-private.h"

/* Where one more word would cost no cycle. */
typedef struct {
    gint32 index;
    bool is_partner; /* of the instruction there; else it fills an idle cycle before that */
} Opening;

static const Opening no_opening = {SPU_NONE, false};

static bool is_alone(const SpuArrangement *self, const SpuSpot *spot)
{
    return spot->piece.insn.unit == SPU_UNIT_DP && self->revision->analysis->model.cpu->double_block;
}

static SpuPipe pipe_of(const SpuSpot *spot)
{
    return spu_insn_pipe(&spot->piece.insn);
}

static void insert_word(SpuArrangement *self, guint index, guint beside, SpuPiece piece, bool is_second)
{
    SpuSpot spot = spu_spot_beside(spu_spot_at(self, beside), piece);
    spot.is_second = is_second && spot.stretch;
    g_array_insert_val(self->spots, index, spot);
}

/* A label that is on a branch for the sake of a hint stays on it. */
static guint start_of(const SpuArrangement *self, guint index)
{
    const SpuSpot *spot = spu_spot_at(self, index);
    for (guint i = 0;
         index > 0 && spot[-1].piece.kind == SPU_PIECE_LABEL && spot[-1].piece.target && i < self->spots->len; i++)
        if (spu_spot_at(self, i)->piece.hinted == spot[-1].piece.target)
            return index - 1;
    return index;
}

/* Makes a pair of the single instruction at @index. */
static void give_partner(SpuArrangement *self, guint index, SpuPiece odd)
{
    SpuSpot *spot = spu_spot_at(self, index);
    if (pipe_of(spot) == SPU_PIPE_EVEN) {
        insert_word(self, index + 1, spot->stretch ? index : index + 1, odd, true);
    } else {
        spot->is_second = spot->stretch != NULL;
        insert_word(self, spu_spot_flags(spot) & SPU_IS_BRANCH ? start_of(self, index) : index, index,
                    spu_piece_of_word(SPU_WORD_NOP), false);
    }
}

/* Without an opening the word goes last, but before new labels, so that it stays out of a loop. */
static void add_word(SpuArrangement *self, Opening opening, const SpuSpot *beside, guint32 *address)
{
    if (opening.is_partner) {
        give_partner(self, (guint)opening.index, spu_piece_of_word(SPU_WORD_LNOP));
    } else {
        guint index = opening.index == SPU_NONE ? self->spots->len : (guint)opening.index;
        guint32 at = opening.index == SPU_NONE ? *address : spu_spot_at(self, index)->address;
        while (opening.index == SPU_NONE && spu_spot_is_word(beside) && index > 0 &&
               spu_spot_at(self, index - 1)->stretch == beside->stretch &&
               (spu_spot_at(self, index - 1)->piece.kind == SPU_PIECE_LABEL ||
                spu_spot_at(self, index - 1)->piece.kind == SPU_PIECE_COMMENT))
            index--;
        SpuSpot nop = spu_spot_beside(beside, spu_piece_of_word(spu_padding_word(at)));
        g_array_insert_val(self->spots, index, nop);
    }
    *address += 4;
}

/* Marks the second of each pair. The even pipe's executes first, so two change places only if they are independent. */
static void find_pairs(GArray *spots)
{
    SpuSpot *previous = NULL;
    for (guint i = 0; i < spots->len; i++) {
        SpuSpot *spot = &g_array_index(spots, SpuSpot, i);
        if (!spu_spot_is_word(spot))
            continue;
        if (previous && !previous->is_second && spot->piece.cycle != SPU_NONE &&
            spot->piece.cycle == previous->piece.cycle && pipe_of(spot) != pipe_of(previous)) {
            if (pipe_of(spot) == SPU_PIPE_EVEN && previous + 1 == spot &&
                !(spu_spot_flags(previous) & (SPU_IS_BRANCH | SPU_IS_STOP | SPU_IS_SYNC | SPU_IS_FPSCR)) &&
                !(spu_spot_flags(spot) & (SPU_IS_HALT | SPU_IS_FPSCR)) &&
                spu_register_conflict(&previous->piece.insn, &spot->piece.insn).kind == SPU_CONFLICT_NONE) {
                SpuPiece odd = previous->piece;
                previous->piece = spot->piece;
                spot->piece = odd;
            }
            spot->is_second = pipe_of(spot) == SPU_PIPE_ODD;
        }
        previous = spot;
    }
}

static bool starts_pair(const GArray *spots, guint index)
{
    while (++index < spots->len && !spu_spot_is_word(&g_array_index(spots, SpuSpot, index)))
        continue;
    return index < spots->len && g_array_index(spots, SpuSpot, index).is_second;
}

void spu_arrangement_append_padded(SpuArrangement *self, GArray *spots, guint32 *address, guint32 end)
{
    const SpuCpu *cpu = self->revision->analysis->model.cpu;
    Opening opening = no_opening;
    gint32 next_cycle = G_MAXINT32;
    find_pairs(spots);
    for (guint i = 0; i < spots->len; i++) {
        SpuSpot spot = g_array_index(spots, SpuSpot, i);
        bool is_scheduled = spu_spot_is_word(&spot) && spot.piece.cycle != SPU_NONE;
        if (is_scheduled && spot.piece.cycle > next_cycle && !opening.is_partner)
            opening = (Opening){(gint32)self->spots->len, false};
        if (is_scheduled && starts_pair(spots, i)) {
            if (*address % 8)
                add_word(self, opening.index == (gint32)self->spots->len ? no_opening : opening, &spot, address);
            opening = no_opening;
        } else if (is_scheduled && !spot.is_second && *address % 8 == 0 && !is_alone(self, &spot)) {
            opening = (Opening){(gint32)self->spots->len, true};
        }
        if (spu_spot_flags(&spot) & SPU_IS_BRANCH || spot.piece.kind == SPU_PIECE_ALIGNMENT ||
            (spu_spot_is_word(&spot) && !is_scheduled) || (spot.piece.kind == SPU_PIECE_LABEL && spot.piece.target))
            opening = no_opening;
        if (spu_spot_is_word(&spot))
            next_cycle =
                is_scheduled ? spot.piece.cycle + 1 + (is_alone(self, &spot) ? cpu->double_block : 0) : G_MAXINT32;
        spot.address = *address;
        *address += spu_spot_size(&spot);
        g_array_append_val(self->spots, spot);
    }
    if (end != SPU_NO_ADDRESS && *address % 8 != end % 8) {
        SpuSpot last = *spu_spot_at(self, self->spots->len - 1);
        last.piece.kind = SPU_PIECE_LABEL;
        add_word(self, opening, &last, address);
    }
}

/* Old code is touched only where it is written out in the file itself. */
static bool can_touch(const SpuArrangement *self, const SpuSpot *spot)
{
    const SpuStatement *statement = spu_program_statement(self->program, spot->old);
    return spot->stretch || (!spot->is_data && statement && statement->kind == SPU_STATEMENT_INSTRUCTION &&
                             spu_program_outermost(self->program, statement)->file == statement->file &&
                             !spu_is_pinned(self->revision->analysis, spot->old));
}

static bool can_grow(const SpuArrangement *self, const SpuSpot *spot)
{
    return can_touch(self, spot) && (spot->stretch || spot->is_annexed || !self->program->fixed_addresses);
}

typedef enum { SLOT_NONE, SLOT_OWN_CYCLE, SLOT_IDLE_CYCLE, SLOT_SINGLES, SLOT_LNOP } Slot;

/* What the words from the spot at @index offer, and in @offset how far on. */
static Slot rate_slot(const SpuArrangement *self, guint index, guint32 *offset)
{
    const SpuSpot *spot = spu_spot_at(self, index), *next = index + 1 < self->spots->len ? spot + 1 : NULL;
    *offset = 0;
    if (spot->piece.insn.op == SPU_OP_LNOP && can_touch(self, spot))
        return SLOT_LNOP;
    if (!can_grow(self, spot) || spot->is_second)
        return SLOT_NONE;
    *offset = spot->address % 8 ? 0 : 4;
    if (spot->address % 8 == 0 && next && spu_spot_is_word(next) && next->stretch == spot->stretch &&
        can_grow(self, next) && pipe_of(spot) == SPU_PIPE_EVEN && !is_alone(self, spot) && !is_alone(self, next) &&
        !(spu_spot_flags(next) & SPU_IS_BRANCH) && (spot->stretch || index + 2 < self->spots->len) &&
        (spot->stretch || spu_spot_is_word(next + 1)) &&
        (pipe_of(next) == SPU_PIPE_EVEN || (next->piece.cycle != SPU_NONE && !next->is_second)))
        return SLOT_SINGLES;
    const SpuSpot *previous = index > 0 ? spot - 1 : spot;
    if (previous->piece.cycle != SPU_NONE &&
        spot->piece.cycle > previous->piece.cycle + 1 + (gint32)(spot->address % 8 / 4) && !is_alone(self, previous))
        return SLOT_IDLE_CYCLE;
    return SLOT_OWN_CYCLE;
}

void spu_arrangement_insert_pair(SpuArrangement *self, guint index, SpuPiece piece)
{
    bool is_even = spu_spot_at(self, index)->address % 8 == 0;
    guint start = start_of(self, index);
    insert_word(self, start, start, is_even ? piece : spu_piece_of_word(SPU_WORD_NOP), is_even);
    insert_word(self, start, start, is_even ? spu_piece_of_word(SPU_WORD_NOP) : piece, false);
}

guint32 spu_arrangement_put_odd(SpuArrangement *self, SpuPiece piece, guint32 first, guint32 last, bool prefers_late)
{
    guint best = 0, most = 0;
    guint32 address = SPU_NO_ADDRESS, offset;
    Slot kind = SLOT_NONE;
    for (guint i = spu_arrangement_find(self, first); i < self->spots->len && spu_spot_at(self, i)->address <= last;
         i++) {
        const SpuSpot *spot = spu_spot_at(self, i);
        Slot slot = spu_spot_is_word(spot) ? rate_slot(self, i, &offset) : SLOT_NONE;
        /* A pair at an odd address takes two cycles. */
        guint worth = 2 * slot - (slot == SLOT_OWN_CYCLE && spot->address % 8);
        if (slot != SLOT_NONE && spot->address + offset <= last && worth + prefers_late > most) {
            best = i;
            most = worth;
            kind = slot;
            address = spot->address + offset;
        }
    }
    if (kind == SLOT_LNOP) {
        SpuSpot *spot = spu_spot_at(self, best);
        spot->piece = piece;
        spot->state = spot->state == SPU_SPOT_OLD ? SPU_SPOT_CHANGED : spot->state;
    } else if (kind == SLOT_SINGLES) {
        give_partner(self, best + 1, spu_piece_of_word(SPU_WORD_LNOP));
        give_partner(self, best, piece);
    } else if (kind != SLOT_NONE) {
        spu_arrangement_insert_pair(self, best, piece);
    }
    spu_arrangement_lay_out(self);
    return address;
}
