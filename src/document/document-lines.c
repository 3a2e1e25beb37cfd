/* Between the lines of the text that is edited, which may be C, and the revision's instructions. */
#include "document/document-private.h"

guint spu_document_line_of(SpuDocument *self, guint32 address)
{
    const SpuProgram *program = self->revision ? self->revision->program : NULL;
    if (!program || !spu_program_is_code(program, address))
        return 0;
    if (!spu_document_is_c(self))
        return spu_program_line(program, address);
    const SpuCompiledLine *line = spu_program_compiled_line(program, address);
    return line && g_strcmp0(line->file, program->files->pdata[0]) == 0 ? line->line : 0;
}

/* The compiler spreads a line about. Its place on show matters most, and then one in a loop. */
static guint rank(SpuDocument *self, guint32 address)
{
    const SpuAnalysis *analysis = self->revision->analysis;
    const SpuLoop *loop = spu_flow_loop_at(analysis->flow, address);
    return 1 + 4 * spu_selection_has(analysis, &self->selection, address) + 2 * (loop != NULL) +
           !spu_insn_is_nop(spu_program_insn(analysis->program, address));
}

guint32 spu_document_address_of_line(SpuDocument *self, guint line)
{
    if (!self->revision || !line)
        return SPU_NO_ADDRESS;
    if (!spu_document_is_c(self))
        return spu_program_address_of_line(self->revision->program, line);
    guint32 best = SPU_NO_ADDRESS;
    for (guint32 at = 0; at < 4 * self->revision->program->n_words; at += 4)
        if (spu_document_line_of(self, at) == line && (best == SPU_NO_ADDRESS || rank(self, at) > rank(self, best)))
            best = at;
    return best;
}

/* A branch is to blame for the wait after it; any other wait is the waiter's own. */
static guint32 payer_of(const SpuEvent *event)
{
    bool is_missed = event->issue.cause == SPU_CYCLE_BRANCH_MISS && event->blame_origin != SPU_NO_ADDRESS;
    return is_missed ? event->blame_origin : event->step.origin;
}

static void charge(SpuDocument *self, GArray *cycles, guint32 address, double amount)
{
    guint line = spu_document_line_of(self, address);
    g_array_set_size(cycles, MAX(cycles->len, line + 1));
    g_array_index(cycles, double, line) += amount;
}

GArray *spu_document_measure_lines(SpuDocument *self)
{
    GArray *cycles = g_array_new(FALSE, TRUE, sizeof(double));
    if (!spu_document_is_current(self) || self->selection.first > self->selection.last)
        return cycles;
    g_autoptr(SpuTimeline) timeline =
        spu_selection_timeline(self->revision->analysis, &self->selection, SPU_VIEW_STEADY);
    for (const SpuEvent *event = timeline->events; event < timeline->events + timeline->n_events; event++) {
        if (event->iteration != 0)
            continue;
        charge(self, cycles, event->step.origin, event->dual ? 0.5 : 1);
        if (event > timeline->events)
            charge(self, cycles, payer_of(event), (double)event->issue.empty);
    }
    return cycles;
}
