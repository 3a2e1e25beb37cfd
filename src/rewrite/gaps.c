#include "rewrite/gaps.h"

#include "analysis/pinned.h"

static gint32 outermost(const SpuProgram *program, const SpuSpot *spot)
{
    return spu_spot_is_word(spot)
               ? spu_statement_within(program, spu_program_word(program, spot->piece.origin)->statement, SPU_NONE)
               : spot->piece.statement;
}

static bool is_plain(const SpuProgram *program, const SpuSpot *spot)
{
    const SpuStatement *statement = spu_program_statement(program, spot->piece.origin);
    return statement && statement->parent == SPU_NONE;
}

static bool is_instruction(const SpuSpot *spot)
{
    return spu_spot_is_word(spot) && !spot->is_data;
}

static bool can_follow(const SpuProgram *program, const SpuSpot *spot)
{
    if (!is_instruction(spot) || spot->piece.insn.flags & (SPU_IS_BRANCH | SPU_IS_STOP))
        return false;
    return is_plain(program, spot) || spu_anchor_after(program, spot->piece.origin, SPU_NONE);
}

static bool can_precede(const SpuProgram *program, const SpuSpot *spot)
{
    if (!is_instruction(spot))
        return false;
    return (is_plain(program, spot) && !(spot->piece.insn.flags & SPU_IS_BRANCH)) ||
           spu_anchor_before(program, spot->piece.origin, SPU_NONE);
}

bool spu_is_spare_nop(const SpuAnalysis *analysis, guint32 address)
{
    const SpuStatement *statement = spu_program_statement(analysis->program, address);
    return statement && statement->kind == SPU_STATEMENT_INSTRUCTION && statement->parent == SPU_NONE &&
           spu_insn_is_nop(spu_program_insn(analysis->program, address)) && !spu_is_pinned(analysis, address);
}

static bool is_spare(const SpuArrangement *arrangement, const SpuSpot *spot)
{
    return spu_spot_is_word(spot) && spu_insn_is_nop(&spot->piece.insn) &&
           (spot->piece.origin == SPU_NO_ADDRESS ||
            (spot->state == SPU_SPOT_OLD && spu_is_spare_nop(arrangement->revision->analysis, spot->old)));
}

static bool starts_block(const SpuArrangement *arrangement, const SpuSpot *spot)
{
    const SpuBlock *block = spu_flow_block_at(arrangement->revision->analysis->flow, spot->piece.origin);
    return spot->piece.kind == SPU_PIECE_LABEL && spot->state == SPU_SPOT_OLD && spot->begins_word && block &&
           block->first == spot->piece.origin;
}

static void close_gap(const SpuArrangement *arrangement, SpuGap *gap, guint end, const SpuSpot *previous, GArray *gaps)
{
    const SpuProgram *program = arrangement->program;
    const SpuSpot *next = gap->ends_block ? NULL : spu_spot_at(arrangement, end);
    bool is_inside_call = previous && next && outermost(program, previous) == outermost(program, next);
    gap->end = end;
    gap->can_follow = previous && !is_inside_call && can_follow(program, previous);
    gap->can_precede = next && !is_inside_call && can_precede(program, next);
    g_array_append_val(gaps, *gap);
    *gap = (SpuGap){.begin = end + !gap->ends_block, .nops = {SPU_NONE, SPU_NONE}};
}

/* What stands ahead of the labels at @first belongs to the code before. */
static guint find_start(const SpuArrangement *arrangement, guint32 first)
{
    guint index = 0;
    while (index < arrangement->spots->len && spu_spot_at(arrangement, index)->old < first)
        index++;
    for (guint i = index; i < arrangement->spots->len && spu_spot_at(arrangement, i)->old == first; i++)
        if (starts_block(arrangement, spu_spot_at(arrangement, i)))
            return i;
    return index;
}

GArray *spu_gaps_find(const SpuArrangement *arrangement, guint32 first, guint32 last)
{
    GArray *gaps = g_array_new(FALSE, FALSE, sizeof(SpuGap));
    guint begin = find_start(arrangement, first), i = begin;
    const SpuSpot *previous = NULL;
    SpuGap gap = {.begin = begin, .nops = {SPU_NONE, SPU_NONE}};
    for (; i < arrangement->spots->len && spu_spot_at(arrangement, i)->old <= last; i++) {
        const SpuSpot *spot = spu_spot_at(arrangement, i);
        if (i > begin && starts_block(arrangement, spot)) {
            gap.ends_block = true;
            close_gap(arrangement, &gap, i, previous, gaps);
            previous = NULL;
        } else if (is_spare(arrangement, spot)) {
            gap.n_nops++;
            /* The lnop that stays is the one next to the instruction above, and the nop the one next to that below. */
            if (spu_insn_pipe(&spot->piece.insn) == SPU_PIPE_EVEN || gap.nops[SPU_PIPE_ODD] == SPU_NONE)
                gap.nops[spu_insn_pipe(&spot->piece.insn)] = (gint32)i;
        } else if (spot->piece.kind != SPU_PIECE_LABEL) {
            close_gap(arrangement, &gap, i, previous, gaps);
            previous = spot;
        }
    }
    gap.ends_block = true;
    close_gap(arrangement, &gap, i, previous, gaps);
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

void spu_gap_fill(const SpuGap *self, const SpuArrangement *arrangement, SpuGapChoice choice, guint32 address,
                  GArray *spots)
{
    gint32 kept = choice == SPU_GAP_ONE_NOP ? fitting_nop(self, address) : SPU_NONE;
    bool adds = choice == SPU_GAP_ONE_NOP && kept == SPU_NONE;
    /* A new no-op is written next to the instruction that it pairs with. */
    bool follows = self->can_follow && (address & 4 || !self->can_precede);
    SpuSpot nop = !adds ? (SpuSpot){0}
                        : spu_spot_beside(spu_spot_at(arrangement, follows ? self->begin - 1 : self->end),
                                          spu_piece_of_word(spu_padding_word(address)));
    nop.follows = follows;
    if (adds && follows)
        g_array_append_val(spots, nop);
    for (guint i = self->begin; i < self->end; i++) {
        SpuSpot spot = *spu_spot_at(arrangement, i);
        bool goes = choice != SPU_GAP_AS_IT_IS && (gint32)i != kept && spu_spot_is_word(&spot);
        if (goes && spot.state == SPU_SPOT_NEW)
            continue;
        if (goes) {
            spot.state = SPU_SPOT_GONE;
            spot.piece.kind = SPU_PIECE_LABEL;
        }
        g_array_append_val(spots, spot);
    }
    if (adds && !follows)
        g_array_append_val(spots, nop);
}
