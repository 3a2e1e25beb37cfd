/* Optimizes each block of a selection on its own. The last goes first, so that the others keep their addresses. */
#include "advice/advice.h"
#include "analysis/liveness.h"
#include "schedule/guards.h"
#include "schedule/proof.h"
#include "schedule/request.h"

typedef struct {
    SpuRequest *request;
    SpuRevision *revision; /* with every change so far */
    SpuSelection selection;
    SpuPhrase *obstacle; /* the first that was met */
    SpuBound bound;      /* of the blocks so far, each of which may share a cycle with the next */
    double largest;      /* the bound of the one that sets its limit */
    guint n_searched;
} Progress;

static double time_original(const SpuPassage *passage)
{
    const SpuAnalysis *analysis = passage->revision->analysis;
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(SpuStep));
    for (guint32 at = passage->first; at <= passage->last; at += 4) {
        SpuStep step = spu_analysis_step(analysis, at);
        g_array_append_val(steps, step);
    }
    return spu_time_alone(analysis->model.cpu, steps);
}

static void add_bound(Progress *self, SpuBound bound)
{
    self->bound.cycles += bound.cycles - (self->n_searched > 0);
    if (bound.cycles > self->largest)
        self->bound.limit = bound.limit;
    self->largest = MAX(self->largest, bound.cycles);
}

/* The solver gets an equal share of the time that is left. */
static SpuListing *search_block(Progress *self, const SpuPassage *passage, guint n_left)
{
    const SpuAnalysis *analysis = self->revision->analysis;
    SpuDeadline deadline = self->request->deadline;
    deadline.end -= MAX(deadline.end - g_get_monotonic_time(), 0) / n_left * (n_left - 1);
    SpuSearch search = {passage, &deadline, .to_beat = time_original(passage)};
    SpuLevel highest = MIN(self->request->options->level, SPU_LEVEL_RENAME);
    for (SpuLevel level = 0; level <= highest; level++) {
        SpuBody *body =
            spu_body_new(analysis, passage->first, passage->last, false, 1, spu_live_after(analysis, passage->last));
        if (level == SPU_LEVEL_RENAME)
            spu_body_fold(body, false);
        g_autoptr(SpuGraph) graph = spu_graph_new(body, NULL, level, self->request->options->no_alias);
        spu_search_guess(&search, graph);
        if (level == highest)
            add_bound(self, spu_search_solve(&search, graph));
    }
    self->request->result->timed_out |= search.timed_out;
    self->n_searched++;
    return search.best;
}

static void advance(Progress *self, const SpuChange *change)
{
    self->selection = spu_selection_follow(&self->selection, change->before, change->edit, change->after);
    spu_revision_unref(self->revision);
    self->revision = spu_revision_ref(change->after);
}

static void meet_obstacle(Progress *self, SpuPhrase *obstacle)
{
    if (self->obstacle)
        spu_phrase_free(obstacle);
    else
        self->obstacle = obstacle;
}

/* The block's own loop counts too, where that is not what was selected. */
static bool does_harm(const Progress *self, const SpuChange *change, guint32 first)
{
    const SpuAnalysis *analysis = self->revision->analysis;
    const SpuLoop *loop = spu_flow_loop_at(analysis->flow, first);
    SpuSelection around = loop ? spu_selection_of_loop(analysis, loop) : self->selection;
    return spu_change_gain(change, &self->selection) < 0 || spu_change_gain(change, &around) < 0 ||
           spu_count_unguarded_runs(change->after->program) > spu_count_unguarded_runs(change->before->program);
}

/* A block off the timed path gains nothing that the judge sees, but is kept, being faster on its own. */
static bool improve_block(Progress *self, guint32 first, guint32 last, guint n_left)
{
    SpuRequest *request = self->request;
    SpuPhrase *obstacle = NULL;
    g_autoptr(SpuPassage) passage = spu_passage_new(self->revision, first, last, false, &obstacle);
    g_autoptr(SpuListing) listing = passage ? search_block(self, passage, n_left) : NULL;
    g_autoptr(SpuChange) change = listing ? spu_request_write(request, listing, passage, NULL, &obstacle) : NULL;
    if (obstacle)
        meet_obstacle(self, obstacle);
    if (!change || does_harm(self, change, first))
        return true;
    SpuSelection block = {.kind = SPU_SELECTION_LINES, .first = first, .last = last};
    if (!spu_prove(change, &block, request->options->no_alias, request->deadline.job, request->messages))
        return false;
    request->result->level = MAX(request->result->level, listing->level);
    advance(self, change);
    return true;
}

/* Where a hint goes in a loop with branches and calls is the advice's business. */
static bool improve_hint(Progress *self)
{
    g_autoptr(GPtrArray) list = spu_advice_list(self->revision, &self->selection);
    for (guint i = 0; i < list->len; i++) {
        const SpuAdvice *advice = list->pdata[i];
        bool is_about_hint = advice->kind == SPU_ADVICE_UNHINTED_BRANCH || advice->kind == SPU_ADVICE_LATE_HINT;
        g_autoptr(SpuRemedy) remedy = is_about_hint ? spu_advice_find_remedy(self->revision, advice) : NULL;
        if (!remedy)
            continue;
        if (!spu_prove(remedy->change, &self->selection, false, self->request->deadline.job, self->request->messages))
            return false;
        advance(self, remedy->change);
        break;
    }
    return true;
}

/* Padding at either end belongs to an alignment that must stay. */
static GArray *list_blocks(const SpuAnalysis *analysis, const SpuSelection *selection)
{
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(SpuBlock));
    for (guint i = 0; i < analysis->flow->n_blocks; i++) {
        SpuBlock block = analysis->flow->blocks[i];
        if (selection->loop && !spu_flow_loop_has_block(analysis->flow, selection->loop, &analysis->flow->blocks[i]))
            continue;
        block.first = MAX(block.first, selection->first);
        block.last = MIN(block.last, selection->last);
        while (block.first < block.last && spu_program_word(analysis->program, block.first)->kind == SPU_WORD_PADDING)
            block.first += 4;
        while (block.first < block.last && spu_program_word(analysis->program, block.last)->kind == SPU_WORD_PADDING)
            block.last -= 4;
        if (block.first < block.last)
            g_array_append_val(blocks, block);
    }
    return blocks;
}

static bool improve_all(Progress *self)
{
    g_autoptr(GArray) blocks = list_blocks(self->revision->analysis, &self->selection);
    for (guint i = blocks->len; i-- > 0 && !spu_job_is_cancelled(self->request->deadline.job);)
        if (!improve_block(self, g_array_index(blocks, SpuBlock, i).first, g_array_index(blocks, SpuBlock, i).last,
                           i + 1))
            return false;
    if (self->n_searched == 0 && self->obstacle)
        return spu_request_refuse(self->request, g_steal_pointer(&self->obstacle));
    return !self->selection.loop || improve_hint(self);
}

bool spu_optimize_blocks(SpuRequest *self)
{
    SpuOptimization *result = self->result;
    Progress progress = {self, spu_revision_ref(self->revision), .selection = *self->selection};
    bool is_done = improve_all(&progress);
    if (is_done && spu_selection_cost(progress.revision->analysis, &progress.selection) < result->before.cycles) {
        SpuChange *change = g_new(SpuChange, 1);
        *change = (SpuChange){spu_revision_ref(self->revision), spu_revision_ref(progress.revision),
                              spu_edit_between(self->revision->source, progress.revision->source),
                              .moved_first = SPU_NO_ADDRESS, .moved_last = SPU_NO_ADDRESS};
        spu_request_answer(self, change, &progress.selection);
    }
    if (progress.obstacle)
        spu_request_note(self, progress.obstacle);
    SpuBound plain = spu_request_plain_bound(self);
    result->bound = self->selection->loop || plain.cycles > progress.bound.cycles ? plain : progress.bound;
    spu_revision_unref(progress.revision);
    return is_done;
}
