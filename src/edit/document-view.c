/* How a document is looked at: its selection, figures and model. */
#include "edit/document-private.h"

SpuModel spu_document_model(const SpuDocument *self)
{
    return (SpuModel){self->cpu, (const guint *)(void *)self->taken_lines->data, self->taken_lines->len};
}

static void remember_pixels(SpuDocument *self)
{
    if (self->selection.label)
        g_hash_table_insert(self->pixels, g_strdup(self->selection.label),
                            g_memdup2(&self->selection.pixels, sizeof self->selection.pixels));
}

void spu_document_take_revision(SpuDocument *self, SpuRevision *revision, const SpuEdit *edit)
{
    const SpuModel *model = &revision->analysis->model;
    g_autoptr(SpuRevision) old = self->revision;
    self->selection = old ? spu_selection_follow(&self->selection, old, edit, revision)
                          : spu_selection_of_hottest(revision->analysis);
    self->revision = revision;
    self->has_figures = false;
    if (self->selection.label && g_hash_table_contains(self->pixels, self->selection.label))
        remember_pixels(self);
    g_array_set_size(self->taken_lines, 0);
    g_array_append_vals(self->taken_lines, model->taken_lines, model->n_taken_lines);
    if (!self->opening)
        self->opening = spu_revision_ref(revision);
}

const SpuSelection *spu_document_get_selection(SpuDocument *self)
{
    return self->revision ? &self->selection : NULL;
}

void spu_document_select(SpuDocument *self, const SpuSelection *selection)
{
    const double *pixels = selection->label ? g_hash_table_lookup(self->pixels, selection->label) : NULL;
    self->selection = *selection;
    if (pixels)
        self->selection.pixels = *pixels;
    self->has_figures = false;
    spu_document_emit_changed(self);
}

void spu_document_set_pixels(SpuDocument *self, double pixels)
{
    if (!self->revision || self->selection.pixels == pixels)
        return;
    self->selection.pixels = self->figures.pixels = pixels;
    remember_pixels(self);
    spu_document_emit_changed(self);
}

const SpuFigures *spu_document_get_figures(SpuDocument *self)
{
    if (self->revision && !self->has_figures)
        self->figures = spu_figures_measure(self->revision->analysis, &self->selection);
    self->has_figures = true;
    return self->revision ? &self->figures : NULL;
}

bool spu_document_get_opening_figures(SpuDocument *self, SpuFigures *figures)
{
    if (!self->revision)
        return false;
    g_autoptr(SpuEdit) back = spu_edit_between(self->revision->source, self->opening->source);
    SpuSelection selection;
    if (!spu_selection_try_follow(&self->selection, self->revision, back, self->opening, &selection))
        return false;
    *figures = spu_figures_measure(self->opening->analysis, &selection);
    return true;
}

SpuRevision *spu_document_get_opening_revision(SpuDocument *self)
{
    return self->opening;
}

SpuView spu_document_get_view(SpuDocument *self)
{
    return self->view;
}

void spu_document_set_view(SpuDocument *self, SpuView view)
{
    if (self->view == view)
        return;
    self->view = view;
    spu_document_emit_changed(self);
}

/* Edits seldom add or remove a branch, so the nth of one revision is taken to be the nth of another. */
static GArray *find_branch_lines(const SpuRevision *revision)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(guint));
    const SpuFlow *flow = revision->analysis->flow;
    for (const SpuBlock *block = flow->blocks; block < flow->blocks + flow->n_blocks; block++) {
        guint line = spu_program_line(revision->program, block->last);
        if (spu_program_insn(revision->program, block->last)->flags & SPU_IS_BRANCH)
            g_array_append_val(lines, line);
    }
    return lines;
}

static bool find_taken(const SpuDocument *self, guint line, guint *index)
{
    for (*index = 0; *index < self->taken_lines->len; ++*index)
        if (g_array_index(self->taken_lines, guint, *index) == line)
            return true;
    return false;
}

static void remodel_opening(SpuDocument *self)
{
    g_autoptr(SpuRevision) old = self->opening;
    g_autoptr(GArray) now = find_branch_lines(self->revision);
    g_autoptr(GArray) then = find_branch_lines(old);
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0, index; i < now->len && now->len == then->len; i++)
        if (find_taken(self, g_array_index(now, guint, i), &index))
            g_array_append_val(taken, g_array_index(then, guint, i));
    self->opening =
        spu_revision_with_model(old, &(SpuModel){self->cpu, (const guint *)(void *)taken->data, taken->len});
}

static void remodel(SpuDocument *self)
{
    if (self->revision) {
        SpuModel model = spu_document_model(self);
        g_autoptr(SpuEdit) nothing = spu_edit_new();
        spu_document_take_revision(self, spu_revision_with_model(self->revision, &model), nothing);
        remodel_opening(self);
    }
}

const SpuCpu *spu_document_get_cpu(SpuDocument *self)
{
    return self->cpu;
}

void spu_document_set_cpu(SpuDocument *self, const SpuCpu *cpu)
{
    if (self->cpu == cpu)
        return;
    self->cpu = cpu;
    remodel(self);
    /* The warnings depend on the processor too. */
    spu_document_set_options(self, self->options.include_dirs, self->options.defines);
}

bool spu_document_get_no_alias(SpuDocument *self)
{
    return self->no_alias;
}

void spu_document_set_no_alias(SpuDocument *self, bool no_alias)
{
    if (self->no_alias == no_alias)
        return;
    self->no_alias = no_alias;
    spu_document_emit_changed(self);
}

void spu_document_toggle_taken(SpuDocument *self, guint line)
{
    guint index;
    if (find_taken(self, line, &index))
        g_array_remove_index(self->taken_lines, index);
    else
        g_array_append_val(self->taken_lines, line);
    remodel(self);
    spu_document_emit_changed(self);
}
