#include "app/diagram/best-move.h"

#include "app/diagram/moving.h"

#define MAX_WORDS_TRIED 200 /* the work grows with the cube of this */

static void try_run(SpuDrag *drag, guint32 first, guint32 last, const SpuJob *job, SpuBestMove *best)
{
    const GArray *places = spu_drag_places(drag);
    for (guint i = 0; i < places->len && !spu_job_is_cancelled(job); i++) {
        SpuMovePlace place = g_array_index(places, SpuMovePlace, i);
        double gain = spu_drag_gain(drag, place);
        /* Of equal moves the one that needs no copy ahead of the loop. */
        bool is_simpler = gain == best->gain && gain > 0 && best->place.kind == SPU_PLACE_PREVIOUS_ITERATION &&
                          place.kind != SPU_PLACE_PREVIOUS_ITERATION;
        if (gain > best->gain || is_simpler)
            *best = (SpuBestMove){first, last, place, gain};
    }
}

bool spu_find_best_move(SpuRevision *revision, const SpuSelection *selection, SpuMoveFlags flags, const SpuJob *job,
                        SpuBestMove *best)
{
    *best = (SpuBestMove){0};
    if (selection->first > selection->last || selection->last - selection->first >= 4 * MAX_WORDS_TRIED)
        return false;
    for (guint32 address = selection->first; address <= selection->last && !spu_job_is_cancelled(job); address += 4) {
        const SpuWord *word = spu_program_word(revision->program, address);
        guint32 first, last;
        spu_call_extent(revision->program, address, &first, &last);
        if (word->kind != SPU_WORD_CODE || address != first || (first == last && spu_insn_is_nop(&word->insn)))
            continue;
        g_autoptr(SpuDrag) drag = spu_drag_new(revision, selection, first, last, flags, NULL);
        try_run(drag, first, last, job, best);
    }
    return !spu_job_is_cancelled(job);
}
