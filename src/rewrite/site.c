#include "rewrite/rewrite-private.h"
#include "rewrite/spacing.h"

static void cover_block(SpuSite *self, guint32 address)
{
    const SpuBlock *block = spu_flow_block_at(self->revision->analysis->flow, address);
    if (block) {
        self->first = MIN(self->first, block->first);
        self->last = MAX(self->last, block->last);
    }
}

SpuSite *spu_site_new(SpuRevision *revision, const SpuSelection *selection, guint32 first, guint32 last)
{
    SpuSite *self = g_new(SpuSite, 1);
    *self = (SpuSite){spu_revision_ref(revision),
                      *selection,
                      selection->loop ? spu_path_new(revision->analysis, selection->loop) : NULL,
                      MIN(first, selection->first),
                      MAX(last, selection->last),
                      NULL};
    cover_block(self, self->first);
    cover_block(self, self->last);
    /* A prologue goes into the block before, and an alignment directive in the block after takes up a shift. */
    cover_block(self, self->first - 4);
    cover_block(self, self->last + 4);
    while (spu_program_word(revision->program, self->last)->kind == SPU_WORD_PADDING &&
           spu_program_word(revision->program, self->last + 4)->kind != SPU_WORD_OUTSIDE)
        self->last += 4;
    return self;
}

void spu_site_free(SpuSite *self)
{
    if (!self)
        return;
    g_clear_pointer(&self->spacings, g_array_unref);
    spu_path_free(self->path);
    spu_revision_unref(self->revision);
    g_free(self);
}

SpuRewrite *spu_rewrite_new_at(SpuSite *site, SpuWritingFlags flags)
{
    SpuRewrite *self = spu_rewrite_new(site->revision);
    self->site = site;
    self->flags = flags | SPU_WRITING_EXACT;
    return self;
}

void spu_rewrite_repad(SpuRewrite *self, guint32 first, guint32 last)
{
    self->repads = true;
    self->padded_first = first;
    self->padded_last = last;
}

bool spu_site_keeps_spacings(const SpuArrangement *arrangement, SpuMessages *messages)
{
    SpuSite *site = arrangement->rewrite.site;
    if (!site->spacings)
        site->spacings = spu_spacings_find(site->revision, site->first, site->last);
    return spu_arrangement_keeps_spacings(arrangement, site->spacings, messages);
}

SpuArrangement *spu_site_arrange(const SpuRewrite *rewrite, SpuMessages *messages)
{
    g_autoptr(SpuArrangement) arrangement = spu_arrangement_new_on(rewrite, rewrite->revision, messages);
    return arrangement && spu_site_keeps_spacings(arrangement, messages) ? g_steal_pointer(&arrangement) : NULL;
}

/* As on the path itself: a call that is left out goes straight on, which is no fault of its hint. */
static bool is_left_out(const SpuProgram *program, guint32 branch)
{
    return branch != SPU_NO_ADDRESS && spu_is_call(program, branch) && spu_callee(program, branch) == SPU_NO_ADDRESS;
}

static void append_run(const SpuArrangement *self, guint32 first, guint32 last, GArray *steps)
{
    guint begin = steps->len;
    spu_arrangement_append_steps(self, spu_arrangement_place(self, first), spu_arrangement_word(self, last) + 4, steps);
    for (guint i = begin; i < steps->len; i++) {
        SpuStep *step = &g_array_index(steps, SpuStep, i);
        if (step->insn.flags & SPU_IS_HINT &&
            is_left_out(self->program, spu_program_hinted_branch(self->program, step->origin)))
            step->hint_target = SPU_NO_ADDRESS;
    }
}

/* The loop's path, each run of which ends in a branch. The caller frees the steps. */
static GArray *make_pass(const SpuArrangement *self, SpuPass *pass)
{
    *pass = spu_path_pass(self->rewrite.site->path);
    GArray *steps = g_array_sized_new(FALSE, FALSE, sizeof(SpuStep), pass->n_steps + 16);
    for (guint i = 0, begin = 0; i < pass->n_steps; i++) {
        if (i + 1 < pass->n_steps && pass->steps[i + 1].address == pass->steps[i].address + 4)
            continue;
        append_run(self, pass->steps[begin].address, pass->steps[i].address, steps);
        begin = i + 1;
    }
    *pass = (SpuPass){(const SpuStep *)(void *)steps->data, steps->len, spu_arrangement_word(self, pass->hint_branch),
                      is_left_out(self->program, pass->hint_branch) ? SPU_NO_ADDRESS
                                                                    : spu_arrangement_place(self, pass->hint_target)};
    return steps;
}

/* Up to the address @end, with an engine that is ready for the first. */
static GArray *make_steps(const SpuArrangement *self, guint32 end, SpuEngine *engine)
{
    const SpuAnalysis *analysis = self->revision->analysis;
    GArray *steps = g_array_sized_new(FALSE, FALSE, sizeof(SpuStep), self->spots->len);
    spu_arrangement_append_steps(self, self->first, end, steps);
    spu_timeline_resume(analysis->straight, spu_analysis_event_at(analysis, self->first), engine);
    return steps;
}

/* The addresses that the selection has now; @end is past the last. */
static void find_selection(const SpuArrangement *self, guint32 *first, guint32 *end)
{
    const SpuSelection *selection = &self->rewrite.site->selection;
    guint index = self->spots->len;
    while (index > 0 && spu_spot_at(self, index - 1)->old > selection->last)
        index--;
    *first = spu_arrangement_place(self, selection->first);
    if (spu_program_insn(self->program, selection->last)->flags & SPU_IS_BRANCH)
        *end = spu_arrangement_word(self, selection->last) + 4;
    else if (spu_program_word(self->program, selection->last)->kind == SPU_WORD_PADDING)
        *end = spu_arrangement_place(self, selection->last + 4);
    else
        *end = index < self->spots->len ? spu_spot_at(self, index)->address : self->new_end;
}

SpuSiteScore spu_site_score(const SpuArrangement *arrangement)
{
    SpuSiteScore score = {0};
    SpuEngine engine;
    g_autoptr(GArray) steps = make_steps(arrangement, arrangement->new_end, &engine);
    guint32 first, end;
    gint64 first_cycle = 0;
    find_selection(arrangement, &first, &end);
    for (guint i = 0; i < steps->len; i++) {
        const SpuStep *step = &g_array_index(steps, SpuStep, i);
        score.end = spu_engine_step(&engine, step, SPU_NO_ADDRESS, 0).cycle;
        if (step->address <= first)
            first_cycle = score.end;
        if (step->address >= first && step->address < end)
            score.cycles = score.end - first_cycle + 1;
    }
    score.cost = (double)score.cycles;
    if (arrangement->rewrite.site->path) {
        SpuPass pass;
        g_autoptr(GArray) path = make_pass(arrangement, &pass);
        score.cost = spu_steady_measure(engine.cpu, &pass).cycles;
    }
    return score;
}

SpuSiteScore spu_site_own_score(SpuSite *self)
{
    g_autoptr(SpuRewrite) rewrite = spu_rewrite_new_at(self, 0);
    g_autoptr(SpuArrangement) arrangement = spu_arrangement_new(rewrite);
    return spu_site_score(arrangement);
}

static SpuTimeline *record_straight(const SpuArrangement *self)
{
    SpuEngine engine;
    g_autoptr(GArray) steps = make_steps(self, self->new_end, &engine);
    g_autoptr(SpuTimeline) whole = spu_timeline_new(engine.cpu, steps->len);
    guint32 first, end;
    guint n_before = 0, count = 0;
    find_selection(self, &first, &end);
    for (guint i = 0; i < steps->len; i++) {
        const SpuStep *step = &g_array_index(steps, SpuStep, i);
        spu_timeline_step(whole, &engine, step, SPU_NO_ADDRESS);
        n_before += step->address < first;
        count += step->address >= first && step->address < end;
    }
    return spu_timeline_slice(whole, n_before, count, count ? whole->events[n_before].issue.cycle : 0);
}

SpuTimeline *spu_site_timeline(const SpuArrangement *arrangement, SpuView view, SpuFigures *figures)
{
    SpuPass pass;
    g_autoptr(GArray) path = arrangement->rewrite.site->path ? make_pass(arrangement, &pass) : NULL;
    g_autoptr(SpuTimeline) straight = record_straight(arrangement);
    if (figures)
        *figures = spu_figures_of(straight, path ? &pass : NULL, arrangement->rewrite.site->selection.pixels);
    return path && view == SPU_VIEW_STEADY ? spu_steady_record(straight->cpu, &pass, NULL) : g_steal_pointer(&straight);
}

static bool resume_in_loop(const SpuArrangement *self, guint32 address, SpuEngine *engine)
{
    SpuPass pass;
    g_autoptr(GArray) path = make_pass(self, &pass);
    guint index = 0;
    while (index < pass.n_steps && pass.steps[index].address != address)
        index++;
    if (index == pass.n_steps)
        return false;
    g_autoptr(SpuTimeline) settled = spu_steady_record(self->revision->analysis->model.cpu, &pass, NULL);
    const SpuIssue *issue = &settled->events[pass.n_steps + index].issue;
    /* After a miss, every result has long been ready. */
    bool has_missed = spu_issue_stall(issue) && issue->cause == SPU_CYCLE_BRANCH_MISS;
    g_autoptr(SpuTimeline) lead_in =
        spu_timeline_slice(settled, 0, has_missed ? 0 : pass.n_steps + index, settled->events[0].issue.cycle);
    spu_timeline_resume(lead_in, lead_in->n_events, engine);
    return true;
}

void spu_site_resume(const SpuArrangement *arrangement, guint32 address, SpuEngine *engine)
{
    if (arrangement->rewrite.site->path && resume_in_loop(arrangement, address, engine))
        return;
    g_autoptr(GArray) steps = make_steps(arrangement, address, engine);
    for (guint i = 0; i < steps->len; i++)
        spu_engine_step(engine, &g_array_index(steps, SpuStep, i), SPU_NO_ADDRESS, 0);
}
