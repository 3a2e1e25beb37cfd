/* Feeds a draft to the pipeline engine. */
#include "edit/draft.h"

static void append_slot(const SpuDraft *self, guint index, GArray *steps)
{
    const SpuSlot *slot = spu_draft_slot(self, index);
    guint32 end = index + 1 < self->slots->len ? slot[1].step.address : self->end;
    for (guint32 at = slot->step.address; at < end && slot->kind != SPU_SLOT_DATA; at += 4) {
        SpuStep step = slot->step;
        if (slot->kind == SPU_SLOT_ALIGNMENT) {
            step = spu_slot_new_nop(spu_padding_word(at), 0, SPU_SIDE_AT).step;
            step.address = at;
            if (at - slot->step.address < self->site->revision->program->statements[slot->statement].size)
                step.origin = slot->step.origin + at - slot->step.address;
        }
        g_array_append_val(steps, step);
    }
}

static void follow_hint(const SpuDraft *self, guint32 *branch, guint32 *target)
{
    const SpuProgram *program = self->site->revision->program;
    /* As on the path itself: a call that is left out goes straight on, which is no fault of its hint. */
    bool is_left_out =
        *branch != SPU_NO_ADDRESS && spu_is_call(program, *branch) && spu_callee(program, *branch) == SPU_NO_ADDRESS;
    *branch = spu_draft_word(self, *branch);
    *target = is_left_out ? SPU_NO_ADDRESS : spu_draft_place(self, *target);
}

static void append_home(const SpuDraft *self, const SpuStep *old, guint index, guint count, GArray *steps)
{
    guint home = (old[index].address - self->site->first) / 4;
    bool falls_in = index > 0 && old[index - 1].address + 4 == old[index].address;
    bool falls_out = index + 1 < count && old[index + 1].address == old[index].address + 4;
    for (guint i = self->homes[home]; i < self->homes[home + 1]; i++) {
        SpuSide side = spu_draft_slot(self, i)->side;
        if ((side != SPU_SIDE_AHEAD || falls_in) && (side != SPU_SIDE_BEYOND || falls_out))
            append_slot(self, i, steps);
    }
}

/* The loop's path through the draft. The caller frees the steps. */
static GArray *make_pass(const SpuDraft *self, SpuPass *pass)
{
    *pass = spu_path_pass(self->site->path);
    GArray *steps = g_array_sized_new(FALSE, FALSE, sizeof(SpuStep), pass->n_steps + 16);
    for (guint i = 0; i < pass->n_steps; i++) {
        SpuStep step = pass->steps[i];
        if (step.address >= self->site->first && step.address <= self->site->last) {
            append_home(self, pass->steps, i, pass->n_steps, steps);
        } else {
            step.address = spu_draft_word(self, step.address);
            g_array_append_val(steps, step);
        }
    }
    for (SpuStep *step = (SpuStep *)(void *)steps->data, *end = step + steps->len; step < end; step++)
        if (step->insn.flags & SPU_IS_HINT)
            follow_hint(self, &step->hint_branch, &step->hint_target);
    follow_hint(self, &pass->hint_branch, &pass->hint_target);
    pass->steps = (const SpuStep *)(void *)steps->data;
    pass->n_steps = steps->len;
    return steps;
}

static GArray *make_steps(const SpuDraft *self, guint n_slots, SpuEngine *engine)
{
    const SpuAnalysis *analysis = self->site->revision->analysis;
    GArray *steps = g_array_sized_new(FALSE, FALSE, sizeof(SpuStep), n_slots);
    for (guint i = 0; i < n_slots; i++)
        append_slot(self, i, steps);
    spu_timeline_resume(analysis->straight, spu_analysis_event_at(analysis, self->site->first), engine);
    return steps;
}

/* The addresses that the selection has in the draft; @end is past the last. */
static void find_selection(const SpuDraft *self, guint32 *first, guint32 *end)
{
    guint index = self->homes[(self->site->selection.last + 4 - self->site->first) / 4];
    while (index > 0 && spu_draft_slot(self, index - 1)->side == SPU_SIDE_BEYOND)
        index--;
    *first = spu_draft_place(self, self->site->selection.first);
    *end = index < self->slots->len ? spu_draft_slot(self, index)->step.address : self->end;
}

SpuDraftScore spu_draft_score(const SpuDraft *self)
{
    SpuDraftScore score = {0};
    SpuEngine engine;
    g_autoptr(GArray) steps = make_steps(self, self->slots->len, &engine);
    guint32 first, end;
    gint64 first_cycle = 0;
    find_selection(self, &first, &end);
    for (guint i = 0; i < steps->len; i++) {
        const SpuStep *step = &g_array_index(steps, SpuStep, i);
        score.end = spu_engine_step(&engine, step, SPU_NO_ADDRESS, 0).cycle;
        if (step->address <= first)
            first_cycle = score.end;
        if (step->address >= first && step->address < end)
            score.cycles = score.end - first_cycle + 1;
    }
    score.cost = (double)score.cycles;
    if (self->site->path) {
        SpuPass pass;
        g_autoptr(GArray) path = make_pass(self, &pass);
        score.cost = spu_steady_measure(engine.cpu, &pass).cycles;
    }
    return score;
}

static SpuTimeline *record_straight(const SpuDraft *self)
{
    SpuEngine engine;
    g_autoptr(GArray) steps = make_steps(self, self->slots->len, &engine);
    g_autoptr(SpuTimeline) whole = spu_timeline_new(engine.cpu, steps->len);
    guint32 first, end;
    guint n_before = 0, count = 0;
    find_selection(self, &first, &end);
    for (guint i = 0; i < steps->len; i++) {
        const SpuStep *step = &g_array_index(steps, SpuStep, i);
        SpuIssue issue = spu_engine_step(&engine, step, SPU_NO_ADDRESS, 0);
        spu_timeline_record(whole, step, &issue);
        n_before += step->address < first;
        count += step->address >= first && step->address < end;
    }
    return spu_timeline_slice(whole, n_before, count, count ? whole->events[n_before].issue.cycle : 0);
}

SpuTimeline *spu_draft_timeline(const SpuDraft *self, SpuView view, SpuFigures *figures)
{
    SpuPass pass;
    g_autoptr(GArray) path = self->site->path ? make_pass(self, &pass) : NULL;
    g_autoptr(SpuTimeline) straight = record_straight(self);
    if (figures)
        *figures = spu_figures_of(straight, path ? &pass : NULL, self->site->selection.pixels);
    return path && view == SPU_VIEW_STEADY ? spu_steady_record(straight->cpu, &pass) : g_steal_pointer(&straight);
}

static bool resume_in_loop(const SpuDraft *self, guint32 address, SpuEngine *engine)
{
    SpuPass pass;
    g_autoptr(GArray) path = make_pass(self, &pass);
    guint index = 0;
    while (index < pass.n_steps && pass.steps[index].address != address)
        index++;
    if (index == pass.n_steps)
        return false;
    g_autoptr(SpuTimeline) settled = spu_steady_record(self->site->revision->analysis->model.cpu, &pass);
    const SpuIssue *issue = &settled->events[pass.n_steps + index].issue;
    /* After a miss, every result has long been ready. */
    bool has_missed = issue->stall && issue->cause == SPU_CYCLE_BRANCH_MISS;
    g_autoptr(SpuTimeline) lead_in =
        spu_timeline_slice(settled, 0, has_missed ? 0 : pass.n_steps + index, settled->events[0].issue.cycle);
    spu_timeline_resume(lead_in, lead_in->n_events, engine);
    return true;
}

void spu_draft_resume(const SpuDraft *self, guint index, SpuEngine *engine)
{
    if (self->site->path && resume_in_loop(self, spu_draft_slot(self, index)->step.address, engine))
        return;
    g_autoptr(GArray) steps = make_steps(self, index, engine);
    for (guint i = 0; i < steps->len; i++)
        spu_engine_step(engine, &g_array_index(steps, SpuStep, i), SPU_NO_ADDRESS, 0);
}
