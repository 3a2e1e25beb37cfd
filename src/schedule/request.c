#include "schedule/request.h"

#include "analysis/figures.h"
#include "edit/commands.h"
#include "schedule/rewrite.h"

bool spu_request_refuse(SpuRequest *self, SpuPhrase *why)
{
    SpuPosition position = spu_program_position(self->revision->program, self->selection->first);
    spu_messages_add(self->messages, SPU_SEVERITY_ERROR, "cannot-optimize", &position,
                     spu_phrase_append(spu_phrase_new(N_("this code cannot be scheduled.")), why));
    return false;
}

void spu_request_note(SpuRequest *self, SpuPhrase *note)
{
    g_ptr_array_add(self->result->notes, note);
}

void spu_request_answer(SpuRequest *self, SpuChange *change, const SpuSelection *selection)
{
    SpuOptimization *result = self->result;
    SpuFigures figures = spu_figures_measure(change->after->analysis, selection);
    guint32 growth = spu_program_code_bytes(change->after->program) - spu_program_code_bytes(self->revision->program);
    spu_revision_unref(result->after.revision);
    result->after =
        (SpuOutcome){spu_revision_ref(change->after), *selection, spu_figures_cost(&figures) / result->iterations,
                     result->before.code_bytes + growth, figures.registers};
    result->after.selection.pixels = self->selection->pixels * result->iterations;
    result->change = change;
}

SpuBound spu_request_plain_bound(const SpuRequest *self)
{
    const SpuOutcome *after = &self->result->after;
    SpuBounds bounds = spu_figures_measure(after->revision->analysis, &after->selection).bounds;
    SpuLimit limit = bounds.best == bounds.even         ? SPU_LIMIT_EVEN_PIPE
                     : bounds.best == bounds.odd        ? SPU_LIMIT_ODD_PIPE
                     : bounds.best == bounds.recurrence ? SPU_LIMIT_RECURRENCE
                                                        : SPU_LIMIT_DOUBLE_PRECISION;
    return (SpuBound){bounds.best / self->result->iterations, limit};
}

SpuChange *spu_request_write(const SpuRequest *self, const SpuListing *listing, const SpuPassage *passage,
                             GPtrArray *notes, SpuPhrase **why)
{
    g_autoptr(SpuMessages) said = spu_messages_new();
    g_autoptr(SpuChange) change =
        spu_change_new(passage->revision, spu_rewrite(passage, listing, self->selection, notes), said);
    if (change && spu_change_keeps_references(change, said))
        return g_steal_pointer(&change);
    *why = spu_phrase_append(spu_phrase_new(N_("A faster schedule was found, but cannot be written:")),
                             spu_phrase_copy(spu_messages_first_error(said)->text));
    return NULL;
}

double spu_selection_cost(const SpuAnalysis *analysis, const SpuSelection *selection)
{
    SpuFigures figures = spu_figures_measure(analysis, selection);
    return spu_figures_cost(&figures);
}
