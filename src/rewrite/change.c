#include "rewrite/change.h"
#include "analysis/figures.h"
#include "analysis/path.h"
#include "rewrite/lines.h"

/* A line's last byte is followed, since an edit that adds lines before it leaves its start in doubt. */
static guint follow_line(guint line, GBytes *before, const SpuEdit *edit, GBytes *after)
{
    gsize start = spu_line_offset(before, line), end = spu_line_end(before, start);
    return spu_line_number(after, spu_edit_map(edit, end > start ? end - 1 : start));
}

GArray *spu_follow_taken_lines(const SpuModel *model, GBytes *before, const SpuEdit *edit, GBytes *after)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < model->n_taken_lines; i++) {
        guint line = follow_line(model->taken_lines[i], before, edit, after);
        g_array_append_val(lines, line);
    }
    return lines;
}

SpuProposal *spu_proposal_new(SpuRevision *before, SpuEdit *edit, SpuMessages *messages)
{
    g_autoptr(SpuEdit) owned = edit;
    g_autoptr(GBytes) source = spu_edit_apply(edit, before->source);
    g_autoptr(GArray) taken = spu_follow_taken_lines(&before->analysis->model, before->source, edit, source);
    SpuModel model = {before->analysis->model.cpu, (const guint *)(void *)taken->data, taken->len};
    /* The warnings are those that the text had already. */
    g_autoptr(SpuMessages) said = spu_messages_new();
    SpuRevision *after = spu_revision_new(source, &before->options, &model, said);
    if (!after) {
        spu_messages_extend(messages, said);
        return NULL;
    }
    SpuProposal *self = g_new(SpuProposal, 1);
    *self = (SpuProposal){spu_revision_ref(before),
                          after,
                          g_steal_pointer(&owned),
                          SPU_NO_ADDRESS,
                          SPU_NO_ADDRESS,
                          g_array_new(FALSE, FALSE, sizeof(SpuAnchor)),
                          g_array_new(FALSE, FALSE, sizeof(guint32)),
                          g_ptr_array_new_with_free_func((GDestroyNotify)spu_phrase_free)};
    return self;
}

void spu_proposal_free(SpuProposal *self)
{
    if (!self)
        return;
    spu_revision_unref(self->before);
    spu_revision_unref(self->after);
    spu_edit_free(self->edit);
    g_array_unref(self->anchors);
    g_array_unref(self->labels);
    g_ptr_array_unref(self->notes);
    g_free(self);
}

bool spu_proposal_changes_no_code(const SpuProposal *self)
{
    const SpuProgram *before = self->before->program, *after = self->after->program;
    if (before->end != after->end || before->n_relocations != after->n_relocations ||
        memcmp(before->image, after->image, before->end) != 0)
        return false;
    for (guint i = 0; i < before->n_relocations; i++) {
        const SpuRelocation *old = &before->relocations[i], *new = &after->relocations[i];
        const SpuSymbol *was = &before->symbols[old->symbol], *is = &after->symbols[new->symbol];
        if (old->offset != new->offset || old->addend != new->addend || was->section != is->section ||
            ((was->section < 0 || (was->flags | is->flags) & SPU_SYMBOL_WEAK) && g_strcmp0(was->name, is->name) != 0))
            return false;
    }
    return true;
}

SpuChange *spu_change_chain(SpuChange *first, SpuChange *second)
{
    if (!first)
        return second;
    SpuEdit *both = spu_edit_compose(first->edit, second->edit, second->after->source);
    spu_edit_free(second->edit);
    second->edit = both;
    spu_revision_unref(second->before);
    second->before = spu_revision_ref(first->before);
    spu_change_free(first);
    return second;
}

void spu_change_free(SpuChange *self)
{
    if (!self)
        return;
    spu_revision_unref(self->before);
    spu_revision_unref(self->after);
    spu_edit_free(self->edit);
    g_free(self);
}

static guint count_namesakes(const SpuFlow *flow, const char *label, guint among_first)
{
    guint count = 0;
    for (guint i = 0; i < among_first; i++)
        count += g_str_equal(flow->loops[i].label, label);
    return count;
}

static bool is_named_by_address(const SpuLoop *loop)
{
    return g_str_has_prefix(loop->label, "0x");
}

/* Numeric labels repeat, and a loop without one is named by an address that an edit can shift; their order stays. */
static const SpuLoop *follow_loop(const SpuFlow *before, const SpuLoop *loop, const SpuFlow *after)
{
    guint index = loop - before->loops;
    if (before->n_loops == after->n_loops &&
        (is_named_by_address(loop) || g_str_equal(after->loops[index].label, loop->label)))
        return &after->loops[index];
    guint earlier = count_namesakes(before, loop->label, index);
    for (guint i = 0; i < after->n_loops; i++)
        if (g_str_equal(after->loops[i].label, loop->label) && earlier-- == 0)
            return &after->loops[i];
    return NULL;
}

static bool follow_lines(const SpuSelection *selection, const SpuRevision *before, const SpuEdit *edit,
                         const SpuRevision *after, SpuSelection *followed)
{
    /* What is put in at either end belongs to the range. */
    guint first =
        selection->first_line > 1 ? follow_line(selection->first_line - 1, before->source, edit, after->source) + 1 : 1;
    gsize end = spu_edit_map(edit, spu_line_offset(before->source, selection->last_line + 1));
    guint last = spu_line_number(after->source, end ? end - 1 : 0);
    return spu_selection_of_lines(after->analysis, first, last, followed, NULL);
}

static bool follow(const SpuSelection *selection, const SpuRevision *before, const SpuEdit *edit,
                   const SpuRevision *after, SpuSelection *followed)
{
    const SpuLoop *loop =
        selection->loop ? follow_loop(before->analysis->flow, selection->loop, after->analysis->flow) : NULL;
    if (loop) {
        *followed = spu_selection_of_loop(after->analysis, loop);
        return true;
    }
    if (selection->kind == SPU_SELECTION_FILE) {
        *followed = spu_selection_of_file(after->analysis);
        return true;
    }
    if (selection->kind == SPU_SELECTION_LINES)
        return follow_lines(selection, before, edit, after, followed);
    for (guint i = 0; selection->kind == SPU_SELECTION_FUNCTION && i < after->analysis->flow->n_functions; i++) {
        if (g_str_equal(after->analysis->flow->functions[i].name, selection->label)) {
            *followed = spu_selection_of_function(after->analysis, &after->analysis->flow->functions[i]);
            return true;
        }
    }
    return false;
}

bool spu_selection_try_follow(const SpuSelection *selection, const SpuRevision *before, const SpuEdit *edit,
                              const SpuRevision *after, SpuSelection *followed)
{
    SpuSelection found;
    if (!follow(selection, before, edit, after, &found))
        return false;
    const SpuStatement *old_note = spu_selection_note(before->analysis, selection);
    const SpuStatement *new_note = spu_selection_note(after->analysis, &found);
    if (g_strcmp0(old_note ? old_note->text : NULL, new_note ? new_note->text : NULL) == 0)
        found.pixels = selection->pixels;
    *followed = found;
    return true;
}

SpuSelection spu_selection_follow(const SpuSelection *selection, const SpuRevision *before, const SpuEdit *edit,
                                  const SpuRevision *after)
{
    SpuSelection followed;
    return spu_selection_try_follow(selection, before, edit, after, &followed)
               ? followed
               : spu_selection_of_hottest(after->analysis);
}

static double gain_of(const SpuRevision *before, const SpuEdit *edit, const SpuRevision *after,
                      const SpuSelection *selection)
{
    SpuSelection followed = spu_selection_follow(selection, before, edit, after);
    SpuFigures old = spu_figures_measure(before->analysis, selection);
    SpuFigures new = spu_figures_measure(after->analysis, &followed);
    return spu_figures_cost(&old) - spu_figures_cost(&new);
}

double spu_change_gain(const SpuChange *self, const SpuSelection *selection)
{
    return gain_of(self->before, self->edit, self->after, selection);
}

double spu_proposal_gain(const SpuProposal *self, const SpuSelection *selection)
{
    return gain_of(self->before, self->edit, self->after, selection);
}

/* Directly, or through a call. */
static bool is_around(const SpuAnalysis *analysis, const SpuLoop *loop, const SpuSelection *selection)
{
    if (loop->first <= selection->first && selection->last <= loop->last)
        return true;
    if (selection->first <= loop->first && loop->last <= selection->last)
        return false;
    g_autoptr(SpuPath) path = spu_path_new(analysis, loop);
    for (guint i = 0; i < path->steps->len; i++)
        if (g_array_index(path->steps, SpuStep, i).address == selection->first)
            return true;
    return false;
}

void spu_change_note_other_loops(const SpuChange *self, const SpuSelection *selection, SpuMessages *messages)
{
    const SpuFlow *flow = self->before->analysis->flow;
    for (const SpuLoop *loop = flow->loops; loop < flow->loops + flow->n_loops; loop++) {
        const SpuLoop *followed = follow_loop(flow, loop, self->after->analysis->flow);
        double before = spu_loop_cost(self->before->analysis, loop);
        double after = followed ? spu_loop_cost(self->after->analysis, followed) : before;
        if (before != after && !is_around(self->before->analysis, loop, selection)) {
            SpuPosition position = spu_program_position(self->before->program, loop->first);
            spu_messages_add(
                messages, SPU_SEVERITY_NOTE, "other-loop", &position,
                spu_phrase_new(N_("this edit takes loop %s from %g to %g cycles"), loop->label, before, after));
        }
    }
}
