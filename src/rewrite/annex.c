/* In a program whose addresses are fixed, a function that has outgrown its place is copied to an annex after the last
 * section, and changed there. The calls and branches that name it are aimed at the copy, which costs no cycle:
 *
 *             brsl    $0,saxpy.spuvis
 *     saxpy:  ... the old code, for whatever has its address as a number
 *             .pushsection .text.0x2230.spuvis
 *     saxpy.spuvis:
 *             ... the new code
 *
 * It keeps its place in a block of fetch, so it is timed right wherever the annex begins. */
#include "analysis/pinned.h"
#include "analysis/room.h"
#include "rewrite/rewrite-private.h"

#define FETCH_BYTES 128

const SpuAnnexed *spu_arrangement_annexed_at(const SpuArrangement *self, guint32 old)
{
    for (guint i = 0; i < self->annexed->len; i++) {
        const SpuAnnexed *function = &g_array_index(self->annexed, SpuAnnexed, i);
        if (old >= function->first && old <= function->last)
            return function;
    }
    return NULL;
}

static bool is_branched_to(const SpuProgram *program, SpuAnnexed function)
{
    for (const SpuRelocation *at = program->relocations; at < program->relocations + program->n_relocations; at++)
        if (program->symbols[at->symbol].value == function.first &&
            (at->offset < function.first || at->offset > function.last) &&
            spu_program_insn(program, at->offset)->flags & SPU_IS_BRANCH)
            return true;
    return false;
}

static bool is_fallen_into(const SpuAnalysis *analysis, guint32 first)
{
    while (first > 0 && spu_program_is_code(analysis->program, first - 4) &&
           spu_insn_is_nop(spu_program_insn(analysis->program, first - 4)) &&
           !spu_program_label_at(analysis->program, first - 4, 0))
        first -= 4;
    return first > 0 && spu_program_is_code(analysis->program, first - 4) &&
           spu_falls_through(analysis->program, first - 4);
}

/* It must be entered by its labels, and never jump to a number, which would lead back to the old words. */
static bool can_leave(const SpuAnalysis *analysis, SpuAnnexed function)
{
    const SpuProgram *program = analysis->program;
    for (guint32 at = function.first; at <= function.last; at += 4) {
        const SpuInsn *insn = spu_program_insn(program, at);
        if (!spu_program_is_code(program, at) || spu_is_pinned(analysis, at) ||
            (insn->flags & SPU_IS_CALL ? !spu_is_call(program, at)
                                       : insn->flags & SPU_IS_BRANCH && insn->flags & SPU_IS_INDIRECT &&
                                             !spu_flow_block_at(analysis->flow, at)->returns))
            return false;
    }
    return function.first % 8 == 0 && spu_program_word(program, function.first - 4)->kind != SPU_WORD_PADDING &&
           function.first != program->entry && !spu_falls_through(program, function.last) &&
           !is_fallen_into(analysis, function.first) && is_branched_to(program, function);
}

static int compare_annexed(gconstpointer a, gconstpointer b)
{
    return (int)((const SpuAnnexed *)a)->first - (int)((const SpuAnnexed *)b)->first;
}

static bool annex(SpuArrangement *self, guint32 old)
{
    const SpuAnalysis *analysis = self->revision->analysis;
    const SpuBlock *block = spu_flow_block_at(analysis->flow, old);
    if (!block || spu_arrangement_annexed_at(self, old))
        return false;
    SpuAnnexed function = {analysis->flow->functions[block->function].first,
                           analysis->flow->functions[block->function].last};
    while (function.last > old && spu_insn_is_nop(spu_program_insn(self->program, function.last)))
        function.last -= 4;
    if (!can_leave(analysis, function))
        return false;
    g_array_sort(g_array_append_val(self->annexed, function), compare_annexed);
    return true;
}

bool spu_arrangement_choose_annexed(SpuArrangement *self, bool takes_all)
{
    bool has_chosen = false;
    for (guint begin = 0, end; begin < self->spots->len; begin = end) {
        const SpuStretch *stretch = spu_spot_at(self, begin)->stretch;
        guint32 size = 0;
        for (end = begin; end < self->spots->len && spu_spot_at(self, end)->stretch == stretch; end++)
            size += spu_spot_size(spu_spot_at(self, end));
        if (stretch && size > (stretch->kind == SPU_STRETCH_INSERT ? 0 : stretch->last + 4 - stretch->first))
            has_chosen |= annex(self, stretch->first);
    }
    for (guint i = 0; takes_all && i < self->rewrite.stretches->len; i++)
        has_chosen |= annex(self, ((const SpuStretch *)self->rewrite.stretches->pdata[i])->first);
    return has_chosen;
}

void spu_arrangement_aim_at_annex(SpuArrangement *self)
{
    for (guint i = 0; i < self->spots->len && self->annexed->len > 0; i++) {
        SpuSpot *spot = spu_spot_at(self, i);
        if (spot->state == SPU_SPOT_OLD && spu_spot_flags(spot) & (SPU_IS_BRANCH | SPU_IS_HINT) &&
            spu_arrangement_annexed_at(self, spu_program_target(self->program, spot->old)))
            spot->state = SPU_SPOT_CHANGED;
    }
}

guint32 spu_arrangement_past(const SpuArrangement *self, guint32 last)
{
    guint32 word = last;
    while (word > 0 && !spu_arrangement_annexed_at(self, word) &&
           spu_insn_is_nop(spu_program_insn(self->program, word)))
        word -= 4;
    const SpuAnnexed *function = spu_arrangement_annexed_at(self, word);
    if (!function)
        return spu_arrangement_annexed_at(self, last + 4) ? last + 4 : spu_arrangement_place(self, last + 4);
    if (last < function->last)
        return spu_arrangement_place(self, last + 4);
    guint index = self->spots->len;
    while (spu_spot_at(self, index - 1)->old > function->last)
        index--;
    return spu_spot_at(self, index - 1)->address + spu_spot_size(spu_spot_at(self, index - 1));
}

guint32 spu_annex_start(guint32 end, guint32 old)
{
    return end + ((old - end) & (FETCH_BYTES - 1));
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
