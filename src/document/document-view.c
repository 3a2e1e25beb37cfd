/* How a document is looked at: its selection, figures and model. */
#include "analysis/pixels.h"
#include "document/document-private.h"
#include "document/follow-compiled.h"

static char *name_selection(SpuDocument *self)
{
    return spu_document_is_c(self) ? spu_compiled_selection_name(self->revision->analysis, &self->selection)
                                   : g_strdup(self->selection.label);
}

static void give_pixels(SpuDocument *self, double pixels)
{
    char *name = name_selection(self);
    self->selection.pixels = self->figures.pixels = pixels;
    self->pixels_origin = SPU_PIXELS_GIVEN;
    if (name)
        g_hash_table_insert(self->pixels, name, g_memdup2(&pixels, sizeof pixels));
}

static void set_selection(SpuDocument *self, const SpuSelection *selection)
{
    self->selection = *selection;
    self->figures = spu_figures_measure(self->revision->analysis, selection);
    bool is_inferred =
        selection->pixels == 1 && spu_pixels_infer(self->revision->analysis, &self->selection, &self->figures);
    self->pixels_origin = is_inferred ? SPU_PIXELS_INFERRED : SPU_PIXELS_DEFAULT;
    spu_document_touch(self, PROP_SELECTION);
}

static bool follow(SpuDocument *self, const SpuRevision *before, const SpuEdit *edit, const SpuRevision *after,
                   SpuSelection *followed)
{
    if (before->program == after->program || !spu_document_is_c(self))
        return spu_selection_try_follow(&self->selection, before, edit, after, followed);
    if (!spu_compiled_selection_follow(&self->selection, before->analysis, after->analysis, followed))
        return false;
    followed->pixels = self->selection.pixels;
    return true;
}

/* Takes @revision. */
static void replace_revision(SpuDocument *self, SpuRevision *revision, const SpuEdit *edit)
{
    g_autoptr(SpuRevision) old = self->revision;
    SpuSelection selection;
    if (self->pixels_origin == SPU_PIXELS_INFERRED)
        self->selection.pixels = 1;
    bool is_followed = old && follow(self, old, edit, revision, &selection);
    bool keeps_pixels = is_followed && self->pixels_origin == SPU_PIXELS_GIVEN;
    if (!is_followed)
        selection = spu_selection_of_hottest(revision->analysis);
    self->revision = revision;
    spu_document_touch(self, PROP_REVISION);
    if (!old || old->program != revision->program)
        spu_document_read_promises(self);
    set_selection(self, &selection);
    if (keeps_pixels)
        give_pixels(self, selection.pixels);
}

static SpuRevision *with_taken_lines(SpuRevision *revision, const SpuCpu *cpu, const GArray *lines)
{
    const SpuModel *present = &revision->analysis->model;
    const SpuModel wanted = {cpu, (const guint *)(void *)lines->data, lines->len};
    bool is_same = present->cpu == cpu && present->n_taken_lines == lines->len &&
                   (lines->len == 0 || memcmp(present->taken_lines, lines->data, lines->len * sizeof(guint)) == 0);
    return is_same ? spu_revision_ref(revision) : spu_revision_with_model(revision, &wanted);
}

static GArray *list_taken_lines(const SpuRevision *revision)
{
    const SpuModel *model = &revision->analysis->model;
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(guint)), model->taken_lines, model->n_taken_lines);
}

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

static bool find_line(const GArray *lines, guint line, guint *index)
{
    for (*index = 0; *index < lines->len; ++*index)
        if (g_array_index(lines, guint, *index) == line)
            return true;
    return false;
}

/* Edits seldom add or remove a branch, so the nth of one revision is taken to be the nth of another. */
static GArray *match_taken_lines(const SpuRevision *from, const SpuRevision *to)
{
    g_autoptr(GArray) taken = list_taken_lines(from);
    g_autoptr(GArray) ours = find_branch_lines(from);
    g_autoptr(GArray) theirs = find_branch_lines(to);
    GArray *matched = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0, index; i < ours->len && ours->len == theirs->len; i++)
        if (find_line(taken, g_array_index(ours, guint, i), &index))
            g_array_append_val(matched, g_array_index(theirs, guint, i));
    return matched;
}

void spu_document_take_revision(SpuDocument *self, SpuRevision *revision, const SpuEdit *edit)
{
    const SpuRevision *old = self->revision;
    if (!old) {
        replace_revision(self, spu_revision_ref(revision), NULL);
        self->opening = spu_revision_ref(revision);
        return;
    }
    g_autoptr(SpuEdit) difference =
        edit && !spu_document_is_c(self) ? NULL : spu_edit_between(old->source, revision->source);
    edit = difference ? difference : edit;
    g_autoptr(GArray) taken = spu_document_is_c(self)
                                  ? match_taken_lines(old, revision)
                                  : spu_follow_taken_lines(&old->analysis->model, old->source, edit, revision->source);
    replace_revision(self, with_taken_lines(revision, self->cpu, taken), edit);
}

const SpuSelection *spu_document_get_selection(SpuDocument *self)
{
    return self->revision ? &self->selection : NULL;
}

void spu_document_select(SpuDocument *self, const SpuSelection *selection)
{
    set_selection(self, selection);
    g_autofree char *name = name_selection(self);
    const double *pixels = name ? g_hash_table_lookup(self->pixels, name) : NULL;
    if (pixels)
        give_pixels(self, *pixels);
    spu_document_announce(self);
}

SpuPixelsOrigin spu_document_get_pixels_origin(SpuDocument *self)
{
    return self->pixels_origin;
}

void spu_document_set_pixels(SpuDocument *self, double pixels)
{
    if (!self->revision || self->selection.pixels == pixels)
        return;
    give_pixels(self, pixels);
    spu_document_touch(self, PROP_SELECTION);
    spu_document_announce(self);
}

const SpuFigures *spu_document_get_figures(SpuDocument *self)
{
    return self->revision ? &self->figures : NULL;
}

bool spu_document_get_opening_figures(SpuDocument *self, SpuFigures *figures)
{
    if (!self->revision)
        return false;
    g_autoptr(SpuEdit) back = spu_edit_between(self->revision->source, self->opening->source);
    SpuSelection selection;
    if (!follow(self, self->revision, back, self->opening, &selection))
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
    spu_document_touch(self, PROP_VIEW);
    spu_document_announce(self);
}

static void remodel(SpuDocument *self, const GArray *taken_lines)
{
    g_autoptr(SpuEdit) nothing = spu_edit_new();
    g_autoptr(SpuRevision) opening = self->opening;
    replace_revision(self, with_taken_lines(self->revision, self->cpu, taken_lines), nothing);
    g_autoptr(GArray) taken_then = match_taken_lines(self->revision, opening);
    self->opening = with_taken_lines(opening, self->cpu, taken_then);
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
    spu_document_touch(self, PROP_CPU);
    if (self->revision) {
        g_autoptr(GArray) taken = list_taken_lines(self->revision);
        remodel(self, taken);
    }
    /* The warnings depend on the processor too. */
    spu_document_rebuild(self);
}

void spu_document_toggle_taken(SpuDocument *self, guint line)
{
    g_return_if_fail(self->revision);
    g_autoptr(GArray) taken = list_taken_lines(self->revision);
    guint index;
    if (find_line(taken, line, &index))
        g_array_remove_index(taken, index);
    else
        g_array_append_val(taken, line);
    remodel(self, taken);
    spu_document_announce(self);
}

void spu_document_set_taken(SpuDocument *self, const GArray *lines)
{
    g_return_if_fail(self->revision);
    if (lines->len == 0 && self->revision->analysis->model.n_taken_lines == 0)
        return;
    remodel(self, lines);
    spu_document_announce(self);
}
